"""Know by their names the folders that hold no logs, but something else that MindView lists."""

import re

_DUMP = re.compile(r"(?:^|/)(?:tensors|atb_dump_data/data)/\d+_\d+$")
_PROFILE = re.compile(r"profiler|.*_ascend_ms$|rank_\d+$")


def is_operator_dump(path: str, *, named: bool) -> bool:
    """A folder that the user `named` may also be one token of a dump."""
    if "tensors/" not in path and "atb_dump_data/" not in path:  # It is asked of every folder.
        return False
    return bool(_DUMP.search(re.sub(r"/\d+$", "", path) if named else path))


def may_be_profile(name: str) -> bool:
    return bool(_PROFILE.match(name))
