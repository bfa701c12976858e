"""Read op_cache.ini as Ascend's manual documents it, and say where the compiler does otherwise."""

from pathlib import Path

from mindview.errors import BadInput
from mindview.retention.policy import Limits
from mindview.retention.settings import MAX_INI_BYTES, Ini, Setting, read_limits, unknown_keys
from mindview.retention.untouched import peek

INI = "op_cache.ini"
SECTION = "op_compiler_cache"
SIZE = Setting("max_op_cache_size", "ASCEND_MAX_OP_CACHE_SIZE", 500)
RATIO = Setting("remain_cache_size_ratio", "ASCEND_REMAIN_CACHE_SIZE_RATIO", 50)
VERSIONS = "adk_version", "ops_version"


def limits_of(cache: Path) -> tuple[Limits, list[str]]:
    """The limits, and warnings about the file that sets them."""
    path = cache / INI
    try:
        try:
            ini = Ini.parse(path, peek(path.resolve(), MAX_INI_BYTES + 1))
        except PermissionError:  # This file's access time decides nothing.
            ini = Ini.parse(path, path.read_bytes())
        warnings = unknown_keys(ini, SECTION, SIZE.key, RATIO.key, *VERSIONS)
        if reason := _why_ignored(ini):
            warnings.append(f"The compiler would ignore the limits in {path}: {reason}.")
    except FileNotFoundError:
        ini = Ini.parse(path, b"")
        warnings = [f"There is no {path}, so the compiler will empty its chip's folder when it next starts."]
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from error
    return read_limits(ini, SECTION, SIZE, RATIO), warnings


def _why_ignored(ini: Ini) -> str | None:
    if not any(ini.find(SECTION, setting.key) for setting in (SIZE, RATIO)):
        return None
    sections = _as_compiler_reads(ini.raw)
    if SECTION not in sections:
        form = "as UTF-8 without a byte order mark"
        return f"it needs `key=value` lines below a line that starts with [{SECTION}], saved {form}"
    if min(sections) != SECTION:
        return f"the section [{min(sections)}] sorts before [{SECTION}]"
    if missing := [key for key in VERSIONS if key not in sections[SECTION]]:
        return f"it lacks {' and '.join(missing)}"
    if missing := [key for key in (SIZE.key, RATIO.key) if key not in sections[SECTION]]:
        return f"it takes both limits or neither, and finds no `{missing[0]}=` in lower case"
    return None


def _as_compiler_reads(raw: bytes) -> dict[str, set[str]]:
    """The keys of each section that has any. Comments and headers count only in the first column."""
    sections: dict[str, set[str]] = {}
    section = None
    for line in raw.decode("latin-1").split("\n"):
        key, _, value = line.partition("=")
        if line.startswith("[") and "]" in line:
            section = line[1 : line.rindex("]")].strip()
        elif section and value.strip() and not line.startswith("#"):
            sections.setdefault(section, set()).add(key.strip())
    return sections
