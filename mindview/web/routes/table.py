"""The runs table and hyperparameter importance."""

from mindview.queries.runs import table
from mindview.web.routing import Route

ROUTES = [
    Route("/table", table.table, methods=("GET", "POST")),
    Route("/table/columns", table.columns, methods=("GET", "POST")),
    Route("/table/check-filter", table.check_filter, methods=("GET", "POST"), by_training=True),
    Route("/table/importance", table.importance, methods=("GET", "POST")),
]
