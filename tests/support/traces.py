"""Small traces with known causes, in the shapes that Kineto and Ascend's profiler write."""

import gzip
import json
import os

from tests.support import SAMPLES, START_TIME

PROFILES = SAMPLES / "profiles"
GPU = {"pid": 0, "tid": 7}


def span(name, ts, dur, cat="cpu_op", pid=1, tid=1, **args):
    return {"ph": "X", "cat": cat, "name": name, "pid": pid, "tid": tid, "ts": ts, "dur": dur, "args": args}


def step(number, ts, dur):
    return span(f"ProfilerStep#{number}", ts, dur, "user_annotation")


def named(pid, name, tid=None):
    kind = "process_name" if tid is None else "thread_name"
    return {"ph": "M", "name": kind, "pid": pid, "tid": tid or 0, "args": {"name": name}}


def launch(operator, kernel, ts, dur, **args):
    """An operator of 8 µs, whose kernel starts 10 µs after it did."""
    return [
        span(operator, ts, 8, **args),
        span("cudaLaunchKernel", ts + 2, 4, "cuda_runtime", correlation=ts + 1),
        span(kernel, ts + 10, dur, "kernel", **GPU, correlation=ts + 1),
    ]


def save(path, content, **header):
    """Events, or bytes as they are. It is dated back, so that nobody waits for more."""
    if not isinstance(content, bytes):
        content = json.dumps({**header, "traceEvents": content}).encode()
        content = gzip.compress(content) if path.suffix == ".gz" else content
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    os.utime(path, (START_TIME, START_TIME))
    return path


def ask(client, route, **parameters):
    answer = client.get(f"/api/v1/profile{route}", query_string=parameters)
    assert answer.status_code == 200, answer.text
    return answer.json
