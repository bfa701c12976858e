"""Who wrote a run, and what trackers record besides curves."""

from mindview.queries.sources import console, tables, writers
from mindview.web.routing import Route

ROUTES = [
    Route("/sources", writers.sources),
    Route("/sources/axes", writers.axes, methods=("GET", "POST")),
    Route("/sources/console", console.console),
    Route("/sources/console/file", console.console_file),
    Route("/sources/table", tables.logged_table),
]
