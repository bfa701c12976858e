"""Make trainings by seed, and compare their findings with what was planted."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from benchmarks.trainings import curves, networks
from benchmarks.trainings.history import History, Random
from benchmarks.trainings.logs import Logged, Runs, log
from mindview.analysis.findings.examine import examine
from mindview.analysis.findings.model import Finding, Kind
from mindview.analysis.findings.subject import Subject
from mindview.analysis.roles import roles_of, training_siblings

Generator = Callable[[Random, Kind | None], History | None]
GENERATORS: dict[str, Generator] = {
    "networks": networks.train,
    "curves": curves.draw,
    "contests": curves.contest,
}
PLANTED: tuple[Kind, ...] = "non_finite", "spike", "divergence", "overfitting", "plateau", "slowdown"
FAULTS: tuple[Kind | None, ...] = *PLANTED, None, None, None, None


class Case(NamedTuple):
    seed: int
    fault: Kind | None
    logged: Logged


def cases(generator: Generator, seeds: Iterable[int]) -> Iterator[Case]:
    for seed in seeds:
        random, fault = np.random.default_rng(seed), FAULTS[seed % len(FAULTS)]
        with np.errstate(all="ignore"):
            history = generator(random, fault)
            logged = history and log(random, history)
        if logged:
            yield Case(seed, fault, logged)


def findings_in(runs: Runs, share: float = 1) -> list[Finding]:
    """The findings when this share of the training has been logged."""
    clock = max((points.wall_times for tags in runs.values() for points in tags.values()), key=len)
    now = np.inf if share == 1 else clock[int(share * len(clock))]

    def subject(name: str, training: Subject | None = None) -> Subject:
        so_far = {tag: points.take(points.wall_times <= now) for tag, points in runs[name].items()}
        so_far = {tag: points for tag, points in so_far.items() if len(points.steps)}
        return Subject(name, roles_of(tuple(so_far), training is not None), so_far, training=training)

    subjects = [
        subject(name, next((subject(each) for each in training_siblings(name) if each in runs), None))
        for name in runs
    ]
    return [finding for found in examine(subjects) for finding in found]


def detected(case: Case, found: list[Finding]) -> bool:
    first, last = case.logged.window
    return any(each.kind == case.fault and first <= each.step <= last for each in found)


def strays(case: Case, found: list[Finding]) -> list[Finding]:
    """Findings of a kind that was not planted, and those that tell of the same tag again."""
    names = [(each.run, each.tag) for each in found]
    return [each for at, each in enumerate(found) if each.kind != case.fault or names[at] in names[:at]]
