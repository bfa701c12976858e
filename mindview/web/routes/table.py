"""The runs table, hyperparameter importance, two trainings side by side, and derived curves."""

from mindview.queries.runs import compare, listing, table
from mindview.web.routing import Route

ROUTES = [
    Route("/table", table.table, methods=("GET", "POST")),
    Route("/table/columns", table.columns, methods=("GET", "POST")),
    Route("/table/check-filter", table.check_filter, methods=("GET", "POST"), by_training=True),
    Route("/table/importance", table.importance, methods=("GET", "POST")),
    Route("/list", listing.listing, methods=("GET", "POST")),
    Route("/compare", compare.compare),
    Route("/expression", table.check_expression, methods=("GET", "POST")),
]
