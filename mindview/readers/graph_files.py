"""List model files with their run. They are read when they are viewed."""

from collections.abc import Iterator

from mindview.readers.glimpse import Glimpse
from mindview.readers.graph_formats import is_other_message, sniff
from mindview.readers.log_format import Batch, LogFile, Reader


class GraphFiles(Reader):
    changes = "rewritten"

    def recognise(self, file: LogFile) -> bool | str:
        return not is_other_message(_glimpse(file)) or "it holds another kind of message than a model graph"

    def read(self, file: LogFile) -> Iterator[Batch]:
        message = f"{file.listed.name} is not a model graph in any format that MindView reads."
        if file.named:
            message += " Nor is it a log or a profiler trace."
        yield Batch(0, tail_fault=None if sniff(_glimpse(file)) else (None, 0, message))


def _glimpse(file: LogFile) -> Glimpse:
    return Glimpse(file.listed.name, file.listed.size, file.read)
