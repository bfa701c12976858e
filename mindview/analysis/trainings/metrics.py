"""Pick the curves that matter most, by their tags."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from mindview.analysis.roles import LOSSES, Role, closest, direction, is_validation, roles_of, words_of
from mindview.analysis.trainings.sources import SYSTEM_TAGS


class Main(NamedTuple):
    metric: str | None  # The validation loss; or else a validation score, a reward or the training loss.
    training_loss: str | None
    validation_loss: str | None


def main_tags(trainings: Sequence[Collection[str]]) -> Main:
    """Each training is given as its tags. A tag that few have is passed over."""
    counts = Counter(tag for tags in trainings for tag in tags)
    judged = [tag for tag in counts if direction(tag) and not tag.startswith(SYSTEM_TAGS)]
    most = max((counts[tag] for tag in judged), default=0)
    roles = roles_of(tuple(judged))

    def plainness(tag: str) -> tuple[object, ...]:
        words = words_of(tag)
        # The Trainer's `train/train_loss` is one closing mean, and Keras logs validation by iterations too.
        return -counts[tag], "test" in words, tag.count("train") > 1, len(words - {"epoch"}), len(tag), tag

    def standing(tag: str) -> tuple[object, ...]:
        role = roles[tag]
        validating = is_validation(tag) and role is not Role.UNSTEADY
        kinds = role is Role.VALIDATION, validating, role is Role.REWARD, role is Role.TRAINING
        return 2 * counts[tag] < most, *(not kind for kind in kinds), role is Role.UNSTEADY, *plainness(tag)

    def beside(tag: str | None, candidates: list[str]) -> list[str]:
        """In a folder of several projects, the curves that are shown together must be of one."""
        together = {each for tags in trainings if tag in tags for each in tags}
        return [each for each in candidates if each in together] or candidates

    metric = min(judged, key=standing, default=None)
    if metric and (roles[metric] is Role.TRAINING or "box" in words_of(metric)):
        # A detector's losses are terms of a sum. It is judged by its mAP, which nobody calls validation.
        precisions = [tag for tag in judged if "ap" in words_of(tag) and counts[tag] >= counts[metric] / 2]
        metric = min(precisions, key=lambda tag: ("95" not in tag, *plainness(tag)), default=metric)
    losses = sorted((tag for tag in judged if roles[tag] in LOSSES), key=standing)
    validation = next(iter(beside(metric, list(filter(is_validation, losses)))), None)
    trained = beside(validation or metric, [tag for tag in losses if not is_validation(tag)])
    training = closest(validation, trained) if validation and trained else next(iter(trained), None)
    return Main(metric, training, validation)
