"""A series' points, for the layers above the store."""

from mindview.readers.points import NO_POINTS, Points

__all__ = ["NO_POINTS", "Points"]
