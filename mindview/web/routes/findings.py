"""What went wrong."""

from mindview.queries.findings import findings, pace
from mindview.web.routing import Route

ROUTES = [Route("/findings", findings.findings, methods=("GET", "POST")), Route("/findings/pace", pace.pace)]
