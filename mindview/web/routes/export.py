"""Scalars as a file."""

from mindview.queries.curves import export
from mindview.web.routing import Route

ROUTES = [Route("/export", export.export, methods=("GET", "POST"))]
