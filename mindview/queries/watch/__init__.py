"""What has happened to trainings that someone should be told of."""
