"""Write large scalar logs. Each series is a noisy decay with one spike, so that a lost point shows."""

import json
import struct
from pathlib import Path
from typing import NamedTuple

import google_crc32c
import numpy as np
from numpy.typing import NDArray

from mindview.readers.framing import frame, masked_crc

Bytes = NDArray[np.uint8]  # One row for each step.

TAG = "train/loss"
SPIKE = 1000.0
EPOCH = 1_700_000_000
BATCH_POINTS = 400_000
FORMATS = {  # The file's name, its version string, and the key of a scalar in a Value.
    "tensorboard": (f"events.out.tfevents.{EPOCH}.trainbox.1.0", b"brain.Event:2", b"\x15"),
    "mindspore": (f"events.out.events.summary.{EPOCH}.0.trainbox_MS", b"MindSpore.Event:1", b"\x1d"),
}
SHAPES = {  # Runs, tags and steps.
    "sweep": (100, 20, 5_000),
    "long": (1, 10, 1_000_000),
    "wide": (2, 5_000, 200),
    "many": (5_000, 5, 100),
    "single": (1, 1, 20_000_000),
}


class Corpus(NamedTuple):
    folder: Path
    tags: int
    steps: int
    spikes: dict[str, int]  # The step of each run's spike.

    @property
    def points(self) -> int:
        return len(self.spikes) * self.tags * self.steps


def corpus(parent: Path, shape: str, format: str = "tensorboard", scale: float = 1, tag: str = TAG) -> Corpus:
    """Write the logs below `parent`, unless an earlier call has. `scale` multiplies the steps."""
    runs, tags, steps = SHAPES[shape]
    steps = max(1, round(steps * scale))
    folder = parent / f"{shape}-{format}-{scale:g}"
    manifest = folder / "spikes.json"
    if not manifest.exists():
        random = np.random.default_rng(0)
        names = [f"run_{number:04d}" for number in range(runs)]
        manifest_text = json.dumps(
            {name: _write(folder / name, format, tag, tags, steps, random) for name in names}
        )
        manifest.write_text(manifest_text)
    return Corpus(folder, tags, steps, json.loads(manifest.read_text()))


def header(format: str) -> bytes:
    version = FORMATS[format][1]
    return frame(b"\x09" + struct.pack("<d", EPOCH) + b"\x1a" + bytes([len(version)]) + version)


def events(format: str, steps: NDArray[np.int64], values: dict[str, NDArray[np.float32]]) -> bytes:
    """Steps must be equally long as varints. MindSpore writes one event a step, PyTorch one a value."""
    count = len(steps)

    def beside(*parts: bytes | Bytes) -> Bytes:
        tiled = (
            np.tile(np.frombuffer(p, np.uint8), (count, 1)) if isinstance(p, bytes) else p for p in parts
        )
        return np.concatenate(list(tiled), axis=1)

    def nested(key: bytes, body: Bytes) -> Bytes:
        return beside(key + _varints(np.array([body.shape[1]])).tobytes(), body)

    def record(summary: Bytes) -> Bytes:
        event = beside(start, nested(b"\x2a", summary))
        length = struct.pack("<Q", event.shape[1])
        return beside(length + struct.pack("<I", masked_crc(length)), event, _checksums(event))

    start = beside(b"\x09", (EPOCH + steps / 4).view(np.uint8).reshape(count, 8), b"\x10", _varints(steps))
    entries = [
        nested(b"\x0a", beside(name, column.view(np.uint8).reshape(count, 4)))
        for tag, column in values.items()
        for name in [bytes([0x0A, len(tag)]) + tag.encode() + FORMATS[format][2]]
    ]
    return beside(*map(record, [beside(*entries)] if format == "mindspore" else entries)).tobytes()


def _write(folder: Path, format: str, tag: str, tags: int, steps: int, random: np.random.Generator) -> int:
    names = [tag, *(f"layer_{number}/grad_norm" for number in range(1, tags))]
    spike, rate = int(random.integers(steps)) + 1, random.uniform(2, 6) / steps
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / FORMATS[format][0]).open("wb") as file:
        file.write(header(format))
        first = 1
        while first <= steps:
            next_varint = 128 ** -(-first.bit_length() // 7)
            batch = np.arange(first, min(steps + 1, next_varint, first + max(1, BATCH_POINTS // tags)))
            curves = 2 * np.exp(-rate * batch) + random.random((tags, len(batch))) / 10
            curves = np.where(batch == spike, SPIKE, curves).astype(np.float32)
            file.write(events(format, batch, dict(zip(names, curves, strict=True))))
            first += len(batch)
    return spike


def _varints(numbers: NDArray[np.int64]) -> Bytes:
    shifts = np.arange(0, max(1, int(numbers[0]).bit_length()), 7)
    return np.asarray(numbers[:, None] >> shifts & 127 | (shifts < shifts[-1]) * 128, np.uint8)


def _checksums(rows: Bytes) -> Bytes:
    payloads = rows.view(f"V{rows.shape[1]}").ravel().tolist()
    sums = np.fromiter(map(google_crc32c.value, payloads), "<u4", len(rows))
    masked: NDArray[np.uint32] = (sums >> 15 | sums << 17) + np.uint32(0xA282EAD8)
    return masked.view(np.uint8).reshape(-1, 4)
