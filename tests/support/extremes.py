"""Valid logs of every kind, with the numbers and names that a run gone wrong can hold."""

import math
import os
import struct

import numpy as np

from tests.support import Log, field, record, values, varint, writing

COUNT = 40  # Enough points for the findings to examine a series.
LARGEST = np.finfo(float).max
VALUES = {
    "nan": [math.nan],
    "infinite": [math.inf, -math.inf],
    "huge": [1e308],
    "widest": [LARGEST, -LARGEST, LARGEST / 3],
    "tiny": [5e-324, 0.0, 1e-323],
    "adjacent": [1.0, math.nextafter(1, 2)],
}
STEPS = {
    "last": range(2**63 - COUNT, 2**63),
    "negative": range(-COUNT, 0),
    "apart": [-(2**63), *range(COUNT - 2), 2**63 - 1],
}
TIMES = {"nan": [math.nan], "infinite": [math.inf, -math.inf], "widest": [-LARGEST, 0.0, LARGEST]}
TAGS = b"", b"\0", b"\xff\xfe", b"\xed\xa0\x80", b"a\nb/", b"x" * 5000
PLAIN = np.linspace(2, 1, COUNT)


def doubles(plugin, tag, array):
    array = np.asarray(array, "<f8")
    tensor = values.tensor(2, array.shape, tensor_content=array.tobytes())
    return values.value(plugin, "", tensor=tensor) + field(1, tag)


def of_every_kind(numbers):
    low, high = min(numbers), max(numbers)
    histogram = {
        "min": low,
        "max": high,
        "num": 3,
        "sum": high,
        "bucket_limit": [low, high],
        "bucket": [1, 2],
    }
    return [
        doubles("histograms", b"buckets", [[low, low, 1], [low, high, 2]]),
        doubles("histograms", b"counts", [[0, 1, low], [1, 2, high]]),
        values.value(tag="limits", histo=histogram),
        doubles("", b"tensor", np.resize(numbers, (2, 3))),
        doubles("pr_curves", b"curve", np.resize(numbers, (6, 3))),
        values.image(),
        values.strings("text", [], b"\xff\0"),
    ]


def write_run(folder, numbers=PLAIN, steps=range(COUNT), times=None, tags=(b"loss", b"val_loss", b"lr")):
    log = Log(folder)
    times = np.arange(COUNT) + log.time if times is None else np.resize(times, COUNT)
    events = [log.summary(0, writing.session(rate=float(numbers[0]), size=float(numbers[-1]), name="\0"))]
    for index, (step, time, number) in enumerate(zip(steps, times, np.resize(numbers, COUNT), strict=True)):
        found = [doubles("scalars", tag, number) for tag in tags]
        if index in (0, 1, COUNT - 1):
            found += of_every_kind(np.roll(numbers, index))
        summary = field(5, b"".join(field(1, value) for value in found))
        events.append(record(b"\x09" + struct.pack("<d", time) + b"\x10" + varint(step) + summary))
    log.write(*events)


def write_mindspore_run(folder, numbers):
    with np.errstate(over="ignore"):
        single = np.float32(numbers)
    single = np.where(np.isfinite(numbers), np.nan_to_num(single), single)
    low, high = min(numbers), max(numbers)
    buckets = [{"left": low, "width": high, "count": 2}, {"left": high, "width": high, "count": 1}]
    histogram = {"buckets": buckets, "min": low, "max": high, "sum": high, "count": 3}
    grid = np.resize(single, 9)
    found = (
        values.mindspore(histogram=histogram),
        values.mindspore(tensor={"dims": [3, 3], "data_type": 11, "float_data": grid}),
        writing.landscape("landscape_0", grid[:3], grid[:3], grid, (1, 2), (grid[:2],) * 3),
    )
    log = Log(folder, "mindspore")
    log.write(list(enumerate(grid)), *(log.summary(step, *found) for step in (1, 2)))
    writing.projector(folder, np.resize(single, (5, 4)))


def write_all(root):
    for name, numbers in VALUES.items():
        write_run(root / f"values-{name}", numbers)
        write_mindspore_run(root / f"mindspore-{name}", numbers)
    for name, steps in STEPS.items():
        write_run(root / f"steps-{name}", steps=steps)
    for name, times in TIMES.items():
        write_run(root / f"times-{name}", times=times)
    write_run(root / os.fsdecode(b"names-\xff\n\"'"), tags=(b"loss", *TAGS))
