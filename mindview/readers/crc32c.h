/* CRC-32C, by CPU instruction where there is one. */
#pragma once
#include "wire.h"

/* Assembly, as the compilers' own functions cannot be inlined into code that must also run without them. */
#if defined(__x86_64__)
#define X86_CRC(instruction, crc, data) ({ uint64_t next = crc; __asm__ volatile(instruction : "+r"(next) : "r"(data)); (uint32_t)next; })
#define CRC_AVAILABLE __builtin_cpu_supports("sse4.2")
#define CRC_WORD(crc, word) X86_CRC("crc32q %1, %0", crc, word)
#define CRC_HALF(crc, half) X86_CRC("crc32l %1, %k0", crc, half)
#define CRC_BYTE(crc, byte) X86_CRC("crc32b %1, %k0", crc, byte)
#elif defined(__aarch64__) && (defined(__ARM_FEATURE_CRC32) || defined(__linux__))
#define ARM_CRC(instruction, crc, data) \
    ({ uint32_t next; __asm__ volatile(".arch_extension crc\n" instruction : "=r"(next) : "r"(crc), "r"(data)); next; })
#define CRC_WORD(crc, word) ARM_CRC("crc32cx %w0, %w1, %x2", crc, word)
#define CRC_HALF(crc, half) ARM_CRC("crc32cw %w0, %w1, %w2", crc, half)
#define CRC_BYTE(crc, byte) ARM_CRC("crc32cb %w0, %w1, %w2", crc, byte)
#ifdef __ARM_FEATURE_CRC32
#define CRC_AVAILABLE 1
#else
#include <sys/auxv.h>
#define CRC_AVAILABLE (getauxval(AT_HWCAP) >> 7 & 1) /* HWCAP_CRC32 */
#endif
#endif

static uint32_t crc_table[256];
static bool has_crc_instruction;

static uint32_t crc_by_table(uint32_t crc, const uint8_t *data, size_t size) {
    while (size--) crc = crc_table[(crc ^ *data++) & 255] ^ crc >> 8;
    return ~crc;
}

/* The checksum of bytes that follow those with the checksum `before`. */
HOT uint32_t extend_crc(uint32_t before, const uint8_t *data, size_t size) {
    uint32_t crc = ~before;
#ifdef CRC_AVAILABLE
    if (has_crc_instruction) {
        for (; size >= 8; data += 8, size -= 8) crc = CRC_WORD(crc, load64(data));
        if (size >= 4) crc = CRC_HALF(crc, load32(data)), data += 4, size -= 4;
        for (; size; data++, size--) crc = CRC_BYTE(crc, *data);
        return ~crc;
    }
#endif
    return crc_by_table(crc, data, size);
}

HOT uint32_t crc32c(const uint8_t *data, size_t size) { return extend_crc(0, data, size); }

static void crc32c_init(void) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0x82F63B78 : 0);
        crc_table[byte] = crc;
    }
#ifdef CRC_AVAILABLE
    has_crc_instruction = CRC_AVAILABLE;
#endif
}

HOT uint32_t masked_crc(const uint8_t *data, size_t size) {
    uint32_t crc = crc32c(data, size);
    return (crc >> 15 | crc << 17) + 0xA282EAD8;
}
