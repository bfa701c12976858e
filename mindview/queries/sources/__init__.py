"""What trackers record besides curves: who wrote a run, its declared axes, its console and its tables."""
