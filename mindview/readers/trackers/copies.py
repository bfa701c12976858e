"""Tell the files that a tracker has stored for a run from logs in their own right."""

import re

from mindview.readers.log_format import LogFile
from mindview.readers.trackers.formats import RUN_FOLDER

_STORED = re.compile(rf"/(?:[0-9a-f]{{32}}/artifacts|(?:offline-)?{RUN_FOLDER}[^/]+/(?:files|logs|console))/")


def is_copy(file: LogFile) -> bool:
    return not file.named and bool(_STORED.search(file.listed.path))
