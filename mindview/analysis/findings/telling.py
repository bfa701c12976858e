"""Turn the signs in one run into findings: drop symptoms, join those of one event, and word them."""

from operator import attrgetter

from msgspec import Struct

from mindview.analysis.findings import context
from mindview.analysis.findings.model import Finding, Kind, Sign
from mindview.analysis.findings.non_finite import non_finite
from mindview.analysis.findings.subject import Subject
from mindview.analysis.roles import LOSSES, Role

MARGIN_POINTS = 40  # On each side of a finding, in its chart.
_ORDER = attrgetter("start", "role", "tag")  # Of signs that begin together, those in losses come first.
_BREAKDOWNS = "non_finite", "divergence", "collapse"


class Seen(Struct, frozen=True, gc=False):
    """A sign, placed on its run's axis."""

    start: float
    role: Role
    tag: str
    end: float
    sign: Sign


def seen(run: Subject, tag: str, sign: Sign) -> Seen:
    axis = run.axis(sign.points)
    return Seen(axis.item(sign.first), run.roles[tag], tag, axis.item(sign.last), sign)


def tell(run: Subject, signs: list[Seen], broken: list[str]) -> list[Finding]:
    """`broken` has the tags with values that are not finite."""
    if trends := [each for each in signs if each.sign.kind != "spike"]:
        signs = _without_symptoms(run, signs)
    if broken:
        signs = _with_non_finite(run, signs, broken)
    if trends:
        signs = _without_lost_scores(signs)
    if run.resumed_at is not None:  # A job that was cut short has no trend to judge.
        signs = [each for each in signs if each.sign.kind in ("non_finite", "spike")]
        signs = [each for each in signs if each.sign.points.steps[each.sign.first] >= run.resumed_at]
    signs.sort(key=_ORDER)
    findings = []
    for number, event in enumerate(_events(run, signs)):
        moved = _what_moved(run, event)
        usual = _meanwhile(moved)
        for each in event:
            meanwhile = _meanwhile(moved, each.tag) if each.tag in moved else usual
            findings.append(_finding(run, each, number, meanwhile))
    return findings


def _stride(run: Subject, each: Seen) -> float:
    axis = run.axis(each.sign.points)
    return float(axis.item(-1) - axis.item(0)) / max(1, len(axis) - 1)


def _without_symptoms(run: Subject, signs: list[Seen]) -> list[Seen]:
    """Once a loss diverges, every series is wild: its spikes are part of the divergence."""
    if not (diverged := [each for each in signs if each.sign.kind == "divergence"]):
        return signs
    first = min(diverged, key=lambda each: each.start)
    onset = first.start - _stride(run, first) * max(2, len(first.sign.points.steps) // 50)
    return [each for each in signs if each.sign.kind != "spike" or each.end < onset]


def _without_lost_scores(signs: list[Seen]) -> list[Seen]:
    """A score falls when a loss breaks down for good. That is the same fault, and the loss tells of it."""
    lasting = (each for each in signs if each.sign.last == len(each.sign.points.steps) - 1)
    if any(each.sign.kind in _BREAKDOWNS and each.role in LOSSES for each in lasting):
        return [each for each in signs if each.sign.kind != "collapse" or each.role in LOSSES]
    return signs


def _with_non_finite(run: Subject, signs: list[Seen], broken: list[str]) -> list[Seen]:
    """A blow-up that overflows within a few points is one event, and so is a flat start that ends in NaN."""
    found = {tag: seen(run, tag, sign) for tag, sign in non_finite(run, broken).items()}
    if not found:
        return signs
    leader = next(iter(found.values()))
    lead_up = leader.start - _stride(run, leader) * max(10, len(leader.sign.points.steps) // 50)

    def is_part(each: Seen) -> bool:
        if each.sign.kind == "plateau" and each.tag in found:
            return found[each.tag].end - leader.start > leader.start - each.start
        return each.sign.kind in ("spike", "divergence") and lead_up <= each.start <= leader.end

    return [each for each in signs if not is_part(each)] + list(found.values())


def _events(run: Subject, signs: list[Seen]) -> list[list[Seen]]:
    events: list[list[Seen]] = []
    for each in signs:
        for event in reversed(events):
            if _belongs(run, each, event[0]):
                event.append(each)
                break
        else:
            events.append([each])
    return events


def _belongs(run: Subject, each: Seen, first: Seen) -> bool:
    """Whether a sign is part of the event that began with `first`."""
    kind = each.sign.kind
    # The Trainer logs a loss of NaN as 0.
    alike = kind == first.sign.kind or {kind, first.sign.kind} == {"non_finite", "collapse"}
    if not alike or each.tag == first.tag:
        return False
    if kind == "spike":
        return each.start < first.end or each.start == first.start
    return each.start <= first.end + _stride(run, each)


def _what_moved(run: Subject, event: list[Seen]) -> dict[str, str]:
    """A phrase for each of three tags at most: a message names two, and leaves out its own."""
    start, end, kind = event[0].start, event[0].end, event[0].sign.kind
    moved: dict[str, str] = {}
    if kind in ("overfitting", "slowdown"):
        return moved
    rises = {each.tag: each.sign.rise for each in event}
    for tag in run.cast.context:
        if rise := rises.get(tag):
            moved[tag] = f"{tag} rose {rise}"
        elif phrase := _movement(run, tag, kind, start, end):
            moved[tag] = f"{tag} {phrase}"
        if len(moved) == 3:
            break
    return moved


def _movement(run: Subject, tag: str, kind: Kind, start: float, end: float) -> str | None:
    points = run.series[tag]
    if run.roles[tag] is Role.RATE:
        return context.rate_change(points.values, kind, run.position(points, start))
    if kind == "plateau":
        return None
    axis, until = run.axis(points), start if kind == "non_finite" else end
    first, last = int(axis.searchsorted(start)), int(axis.searchsorted(until, side="right"))
    return context.movement(points.values, kind, first, last)


def _meanwhile(moved: dict[str, str], own: str | None = None) -> str:
    words = ""
    for tag in moved:
        if tag != own:
            if words:
                return f"{words} and {moved[tag]}"
            words = f"; meanwhile {moved[tag]}"
    return words


def _finding(run: Subject, each: Seen, event: int, meanwhile: str) -> Finding:
    tag, sign = each.tag, each.sign
    kind, steps, first, last = sign.kind, sign.points.steps, sign.first, sign.last
    line = run.labels.get(tag, "")
    message = f"{tag} ({line}) {sign.evidence}{meanwhile}." if line else f"{tag} {sign.evidence}{meanwhile}."
    if by_step := tag not in run.unordered:
        end = first if kind == "non_finite" else last
        margin = (end - first) * (2 if kind == "spike" else 1)
        margin = margin if margin > MARGIN_POINTS else MARGIN_POINTS
        low = steps.item(first - margin if first > margin else 0)
        high = steps.item(end + margin if end + margin < len(steps) else -1)
    else:
        low, high = int(steps.min()), int(steps.max())
    step, until, time = steps.item(first), steps.item(last), sign.points.wall_times.item(first)
    if replaced := run.resumed_at is not None:
        message += (
            " A later write of that step has replaced it."
            if until == run.resumed_at
            else f" A resume from step {run.resumed_at:,} has since replaced these points."
        )
    return Finding(
        run.name, tag, kind, step, message, low, high, until, time, event, line, run.job, by_step, replaced
    )
