"""What follows from a subject's tags alone. The runs of a sweep have the same, so it is worked out once."""

import functools

from mindview.analysis.roles import LOSSES, Role, has_agent, is_validation, words_of
from mindview.lazy import cached_property

MAX_CONTEXT_TAGS = 12  # How many other series are looked at for each event.
_CONTEXT_ORDER = Role.RATE, Role.GRADIENT, *LOSSES, Role.SCORE, Role.REWARD, Role.OTHER
_CLOCK_WEIGHTS = {Role.TRAINING: 3, Role.UNSTEADY: 2}


class Cast:
    def __init__(self, tags: tuple[str, ...], roles: tuple[Role, ...]) -> None:
        self.roles = dict(zip(tags, roles, strict=True))
        self.rate = next(iter(self.tags(Role.RATE)), None)
        self.losses = [(self.roles[tag], tag) for tag in self.tags(Role.TRAINING, Role.VALIDATION)]
        self.evaluations = [
            tag
            for tag, role in self.roles.items()
            if role is Role.VALIDATION or (role is not Role.RATE and is_validation(tag))
        ]
        # A message names what else moved in this order.
        self.context = [tag for role in _CONTEXT_ORDER for tag in self.tags(role)][:MAX_CONTEXT_TAGS]
        # A counter such as `epoch` is a poor clock, as evaluations write it too.
        self.clock_weights = [_CLOCK_WEIGHTS.get(role, 1) for role in roles]

    def tags(self, *roles: Role) -> list[str]:
        return [tag for tag, role in self.roles.items() if role in roles]

    @cached_property
    def plays(self) -> bool:
        """Whether this is reinforcement learning, where a bare "score" is often all that is logged."""
        return has_agent(self.roles) or any(
            "score" in words_of(tag)
            and len(words_of(tag)) <= 2
            and not is_validation(tag)
            and "f" not in words_of(tag)
            for tag in self.tags(Role.SCORE)
        )


cast_of = functools.lru_cache(maxsize=64)(Cast)
