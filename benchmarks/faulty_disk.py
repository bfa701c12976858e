"""Run `mindview` on a disk that fails on demand: python -m benchmarks.faulty_disk SWITCHES ARGUMENTS...

While the folder SWITCHES has a file `hang`, calls for the run `hanging` block. While it has `stale`, listing
the run `failing` raises ESTALE.
"""

import errno
import os
import sys
import time
from collections.abc import Callable
from typing import Any

from mindview.cli import main


def faulty(call: Callable[..., Any], switches: str) -> Callable[..., Any]:
    def calling(path: Any, *arguments: Any, **options: Any) -> Any:
        if isinstance(path, str):
            while "/hanging" in path and os.access(f"{switches}/hang", os.F_OK):
                time.sleep(0.05)
            if "/failing" in path and os.access(f"{switches}/stale", os.F_OK):
                raise OSError(errno.ESTALE, os.strerror(errno.ESTALE))
        return call(path, *arguments, **options)

    return calling


if __name__ == "__main__":
    folder = sys.argv.pop(1)
    for name in "stat", "scandir", "open":
        setattr(os, name, faulty(getattr(os, name), folder))
    main()
