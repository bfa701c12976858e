"""What a finding is, and how its numbers are worded."""

import functools
import math
from typing import Literal

from msgspec import Struct

from mindview.readers.points import Points

Kind = Literal["non_finite", "spike", "divergence", "overfitting", "plateau", "slowdown", "collapse"]


class Finding(Struct, frozen=True, gc=False):
    run: str
    tag: str
    kind: Kind
    step: int
    message: str
    from_step: int  # With `to_step`, the range in which a chart shows it best.
    to_step: int
    last_step: int = 0  # Where it ended, or how far it has lasted.
    wall_time: float = 0
    event: int = 0  # Shared by a run's findings that are one event. The first of them is where it began.
    line: str = ""  # Which job or rank, if the run has several.
    job: int = 0
    by_step: bool = True  # False where steps do not order the curve.
    replaced: bool = False  # Among points that a resume set aside.
    checkpoint: str = ""  # The last one from before it, if any was found.


class Sign(Struct, frozen=True, gc=False):
    """What a rule saw in one series. `first` and `last` are positions; `evidence` follows the tag's name."""

    kind: Kind
    points: Points
    first: int
    last: int
    evidence: str
    rise: str = ""  # Of a spike: "from 0.3 to 26.5".
    # A restart of the learning rate also lifts a loss a while, but keeps most progress.
    like_a_restart: bool = False


def number(value: float) -> str:
    """Three significant digits, with an exponent only for the very large and small."""
    if -999.5 < value < 999.5:
        return f"{value:.3g}"
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "infinity" if value > 0 else "minus infinity"
    return whole(round(value)) if -1e6 < value < 1e6 else f"{value:.3g}"


@functools.lru_cache(maxsize=1024)  # The series of a run, and the runs of a sweep, have the same steps.
def whole(count: int) -> str:
    return f"{count:,}"


def quote(points: Points, position: int) -> str:
    return f"{number(points.values[position])} at step {points.steps[position]:,}"
