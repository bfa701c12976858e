/* Write points in the layout that columns.py describes: measure them all, draft the blocks, write them, seal them. */
#pragma once
#include <math.h>

#include "crc32c.h"
#include "wire.h"

enum { PAGE_POINTS = 1024, SUMMARISED_POINTS = 512 };
static const int64_t MAX_EVEN_STEP = (int64_t)1 << 52;

/* `value_at` is the offset of a plain scalar's value in the buffer, and 0 for any other. */
typedef struct { int64_t step; double wall_time, value; uint32_t series, value_at; } Point;
typedef struct {
    uint64_t times_at;
    uint32_t count, crc;
    int64_t first, last;
    double first_time, last_time;
    bool rising, even, narrow, unused;
    uint32_t summary_crc;
    uint64_t rest_at;
} Row;
typedef struct { Row row; uint64_t stride; size_t filled; } Block;
#define EMPTY_BLOCK {.row = {.last = -1, .rising = true, .even = true, .narrow = true}}

/* Points to read. With no `steps`, they are even. */
typedef struct { size_t count; const uint8_t *times, *steps, *values; bool narrow; uint64_t first, stride; } Columns;

typedef struct { int64_t position, step; double wall_time, value; } Mark;
typedef struct {
    int64_t crc, count, finite;
    double sum;
    int64_t min_step, max_step;
    double min_time, max_time;
    Mark first, last, low, high, bad;
} Page;

static size_t times_size(const Row *row) { return (size_t)row->count * 8; }
static size_t rest_size(const Row *row) { return (size_t)row->count * (16 - 8 * row->even - 4 * row->narrow); }
static size_t page_count(size_t points) { return (points + PAGE_POINTS - 1) / PAGE_POINTS; }
static size_t summaries_size(const Row *row) { return row->count < SUMMARISED_POINTS ? 0 : (1 + page_count(row->count)) * sizeof(Page); }

static Columns columns_of(const Row *row, const uint8_t *data) {
    size_t count = row->count;
    const uint8_t *times = data + row->times_at, *steps = data + row->rest_at;
    uint64_t first = (uint64_t)row->first, stride = count > 1 ? ((uint64_t)row->last - first) / (count - 1) : 1;
    return (Columns){count, times, row->even ? NULL : steps, steps + 8 * count * !row->even, row->narrow, first, stride};
}

HOT int64_t step_at(const Columns *c, size_t at) { return (int64_t)(c->steps ? load64(c->steps + 8 * at) : c->first + at * c->stride); }
HOT double time_at(const Columns *c, size_t at) { return as_double(load64(c->times + 8 * at)); }
HOT double value_at(const Columns *c, size_t at) { return c->narrow ? as_float(load32(c->values + 4 * at)) : as_double(load64(c->values + 8 * at)); }
HOT Point point_at(const Columns *c, size_t at) { return (Point){step_at(c, at), time_at(c, at), value_at(c, at), 0, 0}; }

/* ---- Summaries ---- */

static Mark mark_at(const Columns *c, size_t at) { return (Mark){(int64_t)at, step_at(c, at), time_at(c, at), value_at(c, at)}; }

static Page summarise_page(const Columns *c, size_t start, size_t stop) {
    size_t count = stop - start, width = c->narrow ? 4 : 8, low = start, high = start, bad = start, broken = 0;
    double lowest = INFINITY, highest = -INFINITY, sum = 0, min_time = INFINITY, max_time = -INFINITY;
    for (size_t at = start; at < stop; at++) {
        double value = value_at(c, at), time = time_at(c, at);
        min_time = time < min_time ? time : min_time, max_time = time > max_time ? time : max_time;
        if (isfinite(value)) {
            sum += value;
            if (value < lowest) lowest = value, low = at;
            if (value > highest) highest = value, high = at;
        } else if (!broken++) bad = at;
    }
    int64_t min_step = step_at(c, start), max_step = step_at(c, stop - 1);
    uint32_t crc = crc32c(c->times + 8 * start, 8 * count) ^ crc32c(c->values + width * start, width * count);
    if (c->steps) {
        crc ^= crc32c(c->steps + 8 * start, 8 * count);
        for (size_t at = start; at < stop; at++) {
            int64_t step = step_at(c, at);
            min_step = step < min_step ? step : min_step, max_step = step > max_step ? step : max_step;
        }
    }
    return (Page){crc, (int64_t)count, (int64_t)(count - broken), sum, min_step, max_step, min_time, max_time,
                  mark_at(c, start), mark_at(c, stop - 1), mark_at(c, low), mark_at(c, high), mark_at(c, bad)};
}

static void extend_page(Page *page, const Page *next) {
    if (next->finite && (!page->finite || next->low.value < page->low.value)) page->low = next->low;
    if (next->finite && (!page->finite || next->high.value > page->high.value)) page->high = next->high;
    if (page->finite == page->count && next->finite < next->count) page->bad = next->bad;
    if (next->min_step < page->min_step) page->min_step = next->min_step;
    if (next->max_step > page->max_step) page->max_step = next->max_step;
    if (next->min_time < page->min_time) page->min_time = next->min_time;
    if (next->max_time > page->max_time) page->max_time = next->max_time;
    page->count += next->count, page->finite += next->finite, page->sum += next->sum, page->last = next->last;
}

/* Write the summary of each page, and return that of them all. */
static Page write_pages(const Columns *c, uint8_t *out) {
    Page whole = {0};
    for (size_t start = 0; start < c->count; start += PAGE_POINTS, out += sizeof(Page)) {
        Page page = summarise_page(c, start, c->count - start < PAGE_POINTS ? c->count : start + PAGE_POINTS);
        memcpy(out, &page, sizeof page);
        if (start) extend_page(&whole, &page);
        else whole = page;
    }
    return whole;
}

/* ---- Blocks ---- */

HOT void measure_point(Block *block, Point point) {
    Row *row = &block->row;
    uint64_t gap = (uint64_t)point.step - (uint64_t)row->last;
    if (!row->count++) row->first = point.step;
    else if (point.step <= row->last) row->rising = false;
    else if (row->count == 2) block->stride = gap;
    else if (gap != block->stride) row->even = false;
    if ((float)point.value != point.value && !isnan(point.value)) row->narrow = false;
    row->last = point.step;
}

/* Give the block a place with wall times of its own, and return the offset after it. */
static size_t draft_block(Block *block, size_t offset) {
    Row *row = &block->row;
    row->even &= row->rising && row->first >= 0 && row->last < MAX_EVEN_STEP;
    row->times_at = offset, row->rest_at = offset + times_size(row);
    return row->rest_at + rest_size(row) + summaries_size(row);
}

HOT void write_point(Block *block, uint8_t *data, Point point) {
    size_t at = block->filled++;
    bool even = block->row.even, narrow = block->row.narrow;
    uint8_t *rest = data + block->row.rest_at;
    float narrowed = (float)point.value;
    memcpy(data + block->row.times_at + 8 * at, &point.wall_time, 8);
    if (!even) memcpy(rest + 8 * at, &point.step, 8), rest += 8 * (size_t)block->row.count;
    if (narrow) memcpy(rest + 4 * at, &narrowed, 4);
    else memcpy(rest + 8 * at, &point.value, 8);
}

/* The blocks sealed so far end at `size`. `timed` is the last of them that has points. */
typedef struct { uint8_t *data; size_t size; const Row *timed; uint32_t times_crc; } Sealed;

static size_t move_up(Sealed *sealed, size_t offset, size_t size) {
    if (offset != sealed->size) memmove(sealed->data + sealed->size, sealed->data + offset, size);
    return (sealed->size += size) - size;
}

/* Move a block up to those before it, without its wall times if they repeat. Add the summaries and checksums. */
static void seal_block(Sealed *sealed, Row *row) {
    uint8_t *data = sealed->data;
    const Row *timed = sealed->timed;
    if (!row->count) {
        row->times_at = row->rest_at = sealed->size;
        return;
    }
    if (timed && timed->count == row->count && !memcmp(data + timed->times_at, data + row->times_at, times_size(row)))
        row->times_at = timed->times_at;
    else {
        row->times_at = move_up(sealed, row->times_at, times_size(row));
        sealed->times_crc = crc32c(data + row->times_at, times_size(row));
    }
    row->rest_at = move_up(sealed, row->rest_at, rest_size(row)), sealed->timed = row;
    row->crc = extend_crc(sealed->times_crc, data + row->rest_at, rest_size(row));
    Columns columns = columns_of(row, data);
    row->first_time = time_at(&columns, 0), row->last_time = time_at(&columns, row->count - 1);
    if (summaries_size(row)) {
        uint8_t *summary = data + sealed->size;
        Page whole = write_pages(&columns, summary + sizeof whole);
        whole.crc = crc32c(summary + sizeof whole, summaries_size(row) - sizeof whole);
        memcpy(summary, &whole, sizeof whole);
        row->summary_crc = crc32c(summary, sizeof whole), sealed->size += summaries_size(row);
    }
}

static bool is_sound(const Row *row, Span data) {
    if (row->times_at > data.size || times_size(row) > data.size - row->times_at) return false;
    if (row->rest_at > data.size || rest_size(row) > data.size - row->rest_at) return false;
    return extend_crc(crc32c(data.data + row->times_at, times_size(row)), data.data + row->rest_at, rest_size(row)) == row->crc;
}
