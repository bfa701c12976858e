"""Judge how long a training may stay silent."""

from collections.abc import Sequence

import numpy as np

from mindview.analysis.findings.curve import Values

LEAST_SECONDS = 30
UNFLUSHED_SECONDS = 300  # Writers hold points back for up to two minutes,
PROMPT_ARRIVALS = 5  # unless this many arrivals have shown their habit.
PAUSE_FACTOR = 3
FIRST_EVALUATION_SHARE = 0.25  # Of the time trained so far,
FIRST_EVALUATION_SECONDS = 1800  # up to this.


def patience(wall_times: Values, arrivals: Sequence[float], *, resumes: int, evaluated: bool) -> float:
    """Several times its longest pause, which is where it evaluates or saves. Time before a resume is none.

    `wall_times` are those of its points, and `arrivals` the seconds between the times that its logs grew.
    """
    pauses = np.sort(np.diff(wall_times[np.isfinite(wall_times) & (wall_times > 0)]))
    pauses = pauses[: max(0, len(pauses) - resumes)].clip(0)
    longest = max(float(pauses.max(initial=0)), *arrivals, 0)
    least = LEAST_SECONDS if len(arrivals) >= PROMPT_ARRIVALS else UNFLUSHED_SECONDS
    to_come = 0 if evaluated else min(FIRST_EVALUATION_SHARE * float(pauses.sum()), FIRST_EVALUATION_SECONDS)
    return max(PAUSE_FACTOR * longest, least, to_come)
