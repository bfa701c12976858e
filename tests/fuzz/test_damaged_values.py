"""A record whose checksum is right and whose content is not costs that value, and never a 5xx."""

from functools import cache

from hypothesis import given, settings
from hypothesis import strategies as st

from mindview.readers.formats import GRAPH_KINDS, format_of
from mindview.readers.framing import Records
from mindview.readers.scanning import scan
from tests.support import SAMPLES, record

ROUTES_OF_ALL = "runs", "table/columns", "findings", "layouts", "landscapes", "export", "status"
ROUTES_OF_KIND = {
    "image": ["images", "images/data"],
    "audio": ["audio", "audio/data"],
    "histogram": ["histograms", "histograms/binned"],
    "tensor": ["tensors", "tensors/slice", "tensors/first-nonfinite"],
    "text": ["text"],
    "pr_curve": ["pr-curves", "pr-curves/at"],
    "landscape": ["landscapes/surface"],
    "scalar": ["scalars"],
}


@cache
def specimens():
    """From each family of real writers, the smallest event of each kind, as (file name, event)."""
    found = {}
    for path in sorted([*SAMPLES.glob("tensorboard/**/events.*"), *SAMPLES.glob("mindspore/**/events.*")]):
        fmt, data = format_of(path.name), path.read_bytes()
        buffer = bytearray(data)
        for start, end, event in Records(data):
            for kind in sorted(
                {kind.decode() for _, kind in scan(buffer, start, end, 0, fmt, ()).new_keys} - GRAPH_KINDS
            ):
                key = fmt, path.name.endswith(".v2"), kind
                if key not in found or len(event) < len(found[key][1]):
                    found[key] = path.name, event
    return list(found.values())


def damage(event, chance):
    """The length stays, so that most of it still parses. Types and shapes are near the two ends."""
    data = bytearray(event)
    for _ in range(chance.randint(1, 3)):
        near = chance.randrange(min(len(data), 120))
        at = chance.choice([near, len(data) - 1 - near, chance.randrange(len(data))])
        data[at] = chance.choice([0, 1, 2, 127, 255, data[at] ^ 1, data[at] ^ 8, chance.randrange(256)])
    return bytes(data)


@settings(max_examples=settings.default.max_examples // 30)
@given(st.randoms(use_true_random=True))
def test_damaged_events(tmp_path_factory, client, chance):
    logdir = tmp_path_factory.mktemp("damaged")
    for number, (name, event) in enumerate(specimens()):
        (logdir / str(number)).mkdir()
        (logdir / str(number) / name).write_bytes(record(damage(event, chance)))
    api = client(logdir)
    with api.logs as logs:
        for run in logs.runs():
            asked = [("run", ""), ("lineage", "")]
            asked += [
                (route, tag)
                for kind, routes in ROUTES_OF_KIND.items()
                for route in routes
                for tag in run.tags(kind)
            ]
            for route, tag in asked:
                assert (
                    api.get(f"/api/v1/{route}", query_string={"run": run.name, "tag": tag}).status_code < 500
                )
        for route in ROUTES_OF_ALL:
            assert api.get(f"/api/v1/{route}", buffered=True).status_code == 200
