#include "checksum.h"

#include <string.h>

#define FEWEST_FOR_VECTORS 128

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

/*
 * Whole 32-bit lanes are added and may wrap. Their high halves are also added apart, which recovers the low halves' sum.
 * A datagram begins 34 bytes into its frame, and a load across two cache lines costs double. So a masked load takes the
 * bytes up to the first boundary, an even number of them to keep the 16-bit words whole, and another takes the last bytes.
 */

#define AVX2 __attribute__((target("avx2")))
#define AVX512 __attribute__((target("avx512f,avx512bw")))

/* lddqu, because GCC would repeat an ordinary load for each use. */
AVX2 static inline __m256i load_256(const uint8_t *data)
{
    return _mm256_lddqu_si256((const __m256i *)data);
}

AVX2 static inline __m256i mask_of_first(size_t bytes)
{
    __m256i places = _mm256_setr_epi16(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    return _mm256_cmpgt_epi16(_mm256_set1_epi16((short)bytes), places);
}

AVX2 static inline __m256i widen_256(__m256i lanes)
{
    return _mm256_add_epi64(_mm256_srli_epi64(lanes, 32), _mm256_and_si256(lanes, _mm256_set1_epi64x(UINT32_MAX)));
}

AVX2 static uint16_t checksum_avx2(const uint8_t *data, size_t size, uint32_t sum)
{
    const size_t width = sizeof(__m256i), odd = size % 2, head = -(uintptr_t)data & (width - 2);
    if (size < FEWEST_FOR_VECTORS)
        return add_words(data, size, sum);
    const uint8_t *end = data + size - odd;
    const size_t tail = (size - odd - head) % width;
    __m256i first = _mm256_and_si256(mask_of_first(head), load_256(data));
    __m256i last = _mm256_andnot_si256(mask_of_first(width - tail), load_256(end - width));
    __m256i whole = _mm256_add_epi32(first, last);
    __m256i high = _mm256_add_epi32(_mm256_srli_epi32(first, 16), _mm256_srli_epi32(last, 16));

    /* Pairs are added first, to shorten the chains. */
    const uint8_t *at = data + head;
#pragma GCC unroll 2
    for (size_t pairs = (size_t)(end - at) / (2 * width); pairs > 0; pairs--, at += 2 * width) {
        __m256i left = load_256(at), right = load_256(at + width);
        whole = _mm256_add_epi32(whole, _mm256_add_epi32(left, right));
        high = _mm256_add_epi32(high, _mm256_add_epi32(_mm256_srli_epi32(left, 16), _mm256_srli_epi32(right, 16)));
    }
    if (at < end - tail) {
        whole = _mm256_add_epi32(whole, load_256(at));
        high = _mm256_add_epi32(high, _mm256_srli_epi32(load_256(at), 16));
    }

    __m256i low = _mm256_sub_epi32(whole, _mm256_slli_epi32(high, 16));
    __m256i four = _mm256_add_epi64(widen_256(low), widen_256(high));
    __m128i two = _mm_add_epi64(_mm256_castsi256_si128(four), _mm256_extracti128_si256(four, 1));
    return fold((uint64_t)(_mm_cvtsi128_si64(two) + _mm_extract_epi64(two, 1)) + sum + (odd ? *end : 0));
}

AVX512 static inline __m512i load_first(const uint8_t *data, size_t bytes)
{
    return _mm512_maskz_loadu_epi8((UINT64_C(1) << bytes) - 1, data);
}

AVX512 static uint16_t checksum_avx512(const uint8_t *data, size_t size, uint32_t sum)
{
    const size_t width = sizeof(__m512i), head = -(uintptr_t)data & (width - 2);
    if (size < FEWEST_FOR_VECTORS)
        return add_words(data, size, sum);
    const size_t tail = (size - head) % width;
    const uint8_t *end = data + size - tail;
    __m512i first = load_first(data, head), last = load_first(end, tail);
    __m512i whole = _mm512_add_epi32(first, last);
    __m512i high = _mm512_add_epi32(_mm512_srli_epi32(first, 16), _mm512_srli_epi32(last, 16));
#pragma GCC unroll 4
    for (const uint8_t *at = data + head; at < end; at += width) {
        __m512i next = _mm512_loadu_si512(at);
        whole = _mm512_add_epi32(whole, next);
        high = _mm512_add_epi32(high, _mm512_srli_epi32(next, 16));
    }

    /* With twice the lanes of AVX2, both halves of 1 MiB fit in one. */
    __m512i lanes = _mm512_add_epi32(_mm512_sub_epi32(whole, _mm512_slli_epi32(high, 16)), high);
    __m512i eight = _mm512_add_epi64(_mm512_srli_epi64(lanes, 32), _mm512_and_si512(lanes, _mm512_set1_epi64(UINT32_MAX)));
    return fold((uint64_t)_mm512_reduce_add_epi64(eight) + sum);
}

const RxChecksum *rx_checksums(void)
{
    static const RxChecksum all[] = {{"AVX-512", checksum_avx512}, {"AVX2", checksum_avx2}, {"scalar", rx_checksum_scalar}, {0}};
    if (__builtin_cpu_supports("avx512bw"))
        return &all[0];
    return __builtin_cpu_supports("avx2") ? &all[1] : &all[2];
}

#elif defined(__aarch64__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#include <arm_neon.h>

#define BLOCK 64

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

static uint16_t checksum_neon(const uint8_t *data, size_t size, uint32_t sum)
{
    if (size < FEWEST_FOR_VECTORS)
        return add_words(data, size, sum);
    return add_words(data + size - size % BLOCK, size % BLOCK, sum + add_blocks(data, size / BLOCK));
}

const RxChecksum *rx_checksums(void)
{
    static const RxChecksum all[] = {{"NEON", checksum_neon}, {"scalar", rx_checksum_scalar}, {0}};
    return all;
}

#else
const RxChecksum *rx_checksums(void)
{
    static const RxChecksum all[] = {{"scalar", rx_checksum_scalar}, {0}};
    return all;
}
#endif

uint16_t rx_checksum(const uint8_t *data, size_t size, uint32_t sum)
{
    return rx_checksums()->add(data, size, sum);
}
