"""Time a training's steps and operators, and write them as PyTorch's profiler would."""

import contextlib
import os
import time
import tracemalloc
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

import msgspec

from mindview.demo.shapes import Array

Span = contextlib.AbstractContextManager[None]


class Tracer:
    """It does nothing outside `recording`."""

    def __init__(self) -> None:
        self._file: TextIO | None = None

    @contextlib.contextmanager
    def recording(self, path: Path) -> Iterator[None]:
        """Events go straight to the file, or they would count as the training's memory."""
        process = {"ph": "M", "name": "process_name", "pid": os.getpid(), "args": {"name": "python"}}
        with path.open("w") as self._file:
            print('{"traceEvents": [', msgspec.json.encode(process).decode(), file=self._file)
            tracemalloc.start()
            yield
            tracemalloc.stop()
            print("]}", file=self._file)
        self._file = None

    def section(self, name: str) -> Span:
        return self._span(name, "user_annotation", {})

    def operator(self, name: str, *inputs: Array, module: str = "") -> Span:
        args = {"Input Dims": [each.shape for each in inputs], "Module Hierarchy": module}
        return self._span(name, "cpu_op", args)

    @contextlib.contextmanager
    def _span(self, name: str, category: str, args: dict[str, Any]) -> Iterator[None]:
        start = time.perf_counter_ns()
        yield
        if self._file:
            end = time.perf_counter_ns()
            allocated = {"Total Allocated": tracemalloc.get_traced_memory()[0]}
            self._write("X", name, start, cat=category, dur=(end - start) / 1000, args=args)
            self._write("i", "[memory]", end, args=allocated)

    def _write(self, phase: str, name: str, time_ns: int, **more: object) -> None:
        event = {"ph": phase, "name": name, "pid": os.getpid(), "tid": 1, "ts": time_ns / 1000, **more}
        print(",", msgspec.json.encode(event).decode(), file=self._file)
