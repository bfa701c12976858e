import numpy as np
import pytest
from msgspec.structs import replace

from mindview.readers.scanning import pack
from mindview.store.chunks import Chunk
from mindview.store.short_chunks import read_chunks
from tests.support import flip


def sweep():
    random = np.random.default_rng(0)

    def run(count):
        steps, times = np.arange(count), random.random(count)
        return [
            (steps, times, random.integers(9, size=count)),
            (steps[:0], times[:0], times[:0]),
            (np.append(steps[:-1] * random.integers(1, 4), 9999), times, random.random(count)),
            (steps * 5 + 5, random.random(count), random.random(count)),
        ]

    runs = [run(count) for count in (9, 1, 9, 600, 9, 600, 600, 2, *[9] * 9)]
    return runs, [Chunk(table, None, len(data), data) for table, data in map(pack, runs)]


def test_chunks_that_are_read_together_keep_their_own_points():
    runs, chunks = sweep()
    np.testing.assert_equal([list(map(tuple, each)) for each in read_chunks(chunks)], runs)


@pytest.mark.parametrize(
    "harm", [lambda data: flip(data, 3), lambda data: flip(data, 80), lambda data: data[1:]]
)
def test_a_damaged_chunk_is_not_given(harm):
    runs, chunks = sweep()
    chunks[2] = replace(chunks[2], data=harm(chunks[2].data))
    found = read_chunks(chunks)
    assert found.pop(2) is None
    np.testing.assert_equal([list(map(tuple, each)) for each in found], runs[:2] + runs[3:])
