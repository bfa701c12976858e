"""Every image, clip, histogram, tensor, text, PR curve and layout of the samples, through the REST API."""

import hashlib
import json

import pytest

from tests.support import FORMATS, SAMPLES


@pytest.fixture
def sample(client):
    """`sample(key, route)` yields each series of truth.json as (parameters, expected, answered items)."""
    api = client({name: SAMPLES / name for name in FORMATS}, prefix="/p")
    seen = []

    def series(key, route):
        for name in FORMATS:
            for run, logged in json.loads((SAMPLES / name / "truth.json").read_text())["runs"].items():
                for tag, expected in logged.get(key, {}).items():
                    seen.append(where := {"run": f"{name}/{run}", "tag": tag})
                    yield where, expected, api.get(f"/api/v1/{route}", query_string=where).json["items"]

    series.api = api
    yield series
    assert seen
    assert api.get("/api/v1/status").json["warnings"] == []


def only(items, expected):
    return [{key: item[key] for key in wanted} for item, wanted in zip(items, expected, strict=True)]


@pytest.mark.parametrize("kind", ["images", "audio"])
def test_media_is_served_as_logged(sample, kind):
    for _, expected, items in sample(kind, kind):
        for item in items:
            assert item["url"].startswith(f"/p/api/v1/{kind}/")
            answer = sample.api.get(item["url"])
            assert answer.mimetype in ("image/png", "image/gif", "audio/wav")
            item["sha256"] = hashlib.sha256(answer.data).hexdigest()
        assert only(items, expected) == expected


def test_histograms(sample):
    for where, expected, items in sample("histograms", "histograms"):
        binned = sample.api.get("/api/v1/histograms/binned", query_string=where).json["items"]
        for item, drawn in zip(items, binned, strict=True):
            item["nonfinite"] = sum(item[f"{name}_count"] or 0 for name in ("nan", "pos_inf", "neg_inf"))
            finite = item["count"] - item["nonfinite"]
            assert sum(count for _, _, count in item["buckets"]) == finite
            assert drawn["below"] + sum(drawn["counts"]) + drawn["above"] == pytest.approx(finite)
        assert only(items, expected) == expected


def test_tensors(sample):
    for where, expected, items in sample("tensors", "tensors"):
        for item, wanted in zip(items, expected, strict=True):
            assert item["statistics"]["sum"] == pytest.approx(wanted.pop("sum"))
            everything = {**where, "step": item["step"], "slice": "..."}
            cells = sample.api.get("/api/v1/tensors/slice", query_string=everything).json["selection"]
            assert cells["shape"] == wanted["shape"]
            total = sum(map(float, cells["values"]))
            assert total == pytest.approx(float(item["statistics"]["sum"]), nan_ok=True)
        assert only(items, expected) == expected


def test_text(sample):
    for _, expected, items in sample("text", "text"):
        assert only(items, expected) == expected


def test_pr_curves(sample):
    for _, expected, items in sample("pr_curves", "pr-curves"):
        assert [item["step"] for item in items] == expected
        for item in items:
            hits, false_alarms = item["true_positives"], item["false_positives"]
            precision = [hit / (hit + alarm) for hit, alarm in zip(hits, false_alarms, strict=True)]
            assert item["precision"] == pytest.approx(precision)
            assert item["thresholds"][0] == 0
            assert len(item["thresholds"]) == len(item["recall"]) == len(hits)


def test_layouts(client):
    lines = ["train/loss", "val/loss"]
    band = {"value": "val/accuracy", "lower": "val/accuracy_low", "upper": "val/accuracy_high"}
    categories = client(SAMPLES / "tensorboard").get("/api/v1/layouts").json["categories"]
    assert {category["title"]: category["charts"] for category in categories} == {
        "Losses": [{"title": "train and val", "patterns": lines, "tags": lines, "bands": []}],
        "Quality": [{"title": "accuracy band", "patterns": [], "tags": [], "bands": [band]}],
    }
