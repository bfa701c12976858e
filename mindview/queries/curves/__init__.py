"""Questions about scalar series."""
