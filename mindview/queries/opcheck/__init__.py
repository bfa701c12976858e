"""Questions about operator dumps."""
