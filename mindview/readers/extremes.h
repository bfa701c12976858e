/* Pick the points that a chart needs. store/reduction.py says which, and python_extremes.py is the twin. */
#pragma once
#include "wire.h"

enum { WIDE_BUCKET = 48 }; /* In a wider one, few values are new extremes. */

typedef struct { size_t high, low, bad; } Extremes;

/* Of the finite values, and the first of the others. Where there is none, the start stands for it. */
HOT Extremes extremes_in(const uint8_t *line, size_t start, size_t stop) {
    Extremes found = {start, start, start};
    double highest = -INFINITY, lowest = INFINITY;
    for (size_t at = start, broken = 0; at < stop; at++) {
        double value = as_double(load64(line + 8 * at));
        if (stop - start > WIDE_BUCKET && value <= highest && value >= lowest) continue;
        if (!isfinite(value)) {
            if (!broken++) found.bad = at;
            continue;
        }
        /* With no branch, which noise would defeat in a narrow bucket. */
        found.high ^= (found.high ^ at) & -(size_t)(value > highest), found.low ^= (found.low ^ at) & -(size_t)(value < lowest);
        highest = value > highest ? value : highest, lowest = value < lowest ? value : lowest;
    }
    return found;
}

/* Write at most `most` positions to `kept`, and return how many. `smoothed` may be NULL. */
static inline size_t pick_extremes(const uint8_t *values, const uint8_t *smoothed, size_t count, size_t most, int64_t *kept) {
    uint64_t carries = 0; /* Out of the exponent, which only a non-finite value's does. */
    for (size_t at = 0; at < count; at++) carries |= (load64(values + 8 * at) >> 52 & 0x7FF) + 1;
    size_t broken = carries >> 11, each = 4 + broken + (smoothed ? 2 : 0), total = 0;
    size_t buckets = most > each ? most / each : 1, width = (count + buckets - 1) / buckets;
    for (size_t start = 0; start < count; start += width) {
        size_t stop = count - start < width ? count : start + width, ranked[7], ranks = 0, sorted[7];
        Extremes raw = extremes_in(values, start, stop);
        ranked[ranks++] = raw.high, ranked[ranks++] = raw.low;
        if (broken) ranked[ranks++] = raw.bad;
        if (smoothed) {
            Extremes smooth = extremes_in(smoothed, start, stop);
            ranked[ranks++] = smooth.high, ranked[ranks++] = smooth.low;
        }
        ranked[ranks++] = stop - 1, ranked[ranks++] = start;
        if (ranks > most) ranks = most;
        for (size_t one = 0; one < ranks; one++) {
            size_t below = 0;
            for (size_t other = 0; other < ranks; other++) below += ranked[other] < ranked[one] + (other < one);
            sorted[below] = ranked[one];
        }
        for (size_t at = 0; at < ranks; at++) kept[total] = (int64_t)sorted[at], total += at + 1 == ranks || sorted[at] != sorted[at + 1];
    }
    return total;
}
