"""Samples, and a log writer that shares no code with the readers."""

import struct
import time
from pathlib import Path

import google_crc32c

CHECKOUT = Path(__file__).parents[2]
SAMPLES = CHECKOUT / "tests/samples"
FORMATS = ("tensorboard", "mindspore")
START_TIME = 1_700_000_000
SESSION_START = b"\x3a\x02\x08\x01"  # Event.session_log {status: START}

Points = list[tuple[int, float]]


def wait_for(condition, seconds=60):
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never held."
        time.sleep(0.02)
    return value


def everything(logs):
    """Every standing scalar as (step, value), by run and tag."""
    found = {(run.name, tag): run.scalars(tag) for run in logs.runs() for tag in run.tags("scalar")}
    return {key: list(zip(p.steps.tolist(), p.values.tolist(), strict=True)) for key, p in found.items()}


def masked_crc(data: bytes) -> bytes:
    crc = google_crc32c.value(data)
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


def varint(value: int) -> bytes:
    value %= 1 << 64
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def field(number: int, body: bytes) -> bytes:
    return varint(number << 3 | 2) + varint(len(body)) + body


def length_header(length: int) -> bytes:
    return struct.pack("<Q", length) + masked_crc(struct.pack("<Q", length))


def record(payload: bytes) -> bytes:
    return length_header(len(payload)) + payload + masked_crc(payload)


def flip(data: bytes, index: int) -> bytes:
    return data[:index] + bytes([data[index] ^ 0x10]) + data[index:][1:]


def curve(first: int, last: int, base: float = 0.0) -> Points:
    """Steps `first` to `last`; the value tells which write a point came from."""
    return [(step, base + step / 4) for step in range(first, last + 1)]


class Log:
    """One log file. Its name carries the timestamp START_TIME + `later`."""

    def __init__(self, folder: Path, fmt: str = "tensorboard", later: int = 0) -> None:
        self.mindspore, self.time = fmt == "mindspore", START_TIME + later
        name = "events.summary.{}.0.trainbox_MS" if self.mindspore else "tfevents.{}.trainbox.1.0"
        self.path = folder / f"events.out.{name.format(self.time)}"
        self.head = self.event(0, field(3, b"MindSpore.Event:1" if self.mindspore else b"brain.Event:2"))
        folder.mkdir(parents=True, exist_ok=True)

    def event(self, step: int, body: bytes) -> bytes:
        return record(b"\x09" + struct.pack("<d", self.time + step / 4) + b"\x10" + varint(step) + body)

    def summary(self, step: int, *values: bytes) -> bytes:
        """An event with these serialised Value messages."""
        return self.event(step, field(5, b"".join(field(1, value) for value in values)))

    def scalars(self, points: Points, *tags: str) -> bytes:
        """MindSpore packs a step's tags into one event; PyTorch writes one event per tag."""
        names = [field(1, tag.encode(errors="surrogateescape")) for tag in tags or ["loss"]]
        key, records = b"\x1d" if self.mindspore else b"\x15", []
        for step, value in points:
            values = [field(1, name + key + struct.pack("<f", value)) for name in names]
            summaries = [b"".join(values)] if self.mindspore else values
            records += [self.event(step, field(5, summary)) for summary in summaries]
        return b"".join(records)

    def write(self, *parts: bytes | Points) -> "Log":
        """Start the file afresh, in place. Bare points go to the tag "loss"."""
        self.path.write_bytes(self.head + self.encode(*parts))
        return self

    def append(self, *parts: bytes | Points) -> None:
        with self.path.open("ab") as file:
            file.write(self.encode(*parts))

    def replace(self, *parts: bytes | Points) -> None:
        """Swap in a new file by rename, as rsync does."""
        temporary = self.path.with_name(f".{self.path.name}.Xq3bZ9")
        temporary.write_bytes(self.head + self.encode(*parts))
        temporary.replace(self.path)

    def encode(self, *parts: bytes | Points) -> bytes:
        return b"".join(part if isinstance(part, bytes) else self.scalars(part) for part in parts)
