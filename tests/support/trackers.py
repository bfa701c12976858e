"""Folders left by real trackers, and writers of the files that the tests make for themselves."""

import json
import struct
import tarfile
import zlib
from pathlib import Path

from mindview.proto import wandb_pb2

ARCHIVE = Path(__file__).parents[1] / "samples/trackers.tar.xz"  # Packed, as it has 400 small files.
WANDB_HEADER = b":W&B\xe1\xbe\0"
BLOCK = 32768

with tarfile.open(ARCHIVE) as _archive:
    TRUTH = json.load(_archive.extractfile("./truth.json"))


def unpack(case, folder):
    """A case of `TRUTH`, as its writer left it."""
    with tarfile.open(ARCHIVE) as archive:
        members = [member for member in archive if member.name.startswith(f"./{case}/")]
        archive.extractall(folder, members, **({"filter": "tar"} if hasattr(tarfile, "tar_filter") else {}))
    return folder / case


def write(path, content, mode="w"):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open(f"{mode}b") as file:
        file.write(content.encode() if isinstance(content, str) else content)
    return path


def curves(logs, run="."):
    """Every write of every scalar tag, as text so that a NaN equals a NaN."""
    run = logs.run(run)
    found = {tag: run.scalars(tag, all_writes=True) for tag in run.tags("scalar")}
    return {
        tag: spelt(zip(each.steps.tolist(), each.values.tolist(), strict=True)) for tag, each in found.items()
    }


def spelt(points):
    return " ".join(f"{step}:{float(value)!r}".removesuffix(".0") for step, value in points)


def warnings(logs):
    return [problem.message for problem in logs.snapshot().warnings]


def framed(records, header=WANDB_HEADER):
    log = bytearray(header)
    for record in records:
        first = True
        while first or record:
            if (room := BLOCK - len(log) % BLOCK) < 7:
                log += bytes(room)
                continue
            part, record = record[: room - 7], record[room - 7 :]
            kind = (2 if record else 1) if first else (3 if record else 4)
            log += struct.pack("<IHB", zlib.crc32(bytes([kind]) + part), len(part), kind) + part
            first = False
    return bytes(log)


def history(step, **values):
    row = {"_step": step, "_timestamp": 1.7e9 + step, **values}
    items = [
        wandb_pb2.Item(path=[key.encode()], json=json.dumps(value).encode()) for key, value in row.items()
    ]
    return wandb_pb2.Record(
        history={"items": [item.SerializeToString() for item in items]}
    ).SerializeToString()


def output(text):
    return wandb_pb2.Record(output={"text": text.encode()}).SerializeToString()
