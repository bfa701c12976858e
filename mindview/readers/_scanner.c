/* Cut a buffer into checksummed records and gather their values into columns, without the GIL.
 *
 * scanning.py states the contract and columns.h writes the layout. python_scanner.py is the same
 * algorithm in Python, and a property test holds the two equal.
 */
#define Py_LIMITED_API 0x030A0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>
#include <stdlib.h>

#include "columns.h"
#include "crc32c.h"
#include "extremes.h"
#include "rounds.h"
#include "wire.h"

enum { MAX_RECORD = 1 << 30, MAX_ROUND = 1 << 24, KIND_SLOTS = 16, MAX_PLUGINS = 32 };

enum { QUICK_BYTES = 1 << 17 }; /* Less work than this would not pay for winning the GIL back. */

/* Nearly every checksum failure costs one record. This bounds the work on a file full of them. */
enum { RESYNC_EFFORT = 8 };

static const Span SCALAR = {(const uint8_t *)"scalar", 6}, TENSOR = {(const uint8_t *)"tensor", 6},
                  UNKNOWN = {(const uint8_t *)"unknown", 7}, UNDECODABLE = {(const uint8_t *)"undecodable", 11};

/* `round` is where the last round that had the series ended. */
typedef struct { Span tag, kind; uint32_t hash; Block block; size_t round; } Series;
typedef struct { size_t start, end; bool malformed; } Fault;

#define VECTOR(type) struct { type *items; size_t count, capacity; }

typedef struct {
    const uint8_t *buffer;
    long long base; /* The file offset of the buffer's first byte. */
    int tensorboard;
    Span value_kinds[KIND_SLOTS], event_kinds[KIND_SLOTS], plugins[MAX_PLUGINS][2];
    size_t plugin_count;
    VECTOR(Series) series;
    VECTOR(Point) points; /* Those that were parsed. The others lie in stretches, which use up `round_slots` in turn. */
    VECTOR(Stretch) stretches;
    VECTOR(Slot) round_slots;
    VECTOR(uint8_t) mask;
    VECTOR(Fault) faults;
    Sealed sealed;
    uint32_t *slots; /* Open addressing by tag: a series number plus one, or 0. */
    size_t slot_mask, next_series, end, resume;
    bool has_restart, paused, out_of_memory;
    int64_t restart;
} Scanner;

static bool grow(Scanner *s, void *items, size_t *capacity, size_t item_size) {
    void *grown;
    size_t wanted = *capacity ? *capacity * 2 : 1024;
    memcpy(&grown, items, sizeof grown);
    if (!(grown = realloc(grown, wanted * item_size))) return !(s->out_of_memory = true);
    memcpy(items, &grown, sizeof grown);
    *capacity = wanted;
    return true;
}

#define PUSH(s, vector, ...) \
    (((vector).count < (vector).capacity || grow(s, &(vector).items, &(vector).capacity, sizeof *(vector).items)) && \
     ((vector).items[(vector).count++] = __VA_ARGS__, true))

/* ---- Series by tag and kind ---- */

/* With no kind, the tag's first series: probing meets a tag's series in the order they were added. */
static Series *find_series(Scanner *s, Span tag, const Span *kind) {
    if (!s->slots) return NULL;
    for (size_t slot = crc32c(tag.data, tag.size);; slot++) {
        uint32_t number = s->slots[slot & s->slot_mask];
        if (!number) return NULL;
        Series *series = &s->series.items[number - 1];
        if (same(series->tag, tag) && (!kind || same(series->kind, *kind))) return series;
    }
}

static Series *add_series(Scanner *s, Span tag, Span kind) {
    if (!PUSH(s, s->series, (Series){tag, kind, crc32c(tag.data, tag.size), EMPTY_BLOCK, 0})) return NULL;
    size_t unplaced = s->series.count - 1;
    if (s->series.count * 2 > s->slot_mask) {
        free(s->slots);
        s->slot_mask = s->slot_mask << 2 | 63;
        if (!(s->slots = calloc(s->slot_mask + 1, sizeof *s->slots))) return s->out_of_memory = true, NULL;
        unplaced = 0;
    }
    for (; unplaced < s->series.count; unplaced++) {
        size_t slot = s->series.items[unplaced].hash;
        while (s->slots[slot & s->slot_mask]) slot++;
        s->slots[slot & s->slot_mask] = (uint32_t)unplaced + 1;
    }
    return &s->series.items[s->series.count - 1];
}

HOT void add_point(Scanner *s, Span tag, Span kind, Point point) {
    if (s->out_of_memory) return;
    /* Training loops write their tags in the same order at each step. */
    Series *series = s->series.count ? &s->series.items[s->next_series < s->series.count ? s->next_series : 0] : NULL;
    if (!series || !same(series->tag, tag) || !same(series->kind, kind))
        if (!(series = find_series(s, tag, &kind)) && !(series = add_series(s, tag, kind))) return;
    point.series = (uint32_t)(series - s->series.items);
    s->next_series = point.series + 1;
    if (PUSH(s, s->points, point)) measure_point(&series->block, point);
}

/* ---- Events ---- */

static double offset_of(Scanner *s, const Field *field) { return (double)(s->base + (field->start - s->buffer)); }

static Span plugin_kind(Scanner *s, Span plugin) {
    for (size_t index = 0; index < s->plugin_count; index++)
        if (same(s->plugins[index][0], plugin)) return s->plugins[index][1];
    return plugin;
}

/* Nearly every value is a short tag followed by a float, which needs no walk. */
HOT bool read_plain_scalar(Scanner *s, Span value, Point point) {
    const uint8_t *v = value.data;
    if (value.size < 7 || value.size > 134 || v[0] != (1 << 3 | BYTES) || v[1] != value.size - 7) return false;
    uint8_t key = v[value.size - 5];
    if (key >= 128 || (key & 7) != FIXED32 || s->value_kinds[key >> 3].data != SCALAR.data) return false;
    point.value = as_float(load32(v + value.size - 4));
    point.value_at = (uint32_t)(v + value.size - 4 - s->buffer);
    add_point(s, (Span){v + 2, v[1]}, SCALAR, point);
    return true;
}

static bool read_value(Scanner *s, const Field *value, Point point) {
    Span rest = value->bytes, tag = {0}, node_name = {0}, kind = {0}, plugin = {0}, tensor = {0};
    point.value = offset_of(s, value);
    double number = 0;
    for (Field f; rest.size;) {
        if (!next_field(&rest, &f)) return false;
        Span known = f.number < KIND_SLOTS ? s->value_kinds[f.number] : (Span){0};
        if (known.data == SCALAR.data) {
            if (f.type == FIXED32) kind = SCALAR, number = as_float(f.integer);
        } else if (f.type != BYTES) continue;
        else if (f.number == 1) tag = f.bytes;
        else if (s->tensorboard && f.number == 7) node_name = f.bytes;
        else if (s->tensorboard && f.number == 9) plugin = last_bytes(last_bytes(f.bytes, 1), 1);
        else if (s->tensorboard && f.number == 8) tensor = f.bytes;
        else if (!kind.size) kind = known.size ? known : UNKNOWN;
    }
    if (!tag.size) tag = node_name;
    if (kind.data == SCALAR.data) point.value = number;
    else if ((!kind.size || kind.data == UNKNOWN.data) && (tensor.data || plugin.size)) {
        /* A writer may name the plugin on a tag's first value only. */
        Series *first = plugin.size ? NULL : find_series(s, tag, NULL);
        kind = first ? first->kind : plugin_kind(s, plugin);
        if (!kind.size || same(kind, SCALAR) || same(kind, UNDECODABLE)) {
            if (tensor_number(tensor, &number)) kind = SCALAR, point.value = number;
            else kind = kind.size ? UNDECODABLE : TENSOR;
        }
    }
    if (kind.size) add_point(s, tag, kind, point);
    return true;
}

HOT bool read_summary(Scanner *s, Span summary, Point point) {
    bool valid = true;
    for (Field value; summary.size;) {
        if (!next_field(&summary, &value)) return false;
        if (value.number == 1 && value.type == BYTES && !read_plain_scalar(s, value.bytes, point))
            valid &= read_value(s, &value, point);
    }
    return valid;
}

/* Nearly every event is a time, a step and a summary, in that order. */
HOT bool is_plain_event(Span event, Point *point, Span *summary) {
    uint64_t step, size;
    if (event.size < 13 || event.data[0] != (1 << 3 | FIXED64) || event.data[9] != (2 << 3 | VARINT)) return false;
    Span rest = {event.data + 10, event.size - 10};
    if (!read_number(&rest, VARINT, &step) || !rest.size || *rest.data != (5 << 3 | BYTES)) return false;
    *summary = (Span){rest.data + 1, rest.size - 1};
    *point = (Point){.step = (int64_t)step, .wall_time = as_double(load64(event.data + 1))};
    return read_number(summary, VARINT, &size) && size == summary->size;
}

/* Return false if the event, or a part of it, is not a valid message. */
static bool read_event(Scanner *s, Span event) {
    Point point = {0};
    Span body = {0};
    bool restarts = false, valid = true;
    Field f;
    for (Span rest = event; rest.size;) {
        Span here = rest;
        if (!next_field(&rest, &f)) return false;
        if (f.number == 1 && f.type == FIXED64) point.wall_time = as_double(f.integer);
        else if (f.number == 2 && f.type == VARINT) point.step = (int64_t)f.integer;
        else if (f.type == BYTES) {
            if (!body.size) body = here;
            if (s->tensorboard && f.number == 7) restarts = last_varint(f.bytes, 1) == 1;
        }
    }
    if (restarts) {
        if (point.step <= 0) return true; /* Many writers begin so, and it replaces nothing. */
        if (s->points.count) s->paused = true;
        else if (!s->has_restart || point.step < s->restart) s->has_restart = true, s->restart = point.step;
        return true;
    }
    while (body.size && next_field(&body, &f)) {
        if (f.type != BYTES || f.number >= KIND_SLOTS) continue;
        if (s->event_kinds[f.number].size) {
            point.value = offset_of(s, &f);
            add_point(s, (Span){0}, s->event_kinds[f.number], point);
        } else if (f.number == 5) valid &= read_summary(s, f.bytes, point);
    }
    return valid;
}

/* ---- Records ---- */

/* List the values of the round that has just been parsed. False unless they are plain scalars of different series. */
static bool add_slots(Scanner *s, size_t start, size_t end, size_t first_point) {
    size_t record = start;
    for (Point *point = s->points.items + first_point; point < s->points.items + s->points.count; point++) {
        Series *series = &s->series.items[point->series];
        if (!point->value_at || series->round == end) return false;
        size_t next = record + HEADER + load64(s->buffer + record) + FOOTER;
        series->round = end, record = point->value_at > next ? next : record;
        if (!PUSH(s, s->round_slots, (Slot){point->series, (uint32_t)(record - start), (uint32_t)(point->value_at - start)})) return false;
    }
    return true;
}

/* Read the rounds at `position` that repeat the one before it, and return the position after them. */
static size_t read_rounds(Scanner *s, size_t start, size_t first_point, size_t position, size_t size) {
    const uint8_t *model = s->buffer + start;
    Stretch stretch = {s->buffer + position, position - start, 0, s->points.count - first_point, 1, s->points.count};
    if (stretch.size > MAX_ROUND || stretch.size > size - position || size > UINT32_MAX || memcmp(stretch.start, model, HEADER)) return position;
    while (model[STEP_AT + stretch.step_size - 1] >= 128) stretch.step_size++;
    while (s->mask.capacity < stretch.size && grow(s, &s->mask.items, &s->mask.capacity, 1)) {}
    size_t first_slot = s->round_slots.count;
    Block steps = EMPTY_BLOCK;
    if (stretch.step_size <= 8 && !s->out_of_memory && add_slots(s, start, position, first_point)) {
        write_mask(&stretch, model, s->round_slots.items + first_slot, s->mask.items);
        for (; size - position >= stretch.size && repeats(&stretch, s->buffer + position, model, s->mask.items); position += stretch.size)
            measure_point(&steps, (Point){.step = step_of(s->buffer + position, stretch.step_size)});
    }
    if ((stretch.rounds = steps.row.count) && PUSH(s, s->stretches, stretch))
        for (size_t index = first_slot; index < s->round_slots.count; index++)
            measure_stretch(&s->series.items[s->round_slots.items[index].series].block, &steps);
    else s->round_slots.count = first_slot;
    return position;
}

static void scan_records(Scanner *s, size_t position, size_t size) {
    uint64_t wasted = 0;
    struct { size_t start, end, first_point; int64_t step; } round = {0}; /* The latest plain records of one step. */
    s->end = position;
    while (size - position >= HEADER && !s->out_of_memory) {
        const uint8_t *record = s->buffer + position;
        uint64_t length = load64(record);
        if (length > MAX_RECORD || masked_crc(record, 8) != load32(record + 8)) {
            /* Twelve zeros are no header, and a crash can leave gigabytes of them. */
            while (!length && size - position >= HEADER + 8 &&
                   !(load64(s->buffer + position + 4) | load64(s->buffer + position + HEADER))) position += 8;
            position++;
            continue;
        }
        size_t total = HEADER + length + FOOTER;
        if (size - position < total) break;
        if (masked_crc(record + HEADER, length) != load32(record + HEADER + length)) {
            /* A writer that crashed here may have been followed by another, inside the claimed length. */
            wasted += length;
            position += wasted > (uint64_t)RESYNC_EFFORT * size ? total : 1;
            continue;
        }
        Span event = {record + HEADER, length}, summary;
        Point point;
        bool plain = is_plain_event(event, &point, &summary), follows = round.start < round.end && round.end == position;
        if (plain && follows && point.step != round.step) {
            s->end = position = read_rounds(s, round.start, round.first_point, position, size);
            round.start = round.end;
            continue;
        }
        size_t points_before = s->points.count;
        bool valid = plain ? read_summary(s, summary, point) : read_event(s, event);
        if (s->paused) break;
        if (position > s->end) (void)PUSH(s, s->faults, (Fault){s->end, position, false});
        if (!valid) (void)PUSH(s, s->faults, (Fault){position, position + total, true});
        if (plain && valid && s->points.count > points_before) {
            if (!follows) round.start = position, round.first_point = points_before, round.step = point.step;
            round.end = position + total;
        }
        s->end = position += total;
    }
    s->resume = position;
}

static void write_points(Scanner *s, uint8_t *out, size_t start, size_t stop) {
    for (; start < stop; start++) write_point(&s->series.items[s->points.items[start].series].block, out, s->points.items[start]);
}

static void write_columns(Scanner *s) {
    Series *series = s->series.items;
    const Slot *slots = s->round_slots.items;
    size_t size = 0, written = 0;
    for (size_t index = 0; index < s->series.count; index++) size = draft_block(&series[index].block, size);
    uint8_t *out = s->sealed.data = malloc(size ? size : 1);
    if ((s->out_of_memory = !out)) return;
    for (size_t index = 0; index < s->stretches.count; index++) {
        Stretch whole = s->stretches.items[index], tile = whole; /* A part that stays in the cache for all its columns. */
        write_points(s, out, written, whole.points_before);
        for (size_t done = 0; done < whole.rounds; done += tile.rounds) {
            tile.start = whole.start + done * whole.size, tile.rounds = 32 + TILE_BYTES / whole.size;
            if (tile.rounds > whole.rounds - done) tile.rounds = whole.rounds - done;
            for (size_t at = 0; at < whole.slots; at++) write_slot(&series[slots[at].series].block, out, tile, slots[at]);
        }
        written = whole.points_before, slots += whole.slots;
    }
    write_points(s, out, written, s->points.count);
    for (size_t index = 0; index < s->series.count; index++) seal_block(&s->sealed, &series[index].block.row);
}

static void free_scanner(Scanner *s) {
    free(s->series.items), free(s->points.items), free(s->faults.items), free(s->slots);
    free(s->stretches.items), free(s->round_slots.items), free(s->mask.items), free(s->sealed.data);
}

/* ---- Python ---- */

/* Borrow the bytes in a tuple of exactly `count` byte strings. */
static bool to_spans(PyObject *tuple, Span *spans, Py_ssize_t count) {
    for (Py_ssize_t index = 0; index < count; index++) {
        PyObject *item = tuple ? PyTuple_GetItem(tuple, index) : NULL;
        char *data;
        Py_ssize_t size;
        if (!item || PyBytes_AsStringAndSize(item, &data, &size) < 0) return false;
        Span span = {(const uint8_t *)data, (size_t)size};
        spans[index] = same(span, SCALAR) ? SCALAR : span; /* So that the hot path compares pointers. */
    }
    return true;
}

static bool append(PyObject *list, PyObject *item) {
    bool done = item && PyList_Append(list, item) == 0;
    Py_XDECREF(item);
    return done;
}

static const char *text(Span span) { return span.data ? (const char *)span.data : ""; }

static PyObject *build_result(Scanner *s, size_t known) {
    PyObject *keys = PyList_New(0), *faults = PyList_New(0), *result = NULL;
    PyObject *data = PyBytes_FromStringAndSize((const char *)s->sealed.data, (Py_ssize_t)s->sealed.size);
    PyObject *table = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(sizeof(Row) * s->series.count));
    PyObject *restart = s->has_restart ? PyLong_FromLongLong(s->restart) : Py_BuildValue("");
    bool ok = keys && faults && data && table && restart;
    for (size_t index = 0; ok && index < s->series.count; index++)
        memcpy(PyBytes_AsString(table) + index * sizeof(Row), &s->series.items[index].block.row, sizeof(Row));
    for (Series *series = s->series.items; ok && known < s->series.count; known++)
        ok = append(keys, Py_BuildValue("y#y#", text(series[known].tag), (Py_ssize_t)series[known].tag.size,
                                        text(series[known].kind), (Py_ssize_t)series[known].kind.size));
    for (size_t index = 0; ok && index < s->faults.count; index++) {
        Fault fault = s->faults.items[index];
        ok = append(faults, Py_BuildValue("LLO", s->base + (long long)fault.start, s->base + (long long)fault.end,
                                          fault.malformed ? Py_True : Py_False));
    }
    if (ok)
        result = Py_BuildValue("LLOOOOOO", s->base + (long long)s->end, s->base + (long long)s->resume,
                               s->paused ? Py_True : Py_False, restart, keys, table, data, faults);
    Py_XDECREF(keys), Py_XDECREF(faults), Py_XDECREF(data), Py_XDECREF(table), Py_XDECREF(restart);
    return result;
}

static PyObject *scan(PyObject *Py_UNUSED(module), PyObject *args) {
    Scanner s = {0};
    PyObject *buffer, *value_kinds, *event_kinds, *plugins, *known, *result = NULL;
    Py_ssize_t start, size;
    if (!PyArg_ParseTuple(args, "YnnL(pO!O!O!)O!", &buffer, &start, &size, &s.base, &s.tensorboard, &PyTuple_Type,
                          &value_kinds, &PyTuple_Type, &event_kinds, &PyTuple_Type, &plugins, &PyTuple_Type, &known))
        return NULL;
    s.plugin_count = (size_t)PyTuple_Size(plugins);
    if (start < 0 || start > size || size > PyByteArray_Size(buffer) || s.plugin_count > MAX_PLUGINS)
        return PyErr_Format(PyExc_ValueError, "the range or the dialect is out of bounds");
    s.buffer = (const uint8_t *)PyByteArray_AsString(buffer);
    bool ok = to_spans(value_kinds, s.value_kinds, KIND_SLOTS) && to_spans(event_kinds, s.event_kinds, KIND_SLOTS);
    for (size_t index = 0; ok && index < s.plugin_count; index++)
        ok = to_spans(PyTuple_GetItem(plugins, (Py_ssize_t)index), s.plugins[index], 2);
    Py_ssize_t known_count = PyTuple_Size(known);
    for (Py_ssize_t index = 0; ok && index < known_count && !s.out_of_memory; index++) {
        Span key[2];
        if ((ok = to_spans(PyTuple_GetItem(known, index), key, 2))) add_series(&s, key[0], key[1]);
    }
    if (ok) {
        PyThreadState *thread = size - start > QUICK_BYTES ? PyEval_SaveThread() : NULL;
        scan_records(&s, (size_t)start, (size_t)size);
        if (!s.out_of_memory) write_columns(&s);
        if (thread) PyEval_RestoreThread(thread);
        result = s.out_of_memory ? PyErr_NoMemory() : build_result(&s, (size_t)known_count);
    }
    free_scanner(&s);
    return result;
}

/* Borrow the steps, wall times and values of one series, eight bytes to a number. */
static bool to_columns(PyObject *tuple, Columns *columns) {
    Span spans[3];
    if (!to_spans(tuple, spans, 3)) return false;
    *columns = (Columns){spans[0].size / 8, spans[1].data, spans[0].data, spans[2].data};
    if (spans[0].size == spans[1].size && spans[0].size == spans[2].size && columns->count <= UINT32_MAX) return true;
    return PyErr_Format(PyExc_ValueError, "the columns differ in length");
}

/* Make a table and its data of `count` series, each of which comes in `parts` parts. Frees `sources`. */
static PyObject *build_chunk(Columns *sources, size_t count, size_t parts) {
    Block *blocks = malloc(sizeof *blocks * count + 1);
    size_t size = 0;
    if (!blocks) return free(sources), PyErr_NoMemory();
    for (size_t index = 0; index < count; index++) {
        Block block = EMPTY_BLOCK;
        for (Columns *part = sources + index * parts; part < sources + (index + 1) * parts; part++)
            for (size_t at = 0; at < part->count; at++) measure_point(&block, point_at(part, at));
        size = draft_block(&block, size), blocks[index] = block;
    }
    Sealed sealed = {malloc(size + 1)};
    PyObject *table = sealed.data ? PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(sizeof(Row) * count)) : PyErr_NoMemory();
    for (size_t index = 0; table && index < count; index++) {
        for (Columns *part = sources + index * parts; part < sources + (index + 1) * parts; part++)
            for (size_t at = 0; at < part->count; at++) write_point(&blocks[index], sealed.data, point_at(part, at));
        seal_block(&sealed, &blocks[index].row);
        memcpy(PyBytes_AsString(table) + index * sizeof(Row), &blocks[index].row, sizeof(Row));
    }
    PyObject *result = table ? Py_BuildValue("Ny#", table, sealed.data, (Py_ssize_t)sealed.size) : NULL;
    free(sealed.data), free(blocks), free(sources);
    return result;
}

static PyObject *pack(PyObject *Py_UNUSED(module), PyObject *series) {
    Py_ssize_t count = PyList_Size(series);
    if (count < 0) return NULL;
    Columns *sources = calloc((size_t)count + 1, sizeof *sources);
    if (!sources) return PyErr_NoMemory();
    for (Py_ssize_t index = 0; index < count; index++)
        if (!to_columns(PyList_GetItem(series, index), &sources[index])) return free(sources), NULL;
    return build_chunk(sources, (size_t)count, 1);
}

static PyObject *concatenate(PyObject *Py_UNUSED(module), PyObject *chunks) {
    Py_ssize_t parts = PyList_Size(chunks);
    Span chunk[2]; /* Its table and data. The last has the most rows. */
    if (parts < 0 || !to_spans(PyList_GetItem(chunks, parts - 1), chunk, 2)) return NULL;
    size_t count = chunk[0].size / sizeof(Row);
    Columns *sources = calloc(count * (size_t)parts + 1, sizeof *sources);
    if (!sources) return PyErr_NoMemory();
    for (Py_ssize_t part = 0; part < parts; part++) {
        if (!to_spans(PyList_GetItem(chunks, part), chunk, 2)) return free(sources), NULL;
        for (size_t index = 0; index < count && index < chunk[0].size / sizeof(Row); index++) {
            Row row;
            memcpy(&row, chunk[0].data + index * sizeof row, sizeof row);
            if (!is_sound(&row, chunk[1])) return free(sources), PyErr_Format(PyExc_ValueError, "a block fails its checksum");
            sources[index * (size_t)parts + (size_t)part] = columns_of(&row, chunk[1].data);
        }
    }
    return build_chunk(sources, count, (size_t)parts);
}

static PyObject *summarise(PyObject *Py_UNUSED(module), PyObject *series) {
    Columns columns;
    if (!to_columns(series, &columns)) return NULL;
    PyObject *pages = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(page_count(columns.count) * sizeof(Page)));
    if (pages) write_pages(&columns, (uint8_t *)PyBytes_AsString(pages));
    return pages;
}

static PyObject *extremes(PyObject *Py_UNUSED(module), PyObject *args) {
    const uint8_t *values, *smoothed;
    Py_ssize_t size, smoothed_size, most;
    if (!PyArg_ParseTuple(args, "y#y#n", &values, &size, &smoothed, &smoothed_size, &most)) return NULL;
    if (most < 1 || most > size / 8 || (smoothed_size && smoothed_size != size))
        return PyErr_Format(PyExc_ValueError, "the lines differ in length, or need no reducing");
    int64_t *kept = malloc(8 * (size_t)most);
    if (!kept) return PyErr_NoMemory();
    size_t count = pick_extremes(values, smoothed_size ? smoothed : NULL, (size_t)size / 8, (size_t)most, kept);
    PyObject *result = PyBytes_FromStringAndSize((const char *)kept, (Py_ssize_t)(8 * count));
    return free(kept), result;
}

#define METHOD(name, flags) {#name, name, flags, "See mindview.readers.scanning."}
static PyMethodDef methods[] = {
    METHOD(scan, METH_VARARGS), METHOD(pack, METH_O), METHOD(concatenate, METH_O), METHOD(summarise, METH_O),
    METHOD(extremes, METH_VARARGS), {0}};
static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "_scanner", .m_methods = methods};

PyMODINIT_FUNC PyInit__scanner(void) {
    crc32c_init();
    return PyModule_Create(&module);
}
