"""Questions about profiler traces."""
