"""Every route answers about extreme logs, and answers or refuses each odd value of each parameter."""

import json
from urllib.parse import urlencode

import msgspec
import pytest

from mindview.web.routing import API_ROOT, all_routes

NUMBERS = [
    0,
    -1,
    1,
    2**63 - 1,
    2**63,
    -(2**63) - 1,
    10**400,
    1e308,
    -1e308,
    5e-324,
    1 - 1e-16,
    "nan",
    "inf",
    "-inf",
]
TEXTS = ["", "\0", "\ud800", b"\xff", "../..", "9" * 5000]
ROUTES = pytest.mark.parametrize("route", all_routes(), ids=lambda route: f"{route.methods[0]} {route.path}")


def ask(api, route, parameters):
    """The status. Fails unless the answer is strict JSON, or a download."""
    fields = {field.name for field in msgspec.structs.fields(route.parameters)}
    parameters = {name: value for name, value in parameters.items() if name in fields}
    if (method := route.methods[-1]) == "GET" or bytes in map(type, parameters.values()):
        content = {"query_string": urlencode(parameters, doseq=True, errors="surrogatepass")}
    else:
        content = {"data": json.dumps(parameters), "content_type": "application/json"}
    answer = api.open(API_ROOT + route.path, method=method, **content)
    body = answer.get_data()
    assert answer.status_code < 500, parameters
    if answer.is_json:
        found = json.loads(body, parse_constant=pytest.fail)
        assert answer.status_code == 200 or found["error"]["message"]
    return answer.status_code


@ROUTES
def test_every_subject(api, subjects, route):
    asked = subjects(route.path) if msgspec.structs.fields(route.parameters) else [{}]
    assert 200 in {ask(api, route, subject) for subject in asked}


@ROUTES
def test_odd_values(api, subjects, route):
    subject = next((each for each in reversed(subjects(route.path)) if ask(api, route, each) == 200), {})
    for field in msgspec.structs.fields(route.parameters):
        numeric = any(
            name in repr(msgspec.inspect.type_info(field.type)) for name in ("IntType", "FloatType")
        )
        for value in NUMBERS if numeric else TEXTS:
            ask(api, route, subject | {field.name: value})


@pytest.mark.parametrize("x", ["step", "relative", "wall_time"])
@pytest.mark.parametrize(
    "route", [r for r in all_routes() if r.path.startswith("/scalars")], ids=lambda r: r.path
)
def test_extreme_scalars_are_smoothed_reduced_and_combined(api, route, x):
    runs = [run.name for run in api.logs.runs() if run.name.startswith("extreme")]
    for chosen in (runs, *([run] for run in runs)):
        asked = {"run": chosen, "tag": "loss", "x_tag": "loss" if "against" in route.path else None, "x": x}
        asked |= {"group": ["all"] * len(chosen), "smoothing": 0.9, "max_points": 8, "x_min": -1e308}
        assert ask(api, route, asked) == 200
        assert ask(api, route, asked | {"by": "training", "tag": "=cummin(loss) / step"}) == 200


@pytest.mark.parametrize(
    ("kind", "route"),
    [
        ("scalar", "/data/plugin/scalars/scalars"),
        ("histogram", "/data/plugin/histograms/histograms"),
        ("scalar", "/v1/mindinsight/datavisual/scalar/metadata"),
        ("histogram", "/v1/mindinsight/datavisual/histograms"),
        ("tensor", "/v1/mindinsight/datavisual/tensors"),
    ],
)
def test_extreme_logs_through_the_compatible_routes(api, kind, route):
    for run in (run for run in api.logs.runs() if run.name.startswith("extreme")):
        for tag in {"loss", "limits", "buckets", "tensor", "t"}.intersection(run.tags(kind)):
            names = {"run": run.name, "train_id": f"./{run.name}", "detail": "stats"}
            names["tag"] = tag if route.startswith("/data") else f"{tag}/{kind}"
            answer = api.get(route, query_string=names)
            assert answer.status_code == 200, (names, answer.text)
