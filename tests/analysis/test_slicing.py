"""The slice parser against NumPy."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindview.analysis.tensors import take_slice
from mindview.errors import BadInput

ARRAY = np.arange(60).reshape(3, 4, 5)

numbers = st.integers(-7, 7)
parts = numbers | st.just(...) | st.builds(slice, *[st.none() | numbers] * 3)


def spell(part):
    if isinstance(part, slice):
        return ":".join("" if each is None else str(each) for each in (part.start, part.stop, part.step))
    return "..." if part is ... else str(part)


@given(st.lists(parts, min_size=1, max_size=4))
def test_a_slice_means_what_it_does_in_numpy(index):
    text = ", ".join(map(spell, index))
    try:
        expected = ARRAY[tuple(index)]
    except (IndexError, ValueError):
        with pytest.raises(BadInput):
            take_slice(ARRAY, text)
        return
    cells = take_slice(ARRAY, text)
    assert (cells.shape, cells.values.tolist()) == (list(expected.shape), expected.ravel().tolist())
    places = [axis.start + axis.step * np.arange(axis.size) for axis in cells.axes]
    assert ARRAY[np.ix_(*places)].ravel().tolist() == expected.ravel().tolist()


@settings(max_examples=3 * settings().max_examples)
@given(st.text("0123456789:,-+. []_e²٣−，\n\0", max_size=24) | st.text(max_size=8))
def test_any_text_is_a_slice_or_a_refusal(text):
    try:
        outcome = set(take_slice(ARRAY, text).values) <= set(ARRAY.flat)
    except BadInput as error:
        outcome = error.code == "bad_slice"
    assert outcome


@pytest.mark.parametrize("text", ["0,:,2:10", " [0, :, 2:] ", "0，…，−3：", "0,:,2:,"])
def test_spellings(text):
    assert take_slice(ARRAY, text).values.tolist() == ARRAY[0, :, 2:].ravel().tolist()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,4", "Axis 1 has size 4, so index 4 is out of range"),
        ("0,0,0,0", "has 4 parts"),
        ("::0", "cannot be zero"),
        ("0,x", "Axis 1: 'x' is not an index"),
        ("0,,1", "Axis 1: '' is not an index"),
        ("...,...", "only one"),
        ("9" * 5000, "at most 500 characters"),
    ],
    ids=lambda text: text[:12],
)
def test_refusals_say_what_is_wrong(text, message):
    with pytest.raises(BadInput, match=message):
        take_slice(ARRAY, text)
