"""Weigh what a rule saw in one series against the rest of its run."""

from operator import mul

import numpy as np

from mindview.analysis.findings import collapse, context, pace, trends
from mindview.analysis.findings.curve import Curve, Values, curve_of, finite, median
from mindview.analysis.findings.model import Sign
from mindview.analysis.findings.overfitting import overfitting
from mindview.analysis.findings.subject import Subject
from mindview.analysis.roles import (
    LOSSES,
    Role,
    closest,
    direction,
    is_validation,
    measures_episodes,
    words_of,
)

MAX_COMPARED = 12  # How many other series a judgement looks at.
GOOD_SCORE = 0.9
AGENT_LEAP = 50
_RESTLESS = Role.UNSTEADY, Role.OTHER
_ONE_SIDED = {"precision", "recall", "sensitivity", "specificity"}  # Each is traded against another.


def trend(run: Subject, tag: str, curve: Curve) -> Sign | None:
    """What is wrong with where a series is heading."""
    role = run.roles[tag]
    if role not in LOSSES:
        return None if words_of(tag) & _ONE_SIDED else collapse.lost_score(curve, wanders=run.cast.plays)
    # One term of a sum is 0 when it is switched off.
    if (role is not Role.UNSTEADY or not run.tags(Role.TRAINING)) and (zero := collapse.zero_loss(curve)):
        return zero
    rising = _rising(run, curve, role)
    excused = rising is not None and _scheduled(run, rising)
    if role is Role.VALIDATION:
        return _validation_trend(run, tag, curve, None if excused else rising)
    if rising or role is Role.UNSTEADY:
        return None if excused else rising
    return _plateau(run, tag, curve)


def is_fault(run: Subject, role: Role, spike: Sign) -> bool:
    """Whether neither the schedule of the learning rate nor an agent's exploring accounts for a spike."""
    if role in _RESTLESS and run.cast.plays:
        return role is Role.UNSTEADY and not _surprised(run, spike)
    return not (_scheduled(run, spike) if run.rate else spike.like_a_restart)


def _surprised(run: Subject, sign: Sign) -> bool:
    """A critic's loss is a square, so a reward of a new size makes it leap. Only a vast leap is a fault."""
    values, axis = sign.points.values, run.axis(sign.points)
    earlier, peak = np.abs(values[: sign.first]), values[sign.first : sign.last + 1].max()
    if peak < max(AGENT_LEAP * median(earlier[-context.REFERENCE_POINTS :]), 3 * earlier.max()):
        return True
    rewards = (run.series[tag] for tag in run.tags(Role.REWARD)[:MAX_COMPARED])
    return any(
        context.movement(
            each.values, "spike", *(run.position(each, axis[at]) for at in (sign.first - 1, sign.last))
        )
        for each in rewards
    )


def clock_of(run: Subject) -> str:
    """The series whose times show the pace."""
    merits = list(map(mul, run.cast.clock_weights, [len(points.steps) for points in run.series.values()]))
    return list(run.series)[merits.index(max(merits))]


def slowdown(run: Subject, tag: str) -> Sign | None:
    if not run.cast.plays:
        return pace.slowdown(run.series[tag])
    episodes = [*filter(measures_episodes, run.series), *run.tags(Role.REWARD, Role.SCORE)]
    series = (
        [finite(run.series[each]) for each in tags[:MAX_COMPARED]] for tags in (episodes, run.tags(*LOSSES))
    )
    return pace.slowdown(run.series[tag], pace.Agent(*series))


def _rising(run: Subject, curve: Curve, role: Role) -> Sign | None:
    rate, outgrown = run.rate, -1
    if rate and (until := context.outgrown_until(rate.values)) >= 0:
        outgrown = run.position(curve.points, run.axis(rate)[until])
    sign = trends.divergence(curve, role, outgrown)
    return sign or (trends.lasting_jump(curve, rate_logged=bool(rate)) if role is Role.TRAINING else None)


def _scheduled(run: Subject, sign: Sign) -> bool:
    """A restart of the learning rate excuses a rise, unless it left the loss worse than at the start."""
    if not (rate := run.rate):
        return False
    first, last = (run.position(rate, run.axis(sign.points)[at]) for at in (sign.first, sign.last))
    if not context.rate_restarted(rate.values, sign.kind, first, last):
        return False
    during: Values = sign.points.values[sign.first : sign.last + 1]
    if sign.kind == "spike" and len(during) == 2 and during[0] > 4 * abs(during[1]):
        return False  # A restart's effect fades over many steps.
    curve = Curve(sign.points)
    return bool(during.max() < max(curve.start, curve.peaks[: len(curve.peaks) // 10 + 1].max()))


def _plateau(run: Subject, tag: str, curve: Curve) -> Sign | None:
    candidates = run.tags(Role.VALIDATION)
    validation = run.curve(closest(tag, candidates)) if candidates else None
    # Validation comes at the end of an epoch, so a loss that is logged no more often counts epochs.
    per_epoch = "epoch" in words_of(tag) or bool(validation and validation.count >= 0.9 * curve.count)
    confirmed = bool(validation and trends.level_throughout(validation))
    flat = trends.plateau(curve, per_epoch=per_epoch, confirmed=confirmed)
    flat = flat or trends.stuck_at_once(curve, per_epoch=per_epoch)
    if not flat or ((rate := run.rate) and context.warming_up(rate.values)):
        return None
    for other in run.tags(Role.TRAINING, Role.VALIDATION, Role.SCORE)[:MAX_COMPARED]:
        if other != tag and (rest := curve_of(run.series[other].take(slice(flat.first, None)))):
            if run.roles[other] is not Role.SCORE:
                if trends.clearly_fell(rest):
                    return None
            elif flat.first and _is_good(rest):
                return None
    return flat


def _is_good(score: Curve) -> bool:
    """An easy task is learned within the first epoch."""
    end = median(score.tail(0.2))
    return end / (100 if end > 1 else 1) >= GOOD_SCORE


def _validation_trend(run: Subject, tag: str, curve: Curve, rising: Sign | None) -> Sign | None:
    """A validation loss that rises has diverged if the training loss has, and otherwise may overfit."""
    worse_than_untrained, half = curve.start, run.training or run
    if candidates := half.tags(Role.TRAINING):
        partner = closest(tag, candidates)
        if training := half.curve(partner):
            if _rising(half, training, Role.TRAINING) or collapse.zero_loss(training):
                return rising
            name = partner if half is run else f"{partner} of {half.name}"
            restarts = bool((rate := run.rate) and context.ever_restarted(rate.values))
            if sign := overfitting(curve, training, name, _validation_scores(run), restarts=restarts):
                return sign
            worse_than_untrained += abs(curve.start)
            if any(
                median(each.tail(0)) >= each.levels.max() > each.values[0] for each in _validation_scores(run)
            ):
                return None
    return rising if median(curve.tail(0)) > worse_than_untrained else None


def _validation_scores(run: Subject) -> list[Curve]:
    """Turned so that higher is better. Detectors log mAP without saying that it is for validation."""
    scores = []
    for tag in run.tags(Role.SCORE, Role.OTHER):
        words, best = words_of(tag), direction(tag)
        validates = run.training or is_validation(tag) or ("ap" in words and "train" not in words)
        if best and validates and not words & _ONE_SIDED:
            points = run.series[tag]
            scores.append(points if best == "max" else points._replace(values=-points.values))
    return [curve for points in scores[:MAX_COMPARED] if (curve := curve_of(points))]
