"""A damaged file gives a clear error, or a graph that every analysis can take."""

import io
import re
import zipfile
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindview.errors import MindViewError
from mindview.graphs.diff.compare import compare
from mindview.graphs.importers import logs
from mindview.graphs.read import read_event
from mindview.graphs.shapes import onnx_inference
from mindview.graphs.shapes.text import as_text
from mindview.graphs.view.explorer import Explorer
from mindview.jsonify import to_json
from tests.graphs.test_importers import FORMAT_OF, sample
from tests.support import makers

# Edits that keep a file's length, or swap one token for another, usually get past the parser.
EDITS = st.tuples(st.sampled_from(["byte", "byte", "copy", "token", "cut"]), st.randoms(use_true_random=True))
_TOKEN = re.compile(rb'"[^"]*"|-?\d+|null|true')
_ODD_TOKENS = b"-1", b"-2", b"0", b"9" * 30, b'""', b"[]", b"{}", b"null", b"1e999", b'"\\ud800"'


@pytest.fixture(scope="module", autouse=True)
def _quick_inference():
    """Each symbolic pass costs seconds of imports, so only the long run has them."""
    with pytest.MonkeyPatch.context() as patch:
        if settings.default.max_examples < 1000:
            patch.setattr(onnx_inference, "PASSES", onnx_inference.PASSES[:1])
        yield


@cache
def original(name):
    """In a log or an archive, the graph's own bytes: damage to the whole only fails a checksum."""
    if name == "ge_proto":
        return None, makers.ge_proto(makers.chain("Conv", "Relu", "NetOutput"))
    if name.endswith(".pt2"):
        return "pt2", zipfile.ZipFile(sample(name)).read("model/models/model.json")
    content = sample(name).read_bytes()
    if not (log_format := logs.log_format(content)):
        return None, content
    with sample(name).open("rb") as file:
        kind, payload = logs.newest_graph(file, log_format)
    return ("keras", logs.string_of(payload)) if kind == "keras_model" else ((log_format, kind), payload)


def damage(content, edits):
    data = bytearray(content)
    for kind, rng in edits:
        at = rng.randrange(len(data))
        if kind == "byte":
            data[at] = rng.choice([0, 1, 127, 255, data[at] ^ 1, rng.randrange(256)])
        elif kind == "copy":
            start = rng.randrange(len(data))
            piece = data[start : start + rng.randint(1, 8)]
            data[at : at + len(piece)] = piece
        elif kind == "cut":
            del data[at + 1 :]
        elif tokens := list(_TOKEN.finditer(bytes(data))):
            token = rng.choice(tokens)
            data[token.start() : token.end()] = rng.choice([*_ODD_TOKENS, rng.choice(tokens)[0]])
    return bytes(data)


@pytest.mark.parametrize("name", [*FORMAT_OF, "ge_proto"])
@settings(max_examples=settings.default.max_examples // 5)
@given(edits=st.lists(EDITS, min_size=1, max_size=3))
def test_a_damaged_sample(tmp_path_factory, name, edits):
    event, content = original(name)
    content = damage(content, edits)
    if event == "pt2":
        with zipfile.ZipFile(archive := io.BytesIO(), "w") as members:
            members.writestr("model/archive_format", "pt2")
            members.writestr("model/models/model.json", content)
        content = archive.getvalue()
    try:
        if isinstance(event, tuple):
            graph = read_event(*event, content, "damaged")
        else:
            graph = makers.read(tmp_path_factory.getbasetemp(), content, "damaged")
    except MindViewError as error:
        message = str(error)
    else:
        message, explorer = "damaged", Explorer(graph)
        assert len({node.name for node in graph.nodes}) == len(graph.nodes)
        to_json([(node.name, node.op, node.scope, dict(node.attrs), node.source) for node in graph.nodes])
        assert compare(graph, graph).unchanged == len(graph.nodes)
        to_json(explorer.layers())
        report = explorer.analysis().report
        to_json(report)
        assert "Online compilation" in as_text(report)
    assert "damaged" in message
