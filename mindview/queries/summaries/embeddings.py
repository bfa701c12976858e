"""The embeddings of TensorBoard's projector: which there are, their projection, and their neighbours."""

import hashlib
import threading
from collections.abc import Callable, Sequence
from typing import Annotated, TypeVar

from msgspec import Meta, Struct

from mindview.analysis.vectors import Metric, Projection, Vectors, nearest, principal_components
from mindview.errors import BadInput, NotFound
from mindview.jsonify import Floats, Ints
from mindview.logs.folder import Logs
from mindview.logs.remembered import remembered
from mindview.logs.side_files import SideFile, reading
from mindview.queries.download import Download, Link
from mindview.readers import projector
from mindview.readers.projector import Entry
from mindview.readers.projector_labels import Column, read_labels
from mindview.readers.records import Problem, SourceFile
from mindview.readers.values.media import content_type
from mindview.store.run import Run
from mindview.waiting import turn_at

T = TypeVar("T")

MAX_CONFIG_BYTES = 16 << 20
MAX_LABEL_BYTES = 64 << 20
MAX_SPRITE_BYTES = 128 << 20
MAX_NEIGHBOURS = 1000

# Memory holds one file being parsed.
_one_at_a_time = threading.Lock()


class EmbeddingSummary(Struct, frozen=True):
    run: str
    name: str
    problem: str | None  # Why it cannot be shown, where that is known without reading its vectors.
    version: str  # Changes when one of its files does.


class EmbeddingList(Struct, frozen=True):
    embeddings: list[EmbeddingSummary]
    unreadable: list[Problem]  # Configs that name no embedding.


class Sprite(Struct, frozen=True):
    """A sheet of thumbnails, filled row by row. The size is that of one."""

    url: Link
    width: int
    height: int


class ProjectedEmbedding(Struct, frozen=True):
    shape: tuple[int, int]  # Vectors, and dimensions.
    components: list[Floats]  # Three rows with a coordinate per vector; NaN if the vector is not finite.
    explained: Floats  # Each component's share of the variance.
    columns: list[Column]
    sprite: Sprite | None
    warnings: list[str]


class Neighbours(Struct, frozen=True):
    indices: Ints
    distances: Floats


class _Config(Struct, frozen=True):
    file: SourceFile
    entries: dict[str, Entry] = {}
    problem: Problem | None = None


def embeddings(logs: Logs, run: Sequence[str] = ()) -> EmbeddingList:
    """The embeddings that the projector configs of the named runs, or of all, list."""
    configs = [(each, config) for each in logs.runs(run) if (config := _config_of(logs, each))]
    return EmbeddingList(
        [_Embedding(logs, each, name).summary() for each, config in configs for name in config.entries],
        [config.problem for _, config in configs if config.problem],
    )


def projection(logs: Logs, run: str, name: str) -> ProjectedEmbedding:
    """The first three principal components, with the labels and thumbnails that can be read."""
    embedding = _Embedding(logs, logs.run(run), name)
    shape, (coordinates, explained) = embedding.from_vectors(_projected)
    entry, sprite = embedding.entry, None
    columns: list[Column] = []
    warnings: list[str] = []
    if entry.metadata_path:
        try:
            columns, remark = embedding.read(
                entry.metadata_path, lambda file: read_labels(file.read(MAX_LABEL_BYTES), shape[0])
            )
            warnings += [f"{entry.metadata_path}: {remark}."] if remark else []
        except BadInput as error:
            warnings.append(str(error))
    if entry.sprite_path:
        try:
            width, height = embedding.read(entry.sprite_path, lambda file: _sprite_cell(file, entry))
            sprite = Sprite(Link("/embeddings/sprite", {"run": run, "name": name}), width, height)
        except BadInput as error:
            warnings.append(str(error))
    return ProjectedEmbedding(shape, list(coordinates), explained, columns, sprite, warnings)


def neighbours(
    logs: Logs,
    run: str,
    name: str,
    index: Annotated[int, Meta(ge=0, description="The vector's place in the embedding, from 0.")],
    count: Annotated[int, Meta(ge=1, le=MAX_NEIGHBOURS)] = 20,
    metric: Metric = "cosine",
) -> Neighbours:
    """The vectors nearest to one, closest first. Distances are measured in all dimensions."""
    vectors = _Embedding(logs, logs.run(run), name).from_vectors(_vectors)
    if index >= len(vectors):
        raise NotFound(f"The embedding {name!r} has {len(vectors):,} vectors, so none is number {index}.")
    return Neighbours(*nearest(vectors, index, count, metric))


def sprite_sheet(logs: Logs, run: str, name: str) -> Download:
    """An embedding's sheet of thumbnails, as it is in the run."""
    embedding = _Embedding(logs, logs.run(run), name)
    if not embedding.entry.sprite_path:
        raise NotFound(f"The embedding {name!r} has no thumbnails.")

    def download(file: SideFile) -> Download:
        content = file.read(MAX_SPRITE_BYTES)
        return Download(content, _image_type(content))

    return embedding.read(embedding.entry.sprite_path, download)


def embedding_names(logs: Logs, run: Run) -> list[str]:
    config = _config_of(logs, run)
    return list(config.entries) if config else []


@remembered
def _config_of(logs: Logs, run: Run) -> _Config | None:
    file = next((file for file in run.files if file.format == "projector"), None)
    if not file:
        return None
    try:
        with reading(file.name):
            entries = projector.read_config(SideFile(logs, file, file.name).read(MAX_CONFIG_BYTES))
    except BadInput as error:
        logs.report(problem := Problem(run.name, file.name, None, str(error)))
        return _Config(file, problem=problem)
    return _Config(file, {entry.name: entry for entry in entries})


class _Embedding:
    def __init__(self, logs: Logs, run: Run, name: str) -> None:
        config = _config_of(logs, run)
        if config and config.problem:
            raise BadInput(config.problem.message, "unreadable")
        if not config or name not in config.entries:
            raise NotFound(f"The run {run.name!r} has no embedding {name!r}.", "unknown_embedding")
        self.logs, self.run, self.config, self.entry = logs, run, config.file, config.entries[name]

    def summary(self) -> EmbeddingSummary:
        entry, problem, stamps = self.entry, None, []
        try:
            self._check_not_in_checkpoint()
            for path in filter(None, (entry.tensor_path, entry.metadata_path, entry.sprite_path)):
                with reading(path):
                    stamps.append(SideFile(self.logs, self.config, path).stamp)
        except BadInput as error:
            problem = None if stamps else str(error)  # Only the vectors are essential.
        version = hashlib.blake2s(ascii((entry, stamps)).encode(), digest_size=8).hexdigest()
        return EmbeddingSummary(self.run.name, entry.name, problem, version)

    def from_vectors(self, derive: Callable[[Logs, SideFile, tuple[int, ...]], T]) -> T:
        self._check_not_in_checkpoint()
        with turn_at(_one_at_a_time, "Reading an embedding"):
            return self.read(self.entry.tensor_path, lambda file: derive(self.logs, file, self.entry.shape))

    def read(self, path: str, parse: Callable[[SideFile], T]) -> T:
        """A fault is also a warning of the run, until the file is next read without one."""
        try:
            with reading(path):
                result = parse(SideFile(self.logs, self.config, path))
        except BadInput as error:
            self.logs.report(Problem(self.run.name, path, None, str(error)))
            raise
        self.logs.data.withdraw(self.run.name, path)
        return result

    def _check_not_in_checkpoint(self) -> None:
        if not self.entry.tensor_path:
            raise BadInput(
                f"The embedding {self.entry.name!r} is held in a TensorFlow checkpoint, which MindView "
                'cannot read. Save it with numpy.savetxt("vectors.tsv", weights, delimiter="\\t") in the '
                f'run\'s folder, and add tensor_path: "vectors.tsv" to its block in {self.config.name}.',
                "in_checkpoint",
            )


def _vectors(logs: Logs, file: SideFile, shape: tuple[int, ...]) -> Vectors:
    return logs.models.get(
        _vectors, lambda: projector.read_vectors(file.blocks(), shape), version=(file, shape)
    )


def _projected(logs: Logs, file: SideFile, shape: tuple[int, ...]) -> tuple[tuple[int, int], Projection]:
    def project() -> tuple[tuple[int, int], Projection]:
        vectors = _vectors(logs, file, shape)
        return (len(vectors), vectors.shape[1]), principal_components(vectors)

    return logs.models.get((_projected, file, shape), project)


def _sprite_cell(file: SideFile, entry: Entry) -> tuple[int, int]:
    _image_type(next(file.blocks()))
    if len(entry.sprite_cell) not in (1, 2) or not all(entry.sprite_cell):
        raise ValueError("the config must give `single_image_dim` twice, for a thumbnail's width and height")
    return entry.sprite_cell[0], entry.sprite_cell[-1]


def _image_type(content: bytes) -> str:
    if not (found := content_type(content)).startswith("image/"):
        raise ValueError("it is not a PNG, JPEG, GIF, WebP, AVIF or BMP image")
    return found
