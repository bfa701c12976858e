"""Make trainings by seed, and compare their findings with what was planted."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, get_args

import numpy as np

from benchmarks.trainings import curves, networks
from benchmarks.trainings.history import History, Random
from benchmarks.trainings.logs import Logged, Runs, log
from mindview.analysis.findings.examine import Subject, examine
from mindview.analysis.findings.model import Finding, Kind
from mindview.analysis.roles import Overrides, roles_of, training_siblings

Generator = Callable[[Random, Kind | None], History | None]
GENERATORS: dict[str, Generator] = {
    "networks": networks.train,
    "curves": curves.draw,
    "contests": curves.contest,
}
FAULTS: tuple[Kind | None, ...] = *get_args(Kind), None, None, None, None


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

    def subject(name: str, *, validating: bool) -> Subject:
        so_far = {tag: points.take(points.wall_times <= now) for tag, points in runs[name].items()}
        return Subject(name, roles_of(tuple(so_far), validating, Overrides()), so_far.__getitem__)

    found = []
    for name in runs:
        partners = (subject(each, validating=False) for each in training_siblings(name) if each in runs)
        partner = next(partners, None)
        found += examine(subject(name, validating=partner is not None), partner)
    return found


def detected(case: Case, found: list[Finding]) -> bool:
    first, last = case.logged.window
    return any(each.kind == case.fault and first <= each.step <= last for each in found)


def strays(case: Case, found: list[Finding]) -> list[Finding]:
    """Findings of a kind that was not planted, and those that tell of the same tag again."""
    names = [(each.run, each.tag) for each in found]
    return [each for at, each in enumerate(found) if each.kind != case.fault or names[at] in names[:at]]
