"""What a table's columns are for: the step, the time, the phase, or a curve."""

import re
from collections.abc import Iterable
from itertools import pairwise

from msgspec import Struct

from mindview.readers.trackers.cells import FIRST_TIME, wall_time
from mindview.readers.trackers.layout import STEP_NAMES, Layout, Sample, plain, spellings

_TIME = re.compile(r"(wall_?|unix_?|date_?)?time(_?stamp)?|ts|date")
_DATE = re.compile(r"\d[/.-]\d+[/.-]\d|[A-Za-z]{3}\W.*\d{4}")
_PHASE = re.compile(r"phase|split|mode|stage|set|subset|type")
_PHASES = re.compile(r"(?i)(train|val|test|eval|dev)\w*")
_TAG = re.compile(r"tag|metric|key|name|metric_name")


class Plan(Struct, frozen=True, array_like=True):
    layout: Layout
    step: str | None  # None counts the rows.
    time: str | None = None
    prefix: str | None = None  # The column whose text goes before each tag, such as `train` or `val`.
    texts: tuple[str, ...] = ()  # Columns that hold no curve.


def column(sample: Sample, name: str) -> list[float | str]:
    return [row[name] for row in sample.rows if name in row]


def named(sample: Sample, wanted: Iterable[str]) -> list[str]:
    """The columns that have one of these plain names, in the order wanted."""
    ranks = {each: rank for rank, each in enumerate(wanted)}
    found = {name: ranks[each] for name in sample.names for each in spellings(name) if each in ranks}
    return sorted(found, key=found.__getitem__)


def _whole(values: list[float | str]) -> list[float]:
    return [value for value in values if type(value) is float and value.is_integer()]


def counts(values: list[float | str], *, may_stand_still: bool = False) -> bool:
    """Whether these are whole numbers that mostly rise, and not the `epoch` of a clock."""
    steps = _whole(values)
    if (
        not steps
        or len(values) - len(steps) > max(len(values) // 5, len(values) > 2)
        or steps[0] >= FIRST_TIME
    ):
        return False
    rises, falls = sum(a < b for a, b in pairwise(steps)), sum(a > b for a, b in pairwise(steps))
    return rises >= max(2 * falls, 1) or (not falls and (may_stand_still or len(steps) < 4))


def find_step(sample: Sample) -> str | None:
    columns = [(name, column(sample, name)) for name in named(sample, STEP_NAMES)]
    # Beside `episode`, a column `steps` is each episode's length, which may happen to rise.
    columns.sort(key=lambda each: sum(a > b for a, b in pairwise(_whole(each[1]))) * 10 > len(each[1]))
    rising = [name for name, values in columns if counts(values) and len(set(values)) > 1]
    return next(
        iter(rising or (name for name, values in columns if counts(values, may_stand_still=True))), None
    )


def make_plan(sample: Sample, step: str | None) -> Plan:
    columns = {name: column(sample, name) for name in sample.names if name != step}
    texts = [
        name for name, values in columns.items() if sum(type(v) is str for v in values) * 2 > len(values)
    ]
    times = (name for name, v in columns.items() if v and _TIME.fullmatch(plain(name)) and wall_time(v[0]))
    has_value = any(plain(name) == "value" for name in columns)
    prefixes = (
        name
        for name in texts
        if (_PHASE.fullmatch(plain(name)) and all(_PHASES.fullmatch(str(v)) for v in columns[name]))
        or (has_value and _TAG.fullmatch(plain(name)))
    )
    time = min(times, key=texts.__contains__, default=None)  # A number needs no time zone.
    return Plan(sample.layout, step, time, next(prefixes, None), tuple(texts))


def unread_dates(sample: Sample, plan: Plan) -> tuple[str, str] | None:
    """A column of dates that could be read in more than one way, and its first cell."""
    firsts = ((name, str(column(sample, name)[0])) for name in plan.texts if _TIME.fullmatch(plain(name)))
    return None if plan.time else next((each for each in firsts if _DATE.search(each[1][:60])), None)


def prefixed(prefix: object, values: dict[str, float]) -> dict[str, float]:
    if type(prefix) is not str or not prefix:
        return values
    return {
        prefix if name.lower() == "value" else f"{prefix}/{name}": value for name, value in values.items()
    }


def curves(sample: Sample, plan: Plan) -> list[str]:
    return [name for name in sample.names if name and name not in (plan.step, plan.time, *plan.texts)]
