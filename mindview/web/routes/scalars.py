"""Scalars, alone or combined by step."""

from mindview.queries.curves import aggregate, groups, scalars
from mindview.web.routing import Route

ROUTES = [
    Route("/scalars", scalars.series, methods=("GET", "POST")),
    Route("/scalars/aggregate", aggregate.aggregate, methods=("GET", "POST")),
    Route("/scalars/against", aggregate.against, methods=("GET", "POST")),
    Route("/scalars/groups", groups.groups, methods=("GET", "POST")),
]
