/* Walk protobuf's wire format, and read the one number in a TensorFlow tensor. */
#pragma once
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The scanner needs a little-endian CPU."
#endif

#define HOT static inline __attribute__((always_inline))

enum { VARINT = 0, FIXED64 = 1, BYTES = 2, FIXED32 = 5 };

typedef struct { const uint8_t *data; size_t size; } Span;
typedef struct { uint64_t number, integer; int type; Span bytes; const uint8_t *start; /* After the key. */ } Field;

HOT uint32_t load32(const uint8_t *data) { uint32_t word; memcpy(&word, data, 4); return word; }
HOT uint64_t load64(const uint8_t *data) { uint64_t word; memcpy(&word, data, 8); return word; }
HOT double as_float(uint64_t bits) { float number; memcpy(&number, &bits, 4); return number; }
HOT double as_double(uint64_t bits) { double number; memcpy(&number, &bits, 8); return number; }

HOT bool same(Span a, Span b) {
    if (a.size != b.size) return false;
    if (!a.size || a.data == b.data) return true;
    if (a.size < 8) return !memcmp(a.data, b.data, a.size);
    for (size_t at = 0; at + 8 < a.size; at += 8)
        if (load64(a.data + at) != load64(b.data + at)) return false;
    return load64(a.data + a.size - 8) == load64(b.data + a.size - 8);
}

HOT bool read_number(Span *rest, int type, uint64_t *number) {
    if (type == VARINT) {
        if (rest->size && *rest->data < 128) return *number = *rest->data++, rest->size--, true;
        *number = 0;
        for (int shift = 0; shift < 64 && rest->size; shift += 7) {
            uint8_t byte = *rest->data++;
            rest->size--;
            *number |= (uint64_t)(byte & 127) << shift;
            if (byte < 128) return true;
        }
        return false;
    }
    size_t size = type == FIXED64 ? 8 : 4;
    if ((type != FIXED64 && type != FIXED32) || rest->size < size) return false;
    *number = size == 8 ? load64(rest->data) : load32(rest->data);
    rest->data += size, rest->size -= size;
    return true;
}

HOT bool next_field(Span *rest, Field *field) {
    uint64_t key;
    if (!read_number(rest, VARINT, &key)) return false;
    /* One by one: for a whole struct GCC may emit `rep stos`, which took a tenth of the scan. */
    field->number = key >> 3, field->type = key & 7, field->start = rest->data, field->bytes = (Span){0};
    if (!field->number || !read_number(rest, field->type == BYTES ? VARINT : field->type, &field->integer)) return false;
    if (field->type != BYTES) return true;
    if (field->integer > rest->size) return false;
    field->bytes = (Span){rest->data, field->integer};
    rest->data += field->integer, rest->size -= field->integer;
    return true;
}

static inline Span last_bytes(Span message, uint64_t number) {
    Span found = {0};
    for (Field f; next_field(&message, &f);)
        if (f.number == number && f.type == BYTES) found = f.bytes;
    return found;
}

static inline uint64_t last_varint(Span message, uint64_t number) {
    uint64_t found = 0;
    for (Field f; next_field(&message, &f);)
        if (f.number == number && f.type == VARINT) found = f.integer;
    return found;
}

/* By dtype: the size of an element, the list that holds it, and its class (float, bfloat, signed, unsigned). */
static const struct { uint8_t size, list; char class; } DTYPES[24] = {
    [1] = {4, 5, 'f'},  [2] = {8, 6, 'f'},   [3] = {4, 7, 'i'},   [4] = {1, 7, 'u'},   [5] = {2, 7, 'i'},
    [6] = {1, 7, 'i'},  [9] = {8, 10, 'i'},  [10] = {1, 11, 'u'}, [14] = {2, 13, 'b'}, [17] = {2, 7, 'u'},
    [19] = {2, 13, 'f'}, [22] = {4, 16, 'u'}, [23] = {8, 17, 'u'},
};

static inline double as_half(uint64_t bits) {
    int exponent = bits >> 10 & 31;
    double fraction = (double)(bits & 1023), size;
    if (exponent == 31) size = fraction ? NAN : INFINITY;
    else size = exponent ? (fraction + 1024) * (1 << exponent) / (1 << 25) : fraction / (1 << 24);
    return bits & 0x8000 ? -size : size;
}

static inline bool is_single(Span dim) {
    uint64_t size = 0;
    for (Field f; dim.size;) {
        if (!next_field(&dim, &f)) return false;
        if (f.number == 1 && f.type == VARINT) size = f.integer;
    }
    return size == 1;
}

/* Return false unless the tensor holds exactly one real number. */
static inline bool tensor_number(Span tensor, double *number) {
    uint64_t dtype = last_varint(tensor, 1), bits = 0, count = 0;
    if (dtype >= 24 || !DTYPES[dtype].size) return false;
    int size = DTYPES[dtype].size, list = DTYPES[dtype].list, type = list == 5 ? FIXED32 : list == 6 ? FIXED64 : VARINT;
    Span content = {0};
    for (Field f, dim; tensor.size;) {
        if (!next_field(&tensor, &f)) return false;
        if (f.number == (uint64_t)list && f.type == type) bits = f.integer, count++;
        if (f.type != BYTES) continue;
        if (f.number == 4) content = f.bytes;
        while (f.number == 2 && f.bytes.size)
            if (!next_field(&f.bytes, &dim) || (dim.number == 2 && dim.type == BYTES && !is_single(dim.bytes))) return false;
        for (; f.number == (uint64_t)list && f.bytes.size; count++)
            if (!read_number(&f.bytes, type, &bits)) return false;
    }
    if (content.size ? content.size != (size_t)size : count > 1) return false;
    if (content.size) memcpy(&bits, content.data, content.size);
    int spare = 64 - 8 * size;
    switch (DTYPES[dtype].class) {
        case 'i': *number = (double)((int64_t)(bits << spare) >> spare); break;
        case 'u': *number = (double)(bits << spare >> spare); break;
        case 'b': *number = as_float(bits << 16); break;
        default: *number = size == 8 ? as_double(bits) : size == 4 ? as_float(bits) : as_half(bits);
    }
    return true;
}
