"""Projections and neighbours against plain NumPy, and projector files that are odd, damaged or misplaced."""

import contextlib
import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mindview.analysis.vectors import MAX_EXACT_DIMENSIONS, principal_components
from mindview.logs import side_files
from mindview.readers import projector as reader
from mindview.readers.projector_labels import read_labels
from tests.support import SAMPLES
from tests.support.writing import projector

WORDS = {"run": ".", "name": "words"}
CNN = SAMPLES / "tensorboard/torch/cnn"
FEATURES = {"run": ".", "name": "features:00300"}


def assert_principal(vectors, coordinates, explained):
    left, sizes, _ = np.linalg.svd(vectors - vectors.mean(axis=0, dtype=float), full_matrices=False)
    expected = (left * sizes).T[:3]
    signs = np.sign((expected * coordinates).sum(axis=1, keepdims=True))
    np.testing.assert_allclose(coordinates, expected * signs, atol=1e-4 * np.abs(expected).max())
    np.testing.assert_allclose(explained, (sizes**2 / (sizes**2).sum())[:3], rtol=1e-4)


def test_the_samples_projection_labels_and_thumbnails(api):
    get = api(CNN)
    answer = get("embeddings/projection", **FEATURES)
    assert_principal(
        np.loadtxt(CNN / "00300/features/tensors.tsv"), answer["components"], answer["explained"]
    )
    rows = [line.split("\t") for line in (CNN / "00300/features/metadata.tsv").read_text().splitlines()]
    assert [(each["name"], *each["values"]) for each in answer["columns"]] == list(zip(*rows, strict=True))
    sheet = get.client.get(answer["sprite"]["url"])
    assert (sheet.mimetype, sheet.data) == ("image/png", (CNN / "00300/features/sprite.png").read_bytes())
    assert (answer["sprite"]["width"], answer["sprite"]["height"]) == (12, 12)


def test_wide_vectors():
    random = np.random.default_rng(1)
    vectors = random.normal(size=(80, MAX_EXACT_DIMENSIONS + 9)).astype("f4")
    vectors[:, :3] *= [30, 20, 10]
    assert_principal(vectors, *principal_components(vectors))


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_neighbours(api, metric):
    vectors = np.loadtxt(CNN / "00300/features/tensors.tsv")
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    distances = 1 - units @ units[7] if metric == "cosine" else np.linalg.norm(vectors - vectors[7], axis=1)
    get = api(CNN)
    answer = get("embeddings/neighbours", **FEATURES, index=7, count=5, metric=metric)
    assert answer["indices"] == distances.argsort()[1:6].tolist()
    assert answer["distances"] == pytest.approx(np.sort(distances)[1:6], abs=1e-6)
    assert "60 vectors" in get("embeddings/neighbours", 404, **FEATURES, index=60)["message"]


def test_non_finite_vectors_keep_their_place_and_disturb_no_other(api, tmp_path):
    projector(tmp_path, b"1\t0\nnan\t1\n3\t0\n-inf\t0\n0\t0\n")
    get = api(tmp_path)
    first = get("embeddings/projection", **WORDS)["components"][0]
    assert first == [pytest.approx(-1 / 3), "NaN", pytest.approx(5 / 3), "NaN", pytest.approx(-4 / 3)]
    assert get("embeddings/neighbours", **WORDS, index=0)["indices"] == [2]


@pytest.mark.parametrize("vectors", [b"5\n", b"1\t1\n1\t1\n", b"nan\tnan\n", b"1e38\t0\n-1e38\t1e99\n0\t1\n"])
def test_degenerate_embeddings(api, tmp_path, vectors):
    projector(tmp_path, vectors)
    answer = api(tmp_path)("embeddings/projection", **WORDS)
    assert [len(row) for row in answer["components"]] == [vectors.count(b"\n")] * 3
    assert all(0 <= share <= 1 for share in answer["explained"])


@pytest.mark.parametrize(
    "content",
    [
        b"1\t-2.5\n0.5\t300\n",
        b"\xef\xbb\xbf1\t-2.5\r\n.5\t3E+02\r\n\r\n",
        b'# x y\n"1"\t"-2.5"\n"0.5"\t"300"\n',
        b"1 -2.5 \r0.5  +300.",
        np.array([1, -2.5, 0.5, 300], "<f4").tobytes(),
    ],
)
def test_spellings_of_vectors(content):
    assert reader.read_vectors([content], (2, 2)).tolist() == [[1, -2.5], [0.5, 300]]


def test_a_spreadsheets_error_cell_keeps_its_row():
    vectors = reader.read_vectors([b"# x y\n#N/A\t1\n2\t#DIV/0!\n#VALUE!\t#N/A\n3\t4\n"])
    np.testing.assert_array_equal(vectors, [[np.nan, 1], [2, np.nan], [np.nan, np.nan], [3, 4]])
    with pytest.raises(ValueError, match="line 1 has '####'"):
        reader.read_vectors([b"####\t1\n2\t3\n"])


def test_vectors_read_the_same_in_blocks_of_any_size(api, tmp_path, monkeypatch):
    vectors = np.random.default_rng(2).normal(size=(40, 5))
    projector(tmp_path, vectors)
    monkeypatch.setattr(side_files, "BLOCK_BYTES", 50)
    answer = api(tmp_path)("embeddings/projection", **WORDS)
    assert_principal(vectors, answer["components"], answer["explained"])


@pytest.mark.parametrize(
    ("content", "columns", "remarked"),
    [
        (b'"\n\n<unk>\n', {"label": ['"', "", "<unk>"]}, False),
        ("a\x85\nb\u2028\nc\n\n".encode(), {"label": ["a\x85", "b\u2028", "c"]}, False),
        ("w\tn\r\né\t1\r\nb\r\nc\t3".encode("utf-16"), {"w": ["é", "b", "c"], "n": ["1", "", "3"]}, False),
        (b'"\n"\n"hi"\n', {"label": ['"', '"', '"hi"']}, False),
        (b'a\n"hi"\nc\n', {"label": ["a", '"hi"', "c"]}, False),
        (b'"w"\t"n"\n"a"\t1\n"b"\t2\n"c"\t3\n', {"w": ["a", "b", "c"], "n": ["1", "2", "3"]}, False),
        (b'"a\tb"\n"two\nlines"\n"say ""c"""\n', {"label": ["a\tb", "two\nlines", 'say "c"']}, False),
        (b"w\tw\t\na\t1\t\nb\t2\t\nc\t3\t\n", {"w": ["a", "b", "c"], "w (2)": ["1", "2", "3"]}, False),
        (b"word\na\n\nc\n", {"word": ["a", "", "c"]}, True),
        (b"word\na\nb\nc\n", {"word": ["a", "b", "c"]}, True),
        (b"a\t1\nb\t2\nc\t3\n", {"column 1": ["a", "b", "c"], "column 2": ["1", "2", "3"]}, True),
    ],
)
def test_spellings_of_labels(content, columns, remarked):
    found, remark = read_labels(content, 3)
    assert ({column.name: column.values for column in found}, bool(remark)) == (columns, remarked)


@pytest.mark.parametrize(
    ("vectors", "cause"),
    [
        (b"", "it holds no vectors"),
        (b"1\t2\n3\n", "line 2 has 1 value"),
        (b"1\t2\n3\tx\n", "line 2 has 'x'"),
        (b"1\n" * (reader.MAX_VECTORS + 1), "limit of 500,000 vectors"),
    ],
    ids=["empty", "ragged", "text", "long"],
)
def test_damaged_vectors_are_a_warning_until_repaired(api, tmp_path, vectors, cause):
    projector(tmp_path, vectors)
    projector(tmp_path, name="other")
    get = api(tmp_path)
    message = get("embeddings/projection", 400, **WORDS)["message"]
    assert message.startswith("Cannot read words.tsv: ")
    assert cause in message
    assert get("embeddings/projection", run=".", name="other")["shape"] == [3, 2]
    assert [warning["message"] for warning in get("status")["warnings"]] == [message]
    (tmp_path / "words.tsv").write_text("1\t2\t3\n")
    assert get("embeddings/projection", **WORDS)["shape"] == [1, 3]
    assert get("status")["warnings"] == []


def test_faulty_labels_and_thumbnails_leave_the_vectors(api, tmp_path):
    sprite = 'sprite { image_path: "page.svg" single_image_dim: [2, 2] }'
    config = f'tensor_path: "words.tsv" metadata_path: "words-labels.tsv" {sprite}'
    projector(tmp_path, labels=b"only\n", config=config)
    (tmp_path / "page.svg").write_text("<svg/>")
    get = api(tmp_path)
    answer = get("embeddings/projection", **WORDS)
    assert (answer["shape"], answer["columns"], answer["sprite"]) == ([3, 2], [], None)
    assert "the number of labels is 1, and that of vectors 3" in answer["warnings"][0]
    assert answer["warnings"][1] == get("embeddings/sprite", 400, **WORDS)["message"]


def test_a_damaged_config_is_a_warning_until_repaired(api, tmp_path):
    config = tmp_path / "projector_config.pbtxt"
    config.write_text('embeddings { tensor_name: "wor')
    get = api(tmp_path)
    (problem,) = get("embeddings")["unreadable"]
    assert "Cannot read projector_config.pbtxt" in problem["message"]
    assert get("status")["warnings"] == [problem]
    config.unlink()
    projector(tmp_path)
    get.logs.refresh()
    assert (len(get("embeddings")["embeddings"]), get("status")["warnings"]) == (1, [])


def test_embeddings_appear_as_they_are_logged(api, tmp_path):
    projector(tmp_path)
    get = api(tmp_path)
    (before,) = get("embeddings")["embeddings"]
    projector(tmp_path, name="later")
    get.logs.refresh()
    assert [each == before for each in get("embeddings")["embeddings"]] == [True, False]
    assert get("embeddings/projection", **WORDS)["shape"] == [3, 2]
    projector(tmp_path, b"1\n2\n")
    get.logs.refresh()
    assert get("embeddings")["embeddings"][0]["version"] != before["version"]
    assert get("embeddings/projection", **WORDS)["shape"] == [2, 1]


@pytest.mark.parametrize(
    "path", ["../run2/x", "..\\\\run2\\\\x", "sub/../../run2/x", "{top}/run2/x", "link", "folder_link/x"]
)
def test_paths_stay_inside_the_run(api, tmp_path, path):
    run, outside = tmp_path / "run", tmp_path / "run2"
    path = path.format(top=tmp_path)
    projector(run, config=f'tensor_path: "{path}"')
    sprite = f'sprite {{ image_path: "{path}" single_image_dim: [1, 1] }}'
    projector(run, name="side", config=f'tensor_path: "side.tsv" metadata_path: "{path}" {sprite}')
    outside.mkdir()
    (outside / "x").write_text("1\n2\n3\n")
    (run / "link").symlink_to(outside / "x")
    (run / "folder_link").symlink_to(outside)
    get = api(tmp_path)
    side = get("embeddings/projection", run="run", name="side")
    messages = [
        get("embeddings")["embeddings"][0]["problem"],
        get("embeddings/projection", 400, run="run", name="words")["message"],
        get("embeddings/neighbours", 400, run="run", name="words", index=0)["message"],
        get("embeddings/sprite", 400, run="run", name="side")["message"],
        *side["warnings"],
    ]
    assert ["outside the run's folder" in message for message in messages] == [True] * 6
    assert (side["columns"], side["sprite"]) == ([], None)


def test_a_linked_run_may_use_links_and_absolute_paths_within_itself(api, tmp_path):
    run, logdir = tmp_path / "elsewhere", tmp_path / "logs"
    projector(run, labels=b"a\nb\nc\n", config=f'tensor_path: "link" metadata_path: "{run}/words-labels.tsv"')
    (run / "link").symlink_to("words.tsv")
    logdir.mkdir()
    (logdir / "run").symlink_to(run)
    answer = api(logdir)("embeddings/projection", run="run", name="words")
    assert answer["columns"] == [{"name": "label", "values": ["a", "b", "c"]}]


@pytest.mark.parametrize(
    ("path", "cause"),
    [("pipe", "not a regular file"), (".", "not a regular file"), ("gone", "no such file"), ("a\\0", "null")],
)
def test_paths_that_name_no_file(api, tmp_path, path, cause):
    projector(tmp_path, config=f'tensor_path: "{path}"')
    os.mkfifo(tmp_path / "pipe")
    assert cause in api(tmp_path)("embeddings/projection", 400, **WORDS)["message"]


def test_a_remote_run_is_read_through_its_source_and_confined_too(api, tmp_path):
    projector(tmp_path / "run", labels=b"a\nb\nc\n")
    projector(tmp_path / "other")
    escapes = "../other/words.tsv", f"{tmp_path}/other/words.tsv", f"file://{tmp_path}/other/words.tsv"
    for number, path in enumerate(escapes):
        projector(tmp_path / "run", name=f"{number}", config=f'tensor_path: "{path}"')
    get = api(f"local://{tmp_path}")
    assert all(source.remote for source in get.logs.sources.values())
    assert get("embeddings/projection", run="run", name="words")["columns"][0]["values"] == ["a", "b", "c"]
    for number in range(len(escapes)):
        assert "outside the run" in get("embeddings/projection", 400, run="run", name=number)["message"]


PIECES = [*b'1 - e . , " # nan } \\377 \xff\xfe \0'.split(), b"\t", b"\n", b"\r", b" "]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map(b"".join), st.integers(1, 3))
def test_any_bytes_are_read_whole_or_refused_with_a_reason(content, count):
    with contextlib.suppress(ValueError):
        assert reader.read_vectors([content], (count, 1)).size
    with contextlib.suppress(ValueError):
        assert {len(column.values) for column in read_labels(content, count)[0]} == {count}
    with contextlib.suppress(ValueError):
        assert isinstance(reader.read_config(b'embeddings { tensor_name: "%b" }' % content)[0].name, str)
