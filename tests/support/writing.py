"""Write hyperparameters, lineage, landscapes and projector files byte by byte."""

import struct

import numpy as np

from tests.support import Log, field, varint


def plugin_value(tag, plugin, content=b""):
    return field(1, tag.encode()) + field(9, field(1, field(1, plugin.encode()) + field(2, content)))


def session(**hparams):
    def value(item):
        if isinstance(item, bool):
            return bytes([0x20, item])
        return field(3, item.encode()) if isinstance(item, str) else b"\x11" + struct.pack("<d", item)

    entries = (field(1, field(1, name.encode()) + field(2, value(item))) for name, item in hparams.items())
    return plugin_value("_hparams_/session_start_info", "hparams", field(3, b"".join(entries)))


def experiment(*metrics):
    names = (field(5, field(1, field(1, group.encode()) + field(2, tag.encode()))) for group, tag in metrics)
    return plugin_value("_hparams_/experiment", "hparams", field(2, b"".join(names)))


class LineageLog(Log):
    def __init__(self, folder, later=0):
        super().__init__(folder, "mindspore", later)
        self.path, self.head = self.path.with_name(self.path.name.replace("_MS", "_lineage")), b""

    def training(self, optimizer):
        return self.event(0, field(6, field(1, field(1, optimizer.encode()))))

    def evaluation(self, metrics):
        return self.event(0, field(7, field(2, metrics.encode())))

    def custom(self, name, text):
        return self.event(0, field(10, field(1, field(4, field(1, name.encode()) + field(2, text.encode())))))


def landscape(tag, x, y, z, intervals=(), path=((), (), ())):
    def points(*axes):
        return b"".join(field(n, field(3, np.array(axis, "<f4").tobytes())) for n, axis in enumerate(axes, 1))

    loss_path = b"".join(b"\x08" + varint(each) for each in intervals) + field(2, points(*path))
    metadata = field(1, b"PCA") + field(2, b"epoch")
    body = field(1, points(x, y, z)) + field(2, loss_path) + field(3, metadata)
    return field(1, tag.encode()) + field(10, body)


def projector(folder, vectors=b"1\t0\n0\t1\n2\t0.5\n", labels=None, config=None, name="words"):
    """Add an embedding to a run. `config` replaces the lines that name its files."""
    folder.mkdir(parents=True, exist_ok=True)
    if isinstance(vectors, np.ndarray):
        np.savetxt(folder / f"{name}.tsv", vectors, delimiter="\t")
    else:
        (folder / f"{name}.tsv").write_bytes(vectors)
    lines = f'tensor_path: "{name}.tsv"'
    if labels is not None:
        (folder / f"{name}-labels.tsv").write_bytes(labels)
        lines += f' metadata_path: "{name}-labels.tsv"'
    with (folder / "projector_config.pbtxt").open("a") as file:
        file.write(f'embeddings {{ tensor_name: "{name}" {config or lines} }}\n')
