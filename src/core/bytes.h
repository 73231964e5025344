/*
 * Loads and stores that assume neither alignment nor the host's byte order.
 */
#ifndef HLL_BYTES_H
#define HLL_BYTES_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define HLL_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define HLL_MIN(a, b) ((a) < (b) ? (a) : (b))
#define HLL_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Converts between the host's order and little-endian, either way. */
static inline uint64_t
hll_le64(uint64_t word)
{
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
	return __builtin_bswap64(word);
#else
	return word;
#endif
}

static inline uint64_t
hll_load_le64(const uint8_t *from)
{
	uint64_t word;

	memcpy(&word, from, sizeof(word));
	return hll_le64(word);
}

static inline void
hll_store_le64(uint8_t *to, uint64_t word)
{
	word = hll_le64(word);
	memcpy(to, &word, sizeof(word));
}

static inline uint64_t
hll_load_be64(const uint8_t *from)
{
	return __builtin_bswap64(hll_load_le64(from));
}

static inline void
hll_store_be64(uint8_t *to, uint64_t word)
{
	hll_store_le64(to, __builtin_bswap64(word));
}

static inline uint64_t
hll_load_le32(const uint8_t *from)
{
	return (uint64_t) from[0] | (uint64_t) from[1] << 8 |
		   (uint64_t) from[2] << 16 | (uint64_t) from[3] << 24;
}

/* Up to 8 bytes as a zero-padded little-endian word. Reads no other byte. */
static inline uint64_t
hll_load_short(const uint8_t *from, size_t size)
{
	if (size >= 8)
		return hll_load_le64(from);
	/* Overlapping reads cover each length without a loop. */
	if (size >= 4)
		return hll_load_le32(from) | hll_load_le32(from + size - 4)
										 << 8 * (size - 4);
	if (size == 0)
		return 0;
	return (uint64_t) from[0] | (uint64_t) from[size / 2] << 8 * (size / 2) |
		   (uint64_t) from[size - 1] << 8 * (size - 1);
}

#endif
