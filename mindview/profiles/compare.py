"""Compare two profiles: what each operator and kernel costs a rank in one step."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from mindview.profiles.summary import KINDS, Kind, Split, Summary


class Change(Struct, frozen=True, gc=False):
    """Times are self times."""

    name: str
    kind: Kind
    before_us: float
    after_us: float
    change_us: float
    before_count: float
    after_count: float


def have_steps(*profiles: Sequence[Summary]) -> bool:
    """If not, whole traces are compared."""
    return all(summary.full_steps for summaries in profiles for summary in summaries)


def changes(before: Sequence[Summary], after: Sequence[Summary]) -> list[Change]:
    """The largest increase first."""
    sums: dict[tuple[str, Kind], list[float]] = defaultdict(lambda: [0.0] * 4)
    per_step = have_steps(before, after)
    for side, summaries in enumerate((before, after)):
        for summary in summaries:
            share = len(summaries) * (summary.full_steps if per_step else 1)
            for kind in KINDS:
                for row in summary.tables.of(kind):
                    sums[row.name, kind][side] += row.self_us / share
                    sums[row.name, kind][side + 2] += row.count / share
    found = [
        Change(name, kind, *(round(each, 3) for each in (was, now, now - was, *counts)))
        for (name, kind), (was, now, *counts) in sums.items()
    ]
    return sorted(found, key=lambda change: -change.change_us)


def mean_split(summaries: Sequence[Summary], per_step: bool) -> Split:
    """The mean over ranks of a step, or of all steps together."""
    shares = [len(summaries) * (summary.full_steps if per_step else 1) for summary in summaries]
    means = (
        round(
            sum(getattr(each.whole, part) / share for each, share in zip(summaries, shares, strict=True)), 3
        )
        for part in Split.__struct_fields__[2:]
    )
    return Split("Mean step" if per_step else "Whole trace", 0, *means)
