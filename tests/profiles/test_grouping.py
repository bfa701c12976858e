"""Which traces are the ranks of one profile."""

from mindview.profiles.grouping import group
from mindview.readers.traces import Head


def test_ranks_go_together_and_each_cycle_and_job_stands_alone():
    heads = {
        **{
            f"cycles/w{rank}.{at}.json": Head(rank, 2, 1000 + at + rank / 10)
            for rank in (0, 1)
            for at in (1, 9)
        },
        **{f"folders/rank_{rank}/trace.json": Head(None, None, 5) for rank in (0, 1)},
        "days/a.json": Head(0, 2, 1),
        "days/b.json": Head(1, 2, 90_000),
        "alone/a.json": Head(None, None, 1),
        "alone/b.json": Head(None, None, 2),
        "top.json": Head(None, None, None),
    }
    assert group(heads) == {
        "alone/a.json": {"alone/a.json": None},
        "alone/b.json": {"alone/b.json": None},
        "cycles/w0.1.json": {"cycles/w0.1.json": 0, "cycles/w1.1.json": 1},
        "cycles/w0.9.json": {"cycles/w0.9.json": 0, "cycles/w1.9.json": 1},
        "days/a.json": {"days/a.json": 0},
        "days/b.json": {"days/b.json": 1},
        "folders": {"folders/rank_0/trace.json": 0, "folders/rank_1/trace.json": 1},
        "top.json": {"top.json": None},
    }
