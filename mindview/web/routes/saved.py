"""Notes on runs, and saved views."""

from mindview.queries.runs import saved
from mindview.web.routing import Route

ROUTES = [
    Route("/notes", saved.notes, by_training=True),
    Route("/notes", saved.set_notes, methods=("PUT",)),
    Route("/notes", saved.delete_notes, methods=("DELETE",)),
    Route("/views", saved.views),
    Route("/views", saved.save_view, methods=("PUT",)),
    Route("/views", saved.delete_view, methods=("DELETE",)),
]
