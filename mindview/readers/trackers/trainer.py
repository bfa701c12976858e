"""The Hugging Face Trainer: `trainer_state.json`, of which each checkpoint has the whole history so far."""

import contextlib
import re
from collections.abc import Iterator, Sequence

from mindview.readers.log_format import Batch, LogFile, Reader, Unfinished
from mindview.readers.records import Facts, SourceFile
from mindview.readers.settings import MAX_SETTINGS_BYTES, Settings, bounded
from mindview.readers.trackers.copies import is_copy
from mindview.readers.trackers.facts import updated
from mindview.readers.trackers.points import PointBuffer, numbers, parse_json, whole

MAX_BYTES = 256 << 20
_GLOBAL_STEP = re.compile(rb'"global_step"\s*:\s*(\d{1,18})')
_TAIL_BYTES = 1024


def _tail(file: LogFile) -> bytes:
    return file.read(max(file.listed.size - _TAIL_BYTES, 0), _TAIL_BYTES)


def _is_whole(file: LogFile) -> bool:
    """The Trainer indents, so only the last brace starts a line."""
    return _tail(file).rstrip().endswith(b"\n}" if b"\n" in file.head(4) else b"}")


def _progress(file: LogFile) -> tuple[int, bool]:
    """After a resume the top-level file can be the stalest. On a tie it wins, as it has the totals."""
    step = _GLOBAL_STEP.search(file.head()) or _GLOBAL_STEP.search(_tail(file))
    return int(step[1]) if step else -1, "/" not in file.listed.name


def _settings(file: LogFile, state: dict[str, object]) -> Settings:
    """Most of the Trainer's arguments are only in a pickle, and in its event files."""
    found = {"train_batch_size": state.get("train_batch_size")}
    for name, key in ("config.json", "model"), ("adapter_config.json", "adapter"):
        with contextlib.suppress(OSError, ValueError):
            found[key] = parse_json(file.beside(name, MAX_SETTINGS_BYTES // 4))
    trial = state.get("trial_params")
    return bounded(found | trial if isinstance(trial, dict) else found)


class Trainer(Reader):
    changes = "rewritten"

    def recognise(self, file: LogFile) -> bool | str | None:
        if is_copy(file):
            return False
        return b'"log_history"' in file.head() or ("it has no log_history" if _is_whole(file) else None)

    def select(self, own: Sequence[LogFile], others: Sequence[SourceFile]) -> Sequence[LogFile]:
        newest_first = sorted(own, key=_progress, reverse=True)
        return [next(filter(_is_whole, newest_first), newest_first[0])]

    def read(self, file: LogFile) -> Iterator[Batch]:
        name, size = file.listed.name, file.listed.size
        if size > MAX_BYTES:
            raise ValueError(f"it is larger than {MAX_BYTES >> 20} MB")
        try:
            state = parse_json(file.read(0, size))
        except ValueError:
            if _is_whole(file):
                raise
            raise Unfinished from None
        if type(state) is not dict or type(history := state.get("log_history")) is not list:
            raise ValueError("its log_history is not a list")
        points, faults, has_totals = PointBuffer(file), [], False
        for index, row in enumerate(history):
            if type(row) is dict and (step := whole(row.pop("step", None))) is not None:
                points.add(step, 0.0, numbers(row))
                has_totals |= "train_runtime" in row
            else:
                faults.append((None, 0, f"Skipped entry {index + 1:,} of {name}: it has no step."))
        reached, planned = whole(state.get("global_step")) or 0, whole(state.get("max_steps")) or 0
        facts = updated(
            Facts(),
            {"Best checkpoint": str(state.get("best_model_checkpoint") or "")},
            settings=_settings(file, state),
            name=str(state.get("trial_name") or ""),
            planned_steps=max(planned, 0),
            state="finished" if has_totals or 0 < planned <= reached else None,
        )
        yield Batch(size, points.take(), facts=facts, faults=faults)
