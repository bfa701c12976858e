/* A training loop writes the same bytes at each step, but for the times, the step and the values. So once one
 * such round has been parsed, those that follow are only compared with it, and read a column at a time. */
#pragma once
#include "columns.h"

#define APART static __attribute__((noinline)) /* Inlined, its loops would run out of registers. */

enum { HEADER = 12, FOOTER = 4, TIME_AT = HEADER + 1, STEP_AT = HEADER + 10, TILE_BYTES = 1 << 14 };

/* One plain scalar of a round, with the offsets of its record and its value from the round's start. */
typedef struct { uint32_t series, record, value; } Slot;
typedef struct { const uint8_t *start; size_t size, rounds, slots, step_size, points_before; } Stretch;

/* A window is larger than a core's own cache. The place may lie past the buffer's end. */
HOT void prefetch(const uint8_t *from, size_t ahead) { __builtin_prefetch((const void *)((uintptr_t)from + ahead)); }

HOT uint64_t step_bytes(const uint8_t *record, size_t size) { return load64(record + STEP_AT) & ~(uint64_t)0 >> (64 - 8 * size); }

HOT int64_t step_of(const uint8_t *record, size_t size) {
    uint64_t step = step_bytes(record, size);
    step = (step & 0x007F007F007F007F) | (step & 0x7F007F007F007F00) >> 1;
    step = (step & 0x00003FFF00003FFF) | (step & 0x3FFF00003FFF0000) >> 2;
    return (int64_t)((step & 0x000000000FFFFFFF) | (step & 0x0FFFFFFF00000000) >> 4);
}

/* Set the bits that no round may change. */
static void write_mask(const Stretch *stretch, const uint8_t *model, const Slot *slots, uint8_t *mask) {
    memset(mask, 0xFF, stretch->size);
    for (const Slot *slot = slots; slot < slots + stretch->slots; slot++) {
        memset(mask + slot->record + TIME_AT, 0, 8);
        memset(mask + slot->record + STEP_AT, 0x80, stretch->step_size);
        memset(mask + slot->value, 0, 4);
        memset(mask + slot->record + HEADER + load64(model + slot->record), 0, FOOTER);
    }
}

APART bool repeats(const Stretch *stretch, const uint8_t *round, const uint8_t *model, const uint8_t *mask) {
    uint8_t changed = 0;
    for (size_t at = 0; at < stretch->size; at++) changed |= (round[at] ^ model[at]) & mask[at];
    if (changed) return false;
    uint64_t step = step_bytes(round, stretch->step_size), wrong = 0;
    for (size_t at = 0, length; at < stretch->size; at += HEADER + length + FOOTER) {
        length = load64(model + at);
        prefetch(round + at, TILE_BYTES / 2);
        wrong |= masked_crc(round + at + HEADER, length) ^ load32(round + at + HEADER + length);
        wrong |= step_bytes(round + at, stretch->step_size) ^ step;
    }
    return !wrong;
}

/* As `measure_point` for each of the stretch's points. `steps` has measured them alone. */
HOT void measure_stretch(Block *block, const Block *steps) {
    measure_point(block, (Point){.step = steps->row.first});
    if (steps->row.count > 1) measure_point(block, (Point){.step = (int64_t)((uint64_t)steps->row.first + steps->stride)});
    if (steps->row.count > 2) block->row.count += steps->row.count - 2;
    block->row.rising &= steps->row.rising, block->row.even &= steps->row.even, block->row.last = steps->row.last;
}

APART void write_slot(Block *block, uint8_t *data, Stretch stretch, Slot slot) {
    Block own = *block; /* Which can stay in registers. */
    size_t ahead = stretch.rounds * stretch.size; /* To the same place in the next tile. */
    for (const uint8_t *round = stretch.start; stretch.rounds--; round += stretch.size) {
        prefetch(round + slot.record, ahead);
        int64_t step = own.row.even ? 0 : step_of(round, stretch.step_size);
        double time = as_double(load64(round + slot.record + TIME_AT)), value = as_float(load32(round + slot.value));
        write_point(&own, data, (Point){.step = step, .wall_time = time, .value = value});
    }
    block->filled = own.filled;
}
