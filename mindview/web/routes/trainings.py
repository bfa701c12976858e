"""Trainings: the list, and the user's choices about them."""

from mindview.queries.runs import choices, trainings
from mindview.web.routing import Route

ROUTES = [
    Route("/trainings", trainings.trainings),
    Route("/training", choices.details, by_training=False),
    Route("/trainings/label", choices.rename, methods=("PUT",), by_training=False),
    Route("/trainings/join", choices.join, methods=("PUT",), by_training=False),
    Route("/trainings/split", choices.split, methods=("PUT",), by_training=False),
    Route("/trainings/choices", choices.forget, methods=("DELETE",), by_training=False),
]
