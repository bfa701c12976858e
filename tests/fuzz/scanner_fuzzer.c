/* A libFuzzer target for the C scanner. test_scanner_fuzz.py builds it, and writes dialects.h.
 *
 * Each input is scanned as a file, as a file whose checksums were mended, and as one event. Every buffer
 * has its exact size, so that AddressSanitizer sees a read of one byte too many.
 */
#include <Python.h>
#undef PyMODINIT_FUNC
#define PyMODINIT_FUNC static inline PyObject * /* Unused and so left out, with all that would need libpython. */
#include "_scanner.c"
#undef NDEBUG
#include <assert.h>

typedef struct { int tensorboard; const char *values[KIND_SLOTS], *events[KIND_SLOTS], *plugins[MAX_PLUGINS][2]; } Dialect;
static const Dialect DIALECTS[] = {
#include "dialects.h"
};

static Span to_span(const char *name) {
    Span span = {(const uint8_t *)name, strlen(name)};
    return same(span, SCALAR) ? SCALAR : span;
}

static Scanner begin(const Dialect *dialect, const uint8_t *buffer) {
    Scanner s = {.buffer = buffer, .tensorboard = dialect->tensorboard};
    for (int slot = 0; slot < KIND_SLOTS; slot++)
        s.value_kinds[slot] = to_span(dialect->values[slot]), s.event_kinds[slot] = to_span(dialect->events[slot]);
    for (; s.plugin_count < MAX_PLUGINS && dialect->plugins[s.plugin_count][0]; s.plugin_count++)
        for (int side = 0; side < 2; side++)
            s.plugins[s.plugin_count][side] = to_span(dialect->plugins[s.plugin_count][side]);
    add_series(&s, to_span("loss"), SCALAR); /* As if known from an earlier window. */
    return s;
}

static void finish(Scanner *s) {
    write_columns(s);
    for (Series *each = s->series.items; each < s->series.items + s->series.count; each++) {
        assert(each->block.filled == each->block.row.count && find_series(s, each->tag, &each->kind) == each);
        assert(is_sound(&each->block.row, (Span){s->sealed.data, s->sealed.size}));
    }
    free_scanner(s);
}

static void scan_file(const Dialect *dialect, const uint8_t *data, size_t size) {
    for (size_t start = 0, paused = true; paused;) {
        Scanner s = begin(dialect, data);
        scan_records(&s, start, size);
        assert(start <= s.end && s.end <= s.resume && s.resume <= size && (!s.paused || s.resume > start));
        start = s.resume, paused = s.paused;
        finish(&s);
    }
}

static void scan_event(const Dialect *dialect, Span event) {
    Scanner s = begin(dialect, event.data);
    Span summary;
    Point point;
    if (is_plain_event(event, &point, &summary)) read_summary(&s, summary, point);
    read_event(&s, event);
    finish(&s);
}

static void put_checksum(uint8_t *data, size_t size) {
    uint32_t crc = masked_crc(data, size);
    memcpy(data + size, &crc, sizeof crc);
}

static void mend_checksums(uint8_t *data, size_t size) {
    for (size_t at = 0; at + HEADER <= size;) {
        uint64_t length = load64(data + at);
        put_checksum(data + at, 8);
        if (length <= size && at + HEADER + length + FOOTER <= size) put_checksum(data + at + HEADER, length);
        at += length <= size ? HEADER + length + FOOTER : HEADER;
    }
}

static void reduce(const uint8_t *values, size_t count, size_t most, bool smoothed) {
    int64_t *kept = malloc(8 * most);
    size_t total = pick_extremes(values, smoothed ? values : NULL, count, most, kept);
    for (size_t at = 0; at < total; at++) assert(kept[at] < (int64_t)count && (!at || kept[at - 1] < kept[at]));
    free(kept);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) { return crc32c_init(), 0; }

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    assert(crc32c(data, size) == crc_by_table(~0u, data, size));
    uint8_t *mended = memcpy(malloc(size), data, size);
    mend_checksums(mended, size);
    for (size_t index = 0; index < sizeof DIALECTS / sizeof *DIALECTS; index++) {
        scan_file(&DIALECTS[index], mended, size);
        scan_event(&DIALECTS[index], (Span){data, size});
    }
    scan_file(&DIALECTS[0], data, size);
    if (size >= 8) reduce(data, size / 8, 1 + data[0] % (size / 8), data[1] & 1);
    free(mended);
    return 0;
}
