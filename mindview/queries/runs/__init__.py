"""Questions about runs: which there are, their settings, and what users saved of them."""
