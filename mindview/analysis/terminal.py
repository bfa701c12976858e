"""Turn what a program printed into the lines that a terminal would have been left with."""

import re

# A line's end; a return to its start; a move up, as nested progress bars make; any other escape sequence.
_CONTROLS = re.compile(
    r"(\n|[\r\x08]+|\x1b\[\d{0,3}A)|\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*\x07|[\0\x07\x1b]"
)


def screen_lines(printed: str) -> list[str]:
    """A line that is printed over is replaced whole, as progress bars mean it to be."""
    lines: list[list[str]] = [[]]
    row, at_start = 0, True
    for piece in filter(None, _CONTROLS.split(printed)):
        if piece == "\n":
            row, at_start = row + 1, True
            if row == len(lines):
                lines.append([])
        elif piece[0] in "\r\x08":
            at_start = True
        elif piece[0] == "\x1b":
            row = max(row - int(piece[2:-1] or 1), 0)
        else:
            if at_start:
                lines[row], at_start = [], False
            lines[row].append(piece)
    shown = ["".join(parts).rstrip() for parts in lines]
    while shown and not shown[-1]:
        shown.pop()
    return shown
