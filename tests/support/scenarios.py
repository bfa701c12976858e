"""Awkward log folders that users really meet, with what a reader must show for each.

A scenario takes a new folder directly below the log folder and a format, changes the files,
and yields an `Expect` after each change. The folder is its run; further runs sit in or beside it.
"""

import math
import os
import shutil
import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from tests.support import FORMATS, SESSION_START, Log, Points, curve, field, flip, length_header


class Expect(NamedTuple):
    series: dict[tuple[str, str], Points]  # By (run, tag); an empty list means gone.
    warning: bool | None = None  # For the scenario's run. True: required. False: forbidden.


Stages = Iterator[Expect]
Scenario = Callable[[Path, str], Stages]


def shows(folder: Path, loss: Points, warning: bool | None = None, **tags: Points) -> Expect:
    return Expect({(folder.name, tag): points for tag, points in {"loss": loss, **tags}.items()}, warning)


def beside(folder: Path, suffix: str) -> Path:
    return folder.with_name(f"{folder.name}-{suffix}")


def live_append(folder: Path, fmt: str) -> Stages:
    log = Log(folder, fmt).write(curve(0, 5))
    yield shows(folder, curve(0, 5), warning=False)
    log.append(curve(6, 9), log.scalars(curve(9, 9), "accuracy"))
    yield shows(folder, curve(0, 9), warning=False, accuracy=curve(9, 9))


def torn_tail(folder: Path, fmt: str) -> Stages:
    log = Log(folder, fmt).write(curve(1, 5))
    record = log.scalars(curve(6, 6))
    for piece in record[:5], record[5:20], record[20:-2]:  # Ends in the length, payload, checksum.
        log.append(piece)
        yield shows(folder, curve(1, 5))
    log.append(record[-2:], curve(7, 9))
    yield shows(folder, curve(1, 9))


def flipped_payload_bit(folder: Path, fmt: str) -> Stages:
    log = Log(folder, fmt)
    log.write(curve(1, 4), flip(log.scalars(curve(5, 5)), -5), curve(6, 9))  # In the value's exponent.
    yield shows(folder, curve(1, 4) + curve(6, 9), warning=True)


def flipped_length_bit(folder: Path, fmt: str) -> Stages:
    log = Log(folder, fmt)
    log.write(curve(1, 4), flip(log.scalars(curve(5, 5)), 1), curve(6, 9))  # Points past the end.
    yield shows(folder, curve(1, 4) + curve(6, 9), warning=True)


def nul_gap(folder: Path, fmt: str) -> Stages:
    Log(folder, fmt).write(curve(1, 4), bytes(4099), curve(7, 9))
    yield shows(folder, curve(1, 4) + curve(7, 9), warning=True)


def nul_tail_filled(folder: Path, fmt: str) -> Stages:
    """On NFS a file's size can arrive before its data, which reads as zeros meanwhile."""
    log = Log(folder, fmt)
    log.write(curve(1, 4), bytes(len(log.scalars(curve(5, 7)))))
    yield shows(folder, curve(1, 4))
    with log.path.open("r+b") as file:
        file.write(log.head + log.scalars(curve(1, 9)))
    yield shows(folder, curve(1, 9))


def huge_length(folder: Path, fmt: str) -> Stages:
    log = Log(folder, fmt).write(curve(1, 4))
    yield shows(folder, curve(1, 4))
    log.append(length_header(2**50), curve(5, 9))
    yield shows(folder, curve(1, 9), warning=True)


def empty_file(folder: Path, fmt: str) -> Stages:
    Log(folder, fmt).path.touch()
    yield shows(folder, [])
    Log(folder, fmt, later=60).write(curve(1, 5))
    yield shows(folder, curve(1, 5))


def junk_file(folder: Path, fmt: str) -> Stages:
    Log(folder, fmt).path.write_text("<html><title>404 Not Found</title>A failed download.</html>\n")
    Log(folder, fmt, later=60).write(curve(1, 5))
    yield shows(folder, curve(1, 5), warning=True)


def fifo(folder: Path, fmt: str) -> Stages:
    os.mkfifo(Log(folder, fmt).path)
    log = Log(folder, fmt, later=60).write(curve(1, 5))
    yield shows(folder, curve(1, 5))
    log.append(curve(6, 9))
    yield shows(folder, curve(1, 9))


def replaced_by_rename(folder: Path, fmt: str) -> Stages:
    log = Log(folder, fmt).write(curve(1, 5))
    yield shows(folder, curve(1, 5))
    log.replace(curve(1, 9))
    yield shows(folder, curve(1, 9))


def truncated_and_rewritten(folder: Path, fmt: str) -> Stages:
    for points in curve(1, 6), curve(1, 3, base=10), curve(1, 9, base=20):  # Shorter, then longer.
        Log(folder, fmt).write(points)
        yield shows(folder, points)


def deleted_file(folder: Path, fmt: str) -> Stages:
    first = Log(folder, fmt).write(curve(1, 5))
    Log(folder, fmt, later=60).write(curve(6, 9))
    yield shows(folder, curve(1, 9))
    first.path.unlink()
    yield shows(folder, curve(6, 9))


def deleted_run(folder: Path, fmt: str) -> Stages:
    Log(folder, fmt).write(curve(1, 5))
    yield shows(folder, curve(1, 5))
    shutil.rmtree(folder)
    yield shows(folder, [])


def new_run(folder: Path, fmt: str) -> Stages:
    yield shows(folder, [])
    Log(folder, fmt).write(curve(1, 5))
    yield shows(folder, curve(1, 5))


def resume_in_second_file(folder: Path, fmt: str) -> Stages:
    log = Log(folder, fmt)
    log.write(log.scalars(curve(1, 9), "loss", "accuracy"))
    yield shows(folder, curve(1, 9), accuracy=curve(1, 9))
    Log(folder, fmt, later=60).write(curve(5, 7, base=10))
    yield shows(folder, curve(1, 4) + curve(5, 7, base=10), accuracy=curve(1, 9))


def step_goes_back(folder: Path, fmt: str) -> Stages:
    log = Log(folder, fmt)
    log.write(log.scalars(curve(1, 9), "loss", "accuracy"), [(9, 7.0)])  # A repeated step.
    yield shows(folder, [*curve(1, 8), (9, 7.0)], accuracy=curve(1, 9))
    log.append(curve(5, 7, base=10))
    yield shows(folder, curve(1, 4) + curve(5, 7, base=10), accuracy=curve(1, 9))


def session_start(folder: Path, fmt: str) -> Stages:
    """What PyTorch's SummaryWriter(purge_step=5) writes."""
    log = Log(folder, fmt)
    log.write(log.scalars(curve(1, 9), "loss", "accuracy"))
    yield shows(folder, curve(1, 9), accuracy=curve(1, 9))
    resumed = Log(folder, fmt, later=60)
    resumed.write(resumed.event(5, SESSION_START), curve(5, 7, base=10))
    yield shows(folder, curve(1, 4) + curve(5, 7, base=10), accuracy=curve(1, 4))


def two_writers(folder: Path, fmt: str) -> Stages:
    trainer, evaluator = Log(folder, fmt).write(), Log(folder, fmt, later=1).write()
    for last in 3, 6, 9:
        trainer.append(curve(last - 2, last))
        evaluator.append(evaluator.scalars(curve(last - 2, last, base=10), "accuracy"))
        yield shows(folder, curve(1, last), accuracy=curve(1, last, base=10))


def nan_and_infinity(folder: Path, fmt: str) -> Stages:
    points = list(enumerate([0.5, math.nan, math.inf, -math.inf, 0.0, -3e38]))
    Log(folder, fmt).write(points)
    yield shows(folder, points)


def float64_tensor(folder: Path, fmt: str) -> Stages:
    """What PyTorch's add_scalar(new_style=True, double_precision=True) writes."""
    log, points = Log(folder, fmt).write(), [(1, 0.1), (2, 1e-60), (3, 1e60)]  # Beyond float32.
    for step, value in points:
        tensor = field(8, b"\x08\x02" + field(6, struct.pack("<d", value)))
        metadata = field(9, field(1, field(1, b"scalars")))
        log.append(log.event(step, field(5, field(1, field(1, b"loss") + tensor + metadata))))
        yield shows(folder, points[:step])


def odd_names(folder: Path, fmt: str) -> Stages:
    run = beside(folder, "实验 1 lr=1e+3, 50% a%20b #2 <b>&amp;")
    tags = ["训练/损失", "top 1+5, %", "a%2Fb#c?d=e&f", "<b>bold</b>"]
    log = Log(run, fmt)
    log.write(*(log.scalars(curve(1, 3, base), tag) for base, tag in enumerate(tags)))
    yield Expect({(run.name, tag): curve(1, 3, base) for base, tag in enumerate(tags)})


def invalid_utf8_tag(folder: Path, fmt: str) -> Stages:
    log, gbk = Log(folder, fmt), "准确率".encode("gbk").decode(errors="surrogateescape")
    log.write(log.scalars(curve(1, 5), "loss", gbk, "accuracy"))
    yield shows(folder, curve(1, 5), accuracy=curve(1, 5))


def symlinked_run(folder: Path, fmt: str) -> Stages:
    """A link out of the log directory, and a second name for the same run."""
    target, alias = folder.parent.parent / "elsewhere" / folder.name, beside(folder, "latest")
    Log(target, fmt).write(curve(1, 5))
    folder.symlink_to(os.path.relpath(target, folder.parent))
    alias.symlink_to(folder.name)
    yield Expect({(run.name, "loss"): curve(1, 5) for run in (folder, alias)})


def symlink_loop(folder: Path, fmt: str) -> Stages:
    Log(folder, fmt).write(curve(1, 5))
    for name, target in {"again": ".", "itself": "itself", "dangling": "missing"}.items():
        (folder / name).symlink_to(target)
    yield Expect({(folder.name, "loss"): curve(1, 5), (f"{folder.name}/again/again", "loss"): []})


def deep_nesting(folder: Path, fmt: str) -> Stages:
    below = "outputs/2023-11-14/22-13-20/lr=0.1/seed=0/fold_1/lightning_logs/version_0"
    Log(folder / below, fmt).write(curve(1, 5))
    yield Expect({(f"{folder.name}/{below}", "loss"): curve(1, 5)})


def sidecar_files(folder: Path, fmt: str) -> Stages:
    """A macOS `._` file, then the partial copy that rsync keeps while it transfers."""
    log = Log(folder, fmt).write(curve(1, 9))
    (folder / f"._{log.path.name}").write_bytes(b"\0\5\26\7\0\2\0\0Mac OS X        ".ljust(4096, b"\0"))
    yield shows(folder, curve(1, 9))
    (folder / f".{log.path.name}.Xq3bZ9").write_bytes(log.head + log.scalars(curve(1, 4))[:-9])
    yield shows(folder, curve(1, 9))


BOTH_FORMATS: list[Scenario] = [
    live_append, torn_tail, flipped_payload_bit, flipped_length_bit, nul_gap, nul_tail_filled,
    huge_length, empty_file, junk_file, fifo, replaced_by_rename, truncated_and_rewritten,
    deleted_file, deleted_run, new_run, resume_in_second_file, step_goes_back, two_writers, odd_names,
    nan_and_infinity, invalid_utf8_tag, symlinked_run, symlink_loop, deep_nesting, sidecar_files,
]  # fmt: skip
SCENARIOS: list[tuple[Scenario, str]] = [(play, fmt) for play in BOTH_FORMATS for fmt in FORMATS]
SCENARIOS += [(session_start, "tensorboard"), (float64_tensor, "tensorboard")]
