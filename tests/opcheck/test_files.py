"""Reading a dump's files: every variant, and every kind of damage."""

import contextlib
import json
import mmap
import os
import random
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.dumps import tensor_bytes
from mindview.opcheck import tensor_file
from mindview.opcheck.dump import find_operators
from mindview.opcheck.problems import Unreadable, Unsupported
from mindview.opcheck.spool import spooled
from mindview.opcheck.tensor_file import read_tensor
from tests.support.dumps import ROOT, f16

VALUES = f16([[1, 2, 3], [4, 5, 6]])
GOOD = tensor_bytes(VALUES)
BARE = {"$Object.Count": 0, "$Object.Length": 0, "$Object.data": None}


@pytest.fixture
def read(tmp_path):
    def read(data, **options):
        path = tmp_path / "intensor0.bin"
        path.unlink(missing_ok=True)  # An earlier version may still be mapped.
        path.write_bytes(data)
        return read_tensor(path, **options).values

    return read


@pytest.fixture
def negation(dump):
    return dump("Elewise", {"elewiseType": 5}, [VALUES], [-VALUES])


@pytest.mark.parametrize("guarded", [False, True])
def test_header_variants(read, guarded):
    assert read(b"dtype=27\ndims=2\n$End=1\n\x80\x3f\x20\xc0", guarded=guarded).tolist() == [1, -2.5]
    assert read(b"dtype=2\ndims=7\nnote=a=b\n$End=1\n$End=1\n", guarded=guarded).tobytes() == b"$End=1\n"
    assert read(b"dtype=12\ndims=2\n$End=1\n\0\2", guarded=guarded).tolist() == [False, True]
    assert read(GOOD + tensor_bytes(-VALUES), guarded=guarded).tolist() == VALUES.tolist()
    shifted = tensor_bytes(VALUES, {"dims": 2, "$Object.data": "8,4"})
    assert read(shifted, guarded=guarded).tolist() == [5, 6]


def test_nz_bytes_under_two_dims(read):
    stored = np.zeros((2, 16, 16), np.float16)
    stored[0, 1, 2], stored[1, 2, 0] = 5, 7
    values = read(tensor_bytes(stored, {"format": 29, "dims": "3,17"}))
    assert (values.shape, values[1, 2], values[2, 16], values.sum()) == ((3, 17), 5, 7, 12)


def test_tensors_are_mapped(read):
    holder = read(GOOD)
    while isinstance(holder, np.ndarray):
        holder = holder.base
    assert isinstance(getattr(holder, "obj", holder), mmap.mmap)


@pytest.mark.parametrize(
    ("changes", "problem", "message"),
    [
        ({"dims": "2,4"}, Unreadable, "need 16"),
        ({"dims": "-2,-3"}, Unreadable, "malformed dims"),
        ({"dims": "1," * 40 + "6"}, Unreadable, "malformed dims"),
        ({"dtype": None}, Unreadable, "no dtype"),
        ({"$Object.data": "-4,12"}, Unreadable, "malformed"),
        (BARE, Unreadable, "without its elements"),
        ({"dtype": 29}, Unsupported, "int4"),
        ({"format": 3}, Unsupported, "NC1HWC0"),
        ({**BARE, "dims": f"0,{10**18},{10**18}"}, Unsupported, "limit"),
    ],
)
def test_bad_headers(read, changes, problem, message):
    with pytest.raises(problem, match=message):
        read(tensor_bytes(VALUES, changes))


def test_the_limit_on_elements(read, monkeypatch):
    monkeypatch.setattr(tensor_file, "MAX_TENSOR_ELEMENTS", 5)
    with pytest.raises(Unsupported, match="limit is 5 elements"):
        read(GOOD)


def test_a_file_cut_anywhere_is_unreadable(read):
    for length in range(len(GOOD)):
        with pytest.raises(Unreadable, match=r"intensor0\.bin"):
            read(GOOD[:length])


PIECES = b"", b"\n", b"=", b",", b"-", b"0", b"29", b"9" * 18, b"9" * 5000, b"\xff", b"$End=1\n", b"dims=\n"


@given(st.randoms(use_true_random=True))
def test_fuzzed_files_are_read_or_refused(read, chance):
    for trial in range(20):
        data = bytearray(GOOD)
        for _ in range(chance.randint(1, 3)):
            start = chance.randrange(len(data))
            data[start : start + chance.randint(0, 3)] = chance.choice([*PIECES, chance.randbytes(1)])
        with contextlib.suppress(Unreadable, Unsupported):
            assert read(data, guarded=trial % 2 == 0).nbytes < len(data)


def test_fuzzed_parameters_always_get_a_verdict(tmp_path, checked):
    chance = random.Random(8)
    odd = None, -1, 0, 3, 10**400, 1e308, float("nan"), "x", [], [-9, 10**9], [[1]], {"a": 1}, True
    shutil.copytree(ROOT.parent.parent, tmp_path / "tensors")
    seen = set()
    for path in sorted((tmp_path / "tensors").glob("0_*/**/op_param.json")):
        parameters = json.loads(path.read_text())
        for _ in range(6):
            path.write_text(json.dumps(parameters | {chance.choice([*parameters]): chance.choice(odd)}))
            with spooled([checked(path.parent)]) as (result,):
                seen.add(result.verdict)
    assert seen == {"pass", "fail", "unsupported", "unreadable"}


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("op_param.json", lambda path: path.write_text("{"), "is not valid JSON"),
        ("op_param.json", lambda path: path.write_text("[" * 100_000), "is not valid JSON"),
        ("op_param.json", lambda path: path.write_text("[1]"), "does not hold an object"),
        ("before/intensor0.bin", lambda path: path.rename(path.with_name("intensor1.bin")), "is missing"),
        ("before/intensor0.bin", lambda path: (path.unlink(), os.mkfifo(path)), "is not a regular file"),
        ("after/outtensor0.bin", os.unlink, "is missing"),
        ("after", shutil.rmtree, "is missing"),
    ],
)
def test_damage_names_the_file(negation, checked, name, damage, cause):
    damage(negation / name)
    result = checked(negation)
    assert result.verdict == "unreadable"
    assert result.reason.startswith(f"{negation / name} {cause}")


def test_the_server_follows_no_links(negation, checked, tmp_path):
    (negation / "op_param.json").rename(tmp_path / "elsewhere.json")
    (negation / "op_param.json").symlink_to(tmp_path / "elsewhere.json")
    assert checked(negation).verdict == "pass"
    assert checked(negation, guarded=True).reason.endswith("op_param.json is a symbolic link.")


def test_inputs_in_after_with_roles_and_in_numeric_order(dump, checked):
    folder = dump("Concat", {"concatDim": 0}, [f16([n]) for n in range(12)], [f16(range(12))])
    for path in (folder / "before").iterdir():
        path.rename(folder / "after" / f"{path.stem}_part.bin")
    (folder / "before").rmdir()
    assert checked(folder).verdict == "pass"


def test_a_tensor_that_was_saved_once(negation, dump, checked):
    second = dump("Elewise", {"elewiseType": 5}, [VALUES], [VALUES])
    for twin, verdict in [
        ("0_outtensor0.bin", "pass"),
        ("1_intensor0.bin", "unreadable"),
        ("../x", "unreadable"),
    ]:
        (second / "before/intensor0.bin").write_bytes(tensor_bytes(VALUES, BARE | {"data": twin})[:-12])
        assert checked(second).verdict == verdict


def test_a_loop_of_links_and_a_copied_pass(negation, tmp_path):
    (negation.parent / "5_Loop").symlink_to(negation.parent)
    (tmp_path / "loop").symlink_to(tmp_path)
    assert [site.id for site in find_operators(tmp_path)] == ["0"]
    copied = negation.parent.rename(tmp_path / "2025_copy")
    assert [site.id for site in find_operators(copied)] == ["0"]
