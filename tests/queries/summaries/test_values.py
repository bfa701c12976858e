"""Damaged, hostile, exploded and rewritten values."""

import math
import random

import pytest

from mindview.queries.summaries.media import PIECE_BYTES
from tests.support import FORMATS, field
from tests.support.values import PNG, doubles, image, mindspore, strings, tensor, value

WAV = b"RIFF\0\0\0\0WAVE"
GOOD = {
    "images": strings("images", [3], b"1", b"1", PNG),
    "audio": strings("audio", [1, 2], WAV, b"label"),
    "histograms": doubles("histograms", [[0, 1, 5], [1, 2, 5]]),
    "tensors": doubles("", [1, 2]),
    "text": strings("text", [], b"hello"),
    "pr-curves": doubles("pr_curves", [[2, 1], [2, 0], [0, 2], [0, 1], [0.5, 1], [1, 0.5]]),
}
DAMAGED = [
    ("images", strings("images", [3], b"wide", b"1", PNG)),
    ("images", strings("images", [10**9], b"1", b"1", PNG)),
    ("images", field(1, b"t") + field(4, b"\x22\x7f")),
    ("audio", strings("audio", [2, 2], WAV)),
    ("histograms", doubles("histograms", [1, 2, 3])),
    ("histograms", doubles("histograms", [[0, 1, math.nan]])),
    ("histograms", doubles("histograms", [[1, 0, 5]])),
    ("histograms", value(histo={"bucket": [1, 2], "bucket_limit": [1]})),
    ("tensors", value(tensor=tensor(1, [3], tensor_content=b"12345"))),
    ("tensors", value(tensor=tensor(1, [2], float_val=[1, 2, 3]))),
    ("tensors", value(tensor=tensor(1, [-1], float_val=[1, 2]))),
    ("tensors", value(tensor=tensor(21, [2]))),
    ("text", doubles("text", [1, 2])),
    ("text", strings("text", [1000, 50], b"repeated")),
    ("pr-curves", doubles("pr_curves", [[1, 2]])),
]
FURTHER_ROUTES = {
    "images": "images/data",
    "audio": "audio/data",
    "histograms": "histograms/binned",
    "tensors": "tensors/slice",
    "pr-curves": "pr-curves/at",
}


def steps(answer):
    return [item["step"] for item in answer.json["items"]]


@pytest.mark.parametrize(("route", "damaged"), DAMAGED, ids=[route for route, _ in DAMAGED])
def test_a_damaged_value_is_one_warning_and_the_rest_loads(logged, route, damaged):
    get = logged(GOOD[route], damaged, GOOD[route])
    assert steps(get(route)) == steps(get(route)) == [1, 3]
    [warning] = get("status").json["warnings"]
    assert (warning["run"], warning["file"]) == ("r", get.log.path.name)
    assert "'t' at step 2" in warning["message"]


@pytest.mark.parametrize("route", GOOD)
def test_no_changed_byte_gives_a_server_error(logged, route):
    chance, mutants = random.Random(0), []
    for _ in range(40):
        mutant = bytearray(GOOD[route])
        mutant[chance.randrange(3, len(mutant))] = chance.choice([0, 1, 127, 128, 255, chance.randrange(256)])
        mutants.append(bytes(mutant))
    get = logged(*mutants, GOOD[route])
    assert steps(get(route))[-1] == 41
    for step in range(1, 41):
        assert get(FURTHER_ROUTES.get(route, route), step=step).status_code < 500


@pytest.mark.parametrize(
    ("content", "served_as"),
    [
        (b"<html><script>alert(1)</script>", "application/octet-stream"),
        (b'<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>', "application/octet-stream"),
        (b"", "application/octet-stream"),
        (b"GIF89a<script>alert(1)</script>", "image/gif"),
        (b"\xff\xd8\xff\xe0", "image/jpeg"),
        (WAV, "audio/wav"),
    ],
)
def test_bytes_are_never_served_as_a_page(logged, content, served_as):
    get = logged(image(content), value(audio={"encoded_audio_string": content, "content_type": b"text/html"}))
    for route in "images", "audio":
        answer = get.api.get(get(route).json["items"][0]["url"])
        assert (answer.data, answer.mimetype) == (content, served_as)
        assert answer.headers["X-Content-Type-Options"] == "nosniff"


def test_a_player_can_seek(logged):
    get = logged(GOOD["audio"])
    answer = get.api.get(get("audio").json["items"][0]["url"], headers={"Range": "bytes=8-"})
    assert (answer.status_code, answer.data) == (206, b"WAVE")


@pytest.mark.parametrize("fmt", FORMATS)
def test_a_large_image_is_served_whole(logged, fmt):
    content = PNG + random.Random(0).randbytes(3 * PIECE_BYTES)
    stored = (
        mindspore(image={"width": 300, "encoded_image": content}) if fmt == "mindspore" else image(content)
    )
    get = logged(stored, fmt=fmt)
    answer = get("images/data")
    assert (answer.data, answer.mimetype) == (content, "image/png")
    assert get("images/data", index=1).status_code == get("images/data", index=2**62).status_code == 404


def test_each_member_of_a_large_batch_is_listed_and_served(logged):
    members = [PNG + random.Random(size).randbytes(size) for size in (5000, 2 * PIECE_BYTES, 0)]
    get = logged(strings("images", [5], b"7", b"9", *members))
    items = get("images").json["items"]
    assert [(item["width"], item["height"]) for item in items] == [(7, 9)] * 3
    assert [get.api.get(item["url"]).data for item in items] == members
    assert get("images/data", index=3).status_code == 404


def test_a_rewritten_step_gets_a_new_url_and_the_old_one_still_serves(logged):
    get = logged(image(PNG + b"old"))
    [old] = get("images").json["items"]
    get.log.append(get.log.summary(1, image(PNG + b"new")))
    get.api.logs.refresh()
    [new] = get("images").json["items"]
    assert [get.api.get(item["url"]).data[-3:] for item in (old, new)] == [b"old", b"new"]
    assert get("images", all_writes=True).json["items"] == [old, new]


def test_a_replaced_file_is_not_answered_from_memory(logged):
    get = logged(doubles("", [1, 2]))
    assert get("tensors/first-nonfinite").json["step"] is None
    get.log.replace(get.log.summary(1, doubles("", [1, math.nan])))
    get.api.logs.refresh()
    assert get("tensors/first-nonfinite").json["step"] == 1


def test_one_exploded_step_does_not_set_the_range_and_is_never_thinned_out(logged):
    def histogram(reach, **counts):
        return mindspore(
            histogram={"count": 9, "buckets": [{"left": -reach, "width": 2 * reach, "count": 9}], **counts}
        )

    series = [histogram(1)] * 500
    series[122], series[344] = histogram(1e30), histogram(1, nan_count=2)
    get = logged(*series, fmt="mindspore")
    answer = get("histograms/binned", max_items=10)
    binned = answer.json
    assert (binned["edges"][0], binned["edges"][-1], binned["total"], binned["clipped"]) == (-1, 1, 500, 1)
    assert {1, 123, 345, 500} <= set(steps(answer))
    assert binned["first_nonfinite_step"] == 345
    assert binned["items"][0]["percentiles"] == pytest.approx(
        [each / 50 - 1 for each in binned["percentiles"]]
    )
    assert get("histograms/binned", full_range=True).json["edges"][-1] == 1e30
    assert steps(get("histograms/binned", step_min=7, step_max=9)) == [7, 8, 9]


def test_a_constant_is_drawn_as_a_spike_however_wide_its_bucket(logged):
    constant = {"count": 9, "min": 3, "max": 3, "buckets": [{"left": 2.5, "width": 1, "count": 9}]}
    get = logged(mindspore(histogram=constant), fmt="mindspore")
    [drawn] = get("histograms/binned").json["items"]
    assert (max(drawn["counts"]), set(drawn["percentiles"])) == (9, {3})
    assert get("histograms").json["items"][0]["buckets"] == [[2.5, 3.5, 9]]


def test_a_pr_curve_is_chosen_by_the_step_reached(logged):
    get = logged(GOOD["pr-curves"], GOOD["pr-curves"])
    chosen = [get("pr-curves/at", step=step).json["series"][0]["curve"]["step"] for step in (0, 1, 2, 9)]
    assert chosen == [1, 1, 2, 2]


def test_an_unknown_kind_is_listed_by_name(logged):
    assert logged(doubles("mesh", [1, 2]))("tags").json["tags"] == [{"tag": "t", "kind": "mesh"}]
