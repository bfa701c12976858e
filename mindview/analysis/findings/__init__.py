"""Rules that say what went wrong in a training. `examine` applies them to many runs at once."""
