/*
 * The kernels for NEON, which every 64-bit ARM CPU has.
 */
#include "kernels_shared.h"

#ifdef HLL_HAS_NEON

#include <arm_neon.h>

static inline uint8x16_t
own_bits(void)
{
	return vreinterpretq_u8_u64(vdupq_n_u64(UINT64_C(0x8040201008040201)));
}

/* 64 bytes of 0 or -1 as 64 bits. */
static inline uint64_t
bytes_to_bits(uint8x16x4_t bytes)
{
	uint8x16_t sums = vpaddq_u8(
		vpaddq_u8(bytes.val[0] & own_bits(), bytes.val[1] & own_bits()),
		vpaddq_u8(bytes.val[2] & own_bits(), bytes.val[3] & own_bits()));

	return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}

/* 16 bits as 16 bytes of 0 or -1. */
static inline uint8x16_t
bits_to_bytes(const uint8_t *bits)
{
	return vtstq_u8(vcombine_u8(vld1_dup_u8(bits), vld1_dup_u8(bits + 1)),
					own_bits());
}

static void
merge(uint8_t *registers, const uint8_t *from, size_t count)
{
	size_t i = 0;

#pragma GCC unroll 4
	for (; i + 16 <= count; i += 16)
		vst1q_u8(registers + i,
				 vmaxq_u8(vld1q_u8(registers + i), vld1q_u8(from + i)));
	hll_portable_kernels.merge(registers + i, from + i, count - i);
}

/* In each 64-bit lane, moves the fields at bit `from` to bit `to`. */
static inline uint64x2_t
move_fields(uint64x2_t lanes, uint64_t mask, int from, int to)
{
	uint64x2_t keep = vdupq_n_u64(mask);
	uint64x2_t upper = vshlq_u64(lanes, vdupq_n_s64(-from)) & keep;

	return (lanes & keep) | vshlq_u64(upper, vdupq_n_s64(to));
}

static inline uint8x16_t
lane_shuffle(int size, HllBitOrder order, bool into_lanes)
{
	uint8_t sources[16];

	hll_lane_shuffle(sources, size, order, into_lanes);
	return vld1q_u8(sources);
}

static void
pack(uint8_t *packed, const uint8_t *registers, size_t count, int width,
	 HllBitOrder order)
{
	HllFieldMasks masks = hll_field_masks(width);
	uint8x16_t into_lanes = lane_shuffle(8, order, true);
	uint8x16_t out_of_lanes = lane_shuffle(width, order, false);

	/* Each step stores 16 bytes, and the next overwrites the spare ones. */
	for (; count / 8 * width >= 16;
		 count -= 16, registers += 16, packed += 2 * width)
	{
		uint64x2_t lanes =
			vreinterpretq_u64_u8(vqtbl1q_u8(vld1q_u8(registers), into_lanes));

		lanes = move_fields(lanes, masks.one, 8, width);
		lanes = move_fields(lanes, masks.two, 16, 2 * width);
		lanes = move_fields(lanes, masks.four, 32, 4 * width);
		vst1q_u8(packed, vqtbl1q_u8(vreinterpretq_u8_u64(lanes), out_of_lanes));
	}
	hll_portable_kernels.pack(packed, registers, count, width, order);
}

static void
unpack(uint8_t *registers, const uint8_t *packed, size_t count, int width,
	   HllBitOrder order)
{
	HllFieldMasks masks = hll_field_masks(width);
	uint8x16_t into_lanes = lane_shuffle(width, order, true);
	uint8x16_t out_of_lanes = lane_shuffle(8, order, false);

	for (; count / 8 * width >= 16;
		 count -= 16, registers += 16, packed += 2 * width)
	{
		uint64x2_t lanes =
			vreinterpretq_u64_u8(vqtbl1q_u8(vld1q_u8(packed), into_lanes));

		lanes = move_fields(lanes, masks.four, 4 * width, 32);
		lanes = move_fields(lanes, masks.two, 2 * width, 16);
		lanes = move_fields(lanes, masks.one, width, 8);
		vst1q_u8(registers,
				 vqtbl1q_u8(vreinterpretq_u8_u64(lanes), out_of_lanes));
	}
	hll_portable_kernels.unpack(registers, packed, count, width, order);
}

/* Counts four values at a time, over the range that a block holds. */
static void
count_block(uint32_t *counts, const uint8_t *registers, size_t count)
{
	uint8x16_t low = vld1q_u8(registers);
	uint8x16_t high = low;

	for (size_t i = 16; i < count; i += 16)
	{
		low = vminq_u8(low, vld1q_u8(registers + i));
		high = vmaxq_u8(high, vld1q_u8(registers + i));
	}
	for (unsigned value = vminvq_u8(low) & ~3U; value <= vmaxvq_u8(high);
		 value += 4)
	{
		uint8x16_t tallies[4] = {{0}};

		for (size_t i = 0; i < count; i += 16)
		{
#pragma GCC unroll 4
			for (unsigned k = 0; k < 4; k++)
				tallies[k] -=
					vceqq_u8(vld1q_u8(registers + i), vdupq_n_u8(value + k));
		}
#pragma GCC unroll 4
		for (unsigned k = 0; k < 4; k++)
			counts[value + k] += vaddlvq_u8(tallies[k]);
	}
}

static void
histogram(uint32_t *counts, const uint8_t *registers, size_t count)
{
	while (count >= 16)
	{
		size_t block = HLL_MIN(count / 16 * 16, HLL_HISTOGRAM_BLOCK);

		count_block(counts, registers, block);
		registers += block;
		count -= block;
	}
	hll_portable_kernels.histogram(counts, registers, count);
}

static size_t
find_above(uint16_t *indexes, const uint8_t *registers, const uint8_t *floor,
		   size_t count)
{
	uint16_t *end = indexes;
	size_t i = 0;

	for (; i + 64 <= count; i += 64)
	{
		uint8x16x4_t above;

#pragma GCC unroll 4
		for (size_t k = 0; k < 4; k++)
			above.val[k] = vcgtq_u8(vld1q_u8(registers + i + 16 * k),
									vld1q_u8(floor + i + 16 * k));
		end = hll_list_ones(end, bytes_to_bits(above), i);
	}
	return hll_list_above(end, registers, floor, i, count) - indexes;
}

static size_t
count_ones(const uint8_t *bits, size_t size)
{
	uint32x4_t ones = vdupq_n_u32(0);

	for (; size >= 32; size -= 32, bits += 32)
		ones = vpadalq_u16(ones, vpaddlq_u8(vcntq_u8(vld1q_u8(bits)) +
											vcntq_u8(vld1q_u8(bits + 16))));
	return vaddlvq_u32(ones) + hll_portable_kernels.count_ones(bits, size);
}

static size_t
find_ones(uint8_t *positions, const uint8_t *bits, size_t size)
{
	uint8_t *end = positions;

	for (; size >= 32; size -= 32, bits += 32)
	{
#pragma GCC unroll 4
		for (size_t i = 0; i < 32; i += 8)
		{
			/* Running sums of the bytes' counts: no store waits for the last.
			 */
			uint64_t ends =
				vget_lane_u64(vreinterpret_u64_u8(vcnt_u8(vld1_u8(bits + i))),
							  0) *
				HLL_EVERY_BYTE;

#pragma GCC unroll 8
			for (size_t j = 0; j < 8; j++)
				hll_store_le64(end + (ends << 8 >> 8 * j & 0xff),
							   hll_one_positions[bits[i + j]] |
								   8 * (i + j) * HLL_EVERY_BYTE);
			end += ends >> 56;
		}
	}
	return end - positions + hll_portable_kernels.find_ones(end, bits, size);
}

static void
merge_symbols(uint8_t *registers, const uint8_t *positions,
			  const uint8_t *low_bits, const uint8_t values[HLL_RICE_SYMBOLS],
			  size_t count)
{
	uint8x16x2_t table = vld1q_u8_x2(values);

	for (size_t i = 0; i < count; i += 16)
	{
		uint8x16_t symbols =
			vld1q_u8(positions + i) + ~vld1q_u8(positions + i - 1);

		if (low_bits != NULL)
			symbols += symbols - bits_to_bytes(low_bits + i / 8);
		symbols &= vdupq_n_u8(HLL_RICE_SYMBOLS - 1);
		vst1q_u8(registers + i,
				 vmaxq_u8(vld1q_u8(registers + i), vqtbl2q_u8(table, symbols)));
	}
}

/* Writes 16 unary codes, given their lengths. */
static inline void
write_unary(HllBitWriter *writer, uint8x16_t lengths)
{
	const uint32x4_t one = vdupq_n_u32(1);
	/* Running sums in each 32-bit lane: where each of four codes ends. */
	uint32x4_t ends = vmulq_n_u32(vreinterpretq_u32_u8(lengths), 0x01010101);
	uint32x4_t totals = ends >> 24;

	if (!HLL_LIKELY(vmaxvq_u32(totals) <= HLL_MAX_BITS_AT_ONCE / 2))
	{
		uint8_t each[16];

		vst1q_u8(each, lengths);
		hll_write_unary(writer, each, 16);
		return;
	}

	/* A shift by a vector reads only the low byte of each lane. */
	uint64x2_t codes = vreinterpretq_u64_u32(
		(vshlq_u32(one, vreinterpretq_s32_u32(ends)) |
		 vshlq_u32(one, vreinterpretq_s32_u32(ends >> 8)) |
		 vshlq_u32(one, vreinterpretq_s32_u32(ends >> 16)) |
		 vshlq_u32(one, vreinterpretq_s32_u32(totals))) >>
		1);
	uint64x2_t sizes = vpaddlq_u32(totals);

	codes = (codes & UINT32_MAX) |
			vshlq_u64(codes >> 32, vreinterpretq_s64_u32(totals));
	hll_write_bits(writer, codes[0], sizes[0]);
	hll_write_bits(writer, codes[1], sizes[1]);
}

static void
write_symbols(uint8_t *unary, uint8_t *low_bits, const uint8_t *registers,
			  const uint8_t symbols[HLL_RICE_VALUES], size_t count)
{
	const uint8x16_t one = vdupq_n_u8(1);
	HllBitWriter writer = {unary, 0, 0};
	uint8x16x4_t table = vld1q_u8_x4(symbols);

	for (size_t i = 0; i < count; i += 64)
	{
		uint8x16x4_t odd;

#pragma GCC unroll 4
		for (size_t k = 0; k < 4; k++)
		{
			uint8x16_t found =
				vqtbl4q_u8(table, vld1q_u8(registers + i + 16 * k));

			odd.val[k] = vtstq_u8(found, one);
			write_unary(&writer, (low_bits != NULL ? found >> 1 : found) + one);
		}
		if (low_bits != NULL)
			hll_store_le64(low_bits + i / 8, bytes_to_bits(odd));
	}
}

const HllKernels hll_neon_kernels = {
	.name = "neon",
	.merge = merge,
	.pack = pack,
	.unpack = unpack,
	.histogram = histogram,
	.find_above = find_above,
	.count_ones = count_ones,
	.find_ones = find_ones,
	.merge_symbols = merge_symbols,
	.write_symbols = write_symbols,
};

#endif
