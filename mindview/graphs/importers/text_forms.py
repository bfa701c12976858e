"""Import the text forms of ONNX, GraphDef and SavedModel, by way of their binary ones."""

import re
import tempfile
from collections.abc import Callable
from importlib import import_module
from itertools import accumulate
from typing import BinaryIO

import webencodings
from google.protobuf import json_format, text_format
from google.protobuf.message import Message

from mindview.errors import BadInput, TooLarge
from mindview.graphs.importers import graphdef, onnx, saved_model
from mindview.graphs.importers.text import MAX_DEPTH
from mindview.graphs.model import Graph
from mindview.proto import graphdef_pb2

MAX_FILE_BYTES = 256 << 20

_STRING = r""""[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'|#.*"""
_TYPE_NAME = re.compile(rf"{_STRING}|\bDT_(\w+)")
_BRACKET = re.compile(rf"{_STRING}|([{{(])|([}})])")
_TYPE_NUMBERS = {name.upper(): number for number, name in graphdef.DTYPES.items()}
_TYPE_NUMBERS |= {"FLOAT": 1, "DOUBLE": 2, "HALF": 19}
_IS_TEXTUAL_SYNTAX = re.compile(r"(?:\s|#.*\n)*(<|[\w.]+\s*\()").match


def read_graphdef(file: BinaryIO) -> Graph:
    return _import(_parse(_number_types(_text(file)), graphdef_pb2.Graph()), graphdef.read)


def read_saved_model(file: BinaryIO) -> Graph:
    return _import(_parse(_number_types(_text(file)), graphdef_pb2.SavedModel()), saved_model.read)


def read_onnx(file: BinaryIO) -> Graph:
    """Protobuf's text, its JSON, or ONNX's own syntax."""
    text, library = _text(file), import_module("onnx")  # Only the library's schema names every field.
    try:
        if text.lstrip().startswith("{"):
            model = json_format.Parse(text, library.ModelProto(), ignore_unknown_fields=True)
        elif _IS_TEXTUAL_SYNTAX(text):
            model = library.parser.parse_model(text)
        else:
            model = _parse(text, library.ModelProto())
    except (json_format.ParseError, library.parser.ParseError, IndexError, RuntimeError, ValueError) as error:
        raise BadInput(f"its text is damaged or cut short: {' '.join(str(error).split())[:300]}") from error
    return _import(model, onnx.read)


def _text(file: BinaryIO) -> str:
    raw = file.read(MAX_FILE_BYTES + 1)
    if len(raw) > MAX_FILE_BYTES:
        raise TooLarge(f"it is text of over {MAX_FILE_BYTES >> 20} MB. Save the model in its binary form.")
    text: str = webencodings.decode(raw, "utf-8")[0]
    steps = (bool(match[1]) - bool(match[2]) for match in _BRACKET.finditer(text))
    if max(accumulate(steps), default=0) > MAX_DEPTH:  # The parsers recurse.
        raise TooLarge(f"its blocks nest more than {MAX_DEPTH} deep.")
    return text


def _number_types(text: str) -> str:
    """The schema here declares types as numbers, so that no newer one is refused."""
    return _TYPE_NAME.sub(
        lambda match: str(_TYPE_NUMBERS.get(match[1].removesuffix("_REF"), 0)) if match[1] else match[0], text
    )


def _parse(text: str, message: Message) -> Message:
    try:
        return text_format.Merge(text, message, allow_unknown_field=True)
    except text_format.ParseError as error:
        reason = (
            str(error).rpartition("': ")[2].rpartition(" : ")[2][:200]
        )  # Without the line, which can be long.
        raise BadInput(
            f"its text is damaged or cut short at line {error.GetLine() or 1:,}: {reason}"
        ) from error
    except RecursionError as error:
        raise TooLarge(f"its blocks nest more than {MAX_DEPTH} deep.") from error


def _import(message: Message, read: Callable[[BinaryIO], Graph]) -> Graph:
    with tempfile.TemporaryFile() as file:
        file.write(message.SerializeToString())
        file.flush()
        return read(file)
