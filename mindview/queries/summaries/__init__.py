"""Questions about values other than scalars: images, audio, histograms, tensors and the like."""
