"""Read what Ascend's profilers write beside a trace, and not in it: the rank, and the allocator's totals."""

import contextlib
import csv
import json
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from mindview.profiles.columns import MAX_US, Sample

OUTPUT_FOLDER = "ASCEND_PROFILER_OUTPUT"
MEMORY_FILE = "memory_record.csv"
MAX_MEMORY_BYTES = 256 << 20


def side_files(trace: Path) -> list[Path]:
    if trace.parent.name != OUTPUT_FOLDER:
        return []
    paths = trace.with_name(MEMORY_FILE), *sorted(trace.parents[1].glob("profiler_info_*.json"))
    return [path for path in paths if path.is_file()]


def ascend_rank(trace: Path) -> int | None:
    for path in side_files(trace):
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError, ArithmeticError):
            rank = int(json.loads(path.read_bytes())["rank_id"]) if path.suffix == ".json" else -1
            if 0 <= rank < 1 << 31:
                return rank
    return None


def memory_samples(trace: Path) -> Iterator[Sample]:
    """Raises ValueError at the first row that cannot be read."""
    if (path := trace.with_name(MEMORY_FILE)) not in side_files(trace):
        return
    if path.stat().st_size > MAX_MEMORY_BYTES:
        raise ValueError(f"it is larger than the limit of {MAX_MEMORY_BYTES >> 20} MiB")
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        rows = csv.DictReader(file)
        try:
            for row in rows:
                # `PTA+GE` and `MindSpore+GE` are the sums of the framework's and the graph engine's.
                if row["Component"].endswith("+GE") and 0 <= (us := Decimal(row["Timestamp(us)"])) < MAX_US:
                    device = row["Device Type"].replace(":", " ")
                    for key in "Total Allocated", "Total Reserved":
                        yield (None, device, key), int(us * 1000), round(float(row[f"{key}(MB)"]) * 2**20)
        except (csv.Error, ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
            raise ValueError(f"line {rows.line_num:,} is not as Ascend's profiler writes it") from error
