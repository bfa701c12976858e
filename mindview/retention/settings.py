"""Read a cache's two limits: each from its ini file, else from the environment, else its default."""

import os
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

import webencodings

from mindview.errors import BadInput
from mindview.retention.policy import NO_CAP, Limits

MAX_MB = 2**31 - 1
MAX_INI_BYTES = 1 << 20


class Setting(NamedTuple):
    key: str
    variable: str
    default: int


class Line(NamedTuple):
    """A `key = value` line. configparser has no line numbers, and joins an indented key to the last."""

    number: int
    section: str
    key: str
    value: str


class Ini(NamedTuple):
    path: Path
    raw: bytes
    lines: list[Line]

    @classmethod
    def parse(cls, path: Path, raw: bytes) -> "Ini":
        if len(raw) > MAX_INI_BYTES:
            raise BadInput(f"{path} is larger than {MAX_INI_BYTES >> 20} MB, and so is no settings file.")
        text = unicodedata.normalize("NFKC", webencodings.decode(raw, "utf-8")[0])
        lines, section = [], ""
        for number, line in enumerate(text.splitlines(), 1):
            line = re.split(r"[#;\x1a]", line, maxsplit=1)[0].strip()
            if header := re.fullmatch(r"\[(.*)\]", line):
                section = header[1].strip()
            elif line:
                key, *value = re.split(r"[=:\s]+", line, maxsplit=1)
                lines.append(Line(number, section, key, "".join(value).strip("\"'")))
        return cls(path, raw, lines)

    def find(self, section: str, key: str) -> Line | None:
        """The last line that sets a key. One above all sections counts too, and case does not matter."""
        found = (
            x for x in self.lines if x.section.lower() in (section, "") and x.key.lower() == key and x.value
        )
        return max(found, default=None)


def read_limits(ini: Ini, section: str, size: Setting, ratio: Setting) -> Limits:
    origins = {}

    def read(name: str, setting: Setting, allowed: range, also: int | None, words: str) -> int:
        if line := ini.find(section, setting.key):
            text, origins[name] = line.value, str(ini.path)
            where = f"{ini.path}, line {line.number}: {setting.key}"
        elif text := os.environ.get(setting.variable, "").strip():
            where = origins[name] = setting.variable
        else:
            origins[name] = "default"
            return setting.default
        if re.fullmatch(r"[+-]?[0-9]{1,20}", text) and (int(text) in allowed or int(text) == also):
            return int(text)
        raise BadInput(f"{where} is {text!r}, but must be a whole number {words}.", "bad_setting")

    return Limits(
        read("max_mb", size, range(1, MAX_MB + 1), NO_CAP, f"of MB from 1 to {MAX_MB}, or -1 for no cap"),
        read("remain_ratio", ratio, range(1, 101), None, "from 1 to 100"),
        origins,
    )


def unknown_keys(ini: Ini, section: str, *known: str) -> list[str]:
    """Warnings for lines that set nothing, such as a misspelt key."""
    return [
        f"{ini.path}, line {line.number}: {line.key!r} is ignored. "
        f"The settings are {' and '.join(known[:2])}, under [{section}]."
        for line in ini.lines
        if line.section.lower() not in (section, "") or line.key.lower() not in known
    ]
