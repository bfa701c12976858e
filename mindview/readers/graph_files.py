"""List model files with their run. They are read when they are viewed."""

from collections.abc import Iterator

from mindview.readers.graph_formats import HEAD_BYTES, is_graph, sniff
from mindview.readers.log_format import Batch, LogFile, Reader


class GraphFiles(Reader):
    changes = "rewritten"

    def recognise(self, file: LogFile) -> bool | str:
        name = file.listed.name
        return is_graph(name, file.head(HEAD_BYTES)) or "it holds another kind of message than a model graph"

    def read(self, file: LogFile) -> Iterator[Batch]:
        name = file.listed.name
        message = f"{name} is not a model graph in any format that MindView reads."
        yield Batch(0, tail_fault=None if sniff(name, file.head(HEAD_BYTES)) else (None, 0, message))
