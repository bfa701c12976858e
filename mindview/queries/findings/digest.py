"""Read enough of a long line for the rules: samples from all along it, and all that stands out."""

import numpy as np
from numpy.typing import NDArray

from mindview.analysis.findings.curve import running_median
from mindview.readers.columns import PAGE_POINTS
from mindview.readers.pages import Pages
from mindview.readers.points import Points, join
from mindview.store.lines import Line

MAX_POINTS = 200_000
MIN_POINTS = 2000
SAMPLES = 200
SUMMARIES = 20_000
PEAKS = 2000  # The highest point of each of this many parts is always kept,
CLOSER_LOOKS = 25  # and the surroundings of this many peaks, and changes of level.
READ_WHOLE = 1 << 20  # Up to here, one read is quicker than many small ones.


def digest(line: Line, most: int = MAX_POINTS) -> Points:
    """The whole line if it has at most `most` points, and otherwise about that many of them, as logged."""
    if line.count <= most:
        return line.read()
    pages, width = line.pages(most=SUMMARIES), most // (2 * SAMPLES)
    notable = _notable(pages).clip(width, line.count - width)
    starts = np.concatenate([np.linspace(0, line.count - width, SAMPLES).astype(int), notable - width // 2])
    positions = np.unique(starts[:, None] + np.arange(width))
    if line.count <= READ_WHOLE:
        samples = line.read().take(positions)
    else:
        stretches = np.split(positions, np.flatnonzero(np.diff(positions) > 1) + 1)
        samples = join([line.read(int(each[0]), int(each[-1]) + 1) for each in stretches])
    marks = _marks(pages, min(PEAKS, most // 20))
    _, order = np.unique(np.concatenate([positions, marks["position"]]), return_index=True)
    return join([samples, Points(marks["step"], marks["wall_time"], marks["value"])]).take(order)


def _marks(pages: Pages, parts: int) -> Pages:
    """The highest point and the first that is not finite in each part, and the lowest of all."""
    finite, broken = pages[pages["finite"] > 0], pages["bad"][pages["finite"] < pages["count"]]
    highs = finite["high"]
    part = np.arange(len(highs)) * parts // max(1, len(highs))
    highs = highs[np.lexsort((highs["value"], part))][np.diff(part, append=parts) > 0]
    lowest = finite["low"][finite["low"]["value"].argsort()[:1]]
    return np.concatenate([highs, lowest, broken[:: max(1, len(broken) // parts)], broken[-1:]])


@np.errstate(all="ignore")
def _notable(pages: Pages) -> NDArray[np.int64]:
    """Positions where values stop being finite, where they peak, and where their level changes most."""
    broken, finite = pages["bad"]["position"][pages["finite"] < pages["count"]], pages[pages["finite"] > 0]
    places = [broken[:1], broken[-1:]]
    if len(finite) > 1:
        highs, means = finite["high"]["value"], finite["sum"] / finite["finite"]
        above = highs / running_median(np.abs(highs), -7, 7)
        places.append(finite["high"]["position"][np.argsort(-above)[:CLOSER_LOOKS]])
        # A change lies within the pages on either side of it.
        change = np.abs(np.diff(means)) / (np.abs(means[1:]) + np.abs(means[:-1]))
        borders = finite["first"]["position"][1 + np.argsort(-change)[: CLOSER_LOOKS // 5]]
        places.append((borders[:, None] + np.arange(-PAGE_POINTS, PAGE_POINTS + 1, PAGE_POINTS // 4)).ravel())
    return np.concatenate(places)
