"""A report to send."""

from mindview.queries.report import report
from mindview.web.routing import Route

ROUTES = [Route("/report", report.report, methods=("GET", "POST"))]
