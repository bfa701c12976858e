"""Where the time of a profile goes: what `mindview profile` prints, and the page's summaries."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from mindview.errors import BadInput, MindViewError
from mindview.logs.folder import Location, Logs, open_sources
from mindview.profiles.compare import Change, changes, have_steps, mean_split
from mindview.profiles.findings import ProfileFinding, findings
from mindview.profiles.ranks import StepAcrossRanks, side_by_side
from mindview.profiles.summary import Device, Grouping, Row, Split, Summary
from mindview.queries.profiles.files import ProfileName, trace_files, traces_of
from mindview.queries.profiles.reading import summaries
from mindview.store.workspace import Workspace

Against = Annotated[str, Meta(description="The name of the profile to compare with: the earlier one.")]


class TraceFigures(Struct, frozen=True):
    name: str
    rank: int | None
    spans: int
    steps: list[Split]
    whole: Split  # The sum of the steps, or the whole trace if it marks none.
    device: Device | None


class TraceReport(TraceFigures, frozen=True):
    operators: list[Row]
    kernels: list[Row]


class ProfileReport(Struct, frozen=True):
    profiles: list[TraceReport]  # One for each trace file.
    findings: list[ProfileFinding]
    changes: list[Change]
    per_step: bool  # Whether the changes are those of one step, or else of whole traces.
    warnings: list[str]


class TraceOverview(TraceFigures, frozen=True):
    host: str
    device_name: str
    origin_us: float  # When its first span began, to align it with other ranks.
    us: float
    mean: Split
    full_steps: int  # The steps that the mean counts: a profiler that is stopped leaves an empty one.
    has_operators: bool
    groupings: list[Grouping]


class ProfileOverview(Struct, frozen=True):
    traces: list[TraceOverview]
    findings: list[ProfileFinding]
    warnings: list[str]


class RankSteps(Struct, frozen=True):
    """Ranks are named by their places in `traces`."""

    traces: list[str]
    steps: list[StepAcrossRanks]


class ProfileComparison(Struct, frozen=True):
    """Means over the ranks. If either profile marks no steps, whole traces are compared."""

    per_step: bool
    before: Split
    after: Split
    changes: list[Change]


class Read(Struct, frozen=True):
    profiles: list[dict[str, Summary]]
    warnings: list[str]

    @property
    def traces(self) -> dict[str, Summary]:
        return {name: summary for profile in self.profiles for name, summary in profile.items()}

    @property
    def summaries(self) -> list[Summary]:
        return list(self.traces.values())


def open_traces(path: Location, workspace: Location | None) -> Logs:
    """List a file or a folder, and read none of its runs."""
    logs = Logs(open_sources(path), Workspace.at(workspace))
    logs.pool.list_files()
    if not trace_files(logs):
        logs.close()
        hint = "A trace is JSON, gzipped or not, with traceEvents or a list of events."
        reason = next((problem.message for problem in logs.snapshot().problems), hint)
        raise BadInput(f"Found no profiler trace in {path}. {reason}")
    return logs


def read(logs: Logs, names: Sequence[str] = ()) -> Read:
    """These profiles, or all. A trace that cannot be read is a warning, unless none can."""
    groups = traces_of(logs, names).values()
    found = summaries(logs, [trace for traces in groups for trace in traces])
    good = {name: each for name, each in found.items() if isinstance(each, Summary)}
    errors = [each for each in found.values() if isinstance(each, MindViewError)]
    if errors and not good:
        raise errors[0]
    warnings = [*map(str, errors), *(f"{name}: {text}" for name in good for text in good[name].warnings)]
    return Read([{name: good[name] for name in traces if name in good} for traces in groups], warnings)


def report(
    logs: Logs,
    profile: Annotated[Sequence[str], Meta(description="Names from /profile/list. None means all.")] = (),
    against: Against | None = None,
) -> ProfileReport:
    """What `mindview profile` prints. It waits until the traces are read."""
    return report_of(read(logs, profile), None if against is None else read(logs, [against]))


def report_of(now: Read, before: Read | None) -> ProfileReport:
    traces = [
        TraceReport(*_figures(name, summary), summary.tables.operators, summary.tables.kernels)
        for name, summary in now.traces.items()
    ]
    earlier = before.summaries if before else []
    return ProfileReport(
        traces,
        [finding for profile in now.profiles for finding in findings(profile)],
        changes(earlier, now.summaries) if before else [],
        have_steps(earlier, now.summaries),
        list(dict.fromkeys(now.warnings + (before.warnings if before else []))),
    )


def overview(logs: Logs, profile: ProfileName) -> ProfileOverview:
    """Each rank's steps, and the findings."""
    found = read(logs, [profile])
    traces = [
        TraceOverview(
            *_figures(name, summary),
            host=summary.host,
            device_name=summary.device_name,
            origin_us=summary.origin_ns / 1000,
            us=summary.us,
            mean=mean_split([summary], have_steps([summary])),
            full_steps=summary.full_steps,
            has_operators=bool(summary.tables.operators),
            groupings=summary.groupings,
        )
        for name, summary in found.traces.items()
    ]
    return ProfileOverview(traces, findings(found.traces), found.warnings)


def ranks(logs: Logs, profile: ProfileName) -> RankSteps:
    """The ranks side by side for each step, with who waits for whom."""
    traces = read(logs, [profile]).traces
    return RankSteps(list(traces), side_by_side(list(traces.values())))


def compare(logs: Logs, profile: ProfileName, against: Against) -> ProfileComparison:
    """How a step differs between two profiles, with what grew the most first."""
    before, after = (read(logs, [name]).summaries for name in (against, profile))
    per_step = have_steps(before, after)
    splits = mean_split(before, per_step), mean_split(after, per_step)
    return ProfileComparison(per_step, *splits, changes(before, after))


def _figures(name: str, summary: Summary) -> tuple[str, int | None, int, list[Split], Split, Device | None]:
    return name, summary.rank, summary.spans, summary.steps, summary.whole, summary.device
