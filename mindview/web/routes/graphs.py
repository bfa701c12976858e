"""Model graphs: the list, views, search, details, costs, diff and shape analysis."""

from mindview.queries.graphs import analyses, details, summary, views
from mindview.web.routing import Route

GET_OR_POST = "GET", "POST"  # Names of nodes, and lists of open groups, can be too long for a URL.

ROUTES = [
    Route("/graphs", views.graphs, GET_OR_POST),
    Route("/graphs/layout", views.layout, GET_OR_POST),
    Route("/graphs/search", views.search, GET_OR_POST),
    Route("/graphs/node", details.node_details, GET_OR_POST),
    Route("/graphs/scope", details.group_details, GET_OR_POST),
    Route("/graphs/summary", summary.summary, GET_OR_POST),
    Route("/graphs/layers", summary.layers, GET_OR_POST),
    Route("/graphs/diff", analyses.diff),
    Route("/graphs/shapes", analyses.shapes, GET_OR_POST),
    Route("/graphs/shapes/text", analyses.shapes_text, GET_OR_POST),
]
