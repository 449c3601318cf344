#include "checksum.h"

#include <stdbool.h>
#include <string.h>

/* The vector code takes whole blocks, and leaves the rest to the scalar code. */
#define BLOCK 64

static uint16_t fold(uint64_t sum)
{
    sum = (sum >> 32) + (sum & 0xffffffff);
    sum = (sum >> 32) + (sum & 0xffffffff);
    sum = (sum >> 16) + (sum & 0xffff);
    sum = (sum >> 16) + (sum & 0xffff);
    return (uint16_t)((sum >> 16) + sum);
}

/* Eight bytes to an addition, with the carries counted on the side so that no addition waits for two others. */
static inline uint16_t add_words(const uint8_t *data, size_t size, uint64_t sum)
{
    uint64_t rest = 0, word;
#pragma GCC unroll 4
    for (; size >= sizeof word; data += sizeof word, size -= sizeof word) {
        memcpy(&word, data, sizeof word);
        sum += word;
        rest += sum < word;
    }
    uint16_t pair;
    for (; size >= sizeof pair; data += sizeof pair, size -= sizeof pair) {
        memcpy(&pair, data, sizeof pair);
        rest += pair;
    }
    if (size) {
        memcpy(&pair, (uint8_t[]){*data, 0}, sizeof pair);
        rest += pair;
    }
    return fold((sum >> 32) + (sum & 0xffffffff) + rest);
}

uint16_t rx_checksum_scalar(const uint8_t *data, size_t size, uint32_t sum)
{
    return add_words(data, size, sum);
}

#if defined(__x86_64__)
#include <immintrin.h>

#define VECTORS "AVX2"
#define HAS_VECTORS __builtin_cpu_supports("avx2")

/* Whole 32-bit lanes are added and may wrap. Their high halves are also added apart, which recovers the low halves' sum. */
__attribute__((target("avx2"))) static uint64_t add_blocks(const uint8_t *data, size_t blocks)
{
    __m256i whole = _mm256_setzero_si256(), high = whole;
    /* lddqu, because GCC would repeat an ordinary load for each use. Pairs are added first, to shorten the chains. */
#pragma GCC unroll 2
    for (; blocks > 0; blocks--, data += BLOCK) {
        __m256i first = _mm256_lddqu_si256((const __m256i *)data), second = _mm256_lddqu_si256((const __m256i *)data + 1);
        whole = _mm256_add_epi32(whole, _mm256_add_epi32(first, second));
        high = _mm256_add_epi32(high, _mm256_add_epi32(_mm256_srli_epi32(first, 16), _mm256_srli_epi32(second, 16)));
    }
    __m256i low = _mm256_sub_epi32(whole, _mm256_slli_epi32(high, 16));
    __m256i lanes = _mm256_add_epi32(low, high), zero = _mm256_setzero_si256();
    __m256i four = _mm256_add_epi64(_mm256_unpacklo_epi32(lanes, zero), _mm256_unpackhi_epi32(lanes, zero));
    __m128i two = _mm_add_epi64(_mm256_castsi256_si128(four), _mm256_extracti128_si256(four, 1));
    return (uint64_t)(_mm_cvtsi128_si64(two) + _mm_extract_epi64(two, 1));
}

#elif defined(__aarch64__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#include <arm_neon.h>

#define VECTORS "NEON"
#define HAS_VECTORS true

static uint64_t add_blocks(const uint8_t *data, size_t blocks)
{
    uint32x4_t a = vdupq_n_u32(0), b = a, c = a, d = a;
    for (; blocks > 0; blocks--, data += BLOCK) {
        a = vpadalq_u16(a, vreinterpretq_u16_u8(vld1q_u8(data)));
        b = vpadalq_u16(b, vreinterpretq_u16_u8(vld1q_u8(data + 16)));
        c = vpadalq_u16(c, vreinterpretq_u16_u8(vld1q_u8(data + 32)));
        d = vpadalq_u16(d, vreinterpretq_u16_u8(vld1q_u8(data + 48)));
    }
    return vaddlvq_u32(a) + vaddlvq_u32(b) + vaddlvq_u32(c) + vaddlvq_u32(d);
}
#endif

uint16_t rx_checksum(const uint8_t *data, size_t size, uint32_t sum)
{
#ifdef VECTORS
    if (size >= 2 * BLOCK && HAS_VECTORS)
        return add_words(data + size - size % BLOCK, size % BLOCK, sum + add_blocks(data, size / BLOCK));
#endif
    return add_words(data, size, sum);
}

const char *rx_checksum_name(void)
{
#ifdef VECTORS
    if (HAS_VECTORS)
        return VECTORS;
#endif
    return "scalar";
}
