/*
 * What the kernel files share. Vector kernels hand their last few registers to
 * the portable ones.
 */
#ifndef HLL_KERNELS_SHARED_H
#define HLL_KERNELS_SHARED_H

#include <stdbool.h>

#include "kernels.h"

#if defined(__aarch64__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define HLL_HAS_NEON
#endif

#define HLL_EVERY_BYTE UINT64_C(0x0101010101010101)

/* Few enough registers that their values span little, and bytes count them. */
#define HLL_HISTOGRAM_BLOCK 2048

extern const HllKernels hll_portable_kernels;
extern const HllKernels hll_avx2_kernels;
extern const HllKernels hll_avx512_kernels;
extern const HllKernels hll_neon_kernels;

/* For each byte, the positions of its 1 bits, one to a byte of the word. */
extern const uint64_t hll_one_positions[256];

/*
 * Eight fields of `width` bits spread to eight bytes in three steps, each of
 * which halves the fields in a lane. These masks keep a lane's lower half.
 */
typedef struct HllFieldMasks
{
	uint64_t four;
	uint64_t two;
	uint64_t one;
} HllFieldMasks;

static inline HllFieldMasks
hll_field_masks(int width)
{
	return (HllFieldMasks){
		.four = (UINT64_C(1) << 4 * width) - 1,
		.two = ((UINT64_C(1) << 2 * width) - 1) * UINT64_C(0x100000001),
		.one = ((UINT64_C(1) << width) - 1) * UINT64_C(0x1000100010001),
	};
}

/*
 * The byte shuffle that moves two groups of `size` bytes into two 64-bit lanes,
 * or out of them. A source of 0x80 gives zero on either kind of CPU.
 */
static inline void
hll_lane_shuffle(uint8_t sources[16], int size, HllBitOrder order,
				 bool into_lanes)
{
	memset(sources, 0x80, 16);
	for (int at = 0; at < 2 * size; at++)
	{
		int in_lanes =
			at / size * 8 +
			(order == HLL_TOP_BIT_FIRST ? size - 1 - at % size : at % size);

		if (into_lanes)
			sources[in_lanes] = at;
		else
			sources[at] = in_lanes;
	}
}

/* Writes bits from the low end of each byte. Needs 8 bytes of slack. */
typedef struct HllBitWriter
{
	uint8_t *next;
	uint64_t pending;
	uint64_t pending_count;
} HllBitWriter;

#define HLL_MAX_BITS_AT_ONCE 56

static inline void
hll_write_bits(HllBitWriter *writer, uint64_t bits, uint64_t count)
{
	writer->pending |= bits << writer->pending_count;
	writer->pending_count += count;
	hll_store_le64(writer->next, writer->pending);
	writer->next += writer->pending_count / 8;
	writer->pending >>= writer->pending_count & ~UINT64_C(7);
	writer->pending_count %= 8;
}

/* Writes unary codes one by one, given their lengths. */
static inline void
hll_write_unary(HllBitWriter *writer, const uint8_t *lengths, size_t count)
{
	for (size_t i = 0; i < count; i++)
		hll_write_bits(writer, UINT64_C(1) << (lengths[i] - 1), lengths[i]);
}

/* Appends `first` plus the position of each 1 bit; returns the new end. */
static inline uint16_t *
hll_list_ones(uint16_t *indexes, uint64_t bits, size_t first)
{
	for (; bits != 0; bits &= bits - 1)
		*indexes++ = (uint16_t) (first + __builtin_ctzll(bits));
	return indexes;
}

/* find_above over the registers from `first` on; returns the new end. */
static inline uint16_t *
hll_list_above(uint16_t *indexes, const uint8_t *registers,
			   const uint8_t *floor, size_t first, size_t count)
{
	for (size_t i = first; i < count; i++)
		if (registers[i] > floor[i])
			*indexes++ = (uint16_t) i;
	return indexes;
}

#endif
