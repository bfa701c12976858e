"""Status, runs, tags and scalars."""

from mindview.queries.curves import scalars
from mindview.queries.runs import runs, status
from mindview.web.routing import Route

ROUTES = [
    Route("/status", status.status),
    Route("/runs", runs.runs),
    Route("/tags", runs.tags, methods=("GET", "POST")),
    Route("/scalars", scalars.series, methods=("GET", "POST")),
]
