"""What trackers and table loggers leave on disk: one module for each writer, and the parts they share."""
