"""Write a report as CSV, XLSX or JSON. The tables begin with msit's columns, and have a row per output."""

import csv
import io
import json
import math
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

import xlsxwriter

from mindview.errors import BadInput
from mindview.jsonify import to_json
from mindview.opcheck.results import OpcheckReport, OperatorResult, OutputResult
from mindview.spreadsheet import guard_cell

Cell = str | int | float | None

SHEET = "opcheck_result"
RESULT_WORDS = {"pass": "PASS", "fail": "FAILED", "unsupported": "UNSUPPORTED", "unreadable": "UNREADABLE"}
MSIT_METRICS = {
    "rel_precision_rate(%)": "rel_pass_rate",
    "max_rel_error": "max_rel_error",
    "abs_precision_rate(%)": "abs_pass_rate",
    "max_abs_error": "max_abs_error",
    "cosine_similarity": "cosine_similarity",
    "kl_divergence": "kl_divergence",
}
OWN_METRICS = (
    "error_ratio",
    "bad_count",
    "nan_count",
    "inf_count",
    "expected_nan_count",
    "expected_inf_count",
)


def rows(report: OpcheckReport) -> Iterator[list[Cell]]:
    """The header first."""
    custom = report.custom_metrics()
    yield [
        *("op_id", "op_name", "op_param", "tensor_path", "out_tensor_id", "precision_standard"),
        *("precision_result", *MSIT_METRICS, *custom, "fail_reason"),
        *("verdict", "scale_aware_result", "msit_result", *OWN_METRICS, "device", "token", "advice"),
    ]
    for op in report:
        for number, output in enumerate(op.outputs or [None]):
            scale_aware, msit = _results(op, output)
            metrics = output.metrics if output else None
            yield [
                *(op.id, op.name, json.dumps(op.parameters, ensure_ascii=False), op.path),
                *((number, output.msit_standard) if output else (None, None)),
                msit if report.standard == "msit" else scale_aware,
                *(getattr(metrics, name, None) for name in MSIT_METRICS.values()),
                *(output.custom.get(name) if output else None for name in custom),
                *("" if op.verdict == "pass" else op.reason, op.verdict, scale_aware, msit),
                *(getattr(metrics, name, None) for name in OWN_METRICS),
                *(op.device, op.token, " ".join(op.advice)),
            ]


def write_csv(report: OpcheckReport, file: BinaryIO) -> None:
    text = io.TextIOWrapper(file, "utf-8", newline="")
    csv.writer(text).writerows(
        [guard_cell(cell) if isinstance(cell, str) else _spelled(cell) for cell in row]
        for row in rows(report)
    )
    text.detach()


def write_xlsx(report: OpcheckReport, file: BinaryIO) -> None:
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        sheet = book.add_worksheet(SHEET)
        sheet.freeze_panes(1, 2)
        bold, red = book.add_format({"bold": True}), book.add_format({"bold": True, "font_color": "#C00000"})
        for line, row in enumerate(rows(report)):
            if line == 0:
                sheet.set_column(0, len(row) - 1, 22)
            for column, cell in enumerate(map(_spelled, row)):
                if isinstance(cell, str):  # Never `write`, which takes some strings for formulas or links.
                    sheet.write_string(
                        line, column, cell, bold if line == 0 else red if cell == "FAILED" else None
                    )
                else:
                    sheet.write_number(line, column, cell)
        sheet.autofilter(0, 0, line, column)


def write_json(report: OpcheckReport, file: BinaryIO) -> None:
    """An operator at a time, since encoding them all at once takes several times the report's memory."""
    head = {"standard": report.standard, "counts": report.counts, "first_failure": report.first_failure}
    file.write(to_json(head)[:-1] + b',"ops":[')
    for number, op in enumerate(report):
        file.write((b",\n" if number else b"\n") + to_json(op))
    file.write(b"\n]}\n")


WRITERS: dict[str, Callable[[OpcheckReport, BinaryIO], None]] = {
    "csv": write_csv,
    "xlsx": write_xlsx,
    "json": write_json,
}


def save(report: OpcheckReport, folder: Path) -> list[Path]:
    """Under msit's file name, and never over an earlier report."""
    name = stem = time.strftime(f"{SHEET}_%Y%m%d_%H%M%S", time.gmtime())
    copies = 1
    while any((folder / f"{name}.{extension}").exists() for extension in WRITERS):
        copies += 1
        name = f"{stem}_{copies}"
    paths = [folder / f"{name}.{extension}" for extension in WRITERS]
    for path, write in zip(paths, WRITERS.values(), strict=True):
        # XlsxWriter would wrap the error of a full disk in one of its own.
        buffer = io.BytesIO() if write is write_xlsx else None
        try:
            with path.open("xb") as file:
                write(report, buffer or file)
                file.write(buffer.getvalue() if buffer else b"")
        except OSError as error:
            raise BadInput(f"Cannot write {path}: {error.strerror}.") from error
    return paths


def _results(op: OperatorResult, output: OutputResult | None) -> tuple[str, str]:
    if not output:
        return RESULT_WORDS[op.verdict], RESULT_WORDS[op.verdict]
    return RESULT_WORDS["pass" if output.passed else "fail"], RESULT_WORDS[
        "pass" if output.msit_passed else "fail"
    ]


def _spelled(cell: Cell) -> str | float:
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return "NaN"
    return "Infinity" if cell == math.inf else cell
