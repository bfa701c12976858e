"""Tell the files that a tracker has stored for a run from logs in their own right."""

import re

from mindview.readers.log_format import LogFile

_STORED = re.compile(
    r"/(?:[0-9a-f]{32}/artifacts|(?:offline-)?run-\d{8}_\d{6}-[^/]+/(?:files|logs|console))/"
)


def is_copy(file: LogFile) -> bool:
    return not file.named and bool(_STORED.search(file.listed.path))
