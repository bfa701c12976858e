"""Keep users' text from being read as a formula when a CSV file is opened in a spreadsheet."""

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def guard_cell(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run. Numbers must not be passed through this."""
    text = text.replace("\0", r"\x00")  # Python 3.10 can neither write nor read it in CSV.
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text
