/*
 * The kernels in plain C, a 64-bit word at a time where that helps.
 */
#include "kernels_shared.h"

#define TOP_BITS (HLL_EVERY_BYTE << 7)

#define ONES(b) \
	(((b) &1) + ((b) >> 1 & 1) + ((b) >> 2 & 1) + ((b) >> 3 & 1) + \
	 ((b) >> 4 & 1) + ((b) >> 5 & 1) + ((b) >> 6 & 1) + ((b) >> 7 & 1))
#define PLACE(b, bit) \
	((uint64_t) ((b) >> (bit) &1) * (bit) << 8 * ONES((b) & ((1 << (bit)) - 1)))
#define POSITIONS(b) \
	(PLACE(b, 1) | PLACE(b, 2) | PLACE(b, 3) | PLACE(b, 4) | PLACE(b, 5) | \
	 PLACE(b, 6) | PLACE(b, 7))
#define FOR_4(f, b) f(b), f((b) + 1), f((b) + 2), f((b) + 3)
#define FOR_16(f, b) \
	FOR_4(f, b), FOR_4(f, (b) + 4), FOR_4(f, (b) + 8), FOR_4(f, (b) + 12)
#define FOR_64(f, b) \
	FOR_16(f, b), FOR_16(f, (b) + 16), FOR_16(f, (b) + 32), FOR_16(f, (b) + 48)
#define FOR_EACH_BYTE(f) \
	FOR_64(f, 0), FOR_64(f, 64), FOR_64(f, 128), FOR_64(f, 192)

const uint64_t hll_one_positions[256] = {FOR_EACH_BYTE(POSITIONS)};
static const uint8_t ones_in_byte[256] = {FOR_EACH_BYTE(ONES)};

/* The low bit of each of eight bytes, as one byte. */
static uint64_t
gather_low_bits(uint64_t bytes)
{
	return (bytes & HLL_EVERY_BYTE) * UINT64_C(0x0102040810204080) >> 56;
}

static void
merge(uint8_t *restrict registers, const uint8_t *restrict from, size_t count)
{
	for (size_t i = 0; i < count; i++)
		registers[i] = HLL_MAX(registers[i], from[i]);
}

static void
pack(uint8_t *packed, const uint8_t *registers, size_t count, int width,
	 HllBitOrder order)
{
	HllFieldMasks masks = hll_field_masks(width);
	bool top_first = order == HLL_TOP_BIT_FIRST;
	size_t left = count / 8 * width;

	for (; left > 0; left -= width, packed += width, registers += 8)
	{
		uint64_t word =
			top_first ? hll_load_be64(registers) : hll_load_le64(registers);

		word = (word & masks.one) | (word >> 8 & masks.one) << width;
		word = (word & masks.two) | (word >> 16 & masks.two) << 2 * width;
		word = (word & masks.four) | (word >> 32) << 4 * width;
		if (top_first)
			word = __builtin_bswap64(word << (64 - 8 * width));
		word = hll_le64(word);
		if (HLL_LIKELY(left >= sizeof(word)))
			memcpy(packed, &word, sizeof(word));
		else
			memcpy(packed, &word, width);
	}
}

static void
unpack(uint8_t *registers, const uint8_t *packed, size_t count, int width,
	   HllBitOrder order)
{
	HllFieldMasks masks = hll_field_masks(width);
	bool top_first = order == HLL_TOP_BIT_FIRST;
	size_t left = count / 8 * width;

	for (; left > 0; left -= width, packed += width, registers += 8)
	{
		uint64_t word = hll_load_short(packed, left);

		if (top_first)
			word = __builtin_bswap64(word) >> (64 - 8 * width);
		word = (word & masks.four) | (word >> 4 * width & masks.four) << 32;
		word = (word & masks.two) | (word >> 2 * width & masks.two) << 16;
		word = (word & masks.one) | (word >> width & masks.one) << 8;
		hll_store_le64(registers, top_first ? __builtin_bswap64(word) : word);
	}
}

static void
histogram(uint32_t *counts, const uint8_t *registers, size_t count)
{
	size_t i = 0;

	if (count >= HLL_HISTOGRAM_SIZE)
	{
		/* Neighbours often hold one value; apart, their counts do not wait. */
		uint32_t apart[4][HLL_HISTOGRAM_SIZE] = {{0}};

		for (; i + 8 <= count; i += 8)
		{
			uint64_t word = hll_load_le64(registers + i);

			if (word == 0)
			{
				counts[0] += 8;
				continue;
			}
#pragma GCC unroll 8
			for (int byte = 0; byte < 8; byte++)
				apart[byte % 4][word >> 8 * byte & 0xff]++;
		}
		for (int value = 0; value < HLL_HISTOGRAM_SIZE; value++)
			counts[value] += apart[0][value] + apart[1][value] +
							 apart[2][value] + apart[3][value];
	}
	for (; i < count; i++)
		counts[registers[i]]++;
}

static size_t
find_above(uint16_t *indexes, const uint8_t *registers, const uint8_t *floor,
		   size_t count)
{
	uint16_t *end = indexes;
	size_t i = 0;

	for (; i + 64 <= count; i += 64)
	{
		uint8_t above[64];
		uint64_t bits = 0;

		for (size_t j = 0; j < 64; j++)
			above[j] = registers[i + j] > floor[i + j];
		for (size_t j = 0; j < 64; j += 8)
			bits |= gather_low_bits(hll_load_le64(above + j)) << j;
		end = hll_list_ones(end, bits, i);
	}
	return hll_list_above(end, registers, floor, i, count) - indexes;
}

static size_t
count_ones(const uint8_t *bits, size_t size)
{
	size_t ones = 0;

	for (size_t i = 0; i < size; i += 8)
		ones += __builtin_popcountll(hll_load_short(bits + i, size - i));
	return ones;
}

static size_t
find_ones(uint8_t *positions, const uint8_t *bits, size_t size)
{
	size_t count = 0;
	size_t i = 0;

	/* Unrolled over 256 bits, each byte's first position is a constant. */
	for (; i + 32 <= size; i += 32)
	{
#pragma GCC unroll 32
		for (size_t j = 0; j < 32; j++)
		{
			uint8_t byte = bits[i + j];

			hll_store_le64(positions + count,
						   hll_one_positions[byte] | 8 * j * HLL_EVERY_BYTE);
			count += ones_in_byte[byte];
		}
	}
	for (; i < size; i++)
	{
		hll_store_le64(positions + count, hll_one_positions[bits[i]] |
											  8 * (i % 32) * HLL_EVERY_BYTE);
		count += ones_in_byte[bits[i]];
	}
	return count;
}

static void
merge_symbols(uint8_t *registers, const uint8_t *positions,
			  const uint8_t *low_bits, const uint8_t values[HLL_RICE_SYMBOLS],
			  size_t count)
{
	const uint8_t *previous = positions - 1;

	for (size_t i = 0; i < count; i += 64)
	{
		uint8_t block[64];

		for (size_t j = 0; j < 64; j++)
			block[j] = (uint8_t) (positions[i + j] - previous[i + j] - 1) %
					   HLL_RICE_SYMBOLS;
		for (size_t j = 0; low_bits != NULL && j < 64; j += 8)
		{
			uint64_t own_bit = low_bits[(i + j) / 8] * HLL_EVERY_BYTE &
							   UINT64_C(0x8040201008040201);
			uint64_t low = ((own_bit + ~TOP_BITS) & TOP_BITS) >> 7;

			hll_store_le64(block + j,
						   (hll_load_le64(block + j) << 1 | low) &
							   (HLL_RICE_SYMBOLS - 1) * HLL_EVERY_BYTE);
		}
#pragma GCC unroll 8
		for (size_t j = 0; j < 64; j++)
			block[j] = values[block[j]];
		merge(registers + i, block, 64);
	}
}

static void
write_symbols(uint8_t *unary, uint8_t *low_bits, const uint8_t *registers,
			  const uint8_t symbols[HLL_RICE_VALUES], size_t count)
{
	HllBitWriter writer = {unary, 0, 0};

	for (size_t i = 0; i < count; i += 8)
	{
		uint64_t lengths = 0;
		uint64_t codes = 0;
		unsigned total = 0;

#pragma GCC unroll 8
		for (int j = 0; j < 8; j++)
			lengths |= (uint64_t) symbols[registers[i + j]] << 8 * j;
		if (low_bits != NULL)
		{
			low_bits[i / 8] = (uint8_t) gather_low_bits(lengths);
			lengths = lengths >> 1 & ~TOP_BITS;
		}
		lengths += HLL_EVERY_BYTE;

#pragma GCC unroll 8
		for (int j = 0; j < 8; j++)
		{
			total += lengths >> 8 * j & 0xff;
			codes |= UINT64_C(1) << total % 64;
		}
		if (HLL_LIKELY(total <= HLL_MAX_BITS_AT_ONCE))
			hll_write_bits(&writer, codes >> 1, total);
		else
		{
			uint8_t each[8];

			hll_store_le64(each, lengths);
			hll_write_unary(&writer, each, 8);
		}
	}
}

const HllKernels hll_portable_kernels = {
	.name = "portable",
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
