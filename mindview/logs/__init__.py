"""An open log folder: its lifetime, its snapshots, and what is derived from them."""
