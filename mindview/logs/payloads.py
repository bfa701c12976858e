"""Read values back from a log, and only if it is still the log that they were found in."""

import contextlib
from collections.abc import Iterator

from mindview.errors import LOG_CHANGED, BadInput, NotFound, log_changed
from mindview.loading.open_file import OpenFile, cannot_read
from mindview.loading.sources import Source
from mindview.readers.records import Item
from mindview.readers.wire import Malformed


@contextlib.contextmanager
def log_of(source: Source, item: Item) -> Iterator[OpenFile]:
    name = item.file.name
    try:
        with OpenFile(source, item.file) as file:
            if not file.is_still(item.probes):
                raise Malformed
            yield file
    except Malformed:
        raise log_changed(name) from None
    except ValueError as error:
        raise BadInput(cannot_read(f"a value of {name}", error), "unreadable") from error
    except OSError as error:
        raise NotFound(cannot_read(name, error), LOG_CHANGED) from error
