"""Profiler traces: an importer that streams them into columns, and pure analyses of those columns."""
