"""Build serialised Value messages, and logs of them."""

import numpy as np

from mindview.proto import mindspore_pb2 as ms
from mindview.proto import tensorboard_pb2 as tb
from tests.support import Log

PNG = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108000000003a7e9b55"
    "0000000a49444154789c636000000002000148afa4710000000049454e44ae426082"
)


def value(plugin="", tag="t", **fields):
    message = tb.Value(tag=tag.encode(), **fields)
    if plugin:
        message.metadata.plugin_data.plugin_name = plugin.encode()
    return message.SerializeToString()


def tensor(dtype, shape, **fields):
    return tb.Tensor(dtype=dtype, tensor_shape={"dim": [{"size": size} for size in shape]}, **fields)


def strings(plugin, shape, *cells):
    return value(plugin, tensor=tensor(7, shape, string_val=cells))


def doubles(plugin, array):
    array = np.asarray(array, "<f8")
    return value(plugin, tensor=tensor(2, array.shape, tensor_content=array.tobytes()))


def image(encoded=PNG):
    return value(image={"width": 1, "height": 1, "encoded_image_string": encoded})


def mindspore(**fields):
    return ms.Value(tag=b"t", **fields).SerializeToString()


def write(folder, *values, fmt="tensorboard"):
    """A log with one value at each step from 1."""
    log = Log(folder, fmt)
    return log.write(*(log.summary(step, each) for step, each in enumerate(values, 1)))
