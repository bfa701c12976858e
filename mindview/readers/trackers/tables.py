"""Follow a log that is a table: CSV with any separator, or JSON Lines. Each writer's module refines this."""

import contextlib
import re
from collections.abc import Iterable, Iterator, Mapping

import msgspec
from msgspec import Struct

from mindview.readers.log_format import HEAD_BYTES, Batch, LogFile, Reader, Series
from mindview.readers.records import Facts, Fault, Key
from mindview.readers.settings import Settings, text
from mindview.readers.trackers.cells import wall_time
from mindview.readers.trackers.copies import is_copy
from mindview.readers.trackers.facts import updated
from mindview.readers.trackers.layout import JSON_LINES, MAX_HEAD_BYTES, Row, Sample, json_row, sample
from mindview.readers.trackers.lines import Block, Lines
from mindview.readers.trackers.plan import Plan, make_plan, named, prefixed, unread_dates
from mindview.readers.trackers.points import PointBuffer, whole
from mindview.readers.trackers.rows import DelimitedRows, json_rows

BULK_BYTES = 2 << 10  # Below this, reading by rows is as fast, and needs no library.


class _State(Struct, array_like=True):
    first_plan: Plan  # While the file is short, more rows can change it.
    plan: Plan
    line: int = 0
    rows: int = 0
    step: int | None = None  # The last.
    open_line: bool = False  # The last line was read although it had no end.


class TableReader(Reader):
    step_name: str  # In lower case, with `_` for any punctuation.
    step_is_a_curve = False

    def fits(self, file: LogFile, found: Sample) -> bool | str:
        """Whether a table that has the step's column is this writer's."""
        return True

    def step_column(self, found: Sample) -> str | None:
        return next(iter(named(found, [self.step_name])), None)

    def tag(self, file: LogFile, name: str) -> str | None:
        """What a column's curve is called, or None if it is no curve."""
        return name or None

    def facts(self, file: LogFile, found: Sample) -> Facts:
        return Facts()

    def after(self, facts: Facts, last: Row) -> Facts:
        """The facts, given the last row so far."""
        return facts

    def recognise(self, file: LogFile) -> bool | str | None:
        if is_copy(file):
            return False
        found = sample(file)
        if not isinstance(found, Sample):
            return found and False
        return self.step_column(found) is not None and self.fits(file, found)

    def read(self, file: LogFile) -> Iterator[Batch]:
        state = msgspec.msgpack.decode(file.state, type=_State) if file.end else None
        start, facts = file.end, file.facts or Facts()
        faults: list[Fault] = []
        if state and state.open_line:
            line_end = state.plan.layout.newline.encode(state.plan.layout.encoding)
            following = file.read(start, 4).removeprefix("\r".encode(state.plan.layout.encoding))
            if following and not following.startswith(line_end) and line_end[:1] != b"\r":
                state = None
        if not state or start < HEAD_BYTES or (state.line < 3 and start < MAX_HEAD_BYTES):
            found = sample(file)
            if not isinstance(found, Sample):
                if found:
                    raise ValueError(found)
                return
            plan = make_plan(found, self.step_column(found))
            if not state or plan != state.first_plan:
                state, start = _State(plan, plan), 0
                facts, faults = (
                    updated(self.facts(file, found), _choices(plan)),
                    _date_faults(file, found, plan),
                )
        reset = start < file.end
        for batch in _Pass(self, file, state, facts).batches(start):
            batch.reset, batch.faults, reset, faults = reset, [*faults, *batch.faults], False, []
            yield batch


def _choices(plan: Plan) -> dict[str, str | None]:
    """What was inferred, for the run's page."""
    return {
        "Step column": "None, so rows are counted from 0" if plan.step is None else plan.step or "The first",
        "Time column": plan.time,
        "Tags start with": plan.prefix and f"The column {plan.prefix}",
        "Text, not charted": ", ".join(name for name in plan.texts if name not in (plan.time, plan.prefix)),
        "Decimal mark": "Comma" if plan.layout.decimal == "," else None,
    }


def _date_faults(file: LogFile, found: Sample, plan: Plan) -> list[Fault]:
    if not (dates := unread_dates(found, plan)):
        return []
    where, example = f"{dates[0]!r} of {file.listed.name}", dates[1][:40]
    return [
        (
            None,
            0,
            f"Skipped the column {where}: {example!r} does not start with its year, as 2026-03-14 does.",
        )
    ]


def _settings(row: Row) -> Settings:
    """From a row before the first step, where a script logs them."""
    return {
        text(re.sub(r"^(config|args)\.", "", name)): (
            {"true": True, "false": False}.get(value, text(value))
            if isinstance(value, str)
            else whole(value) or value
        )
        for name, value in row.items()
        if value != ""
    }


class _Pass:
    def __init__(self, reader: TableReader, file: LogFile, state: _State, facts: Facts) -> None:
        self._reader, self._file, self._state, self._facts = reader, file, state, facts
        self._points = PointBuffer(file)
        self._tags: dict[str, str | None] = {}

    def batches(self, start: int) -> Iterator[Batch]:
        state, layout = self._state, self._state.plan.layout
        lines, last = Lines(self._file, layout.encoding, layout.newline), None
        for last in lines.blocks(start, state.line):
            state.open_line = False
            yield self._batch(last)
        if lines.rest and self._is_complete(lines.rest, last if not start else None):
            state.open_line = True
            yield self._batch(lines.rest)
        elif not last:
            yield Batch(start, state=msgspec.msgpack.encode(state), facts=self._facts)

    def _is_complete(self, rest: Block, before: Block | None) -> bool:
        """A last line with no end is mostly a torn one, but an editor may have saved the file so."""
        layout, [line] = self._state.plan.layout, rest.lines
        if layout.separator == JSON_LINES:
            with contextlib.suppress(ValueError):
                json_row(line)
                return True
            return False
        if not before or line.count('"') % 2 or line.count(layout.separator) < len(layout.columns) - 1:
            return False
        # It was there when the file was first read, and its last cell is about as long as those above it.
        above = before.raw[-4096:].decode(layout.encoding, "replace").split(layout.newline)[1:][-20:]
        *lengths, length = (
            len(each.rstrip("\r").rpartition(layout.separator)[2]) for each in [*above, line] if each.strip()
        )
        return length >= min(lengths, default=0) * 0.8 - 0.3 and not re.search(r"(\d[.eE]|[+-])$", line)

    def _batch(self, block: Block) -> Batch:
        state, tail_fault = self._state, None
        points: Mapping[Key, Series] | None = None
        if state.plan.layout.separator == JSON_LINES:
            self._add(block, json_rows(block))
        elif len(block.raw) < BULK_BYTES or (points := self._in_bulk(block)) is None:
            rows = DelimitedRows(state.plan, block)
            self._add(block, rows)
            state.plan, tail_fault = rows.plan, rows.open_quote
        state.line, points = block.next_line, points or self._points.take()
        return Batch(
            block.end, points, msgspec.msgpack.encode(state), self._facts, block.faults(), tail_fault
        )

    def _tag(self, name: str) -> str | None:
        if name not in self._tags:
            plan = self._state.plan
            is_curve = name != plan.time and (name != plan.step or self._reader.step_is_a_curve)
            self._tags[name] = self._reader.tag(self._file, name) if is_curve else None
        return self._tags[name]

    def _add(self, block: Block, rows: Iterable[tuple[int, Row]]) -> None:
        state, plan, row = self._state, self._state.plan, None
        for index, row in rows:
            values = {
                tag: value for name, value in row.items() if type(value) is float and (tag := self._tag(name))
            }
            logged = state.rows if plan.step is None else row.get(plan.step, state.step)
            if logged is None and plan.layout.separator == JSON_LINES:
                self._facts = updated(self._facts, settings=self._facts.settings | _settings(row))
            elif (step := whole(logged)) is None:
                shown = "" if logged is None else f", {str(logged)[:40]!r},"
                block.skip(index, f"its {plan.step or 'step'}{shown} is not a whole number")
            else:
                state.step, state.rows = step, state.rows + 1
                time = wall_time(row.get(plan.time)) if plan.time else 0.0
                self._points.add(
                    step, time, prefixed(row.get(plan.prefix), values) if plan.prefix else values
                )
        if row:
            self._facts = self._reader.after(self._facts, row)

    def _in_bulk(self, block: Block) -> dict[Key, Series] | None:
        from mindview.readers.trackers import bulk

        if not (parsed := bulk.parse(self._state.plan, block, self._state.rows)):
            return None
        steps, times, columns = parsed
        self._state.step, self._state.rows = int(steps[-1]), self._state.rows + len(steps)
        return {
            (tag, "scalar"): (steps[filled], None if times is None else times[filled], values)
            for name, (values, filled) in columns.items()
            if len(values) and (tag := self._tag(name))
        }


def setting_beside(file: LogFile, name: str, key: str) -> int | None:
    """A count in a YAML file beside the log, such as the planned epochs."""
    with contextlib.suppress(OSError, ValueError):
        if found := re.search(
            rb"(?m)^ *%b: (\d{1,15})\s*$" % key.encode(), file.beside(name, MAX_HEAD_BYTES)
        ):
            return int(found[1])
    return None
