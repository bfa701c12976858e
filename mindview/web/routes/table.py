"""The runs table and hyperparameter importance."""

from mindview.queries.runs import table
from mindview.web.routing import Route

ROUTES = [
    Route("/table", table.table, methods=("GET", "POST")),
    Route("/table/columns", table.columns),
    Route("/table/check-filter", table.check_filter, methods=("GET", "POST")),
    Route("/table/importance", table.importance, methods=("GET", "POST")),
]
