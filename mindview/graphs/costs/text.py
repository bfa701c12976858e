"""Write costs for a reader."""

from mindview.graphs.costs.totals import Cost, Measure

_PREFIXES = {"weights": "kMBT", "weight_bytes": "kMGT", "flops": "kMGT"}
_UNITS = {"weight_bytes": "B", "flops": "FLOPs"}


def rounded(number: float, measure: Measure) -> str:
    """Such as `22.6M params`, `90.3 MB` or `2.87 GFLOPs`."""
    power = next((power for power in (4, 3, 2, 1) if number >= 1000**power * 0.9995), 0)
    digits = f"{number / 1000**power:.3g}" if number < 1e15 else f"{number / 1e12:,.0f}"
    prefix = _PREFIXES[measure][power - 1] if power else ""
    return f"{digits}{prefix} params" if measure == "weights" else f"{digits} {prefix}{_UNITS[measure]}"


def in_short(cost: Cost, measure: Measure) -> str:
    """Nothing for none, or for what is not known at all."""
    number = getattr(cost, measure)
    return "≥ " * (measure in cost.at_least) + rounded(number, measure) if number else ""
