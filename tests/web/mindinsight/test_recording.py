"""Replay the answers that MindInsight 2.3.1 gave on samples/mindspore. A line is one exchange, in order."""

import hashlib
import json
import lzma
from pathlib import Path

import pytest

from tests.support import SAMPLES

RECORDING = Path(__file__).with_name("mindinsight-answers.jsonl.xz")
# Wording, and what comes from file times or from a hash that differs in each MindInsight process.
UNSTABLE = "error_msg", "create_time", "update_time", "dataset_mark"
RUNS_THAT_MINDINSIGHT_MISSES = "./mindir", "./profiled"


def flat(value, path=()):
    """Every leaf by its path. Lists keep their order."""
    if not value or not isinstance(value, dict | list):
        return {path: value}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {
        place: leaf
        for key, part in parts
        if key not in UNSTABLE
        for place, leaf in flat(part, (*path, key)).items()
    }


def without_file_times(exchange, answer):
    """Take out the order of runs where it comes from file times, which a checkout does not keep."""
    body, route = exchange["body"] or {}, exchange["path"].rpartition("/")[2]
    if route == "train-jobs" and "train_jobs" in answer:
        jobs = answer["train_jobs"]
        if exchange["query"].get("limit") == "999" or "train_id" in exchange["query"]:
            return {
                job["train_id"]: job for job in jobs if job["train_id"] not in RUNS_THAT_MINDINSIGHT_MISSES
            }
        return [sorted(answer), len(jobs)]
    if "object" in answer and body.get("sorted_name") not in ("summary_dir", "loss"):
        return answer | {"object": {run["summary_dir"]: run for run in answer["object"]}}
    if "targets" in answer and "sorted_name" not in body:
        runs = answer["metadata"].pop("train_ids")
        for key in ("possible_hyper_parameters", "unrecognized_params"):
            answer["metadata"][key].sort(key=lambda column: column["name"])
        for column in (*answer["metadata"]["possible_hyper_parameters"], *answer["targets"]):
            column["data"] = dict(zip(runs, column["data"], strict=True))
    for target in answer.get("targets", ()):  # Rounding decides among equally important ones.
        target["hyper_parameters"].sort(key=lambda each: (round(-each["importance"], 9), each["name"]))
    return answer


def is_bucket_count(path):
    return path[0] != "targets" and len(path) > 3 and str(path[-3]).endswith("buckets") and path[-1] == 2


def test_every_recorded_answer_is_given(client):
    http, interval_ids, compared = client(SAMPLES / "mindspore"), {}, 0
    for exchange in map(json.loads, lzma.decompress(RECORDING.read_bytes()).splitlines()):
        query = exchange["query"]
        if query.get("interval_id") in interval_ids:
            query["interval_id"] = interval_ids[query["interval_id"]]
        body = {} if exchange["body"] is None else {"json": exchange["body"]}
        reply = http.open(exchange["path"], method=exchange["method"], query_string=query, **body)
        asked = exchange["path"], query, body
        if exchange["status"] == 500:
            assert reply.status_code < 500, asked
            continue
        compared += 1
        assert reply.status_code == exchange["status"], asked
        if "sha256" in exchange:
            assert hashlib.sha256(reply.data).hexdigest() == exchange["sha256"], asked
            continue
        theirs, ours = exchange["answer"], json.loads(reply.data, parse_constant=pytest.fail)
        for recorded, given in zip(theirs.get("intervals", ()), ours.get("intervals", ()), strict=True):
            interval_ids[recorded.pop("id")] = given.pop("id")
        theirs, ours = (flat(without_file_times(exchange, answer)) for answer in (theirs, ours))
        assert ours.keys() == theirs.keys(), asked
        for path, recorded in theirs.items():
            if ours[path] != recorded:
                rounded_up = is_bucket_count(path) and ours[path] == recorded - 1
                assert rounded_up or ours[path] == pytest.approx(recorded, rel=1e-6, abs=1e-12), (asked, path)
    assert compared == 334
