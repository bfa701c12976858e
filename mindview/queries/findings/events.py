"""Tell findings that are one event once, by the tag where it began."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from mindview.analysis.findings.model import Finding
from mindview.wording import listing


class Event(NamedTuple):
    first: Finding
    others: list[Finding]

    @property
    def message(self) -> str:
        unnamed = [each.tag for each in self.others if not _names(self.first.message, each.tag)]
        return self.first.message + (f" It also shows in {listing(unnamed)}." if unnamed else "")


def _names(message: str, tag: str) -> bool:
    return any(f" {tag}{end}" in f"{message} " for end in (" ", "; ", ". "))


def events_of(findings: Iterable[Finding]) -> list[Event]:
    events = groupby(findings, key=lambda finding: (finding.run, finding.event))
    return [Event(first, others) for _, (first, *others) in events]
