"""Graphs as MindInsight names and arranges them."""
