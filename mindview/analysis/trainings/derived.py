"""Compute a curve from others. Its tag is `=` and an expression."""

import numpy as np

from mindview.analysis.align import by_step, resample
from mindview.analysis.trainings.expressions import Expression, UnknownTag, parse_expression
from mindview.errors import TooLarge
from mindview.readers.points import Points
from mindview.store.lines import Line, ReadAs, main_line, same_writer
from mindview.store.run import Run

MARK = "="
MAX_DERIVED_POINTS = 5_000_000  # In all the curves that one expression names.


def expression_in(run: Run, tag: str) -> Expression | None:
    """None for a plain tag, and where the run lacks an operand. Raises ExpressionError."""
    if not tag.startswith(MARK):
        return None
    try:
        return parse_expression(tag[1:], lambda name: not name.startswith(MARK) and run.has(name, "scalar"))
    except UnknownTag:
        return None


def derived_lines(run: Run, tag: str, read_as: ReadAs) -> list[Line]:
    """One for each line of the sparsest operand, at its steps. The others are interpolated."""
    if not (expression := expression_in(run, tag)):
        return []
    operands = {name: run.lines(name, read_as) for name in expression.tags}
    if sum(line.count for lines in operands.values() for line in lines) > MAX_DERIVED_POINTS:
        raise TooLarge(f"A derived curve can be made from {MAX_DERIVED_POINTS:,} points at most.")
    derived = []
    for lead in min(operands.values(), key=lambda lines: main_line(lines).count):
        read = {name: same_writer(lines, lead).read() for name, lines in operands.items()}
        points = _evaluated(expression, lead.read(), read)
        derived.append(Line.of(points, label=lead.label, job=lead.job, rank=lead.rank, order=lead.order))
    return derived


@np.errstate(all="ignore")
def _evaluated(expression: Expression, lead: Points, operands: dict[str, Points]) -> Points:
    inside, columns = np.ones(len(lead.steps), bool), {}
    for name, points in operands.items():
        if np.array_equal(points.steps, lead.steps):
            columns[name] = points.values
            continue
        steps, places = np.unique(lead.steps, return_inverse=True)
        within, known = resample(by_step(points)[0], steps)
        values, covered = np.zeros(len(steps)), np.zeros(len(steps), bool)
        values[within], covered[within] = known, True
        columns[name], inside = values[places], inside & covered[places]
    lead = lead.take(inside)
    values = expression.evaluate({name: column[inside] for name, column in columns.items()}, lead.steps)
    return lead._replace(values=np.asarray(values, np.float64))
