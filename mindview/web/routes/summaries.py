"""Routes for images, audio, histograms, tensors, text, PR curves and chart layouts."""

from mindview.queries.curves import layouts
from mindview.queries.summaries import histograms, items, media, pr_curves, tensors, text
from mindview.web.routing import Route

ROUTES = [
    Route("/steps", items.steps, methods=("GET", "POST")),
    Route("/tags/run-counts", items.run_counts, methods=("GET", "POST")),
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
]
