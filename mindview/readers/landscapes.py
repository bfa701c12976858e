"""Decode MindSpore's loss landscapes."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from mindview.jsonify import Float, Floats
from mindview.proto import mindspore_pb2
from mindview.readers.settings import text


class TrainingPath(Struct, frozen=True):
    intervals: list[int]  # The epoch or step of each checkpoint.
    x: Floats
    y: Floats
    z: Floats


class Landscape(Struct, frozen=True):
    x: Floats
    y: Floats
    z: list[Floats]  # One row per `y`.
    path: TrainingPath | None  # The final surface has none.
    convergence_point: tuple[Float, Float, Float] | None
    decomposition: str
    unit: str
    steps_per_epoch: int


def decode(payload: bytes) -> Landscape:
    message = mindspore_pb2.Value.FromString(payload).loss_landscape
    x, y, z = _coordinates(message.landscape)
    if not z.size or z.size != x.size * y.size:
        raise ValueError(f"its grid of {x.size} by {y.size} points has {z.size} losses")
    if not (np.isfinite(x).all() and np.isfinite(y).all()):
        raise ValueError("its axes are not finite")
    path = TrainingPath(list(message.loss_path.intervals), *_coordinates(message.loss_path.points))
    if not path.x.size == path.y.size == path.z.size == len(path.intervals):
        raise ValueError("the coordinates and checkpoints of its path differ in number")
    point = [float(axis[0]) for axis in _coordinates(message.convergence_point) if axis.size]
    return Landscape(
        x,
        y,
        list(z.reshape(y.size, x.size)),
        path if path.intervals else None,
        (point[0], point[1], point[2]) if len(point) == 3 else None,
        text(message.metadata.decomposition),
        text(message.metadata.unit),
        message.metadata.step_per_epoch,
    )


def _coordinates(points: mindspore_pb2.LossLandscape.Points) -> list[NDArray[np.float64]]:
    return [np.array(axis.float_data, np.float64) for axis in (points.x, points.y, points.z)]
