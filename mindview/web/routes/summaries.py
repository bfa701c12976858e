"""Images, audio, histograms, tensors, text, PR curves, chart layouts, loss landscapes and embeddings."""

from mindview.queries.curves import layouts
from mindview.queries.summaries import (
    embeddings,
    histograms,
    items,
    landscapes,
    media,
    pr_curves,
    tensors,
    text,
)
from mindview.web.routing import Route

ROUTES = [
    Route("/steps", items.steps, methods=("GET", "POST")),
    Route("/images", media.images),
    Route("/images/data", media.image_data),
    Route("/audio", media.audio),
    Route("/audio/data", media.audio_data),
    Route("/histograms", histograms.histograms),
    Route("/histograms/binned", histograms.binned),
    Route("/tensors", tensors.tensors),
    Route("/tensors/slice", tensors.tensor_slice),
    Route("/tensors/first-nonfinite", tensors.first_nonfinite),
    Route("/text", text.text),
    Route("/pr-curves", pr_curves.pr_curves),
    Route("/pr-curves/at", pr_curves.curves_at, methods=("GET", "POST")),
    Route("/layouts", layouts.layouts, methods=("GET", "POST")),
    Route("/landscapes", landscapes.landscapes, methods=("GET", "POST")),
    Route("/landscapes/surface", landscapes.surface),
    Route("/embeddings", embeddings.embeddings, methods=("GET", "POST")),
    Route("/embeddings/projection", embeddings.projection),
    Route("/embeddings/neighbours", embeddings.neighbours),
    Route("/embeddings/sprite", embeddings.sprite_sheet),
]
