"""Check a whole dump once, with the user's own references and metrics."""

from collections.abc import Iterator, Sequence

from mindview.errors import BadInput
from mindview.opcheck import check, plugins
from mindview.opcheck.dump import find_operators, select
from mindview.opcheck.report import save, write_json
from mindview.opcheck.results import FirstFailure, OpcheckReport, OperatorResult, OutputMetrics, Standard
from mindview.opcheck.spool import spooled

__all__ = [
    "FirstFailure", "OpcheckReport", "OperatorResult", "OutputMetrics", "Standard",
    "check_dump", "save", "spooled", "write_json",
]  # fmt: skip


def check_dump(
    dump: str,
    ids: Sequence[str],
    names: Sequence[str],
    references: Sequence[str],
    algorithms: Sequence[str],
    force_dtype: str | None,
    leniency: float,
    jobs: int | None,
) -> tuple[int, Iterator[OperatorResult]]:
    """How many operators were chosen, and their results as they come."""
    if not leniency > 0:  # NaN would pass every operator.
        raise BadInput("--leniency must be a positive number.")
    sites = select(find_operators(dump), ids, names)
    options = check.Options(
        references=plugins.load_references(references),
        algorithms=plugins.load_algorithms(algorithms),
        force_dtype=force_dtype,
        leniency=leniency,
    )
    return len(sites), check.check_all(sites, options, jobs)
