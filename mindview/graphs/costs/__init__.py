"""What a model costs: `flops` counts one operator, and `totals` sums any set of nodes."""
