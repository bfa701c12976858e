"""One run's overview and lineage, loss landscapes and embeddings."""

from mindview.queries.runs import lineage, overview
from mindview.queries.summaries import embeddings, landscapes
from mindview.web.routing import Route

ROUTES = [
    Route("/run", overview.overview),
    Route("/unknown-kinds", overview.unknown_kinds),
    Route("/lineage", lineage.lineage),
    Route("/landscapes", landscapes.landscapes, methods=("GET", "POST")),
    Route("/landscapes/surface", landscapes.surface),
    Route("/embeddings", embeddings.embeddings, methods=("GET", "POST")),
    Route("/embeddings/projection", embeddings.projection),
    Route("/embeddings/neighbours", embeddings.neighbours),
    Route("/embeddings/sprite", embeddings.sprite_sheet),
]
