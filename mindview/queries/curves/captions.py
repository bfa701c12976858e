"""Find the captions of scalars. The index keeps only their points, so this looks at the start of each log."""

import contextlib

from mindview.logs.folder import Logs
from mindview.logs.remembered import remembered
from mindview.readers.values.messages import Caption, first_captions
from mindview.store.run import Run

SEARCHED_BYTES = 256 << 10


@remembered
def scalar_captions(logs: Logs, run: Run) -> dict[str, Caption]:
    captions = dict.fromkeys(run.tags("scalar"), Caption("", ""))
    for file in reversed(run.files):
        if file.format == "tensorboard":
            with contextlib.suppress(OSError), logs.open(file) as opened:
                captions |= first_captions(opened.read(0, min(file.size, SEARCHED_BYTES)))
    return captions
