/*
 * Two of Austin Appleby's hash designs, written to inline: the first half of
 * MurmurHash3 x64 128, and MurmurHash64A as Redis seeds it.
 */
#ifndef HLL_MURMUR_H
#define HLL_MURMUR_H

#include "bytes.h"

#define MURMUR3_C1 UINT64_C(0x87c37b91114253d5)
#define MURMUR3_C2 UINT64_C(0x4cf5ad432745937f)

static inline uint64_t
murmur3_rotate(uint64_t word, int bits)
{
	return word << bits | word >> (64 - bits);
}

static inline uint64_t
murmur3_first_word(uint64_t word)
{
	return murmur3_rotate(word * MURMUR3_C1, 31) * MURMUR3_C2;
}

static inline uint64_t
murmur3_second_word(uint64_t word)
{
	return murmur3_rotate(word * MURMUR3_C2, 33) * MURMUR3_C1;
}

static inline uint64_t
murmur3_avalanche(uint64_t word)
{
	word = (word ^ word >> 33) * UINT64_C(0xff51afd7ed558ccd);
	word = (word ^ word >> 33) * UINT64_C(0xc4ceb9fe1a85ec53);
	return word ^ word >> 33;
}

static inline uint64_t
murmur3_finish(uint64_t h1, uint64_t h2, size_t size)
{
	h1 ^= size;
	h2 ^= size;
	h1 += h2;
	h2 += h1;
	return murmur3_avalanche(h1) + murmur3_avalanche(h2);
}

/* The hash of `size` little-endian bytes, 1 to 8, held zero-padded in a word.
 */
static inline uint64_t
hll_murmur3_word(uint64_t word, size_t size, uint32_t seed)
{
	return murmur3_finish(seed ^ murmur3_first_word(word), seed, size);
}

static inline uint64_t
hll_murmur3(const void *data, size_t size, uint32_t seed)
{
	const uint8_t *next = data;
	size_t left = size;
	uint64_t h1 = seed;
	uint64_t h2 = seed;

	for (; left >= 16; next += 16, left -= 16)
	{
		h1 ^= murmur3_first_word(hll_load_le64(next));
		h1 = 5 * (murmur3_rotate(h1, 27) + h2) + 0x52dce729;
		h2 ^= murmur3_second_word(hll_load_le64(next + 8));
		h2 = 5 * (murmur3_rotate(h2, 31) + h1) + 0x38495ab5;
	}
	if (left > 8)
		h2 ^= murmur3_second_word(hll_load_short(next + 8, left - 8));
	h1 ^= murmur3_first_word(hll_load_short(next, left));
	return murmur3_finish(h1, h2, size);
}

static inline uint64_t
hll_redis_hash(const void *data, size_t size)
{
	const uint64_t multiplier = UINT64_C(0xc6a4a7935bd1e995);
	const uint8_t *next = data;
	uint64_t hash = 0xadc83b19 ^ size * multiplier;

	for (; size >= 8; next += 8, size -= 8)
	{
		uint64_t word = hll_load_le64(next) * multiplier;

		hash = (hash ^ (word ^ word >> 47) * multiplier) * multiplier;
	}
	if (size > 0)
		hash = (hash ^ hll_load_short(next, size)) * multiplier;
	hash = (hash ^ hash >> 47) * multiplier;
	return hash ^ hash >> 47;
}

#endif
