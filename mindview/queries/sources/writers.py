"""Which programs wrote a run, and what each of them says of it."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from mindview.analysis.trainings.sources import SYSTEM_TAGS
from mindview.logs.folder import Logs
from mindview.logs.remembered import remembered
from mindview.readers.formats import FORMATS, natural_key
from mindview.readers.records import Facts
from mindview.store.run import Run

MAX_FILES = 5  # Named for each writer. The count is always whole.


class Writer(Struct, frozen=True):
    title: str
    files: list[str]
    file_count: int
    facts: list[tuple[str, str]]


class Sources(Struct, frozen=True):
    writers: list[Writer]
    parent: str | None  # The run that this one is nested in.
    children: list[str]
    tables: list[str]  # Tags.
    has_console: bool


class Axes(Struct, frozen=True):
    axes: dict[str, str]


def sources(logs: Logs, run: str) -> Sources:
    """Who wrote a run, with each writer's ids, groups and notes; its nesting; and its tables' tags."""
    found = logs.run(run)
    files: dict[str, list[str]] = defaultdict(list)
    facts: dict[str, dict[str, str]] = defaultdict(dict)
    for log in found.logs:
        title = (log.facts and log.facts.title) or FORMATS[log.file.format].title
        files[title].append(log.file.name)
        facts[title] |= _labelled(log.facts) if log.facts else {}
    writers = [
        Writer(
            title,
            sorted(names, key=lambda name: ("/" in name, name))[:MAX_FILES],
            len(names),
            list(facts[title].items()),
        )
        for title, names in files.items()
    ]
    own = found.facts
    others = logs.runs() if own.id or own.parent else []
    return Sources(
        writers,
        next((other.name for other in others if own.parent and other.facts.id == own.parent), None),
        [other.name for other in others if own.id and other.facts.parent == own.id],
        sorted(found.tags("table"), key=natural_key),
        "console" in found.kinds,
    )


def _labelled(facts: Facts) -> dict[str, str]:
    # A writer repeats a pattern's axis for each tag that fits it.
    patterns = {glob: axis for glob, axis in facts.axes.items() if glob.endswith("*")}
    declared = (
        f"{tag} against {axis}"
        for tag, axis in facts.axes.items()
        if tag in patterns or _axis(patterns, tag) != axis
    )
    named = {"Name": facts.name, "Id": facts.id, "Group": facts.group, "Axes": ", ".join(declared)}
    return {label[:1].upper() + label[1:]: value for label, value in (named | facts.details).items() if value}


def _axis(declared: dict[str, str], tag: str) -> str | None:
    """A tag's own axis, or that of the longest pattern that fits. A pattern has a star at its end only."""
    fitting = (glob for glob in declared if glob.endswith("*") and tag.startswith(glob[:-1]))
    return declared.get(tag) or declared.get(max(fitting, key=len, default=""))


@remembered
def _declared(logs: Logs, run: Run) -> dict[str, str]:
    declared = run.facts.axes
    patterns = {glob: axis for glob, axis in declared.items() if glob.endswith("*")}
    # A training may show another writer's copy of a curve, whose steps are not those of the axis.
    files = {log.file.name for log in run.logs if log.facts and log.facts.axes}
    tags = {
        tag
        for tag in run.tags("scalar")
        if not tag.startswith(SYSTEM_TAGS) and all(files.issuperset(line.files) for line in run.lines(tag))
    }
    found = ((tag, declared.get(tag) or _axis(patterns, tag)) for tag in tags)
    return {tag: axis for tag, axis in found if axis and axis != tag and axis in tags}


def axes(logs: Logs, run: Sequence[str] = ()) -> Axes:
    """The x axis that was declared for each scalar tag, where all the runs that have the tag agree on it."""
    runs = [(each, _declared(logs, each) if each.facts.axes else {}) for each in logs.runs(run)]
    proposed = {tag: axis for _, declared in runs for tag, axis in declared.items()}
    return Axes(
        {
            tag: axis
            for tag, axis in proposed.items()
            if all(declared.get(tag) == axis for each, declared in runs if each.has(tag, "scalar"))
        }
    )
