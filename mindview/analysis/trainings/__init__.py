"""What a person would call one experiment: which runs it joins, its label, its state and its results."""
