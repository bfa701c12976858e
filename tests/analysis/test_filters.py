"""The filter language: what it selects, where its errors point, and that no text can crash it."""

import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mindview.analysis.filter_tokens import FilterError, quote_name
from mindview.analysis.filters import MAX_FILTER_CHARS, MAX_FILTER_DEPTH, parse_filter

RUNS = {
    "a": {
        "hparam": {"lr": 1e-4, "optimizer": "adam", "amp": True, "batch size": 32, "it's `x`": 1, "max": 1},
        "last": {"val/accuracy": float(np.float32(0.9)), "loss": 0.2, "top-1": 0.5},
        "min": {"loss": 0.1},
        "run": {"name": "a", "labels": ("best", "paper")},
    },
    "b": {
        "hparam": {"lr": "0.01", "optimizer": "SGD", "amp": "False", "batch size": "auto", "loss": "l2"},
        "last": {"val/accuracy": 0.95, "loss": math.nan, "学习率": -1, "tokens": 16777216.0},
        "min": {"loss": 0.5},
        "run": {"name": "b", "labels": ()},
    },
    "c": {"last": {"loss": math.inf}, "run": {"name": "c", "labels": ("old",)}},
}
NAMES = {
    source: {name for run in RUNS.values() for name in run.get(source, ())}
    for source in ("hparam", "last", "min", "max", "run")
}


def select(text, **options):
    test = parse_filter(text, NAMES, **options)
    return "".join(
        name
        for name, run in RUNS.items()
        if test(lambda column, run=run: run.get(column.source, {}).get(column.name))
    )


FILTERS = [
    (" ", "abc"),
    ("lr < 1e-3 and val/accuracy > 0.8", "a"),
    ("lr<1E-3&&val/accuracy>.8", "a"),
    ("\ufefflr\u00a0≥ 1e−3\r\n", "b"),
    ("1e-5 < lr <= 0.001", "a"),
    ("name = 'c' OR name = 'a' AND lr > 1", "c"),
    ("(name = 'c' or name = 'a') and lr < 1", "a"),
    ("optimizer == “adam”", "a"),
    ("optimizer != 'adam'", "b"),
    ("not optimizer == 'adam'", "bc"),
    ("optimizer in ('adam', 'SGD', 3)", "ab"),
    ("optimizer not in ['adam']", "b"),
    ("optimizer contains 'sg'", "b"),
    (r"optimizer ~ '^\w{4}$'", "a"),
    ("optimizer !~ 'a'", "b"),
    ("amp", "a"),
    ("amp == false", "b"),
    ("!has(lr)", "c"),
    ("has(labels)", "ac"),
    ("labels == 'best'", "a"),
    ("'best' == labels", "a"),
    ("labels != 'best'", "bc"),
    ("`batch size` >= 32", "a"),
    ("`batch size` != 32", "b"),
    ("`batch size` == '32'", "a"),
    ("`it's ``x``` == 1 and max == 1 and top-1 > 0", "a"),
    ("学习率 == -1", "b"),
    ("loss == 'l2'", "b"),
    ("last(loss) == nan", "b"),
    ("last(loss) == inf", "c"),
    ("last(loss) < 1e999", "a"),
    ("last(loss) > min('loss')", "a"),
    ("val/accuracy >= 0.9", "ab"),
    ("val/accuracy < 0.9", ""),
    ("tokens < 16_777_217", "b"),
    ("(" * MAX_FILTER_DEPTH + "amp" + ")" * MAX_FILTER_DEPTH, "a"),
    (" or ".join(["amp"] * 280), "a"),
]


@pytest.mark.parametrize(("text", "selected"), FILTERS)
def test_selects(text, selected):
    assert select(text) == selected


@pytest.mark.parametrize(
    ("text", "place", "hint"),
    [
        ("lr <", "", "the filter ends"),
        ("lr < 1 amp", "amp", "“and” or “or”"),
        ("lr < 0,1", ",", "“and” or “or”"),
        ("lr 3", "3", "a comparison"),
        ("(lr < 1", "", "“)”"),
        ("val/acuracy > 1", "val/acuracy", "Did you mean val/accuracy?"),
        ("batch size > 1", "batch", "Did you mean `batch size`?"),
        ("'batch size' > 1", "'batch size'", "`batch size`"),
        ("optimizer == adam", "adam", '"adam"'),
        ("optimizer == 'adam", "'adam", "closing '"),
        ("name ~ '('", "'('", "regular expression"),
        ("lr in ()", ")", "a number"),
        ("__import__('os').system('true')", "__import__", "no column"),
        ("not " * (MAX_FILTER_DEPTH + 1) + "amp", "amp", "deep"),
        ("(" * 1000, "(", "deep"),
        (" " * MAX_FILTER_CHARS + "amp", "amp", "2,000 characters"),
    ],
)
def test_errors_point_at_the_place(text, place, hint):
    with pytest.raises(FilterError) as caught:
        select(text)
    error = caught.value
    assert text[error.start : error.end] == place
    assert hint in error.reason
    assert f"character {error.start + 1}" in str(error)


def test_a_name_may_still_turn_up_while_runs_load():
    assert select("later > 1 or amp", complete=False) == "a"


@given(st.text(min_size=1) | st.sampled_from(["and", "1e3", "nan", "has", "max", "a`b"]))
def test_any_name_can_be_spelled(name):
    test = parse_filter(f"{quote_name(name)} == 1", NAMES | {"hparam": {name}})
    assert test(lambda column: 1 if column.name == name else None)


PIECES = (
    "( ) [ ] , < >= == != ~ !~ and or not in contains has( min( run( lr labels loss amp 1 -inf nan 'a' ' ` “"
)


@given(st.lists(st.sampled_from(PIECES.split()) | st.text(max_size=3), max_size=8).map(" ".join))
def test_any_text_selects_or_is_refused_at_a_place(text):
    try:
        selected, place = select(text), (0, 0)
    except FilterError as error:
        selected, place = "", (error.start, error.end)
    assert 0 <= place[0] <= place[1] <= len(text)
    assert set(selected) <= set(RUNS)


def test_mutated_filters_select_or_are_refused_at_a_place():
    rng, refused, trials = random.Random(0), [], 4000
    seeds = [text for text, _ in FILTERS if len(text) < 100]
    insertions = [*seeds, *PIECES.split(), *'\0\\"”\ud800😀²٣_.e- ', "", "9" * 400, "1e999", "'a{9999}'"]
    for _ in range(trials):
        text = rng.choice(seeds)
        for _ in range(rng.randint(1, 3)):
            start = rng.randint(0, len(text))
            text = text[:start] + rng.choice(insertions) + text[start + rng.choice([0, 0, 1, 4]) :]
        try:
            selected = select(text)
        except FilterError as error:
            refused.append((error.start, error.end, text))
        else:
            if text.strip(" \ufeff"):
                assert set(select(f"not ({text})")) == set(RUNS) - set(selected), text
    assert [text for start, end, text in refused if not 0 <= start <= end <= len(text)] == []
    assert trials / 50 < len(refused) < trials - trials / 50


OPERANDS = st.sampled_from(["lr", "labels", "last(loss)", "amp", "`batch size`", "optimizer"])
VALUES = OPERANDS | st.floats().map(repr) | st.sampled_from(["'adam'", "''", "true"])
COMPARISONS = st.tuples(OPERANDS, st.sampled_from(["<", "<=", "==", "!=", ">"]), VALUES).map(" ".join)


@given(COMPARISONS, COMPARISONS)
def test_the_connectives_are_set_operations(left, right):
    a, b = set(select(left)), set(select(right))
    assert set(select(f"{left} and not {right}")) == a - b
    assert set(select(f"not ({left} or {right})")) == set(RUNS) - a - b
