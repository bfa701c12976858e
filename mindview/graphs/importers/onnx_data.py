"""Read a few numbers of an ONNX tensor, from its message, the model's file, or a file beside that."""

import os
import zlib
from pathlib import Path
from typing import BinaryIO

import numpy as np

from mindview.graphs.importers.onnx_values import stored
from mindview.graphs.model import bits_of
from mindview.proto import onnx_pb2

MAX_CHECKSUMMED_BYTES = 64 << 20  # Of one constant.
END_NUMBERS = 1024  # Read at each end of a tensor.
_SAMPLES = 24  # How many places of two matrices must agree for one to be a copy.
_FLAT_FIELDS = 4, 9, 10  # These lay a tensor's data out as an array.
_NUMPY_DTYPES = "float16", "float32", "float64", "uint8", "int8", "int32"


class TensorData:
    def __init__(self, file: BinaryIO) -> None:
        self.file = file
        self._samples: dict[tuple[int, bool], list[bytes]] = {}

    def read(self, proto: onnx_pb2.Tensor, first: int, count: int) -> bytes:
        """Nothing, if they are not at hand."""
        width = bits_of(stored(proto).dtype) // 8
        start, size = first * width, count * width
        try:
            if proto.external_data:
                raw = self._read_external(proto, start, size)
            elif proto.skipped.field in _FLAT_FIELDS:
                raw = os.pread(self.file.fileno(), size, proto.skipped.offset + start)
            else:
                raw = (proto.raw_data or np.array(proto.float_data, "<f4").tobytes())[start : start + size]
        except (OSError, ValueError, OverflowError):
            return b""
        return raw if len(raw) == size else b""

    def numbers(self, proto: onnx_pb2.Tensor, first: int, count: int) -> list[float]:
        dtype, raw = stored(proto).dtype, self.read(proto, first, count)
        if dtype == "bfloat16":
            return list((np.frombuffer(raw, "<u2").astype("<u4") << 16).view("<f4").tolist())
        return list(np.frombuffer(raw, dtype).tolist()) if dtype in _NUMPY_DTYPES else []

    def distinct(self, proto: onnx_pb2.Tensor) -> list[float]:
        """Among the numbers at its two ends."""
        size = stored(proto).size
        count = min(size, END_NUMBERS)
        return list({*self.numbers(proto, 0, count), *self.numbers(proto, size - count, count)})

    def _read_external(self, proto: onnx_pb2.Tensor, start: int, size: int) -> bytes:
        place = {entry.key: entry.value.decode() for entry in proto.external_data}
        name = place.get("location", "")
        path = Path(str(self.file.name)).parent / name
        # A model may name only a file beside itself. One that was converted from text lies nowhere.
        if Path(name).name != name or isinstance(self.file.name, int) or not path.is_file():
            return b""
        with path.open("rb") as file:
            return os.pread(file.fileno(), size, int(place.get("offset", 0)) + start)

    def sample(self, matrix: onnx_pb2.Tensor, transposed: bool) -> list[bytes]:
        """The numbers at some places that are spread over the matrix, or over its transpose."""
        if (key := (id(matrix), transposed)) not in self._samples:
            rows, columns = matrix.dims[::-1] if transposed else matrix.dims
            places = {(step * rows // _SAMPLES, step * 7919 % columns) for step in range(_SAMPLES)}
            values = [
                self.read(matrix, column * rows + row if transposed else row * columns + column, 1)
                for row, column in sorted(places)
            ]
            self._samples[key] = values if all(values) else []
        return self._samples[key]

    def note_checksum(self, proto: onnx_pb2.Tensor) -> None:
        """So that a diff sees a large constant change."""
        if 0 < proto.skipped.size <= MAX_CHECKSUMMED_BYTES:
            proto.skipped.checksum = zlib.crc32(
                os.pread(self.file.fileno(), proto.skipped.size, proto.skipped.offset)
            )
