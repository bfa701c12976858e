"""Fuzz the C scanner with libFuzzer, under AddressSanitizer and UndefinedBehaviorSanitizer."""

import json
import os
import subprocess
import sysconfig
from pathlib import Path

import pytest

from mindview.readers import framing, python_scanner
from mindview.readers.formats import DIALECTS
from tests.conftest import need_program
from tests.support import SAMPLES, SESSION_START, field, record, varint

QUICK = "-seed=1", "-runs=10000"
MAX_INPUT_BYTES = 1024


def initialiser(value):
    if isinstance(value, tuple):
        return "{" + (",".join(map(initialiser, value)) or "0") + "}"
    return json.dumps(value.decode() if isinstance(value, bytes) else value)


def build(folder):
    (folder / "dialects.h").write_text(",".join(map(initialiser, DIALECTS.values())))
    includes = folder, Path(framing.__file__).parent, sysconfig.get_path("include")
    command = [
        need_program(["clang"], "install clang and its libclang-rt"),
        *("-O0", "-g", "-std=c11", "-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"),
        *(f"-I{include}" for include in includes),
        *(Path(__file__).with_name("scanner_fuzzer.c"), "-o", folder / "fuzzer"),
    ]
    subprocess.run(command, check=True)
    return folder / "fuzzer"


def events():
    """Small ones from each real writer, and what those lack."""
    for path in sorted(SAMPLES.rglob("events.*")):
        payloads = [payload for *_, payload in framing.Records(path.read_bytes()[:100_000])]
        yield from list({len(each) // 8: each for each in payloads if len(each) < 300}.values())[:8]
    for dtype in python_scanner.DTYPES:
        yield field(5, field(1, field(1, b"x") + field(8, b"\x08" + varint(dtype) + field(4, bytes(4)))))
    yield field(5, b"".join(field(1, field(1, bytes([tag])) + b"\x15abcd") for tag in range(70)))
    yield SESSION_START


@pytest.mark.fuzz
def test_no_input_makes_the_scanner_misbehave(tmp_path):
    (corpus := tmp_path / "corpus").mkdir()
    for number, event in enumerate(events()):
        (corpus / f"event{number}").write_bytes(event)
        (corpus / f"file{number}").write_bytes(record(event) + record(SESSION_START) + record(event))
    values = [field(1, field(1, tag) + b"\x15abcd") for tag in (b"a", b"b")]
    summaries = values[0], values[1] + field(1, field(1, b"c") + b"\x15abcd")
    loop = (b"\x09" + bytes(8) + b"\x10" + varint(step) + field(5, s) for step in range(6) for s in summaries)
    (corpus / "loop").write_bytes(b"".join(map(record, loop)))
    length = [f"-max_total_time={seconds}"] if (seconds := os.environ.get("FUZZ_SECONDS")) else QUICK
    # LeakSanitizer needs ptrace, which containers often forbid.
    options = {"ASAN_OPTIONS": "detect_leaks=0"}
    command = [build(tmp_path), corpus, f"-max_len={MAX_INPUT_BYTES}", "-timeout=60", *length]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | options, stderr=subprocess.PIPE, text=True)
    print(done.stderr[-5000:])
    assert done.returncode == 0, f"The input is saved in {tmp_path}."
    assert "DONE" in done.stderr
