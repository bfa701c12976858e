"""Runs and their tags, and one run's overview and lineage."""

from mindview.queries.runs import lineage, overview, runs
from mindview.queries.summaries import items
from mindview.web.routing import Route

ROUTES = [
    Route("/runs", runs.runs),
    Route("/tags", runs.tags, methods=("GET", "POST")),
    Route("/tags/run-counts", items.run_counts, methods=("GET", "POST")),
    Route("/run", overview.overview),
    Route("/unknown-kinds", overview.unknown_kinds),
    Route("/lineage", lineage.lineage),
]
