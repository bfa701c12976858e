"""Put ranks side by side. All leave a collective together, so the one that is in it least came last."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from mindview.profiles.summary import Collective, Split, Summary


class RankStep(Struct, frozen=True):
    """One rank's part in a step. Other ranks are named by their places in the profile."""

    trace: int
    split: Split
    collective_us: float
    waited_us: float  # The part of that which passed before the last rank came.
    waited_for: int | None  # For whom it waited longest.
    late_us: float  # How long the others waited for this rank, on average.


class StepAcrossRanks(Struct, frozen=True):
    name: str
    ranks: list[RankStep]
    late: int | None  # For whom the others waited longest.


def side_by_side(summaries: Sequence[Summary]) -> list[StepAcrossRanks]:
    """Steps are matched by name, and collectives by name and order within the step."""
    steps: dict[tuple[str, int], dict[int, tuple[Split, list[Collective]]]] = defaultdict(dict)
    for trace, summary in enumerate(summaries):
        collectives: list[list[Collective]] = [[] for _ in summary.windows]
        for collective in summary.collectives:
            collectives[collective.step].append(collective)
        seen: dict[str, int] = defaultdict(int)
        for split, own in zip(summary.windows, collectives, strict=True):
            steps[split.name, seen[split.name]][trace] = split, own
            seen[split.name] += 1
    return [_step(name, ranks) for (name, _), ranks in steps.items()]


def _step(name: str, ranks: dict[int, tuple[Split, list[Collective]]]) -> StepAcrossRanks:
    calls: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for place, (_, collectives) in enumerate(ranks.values()):
        for collective in collectives:
            calls[collective.name][place].append(collective.us)
    waits = np.zeros((len(ranks), len(ranks)))  # Who waits, and for whom.
    for members in calls.values():
        # Where ranks differ in the number of calls, only the sums can be compared.
        matched = len({len(times) for times in members.values()}) == 1
        times = np.array([each if matched else [sum(each)] for each in members.values()])
        places = np.array(list(members))
        np.add.at(waits, (places[:, None], places[times.argmin(axis=0)]), times - times.min(axis=0))
    traces, caused = list(ranks), waits.sum(axis=0) / max(1, len(ranks) - 1)
    rows = [
        RankStep(
            trace,
            split,
            collective_us=round(sum(each.us for each in collectives), 3),
            waited_us=round(float(waited.sum()), 3),
            waited_for=traces[waited.argmax()] if waited.any() else None,
            late_us=round(float(late), 3),
        )
        for (trace, (split, collectives)), waited, late in zip(ranks.items(), waits, caused, strict=True)
    ]
    return StepAcrossRanks(name, rows, traces[caused.argmax()] if caused.any() else None)
