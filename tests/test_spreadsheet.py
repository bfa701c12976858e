import pytest

from mindview.spreadsheet import guard_cell


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1"])
def test_formulas_become_text(text):
    assert guard_cell(text) == "'" + text


@pytest.mark.parametrize("text", ["", "loss", "a=b", "训练"])
def test_other_text_is_unchanged(text):
    assert guard_cell(text) == text


def test_a_null_character_is_spelt_out():
    assert guard_cell("a\0b") == r"a\x00b"
