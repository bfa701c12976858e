"""Read a trace once, and save all that is derived from it. As a program, it reports its progress."""

import contextlib
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

from mindview.errors import BadInput, MindViewError, TooLarge
from mindview.profiles.ascend import MEMORY_FILE, ascend_rank, memory_samples
from mindview.profiles.assembly import Assembled, assemble
from mindview.profiles.breakdown import Breakdown
from mindview.profiles.columns import Columns
from mindview.profiles.events import EventStream
from mindview.profiles.saved import Saver
from mindview.profiles.stalls import stalls
from mindview.profiles.summary import Grouping, Stalls, Summary
from mindview.profiles.tables import Tabulator
from mindview.wording import encodable, listing, plural


def import_trace(source: Path, name: str, target: Path, on_read: Callable[[int], None]) -> None:
    """`name` is for messages. `on_read` gets the number of bytes of the file that have been read."""
    columns = Columns()
    try:
        with source.open("rb") as file, Saver(target) as saver:
            stream = EventStream(file, name, on_read)
            for batch in stream:
                saver.add_events(batch.text)
                columns.add(batch)
                if limit := columns.excess():
                    raise TooLarge(f"{name} holds more than the limit of {limit}.")
            problems = _add_ascend_memory(source, columns)
            assembled = assemble(columns)
            saver.add_trace(assembled.trace)
            tabulator = Tabulator(assembled.trace)
            summary = _summarise(source, stream, columns, assembled, tabulator)
            summary.warnings.extend(problems)
            saver.add_summary(summary, {each: tabulator.tables(each) for each in summary.groupings})
    except OSError as error:
        raise BadInput(f"Cannot read {name}: {error}.", "unreadable") from error


def _add_ascend_memory(source: Path, columns: Columns) -> list[str]:
    try:
        columns.add_samples(memory_samples(source))
    except (OSError, ValueError) as error:
        return [f"Left out {MEMORY_FILE}: {error}."]
    return []


def _summarise(
    source: Path, stream: EventStream, columns: Columns, assembled: Assembled, tabulator: Tabulator
) -> Summary:
    trace, header = assembled.trace, stream.header
    breakdown = Breakdown(trace)
    steps, whole = breakdown.splits()
    rank = _entry(header, int, "distributedInfo", "rank")
    return Summary(
        rank=ascend_rank(source) if rank is None else rank,
        host=encodable(_entry(header, str, "host_name") or ""),
        device_name=encodable(_entry(header, str, "deviceProperties", 0, "name") or ""),
        spans=columns.span_count,
        origin_ns=assembled.origin_ns + (_entry(header, int, "baseTimeNanoseconds") or 0),
        us=int(trace.end.max(initial=0)) / 1000,
        steps=steps,
        whole=whole,
        full_steps=breakdown.full_steps(),
        device=breakdown.device(),
        stalls=stalls(trace, breakdown.idle()) if breakdown.has_device else Stalls(),
        collectives=breakdown.collectives(),
        tables=tabulator.tables(),
        groupings=[each for each in get_args(Grouping) if tabulator.has(each)],
        complete=stream.complete,
        warnings=_warnings(stream, columns, assembled.strays),
    )


def _entry(value: Any, kind: type, *path: str | int) -> Any:
    with contextlib.suppress(LookupError, TypeError):
        for key in path:
            value = value[key]
        if isinstance(value, kind) and not (isinstance(value, int) and abs(value) >> 62):
            return value
    return None


def _warnings(stream: EventStream, columns: Columns, strays: int) -> list[str]:
    phases = listing(sorted(columns.other_phases))
    counted = (
        (stream.skipped, "event", "Skipped {}, whose JSON is damaged."),
        (stream.repaired, "event", "Replaced invalid text or values in {}."),
        (columns.untimed, "event", "Left out {} with no usable time, duration or value."),
        (
            strays,
            "operator",
            "Found {} that other spans overlap only in part. All their time counts as self time.",
        ),
        (columns.other_phases.total(), "event", f"MindView does not show {{}} of phase {phases}."),
    )
    notes = [] if stream.complete else ["The trace was cut short. This is what it holds up to there."]
    if any(process is None and key == "Bytes" for process, _, key in columns.counters):
        notes.append("It records only changes of memory, so memory is counted from its lowest point.")
    return notes + [text.format(plural(count, noun)) for count, noun, text in counted if count]


def main(source: str, name: str, target: str) -> None:
    """Each line of output is the number of bytes read, or an error's code and message."""
    try:
        import_trace(Path(source), name, Path(target), lambda done: print(done, flush=True))
    except MindViewError as error:
        print(json.dumps([error.code, str(error)]), flush=True)


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt, BrokenPipeError):  # Whoever asked has gone.
        main(*sys.argv[1:])
