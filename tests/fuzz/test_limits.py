"""Input past a limit gets a clear refusal, from a server whose memory and CPU time are capped."""

import http.client
import json
import os
import re
import resource
from functools import cache
from importlib import import_module
from pathlib import Path
from urllib.parse import urlencode

import pytest

from mindview.graphs.importers.builder import MAX_NESTING, MAX_NODES
from mindview.loading.folders import MAX_FOLDER_DEPTH
from mindview.patterns import MAX_PATTERN_CHARS
from mindview.readers.framing import MAX_RECORD_BYTES
from mindview.readers.values.tensors import MAX_ELEMENTS, MAX_IMPLIED_ELEMENTS
from mindview.web.body import MAX_BODY_BYTES
from tests.conftest import Server
from tests.graphs.test_importers import nested_onnx
from tests.support import Log, curve, field, length_header, values

ROOT = Path(__file__).parents[2]
MEMORY_BYTES = 1 << 30  # Less than the record, or the tensor, would take.
CPU_SECONDS = 60  # For all these tests together. An exponential search would need years.
LONG_NAME = "a" * 200 + "!"


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


def write_logs(root):
    log = Log(root / "record").write(curve(1, 2), length_header(MAX_RECORD_BYTES + 1))
    os.truncate(log.path, log.path.stat().st_size + MAX_RECORD_BYTES + 5)  # A hole, which takes no disk.
    log.append(curve(3, 4))
    shapes = [MAX_ELEMENTS + 1], [2**62, 2**62], [MAX_IMPLIED_ELEMENTS + 2], [1] * 10_000
    values.write(
        root / "tensors", *(values.value(tensor=values.tensor(2, s, double_val=[1])) for s in shapes)
    )
    Log(root.joinpath(*"d" * (MAX_FOLDER_DEPTH + 1))).write(curve(1, 2))
    Log(root / LONG_NAME).write(curve(1, 2))
    (root / "nodes.onnx").write_bytes(b"\x08\x08" + field(7, field(1, field(4, b"Abs")) * (MAX_NODES + 1)))
    (root / "nested.onnx").write_bytes(nested_onnx(3000))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    write_logs(logdir := tmp_path_factory.mktemp("logs"))
    # Both reserve address space for each core, which would tie the cap to the machine.
    frugal = os.environ | {"MALLOC_ARENA_MAX": "1", "OPENBLAS_NUM_THREADS": "1"}
    server = Server(logdir, "--port", 0, preexec_fn=cap, env=frugal)
    try:
        yield server.loaded()
    finally:
        server.stop()


def send(server, method, route, body=None, content_type="application/json", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=120)
    try:
        connection.request(method, f"/api/v1/{route}", body, {"Content-Type": content_type, **headers})
        answer = connection.getresponse()
        return answer.status, json.load(answer)
    finally:
        connection.close()


def refusal(server, route, **parameters):
    status, answer = send(server, "GET", f"{route}?{urlencode(parameters)}")
    assert status in (400, 413)
    return answer["error"]["message"]


def warnings(server, run):
    return " ".join(
        each["message"] for each in server.get("status")["warnings"] if each["run"].startswith(run)
    )


def test_a_record_is_skipped_and_the_rest_is_read(server):
    assert server.get("scalars", run="record", tag="loss")["series"][0]["steps"] == [1, 2, 3, 4]
    assert "limit of 1 GiB" in warnings(server, "record")


@pytest.mark.parametrize(
    ("step", "reason"),
    [(1, f"{MAX_ELEMENTS:,} elements"), (2, "over the limit"), (3, "leaves out"), (4, "10,000 axes")],
)
def test_tensor_elements(server, step, reason):
    assert reason in refusal(server, "tensors/slice", run="tensors", tag="t", step=step)


@pytest.mark.parametrize(
    ("name", "reason"), [("nodes.onnx", f"{MAX_NODES:,} nodes"), ("nested.onnx", f"{MAX_NESTING} deep")]
)
def test_graphs(server, name, reason):
    (id,) = (graph["id"] for graph in server.get("graphs")["graphs"] if name in str(graph))
    assert re.search(f"{name}.*more than {reason}", refusal(server, "graphs/layout", id=id))


def test_folder_depth(server):
    assert f"more than {MAX_FOLDER_DEPTH} folders deep" in warnings(server, "d/d")


def test_a_declared_body_is_refused_before_it_is_sent(server):
    status, answer = send(server, "POST", "tags", **{"Content-Length": str(2**40)})
    assert (status, answer["error"]["message"]) == (413, "A request's body can have 16 MiB at most.")


@pytest.mark.parametrize(
    ("start", "padding", "content_type"),
    [
        (b'{"run": "record"}', b" ", "application/json"),
        (b"run=record&x=", b"x", "application/x-www-form-urlencoded"),
    ],
)
@pytest.mark.parametrize(("size", "status"), [(MAX_BODY_BYTES, 200), (MAX_BODY_BYTES + 1, 413)])
def test_a_chunked_body(server, start, padding, content_type, size, status):
    assert send(server, "POST", "tags", iter([start.ljust(size, padding)]), content_type)[0] == status


def test_a_body_that_nests_without_end(server):
    assert send(server, "POST", "tags", b'{"run":' + b"[" * 1_000_000)[0] == 400


@pytest.mark.parametrize(
    "pattern", ["(a+)+$", "(.*)*x", "(a|a)*x", ".*" * 400 + "x"], ids=lambda text: text[:8]
)
def test_a_catastrophic_regex_is_answered(server, pattern):
    assert server.get("table", filter=f'name ~ "^a{pattern}"')["runs"] == []


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f'name ~ "{"a" * (MAX_PATTERN_CHARS + 1)}"', f"{MAX_PATTERN_CHARS:,} characters"),
        ('name ~ "((a{999}){999}){999}"', "repetition"),
        ("(" * 900 + "mark > 1" + ")" * 900, "deep"),
    ],
    ids=["length", "repeats", "nesting"],
)
def test_filters(server, text, reason):
    assert reason in refusal(server, "table", filter=text)


@cache
def constant(place):
    """`readers.framing.MAX_RECORD_BYTES`, or for the page `lib/regex.MAX_REGEX_STEPS`."""
    module, _, name = place.rpartition(".")
    if "/" not in module:
        return getattr(import_module(f"mindview.{module}"), name)
    return int(re.search(rf"{name} = ([\d_]+);", (ROOT / f"frontend/src/{module}.ts").read_text())[1])


def test_the_documented_limits_are_the_real_ones():
    table = re.search(r"^\| Of \|.*?\n\n", (ROOT / "docs/limits.md").read_text(), re.M | re.S)[0]
    rows = [row.split(" | ") for row in table.strip().splitlines()[2:]]
    assert rows
    for what, limit, _, place in rows:
        number, _, unit = limit.partition(" ")
        scale = {"KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30}.get(unit, 1)
        assert int(number.replace(",", "")) * scale == constant(place.strip("` |")), what
