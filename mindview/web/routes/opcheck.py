"""Operator accuracy."""

from mindview.queries.opcheck import dumps
from mindview.web.routing import Route

ROUTES = [
    Route("/opcheck/dumps", dumps.dumps),
    Route("/opcheck", dumps.dump_check),
    Route("/opcheck/report", dumps.dump_report),
    Route("/opcheck/operator", dumps.operator_detail),
    Route("/opcheck/tensors", dumps.output_slices),
]
