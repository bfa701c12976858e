"""What `mindview watch` would tell."""

from mindview.queries.watch import news
from mindview.web.routing import Route

ROUTES = [Route("/watch", news.news)]
