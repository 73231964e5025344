/*
 * What the kernels for AVX2 and AVX-512 share.
 */
#ifndef HLL_KERNELS_X86_H
#define HLL_KERNELS_X86_H

#include "kernels_shared.h"

#ifdef __x86_64__

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define AVX512 \
	__attribute__((target( \
		"avx2,bmi,bmi2,popcnt,avx512f,avx512bw,avx512vbmi,avx512vbmi2,avx512vpopcntdq")))

static inline AVX2 __m256i
load(const void *from)
{
	return _mm256_loadu_si256(from);
}

static inline AVX2 unsigned
least_byte(__m256i bytes)
{
	__m128i least = _mm_min_epu8(_mm256_castsi256_si128(bytes),
								 _mm256_extracti128_si256(bytes, 1));

	least = _mm_min_epu8(least, _mm_srli_epi16(least, 8));
	return _mm_cvtsi128_si32(_mm_minpos_epu16(least)) & 0xff;
}

/* The least and greatest of some registers. 32 divides the count. */
static inline AVX2 void
value_range(const uint8_t *registers, size_t count, unsigned *least,
			unsigned *greatest)
{
	__m256i low = load(registers);
	__m256i high = low;

#pragma GCC unroll 4
	for (size_t i = 32; i < count; i += 32)
	{
		low = _mm256_min_epu8(low, load(registers + i));
		high = _mm256_max_epu8(high, load(registers + i));
	}
	*least = least_byte(low);
	*greatest = 255 - least_byte(~high);
}

#endif

#endif
