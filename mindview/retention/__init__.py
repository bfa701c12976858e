"""One least-recently-used policy, for MindView's index and for Ascend's operator cache."""
