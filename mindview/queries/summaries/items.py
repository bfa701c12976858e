"""What the queries about images, tensors and other values that stay in the log have in common."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, Literal, TypeVar

import numpy as np
from msgspec import Meta, Struct

from mindview.cache import estimate_bytes
from mindview.errors import BadInput, NotFound
from mindview.jsonify import Ints
from mindview.logs.folder import Logs
from mindview.readers.events import FIRST_READ_BYTES
from mindview.readers.records import Item, Problem
from mindview.readers.values.messages import Caption, Undecodable, close_up, decode_caption
from mindview.readers.wire import MAX_VARINT_BYTES

T = TypeVar("T")
Decoder = Callable[[bytes, str], T]  # From a serialised Value and its log's format.

HEAD_BYTES = FIRST_READ_BYTES - MAX_VARINT_BYTES  # What one read gives.

Kind = Literal["image", "audio", "histogram", "tensor", "text", "pr_curve"]
MaxRuns = Annotated[int, Meta(ge=1, description="Only the first so many runs that have the tag.")]
Step = Annotated[int, Meta(description="Only what was logged at this step.")]
Offset = Annotated[int, Meta(ge=0, description="Skip this many steps from the start.")]
Limit = Annotated[int, Meta(ge=1, description="At most this many steps. The default is all of them.")]
AllWrites = Annotated[bool, Meta(description="Include what later writes replaced, in the order written.")]


class ItemSeries:
    """One tag's values of one kind in one run. Each is read from the log when it is asked for."""

    def __init__(self, logs: Logs, run: str, tag: str, kind: str, *, all_writes: bool = False) -> None:
        self.logs, self.run, self.tag, self.kind = logs, logs.run(run), tag, kind
        self.items = self.run.items(tag, kind, all_writes=all_writes)

    def select(self, step: int | None = None, offset: int = 0, limit: int | None = None) -> list[Item]:
        items = self.items if step is None else [item for item in self.items if item.step == step]
        return items[offset:][:limit]

    def at(self, step: int | None) -> Item:
        """The item at a step, or with no step the last."""
        if found := self.select(step):
            return found[-1]
        where = "" if step is None else f" at step {step}"
        raise NotFound(f"The run {self.run.name!r} has no {self._name()}{where}.", "unknown_step")

    def decode(self, item: Item, decoder: Decoder[T]) -> T:
        """Raises BadInput, and leaves a warning, for a value that cannot be decoded."""
        try:
            return decoder(self.logs.payload(item), item.file.format)
        except Undecodable as error:
            raise BadInput(self.warn(item, str(error)), error.code) from None

    def decoded(self, items: Sequence[Item], decoder: Decoder[T]) -> Iterator[tuple[Item, T]]:
        """Each value that can be decoded. The others leave a warning."""
        for item in items:
            try:
                yield item, decoder(self.logs.payload(item), item.file.format)
            except Undecodable as error:
                self.warn(item, str(error))

    def summarised(
        self, items: Sequence[Item], decoder: Decoder[T], *, head_may_do: bool = False
    ) -> Iterator[tuple[Item, T]]:
        """As `decoded`, for small results: they are remembered, so that a live page rereads nothing."""
        cache, key = self.logs.results, (self.run.name, self.tag, decoder)
        known: dict[tuple[str, int], T | Undecodable] = cache.get(key, dict, version=self.run.generation)
        for item in items:
            if (place := (item.file.path, item.offset)) not in known:
                known[place] = self._summarise(item, decoder, head_may_do)
            summary = known[place]
            if isinstance(summary, Undecodable):
                self.warn(item, str(summary))
            else:
                yield item, summary
        cache.resize(key, estimate_bytes(known))

    def caption(self) -> Caption:
        """Writers may put a tag's display name and description on its first value only."""
        first = self.items[:1] if self.run.format == "tensorboard" else []
        return next((caption for _, caption in self.summarised(first, decode_caption)), Caption("", ""))

    def warn(self, item: Item, reason: str) -> str:
        message = f"Cannot show the {self._name()} at step {item.step}: {reason}."
        self.logs.report(Problem(self.run.name, item.file.name, item.offset, message))
        return message

    def _name(self) -> str:
        return f"{'PR curve' if self.kind == 'pr_curve' else self.kind} {self.tag!r}"

    def _summarise(self, item: Item, decoder: Decoder[T], head_may_do: bool) -> T | Undecodable:
        if head_may_do:
            try:
                return decoder(close_up(self.logs.payload(item, HEAD_BYTES)), item.file.format)
            except Undecodable:
                pass
        try:
            return decoder(self.logs.payload(item), item.file.format)
        except Undecodable as error:
            return Undecodable(str(error))  # Without the traceback, which holds the payload.


class RunSteps(Struct, frozen=True):
    run: str
    steps: Ints
    replaced: int
    display_name: str
    description: str
    in_other_lines: int  # Values of earlier jobs and other ranks, which `all_writes` gives too.


class StepList(Struct, frozen=True):
    series: list[RunSteps]
    total: int  # Runs that have the tag, however few are sent.


def steps(
    logs: Logs,
    tag: str,
    kind: Kind,
    run: Sequence[str] = (),
    max_runs: MaxRuns | None = None,
    all_writes: AllWrites = False,
) -> StepList:
    """The steps at which each run logged a tag of images, audio, histograms, tensors, text or PR curves."""
    having = [each for each in logs.runs(run) if each.has(tag, kind)]
    found = []
    for each in having[:max_runs]:
        series = ItemSeries(logs, each.name, tag, kind, all_writes=all_writes)
        numbers, caption = np.array([item.step for item in series.items], np.int64), series.caption()
        lines = sorted(each.lines(tag, kind=kind), key=lambda line: line.precedence)
        others = sum(line.count for line in lines[:-1])
        replaced = each.replaced(tag, kind)
        found.append(
            RunSteps(each.name, numbers, replaced, caption.display_name, caption.description, others)
        )
    return StepList(found, len(having))


class RunCounts(Struct, frozen=True):
    tags: list[tuple[str, int]]


def run_counts(logs: Logs, kind: Kind, run: Sequence[str] = ()) -> RunCounts:
    """Each tag of a kind, with the number of runs that have it."""
    return RunCounts(list(Counter(tag for each in logs.runs(run) for tag in each.tags(kind)).items()))
