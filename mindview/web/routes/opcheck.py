"""Operator accuracy."""

from mindview.queries.opcheck import opcheck
from mindview.web.routing import Route

ROUTES = [
    Route("/opcheck/dumps", opcheck.dumps),
    Route("/opcheck", opcheck.dump_check),
    Route("/opcheck/report", opcheck.dump_report),
    Route("/opcheck/operator", opcheck.operator_detail),
    Route("/opcheck/tensors", opcheck.output_slices),
]
