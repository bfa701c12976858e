"""However a tracker's files are damaged, reading them ends in points or a warning."""

import logging
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindview.loading.local import LocalSource
from mindview.loading.open_file import OpenFile
from mindview.readers.records import SourceFile
from mindview.readers.trackers.fragments import Records
from tests.support.trackers import framed, unpack, write

FILES = {
    "wandb_basic": "**/run-mc4ivt1j.wandb",
    "wandb_typed": "wandb/offline*/*.wandb",
    "swanlab": "**/run-msava9oo.swanlab",
    "hf_checkpoints_only": "complete/checkpoint-14/trainer_state.json",
    "lightning_csv": "**/version_0/metrics.csv",
    "keras_csv": "**/log.csv",
    "ultralytics_old": "**/results.csv",
    "ray_tune": "**/*00000*/result.json",
    "dvclive": "**/acc.tsv",
    "mmengine": "**/config.py",
    "handwritten": "**/metrics.jsonl",
    "mlflow_old_files": "mlruns/6*/*/meta.yaml",
    "mlflow_files": "mlruns/9*/*/metrics/loss",
    "mlflow_old_sqlite": "mlflow.db",
    "trackio": "**/demo.db",
}
PIECES = [
    b"",
    b"\n",
    b"\r",
    b'"',
    b",",
    b";",
    b"\0",
    b"\xff\xfe",
    b"[",
    b"{",
    b"null",
    b"-",
    b"1e999",
    b"9" * 30,
]
PIECES += [b"NaN", b"\\ud800", b'"_type"', b"true", b"\x82\x01", b"#", b" "]
EDITS = st.lists(
    st.tuples(st.integers(0, 1 << 20), st.integers(0, 12), st.sampled_from(PIECES) | st.binary(max_size=4)),
    min_size=1,
    max_size=8,
)


def edited(content, edits, keep_length=False):
    for place, size, piece in edits:
        place %= len(content) + 1
        content = content[:place] + piece + content[place + (len(piece) if keep_length else size) :]
    return content


def with_valid_checksums(path, edits):
    """Damage that only the parsers behind the framing can meet."""
    listed = SourceFile(path.name, str(path), "wandb", path.stat().st_size, 0, 0, 0)
    with OpenFile(LocalSource(str(path)), listed) as file:
        records = [record for _, record in Records(file, 0)]
    for turn, edit in enumerate(edits):
        for index in range(turn, len(records), 5):
            records[index] = edited(records[index], [edit], keep_length=True)
    return framed(records, path.read_bytes()[:7])


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trackers")
    return {case: next(unpack(case, folder).glob(pattern)) for case, pattern in FILES.items()}


@pytest.mark.parametrize("case", FILES)
@settings(max_examples=settings().max_examples // 12)
@given(edits=EDITS, is_deep=st.booleans())
def test_edited_files(case, edits, is_deep, samples, client, caplog, tmp_path_factory):
    path = samples[case]
    original, workspace = path.read_bytes(), tmp_path_factory.mktemp("workspace")
    is_framed = path.suffix in (".wandb", ".swanlab")
    content = (
        with_valid_checksums(path, edits)
        if is_framed and is_deep
        else edited(original, edits, path.suffix == ".db")
    )
    ups = (
        2 if case in ("dvclive", "mlflow_files") else 1 if case in ("mmengine", "hf_checkpoints_only") else 0
    )
    try:
        write(path, content)
        client = client(path.parents[ups], workspace)
        with client.logs as logs:
            for run in logs.runs():
                asked = [(route, None) for route in ("run", "sources", "sources/console", "export")]
                routes = {
                    "image": "images/data",
                    "audio": "audio",
                    "histogram": "histograms",
                    "table": "sources/table",
                }
                asked += [(routes[kind], tag) for tag, kind in run.keys if kind in routes]
                for route, tag in asked:
                    answer = client.get(
                        f"/api/v1/{route}", query_string={"run": run.name, "tag": tag}, buffered=True
                    )
                    assert answer.status_code < 500
            assert not [problem for problem in logs.snapshot().warnings if "failed with" in problem.message]
        assert not [record for record in caplog.records if record.levelno >= logging.ERROR]
    finally:
        write(path, original)
        shutil.rmtree(workspace)
