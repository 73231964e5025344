/*
 * The kernels for AVX2.
 */
#include "kernels_x86.h"

#ifdef __x86_64__

static inline AVX2 void
store(void *to, __m256i vector)
{
	_mm256_storeu_si256(to, vector);
}

static inline AVX2 __m256i
load_twice(const uint8_t *from)
{
	return _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *) from));
}

/* Looks up indexes below 32. Bits 5 and 6 are ignored. */
static inline AVX2 __m256i
look_up(__m256i first_half, __m256i second_half, __m256i indexes)
{
	return _mm256_blendv_epi8(_mm256_shuffle_epi8(first_half, indexes),
							  _mm256_shuffle_epi8(second_half, indexes),
							  _mm256_slli_epi16(indexes, 3));
}

static AVX2 void
merge(uint8_t *registers, const uint8_t *from, size_t count)
{
	size_t i = 0;

	for (; i + 32 <= count; i += 32)
		store(registers + i,
			  _mm256_max_epu8(load(registers + i), load(from + i)));
	hll_portable_kernels.merge(registers + i, from + i, count - i);
}

/* In each 64-bit lane, moves the fields at bit `from` to bit `to`. */
static inline AVX2 __m256i
move_fields(__m256i lanes, uint64_t mask, int from, int to)
{
	__m256i keep = _mm256_set1_epi64x((int64_t) mask);
	__m256i upper = _mm256_srlv_epi64(lanes, _mm256_set1_epi64x(from)) & keep;

	return (lanes & keep) | _mm256_sllv_epi64(upper, _mm256_set1_epi64x(to));
}

static inline AVX2 __m256i
lane_shuffle(int size, HllBitOrder order, bool into_lanes)
{
	uint8_t sources[16];

	hll_lane_shuffle(sources, size, order, into_lanes);
	return load_twice(sources);
}

static AVX2 void
pack(uint8_t *packed, const uint8_t *registers, size_t count, int width,
	 HllBitOrder order)
{
	HllFieldMasks masks = hll_field_masks(width);
	__m256i into_lanes = lane_shuffle(8, order, true);
	__m256i out_of_lanes = lane_shuffle(width, order, false);
	size_t half = (size_t) 2 * width;

	/* Each half stores 16 bytes, and the next overwrites the spare ones. */
	for (; count / 8 * width >= half + 16;
		 count -= 32, registers += 32, packed += 2 * half)
	{
		__m256i lanes = _mm256_shuffle_epi8(load(registers), into_lanes);

		lanes = move_fields(lanes, masks.one, 8, width);
		lanes = move_fields(lanes, masks.two, 16, 2 * width);
		lanes = move_fields(lanes, masks.four, 32, 4 * width);
		lanes = _mm256_shuffle_epi8(lanes, out_of_lanes);
		_mm_storeu_si128((void *) packed, _mm256_castsi256_si128(lanes));
		_mm_storeu_si128((void *) (packed + half),
						 _mm256_extracti128_si256(lanes, 1));
	}
	hll_portable_kernels.pack(packed, registers, count, width, order);
}

static AVX2 void
unpack(uint8_t *registers, const uint8_t *packed, size_t count, int width,
	   HllBitOrder order)
{
	HllFieldMasks masks = hll_field_masks(width);
	__m256i into_lanes = lane_shuffle(width, order, true);
	__m256i out_of_lanes = lane_shuffle(8, order, false);
	size_t half = (size_t) 2 * width;

	for (; count / 8 * width >= half + 16;
		 count -= 32, registers += 32, packed += 2 * half)
	{
		__m256i lanes = _mm256_loadu2_m128i((const void *) (packed + half),
											(const void *) packed);

		lanes = _mm256_shuffle_epi8(lanes, into_lanes);
		lanes = move_fields(lanes, masks.four, 4 * width, 32);
		lanes = move_fields(lanes, masks.two, 2 * width, 16);
		lanes = move_fields(lanes, masks.one, width, 8);
		store(registers, _mm256_shuffle_epi8(lanes, out_of_lanes));
	}
	hll_portable_kernels.unpack(registers, packed, count, width, order);
}

/* Adds four 16-bit totals, held in one word, to the counts from `value` on. */
static inline void
add_four_counts(uint32_t *counts, unsigned value, uint64_t totals)
{
	for (unsigned k = 0; k < 4; k++)
		counts[(value + k) % HLL_HISTOGRAM_SIZE] += totals >> 16 * k & 0xffff;
}

static AVX2 void
histogram(uint32_t *counts, const uint8_t *registers, size_t count)
{
	while (count >= 32)
	{
		size_t block = HLL_MIN(count / 32 * 32, HLL_HISTOGRAM_BLOCK);
		unsigned value;
		unsigned greatest;

		value_range(registers, block, &value, &greatest);
		for (value &= ~3U; value <= greatest; value += 4)
		{
			__m256i tallies[4] = {{0}};
			__m256i totals = {0};

			for (size_t i = 0; i < block; i += 32)
			{
#pragma GCC unroll 4
				for (unsigned k = 0; k < 4; k++)
					tallies[k] = _mm256_sub_epi8(
						tallies[k], _mm256_cmpeq_epi8(
										load(registers + i),
										_mm256_set1_epi8((char) (value + k))));
			}
#pragma GCC unroll 4
			for (int k = 0; k < 4; k++)
				totals |= _mm256_slli_epi64(
					_mm256_sad_epu8(tallies[k], _mm256_setzero_si256()),
					16 * k);
			add_four_counts(counts, value,
							totals[0] + totals[1] + totals[2] + totals[3]);
		}
		registers += block;
		count -= block;
	}
	hll_portable_kernels.histogram(counts, registers, count);
}

static inline AVX2 uint32_t
bits_above(const uint8_t *registers, const uint8_t *floor)
{
	__m256i excess = _mm256_subs_epu8(load(registers), load(floor));

	return ~_mm256_movemask_epi8(
		_mm256_cmpeq_epi8(excess, _mm256_setzero_si256()));
}

static inline AVX2 __m128i
one_positions(size_t byte)
{
	return _mm_loadl_epi64((const void *) &hll_one_positions[byte]);
}

static AVX2 size_t
find_above(uint16_t *indexes, const uint8_t *registers, const uint8_t *floor,
		   size_t count)
{
	uint16_t *end = indexes;
	__m128i first = _mm_setzero_si128();
	size_t i = 0;

	/* A loop over the 1 bits would mispredict its end for every vector. */
	for (; i + 32 <= count; i += 32)
	{
		uint32_t bits = bits_above(registers + i, floor + i);

#pragma GCC unroll 4
		for (int shift = 0; shift < 32; shift += 8)
		{
			size_t byte = bits >> shift & 0xff;

			_mm_storeu_si128((void *) end,
							 _mm_cvtepu8_epi16(one_positions(byte)) | first);
			first = _mm_add_epi16(first, _mm_set1_epi16(8));
			end += __builtin_popcountll(byte);
		}
	}
	return hll_list_above(end, registers, floor, i, count) - indexes;
}

static AVX2 size_t
count_ones(const uint8_t *bits, size_t size)
{
	size_t ones = 0;
	size_t i = 0;

#pragma GCC unroll 4
	for (; i + 8 <= size; i += 8)
		ones += __builtin_popcountll(hll_load_le64(bits + i));
	return ones + hll_portable_kernels.count_ones(bits + i, size - i);
}

static AVX2 size_t
find_ones(uint8_t *positions, const uint8_t *bits, size_t size)
{
	uint8_t *end = positions;

	for (; size >= 32; size -= 32, bits += 32)
	{
		/* Sums in vector registers leave the integer units to the lookups. */
		__m128i first = _mm_setzero_si128();

#pragma GCC unroll 32
		for (size_t j = 0; j < 32; j++)
		{
			size_t byte = bits[j];

			_mm_storel_epi64((void *) end, one_positions(byte) | first);
			first = _mm_add_epi8(first, _mm_set1_epi8(8));
			end += __builtin_popcountll(byte);
		}
	}
	return end - positions + hll_portable_kernels.find_ones(end, bits, size);
}

/* 32 bits as 32 bytes of 0 or -1. */
static inline AVX2 __m256i
bits_to_bytes(const uint8_t *bits)
{
	const __m256i own_byte = _mm256_setr_epi64x(
		0, HLL_EVERY_BYTE, 2 * HLL_EVERY_BYTE, 3 * HLL_EVERY_BYTE);
	const __m256i own_bit =
		_mm256_set1_epi64x((int64_t) UINT64_C(0x8040201008040201));
	int32_t word;

	memcpy(&word, bits, sizeof(word));
	return _mm256_cmpeq_epi8(
		_mm256_shuffle_epi8(_mm256_set1_epi32(word), own_byte) & own_bit,
		own_bit);
}

static AVX2 void
merge_symbols(uint8_t *registers, const uint8_t *positions,
			  const uint8_t *low_bits, const uint8_t values[HLL_RICE_SYMBOLS],
			  size_t count)
{
	__m256i first_half = load_twice(values);
	__m256i second_half = load_twice(values + 16);

	for (size_t i = 0; i < count; i += 32)
	{
		__m256i symbols =
			_mm256_add_epi8(load(positions + i), ~load(positions + i - 1));

		if (low_bits != NULL)
			symbols = _mm256_sub_epi8(_mm256_add_epi8(symbols, symbols),
									  bits_to_bytes(low_bits + i / 8));
		symbols &= _mm256_set1_epi8(HLL_RICE_SYMBOLS - 1);
		store(registers + i,
			  _mm256_max_epu8(load(registers + i),
							  look_up(first_half, second_half, symbols)));
	}
}

/* Writes 32 unary codes, given their lengths. */
static inline AVX2 void
write_unary(HllBitWriter *writer, __m256i lengths)
{
	const __m256i one = _mm256_set1_epi32(1);
	const __m256i low_byte = _mm256_set1_epi32(0xff);
	const __m256i low_half = _mm256_set1_epi64x(0xffffffff);
	/* Running sums in each 32-bit lane: where each of four codes ends. */
	__m256i ends = _mm256_mullo_epi32(lengths, _mm256_set1_epi8(1));
	__m256i totals = _mm256_srli_epi32(ends, 24);

	if (!HLL_LIKELY(_mm256_movemask_epi8(_mm256_cmpgt_epi32(
						totals, _mm256_set1_epi32(HLL_MAX_BITS_AT_ONCE / 2))) ==
					0))
	{
		uint8_t each[32];

		store(each, lengths);
		hll_write_unary(writer, each, 32);
		return;
	}

	__m256i codes = _mm256_srli_epi32(
		_mm256_sllv_epi32(one, ends & low_byte) |
			_mm256_sllv_epi32(one, _mm256_srli_epi32(ends, 8) & low_byte) |
			_mm256_sllv_epi32(one, _mm256_srli_epi32(ends, 16) & low_byte) |
			_mm256_sllv_epi32(one, totals),
		1);

	codes = (codes & low_half) |
			_mm256_sllv_epi64(_mm256_srli_epi64(codes, 32), totals & low_half);
	totals = _mm256_sad_epu8(lengths, _mm256_setzero_si256());
#pragma GCC unroll 4
	for (int lane = 0; lane < 4; lane++)
		hll_write_bits(writer, codes[lane], totals[lane]);
}

static AVX2 void
write_symbols(uint8_t *unary, uint8_t *low_bits, const uint8_t *registers,
			  const uint8_t symbols[HLL_RICE_VALUES], size_t count)
{
	HllBitWriter writer = {unary, 0, 0};
	__m256i table[4] = {load_twice(symbols), load_twice(symbols + 16),
						load_twice(symbols + 32), load_twice(symbols + 48)};

	for (size_t i = 0; i < count; i += 32)
	{
		__m256i values = load(registers + i);
		__m256i found = _mm256_blendv_epi8(look_up(table[0], table[1], values),
										   look_up(table[2], table[3], values),
										   _mm256_slli_epi16(values, 2));

		if (low_bits != NULL)
		{
			int32_t low = _mm256_movemask_epi8(_mm256_slli_epi16(found, 7));

			memcpy(low_bits + i / 8, &low, sizeof(low));
			found = _mm256_srli_epi16(found, 1) & _mm256_set1_epi8(0x7f);
		}
		write_unary(&writer, _mm256_add_epi8(found, _mm256_set1_epi8(1)));
	}
}

const HllKernels hll_avx2_kernels = {
	.name = "avx2",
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
