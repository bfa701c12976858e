"""Profiler traces."""

from mindview.queries.profiles import listing, reading, report, spans, tables, timeline
from mindview.web.routing import Route

ROUTES = [
    Route("/profile", report.report),
    Route("/profile/list", listing.profiles),
    Route("/profile/progress", reading.progress),
    Route("/profile/overview", report.overview),
    Route("/profile/ranks", report.ranks),
    Route("/profile/compare", report.compare),
    Route("/profile/table", tables.table),
    Route("/profile/table.csv", tables.table_csv),
    Route("/profile/timeline", timeline.timeline),
    Route("/profile/window", timeline.window, ("GET", "POST")),
    Route("/profile/find", timeline.find, ("GET", "POST")),
    Route("/profile/span", spans.span_details),
    Route("/profile/range", spans.range_summary),
    Route("/profile/memory", spans.memory),
]
