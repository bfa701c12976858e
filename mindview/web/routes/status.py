"""How loading stands."""

from mindview.queries.runs import status
from mindview.web.routing import Route

ROUTES = [Route("/status", status.status)]
