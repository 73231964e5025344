/*
 * The kernels for AVX-512, with its byte permutes and compression.
 */
#include "kernels_x86.h"

#ifdef __x86_64__

#define CODE_BLOCK 512

/* 0, 1, 2... */
static inline AVX512 __m512i
first_64_bytes(void)
{
	return _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7) * (8 * HLL_EVERY_BYTE) +
		   0x0706050403020100;
}

/*
 * The byte permutation that moves eight groups of `size` bytes into 64-bit
 * lanes, or out of them. Bytes that no group fills are left unspecified.
 */
static inline AVX512 __m512i
lane_permutation(int size, HllBitOrder order, bool into_lanes)
{
	uint8_t sources[64] = {0};

	for (int lane = 0; lane < 8; lane++)
		for (int byte = 0; byte < size; byte++)
		{
			int in_lanes =
				8 * lane +
				(order == HLL_TOP_BIT_FIRST ? size - 1 - byte : byte);

			if (into_lanes)
				sources[in_lanes] = size * lane + byte;
			else
				sources[size * lane + byte] = in_lanes;
		}
	return _mm512_loadu_si512(sources);
}

/* In each 64-bit lane, moves the fields at bit `from` down to bit `to`. */
static inline AVX512 __m512i
join_fields(__m512i lanes, uint64_t mask, int from, int to)
{
	__m512i keep = _mm512_set1_epi64((int64_t) mask);
	__m512i upper = _mm512_srlv_epi64(lanes, _mm512_set1_epi64(from)) & keep;

	return (lanes & keep) | _mm512_sllv_epi64(upper, _mm512_set1_epi64(to));
}

static AVX512 void
pack(uint8_t *packed, const uint8_t *registers, size_t count, int width,
	 HllBitOrder order)
{
	HllFieldMasks masks = hll_field_masks(width);
	__m512i into_lanes = lane_permutation(8, order, true);
	__m512i out_of_lanes = lane_permutation(width, order, false);
	size_t step = (size_t) 8 * width;

	for (; count >= 64; count -= 64, registers += 64, packed += step)
	{
		__m512i lanes =
			_mm512_shuffle_epi8(_mm512_loadu_si512(registers), into_lanes);

		lanes = join_fields(lanes, masks.one, 8, width);
		lanes = join_fields(lanes, masks.two, 16, 2 * width);
		lanes = join_fields(lanes, masks.four, 32, 4 * width);
		_mm512_mask_storeu_epi8(packed, _bzhi_u64(UINT64_MAX, step),
								_mm512_permutexvar_epi8(out_of_lanes, lanes));
	}
	hll_portable_kernels.pack(packed, registers, count, width, order);
}

static AVX512 void
unpack(uint8_t *registers, const uint8_t *packed, size_t count, int width,
	   HllBitOrder order)
{
	uint64_t fields = order == HLL_TOP_BIT_FIRST ? UINT64_C(0x0001020304050607)
												 : UINT64_C(0x0706050403020100);
	__m512i starts = _mm512_set1_epi64((int64_t) (fields * width));
	__m512i mask = _mm512_set1_epi8((char) ((1 << width) - 1));
	__m512i into_lanes = lane_permutation(width, order, true);
	size_t step = (size_t) 8 * width;

	for (; count >= 64; count -= 64, registers += 64, packed += step)
	{
		__m512i lanes = _mm512_permutexvar_epi8(
			into_lanes,
			_mm512_maskz_loadu_epi8(_bzhi_u64(UINT64_MAX, step), packed));

		_mm512_storeu_si512(registers,
							_mm512_multishift_epi64_epi8(starts, lanes) & mask);
	}
	hll_portable_kernels.unpack(registers, packed, count, width, order);
}

static AVX512 void
merge(uint8_t *registers, const uint8_t *from, size_t count)
{
	size_t i = 0;

	for (; i + 64 <= count; i += 64)
		_mm512_storeu_si512(registers + i,
							_mm512_max_epu8(_mm512_loadu_si512(registers + i),
											_mm512_loadu_si512(from + i)));
	hll_portable_kernels.merge(registers + i, from + i, count - i);
}

static AVX512 void
histogram(uint32_t *counts, const uint8_t *registers, size_t count)
{
	while (count >= 64)
	{
		size_t block = HLL_MIN(count / 64 * 64, HLL_HISTOGRAM_BLOCK);
		unsigned value;
		unsigned greatest;

		value_range(registers, block, &value, &greatest);
		for (; value <= greatest; value += 4)
		{
			uint64_t tallies[4] = {0};

			for (size_t i = 0; i < block; i += 64)
			{
#pragma GCC unroll 4
				for (unsigned k = 0; k < 4; k++)
					tallies[k] += __builtin_popcountll(_mm512_cmpeq_epi8_mask(
						_mm512_loadu_si512(registers + i),
						_mm512_set1_epi8((char) (value + k))));
			}
			for (unsigned k = 0; k < 4 && value + k <= greatest; k++)
				counts[value + k] += tallies[k];
		}
		registers += block;
		count -= block;
	}
	hll_portable_kernels.histogram(counts, registers, count);
}

/* Appends the indexes whose bits are set; returns the new end. */
static inline AVX512 uint16_t *
list_indexes(uint16_t *end, __m512i indexes, uint32_t bits)
{
	unsigned count = __builtin_popcount(bits);

	_mm512_mask_storeu_epi16(end, _bzhi_u32(~0U, count),
							 _mm512_maskz_compress_epi16(bits, indexes));
	return end + count;
}

static AVX512 size_t
find_above(uint16_t *indexes, const uint8_t *registers, const uint8_t *floor,
		   size_t count)
{
	const __m512i step = _mm512_set1_epi16(32);
	__m512i next =
		_mm512_cvtepu8_epi16(_mm512_castsi512_si256(first_64_bytes()));
	uint16_t *end = indexes;
	size_t i = 0;

	for (; i + 64 <= count; i += 64)
	{
		uint64_t bits = _mm512_cmpgt_epu8_mask(
			_mm512_loadu_si512(registers + i), _mm512_loadu_si512(floor + i));

		end = list_indexes(end, next, (uint32_t) bits);
		next = _mm512_add_epi16(next, step);
		end = list_indexes(end, next, bits >> 32);
		next = _mm512_add_epi16(next, step);
	}
	return hll_list_above(end, registers, floor, i, count) - indexes;
}

static AVX512 size_t
count_ones(const uint8_t *bits, size_t size)
{
	__m512i ones = {0};

	for (; size >= 64; size -= 64, bits += 64)
		ones += _mm512_popcnt_epi64(_mm512_loadu_si512(bits));
	return _mm512_reduce_add_epi64(ones) +
		   hll_avx2_kernels.count_ones(bits, size);
}

static AVX512 size_t
find_ones(uint8_t *positions, const uint8_t *bits, size_t size)
{
	const __m512i first_64 = first_64_bytes();
	uint8_t *end = positions;

	for (; size >= 32; size -= 32, bits += 32)
	{
#pragma GCC unroll 4
		for (size_t j = 0; j < 32; j += 8)
		{
			uint64_t word = hll_load_le64(bits + j);

			_mm512_storeu_si512(
				end, _mm512_maskz_compress_epi8(
						 word, first_64 | _mm512_set1_epi8((char) (8 * j))));
			end += __builtin_popcountll(word);
		}
	}
	return end - positions + hll_portable_kernels.find_ones(end, bits, size);
}

static AVX512 void
merge_symbols(uint8_t *registers, const uint8_t *positions,
			  const uint8_t *low_bits, const uint8_t values[HLL_RICE_SYMBOLS],
			  size_t count)
{
	/* A gap is one more than its zeros, so the table is turned to match. */
	__m512i table = _mm512_permutexvar_epi8(
		_mm512_sub_epi8(first_64_bytes(),
						_mm512_set1_epi8(low_bits != NULL ? 2 : 1)),
		_mm512_broadcast_i64x4(load(values)));

	for (size_t i = 0; i < count; i += 64)
	{
		__m512i symbols =
			_mm512_sub_epi8(_mm512_loadu_si512(positions + i),
							_mm512_loadu_si512(positions + i - 1));

		if (low_bits != NULL)
		{
			symbols = _mm512_add_epi8(symbols, symbols);
			symbols =
				_mm512_mask_add_epi8(symbols, hll_load_le64(low_bits + i / 8),
									 symbols, _mm512_set1_epi8(1));
		}
		_mm512_storeu_si512(
			registers + i,
			_mm512_max_epu8(_mm512_loadu_si512(registers + i),
							_mm512_permutexvar_epi8(symbols, table)));
	}
}

/*
 * Unary codes on their way out. Each has a byte of `ends`, with its 1 bit, and
 * a byte of `masks`, with all its bits. Eight that include a longer code than a
 * byte can hold have a full mask.
 */
typedef struct Codes
{
	uint64_t ends[CODE_BLOCK / 8];
	uint64_t masks[CODE_BLOCK / 8];
	uint8_t lengths[CODE_BLOCK];
} Codes;

static inline AVX512 void
prepare_codes(Codes *codes, size_t at, __m512i zeros)
{
	const __m512i one = _mm512_set1_epi8(1);
	__m512i ends = _mm512_shuffle_epi8(
		_mm512_set1_epi64((int64_t) UINT64_C(0x8040201008040201)), zeros);

	_mm512_storeu_si512(codes->ends + at / 8, ends);
	_mm512_storeu_si512(codes->masks + at / 8,
						_mm512_mask_set1_epi64(
							ends | _mm512_sub_epi8(ends, one),
							_mm512_test_epi64_mask(zeros, _mm512_set1_epi8(~7)),
							-1));
	_mm512_storeu_si512(codes->lengths + at, _mm512_add_epi8(zeros, one));
}

static inline AVX512 void
write_codes(HllBitWriter *writer, const Codes *codes, size_t count)
{
	for (size_t i = 0; i < count / 8; i += 2)
	{
		uint64_t first = __builtin_popcountll(codes->masks[i]);
		uint64_t total = first + __builtin_popcountll(codes->masks[i + 1]);

		if (HLL_LIKELY(total <= HLL_MAX_BITS_AT_ONCE))
			hll_write_bits(
				writer,
				_pext_u64(codes->ends[i], codes->masks[i]) |
					_pext_u64(codes->ends[i + 1], codes->masks[i + 1]) << first,
				total);
		else
			hll_write_unary(writer, codes->lengths + 8 * i, 16);
	}
}

static AVX512 void
write_symbols(uint8_t *unary, uint8_t *low_bits, const uint8_t *registers,
			  const uint8_t symbols[HLL_RICE_VALUES], size_t count)
{
	HllBitWriter writer = {unary, 0, 0};
	__m512i table = _mm512_loadu_si512(symbols);
	_Alignas(64) Codes codes;

	for (size_t first = 0; first < count; first += CODE_BLOCK)
	{
		size_t block = HLL_MIN(count - first, CODE_BLOCK);

		for (size_t i = 0; i < block; i += 64)
		{
			__m512i found = _mm512_permutexvar_epi8(
				_mm512_loadu_si512(registers + first + i), table);

			if (low_bits != NULL)
			{
				hll_store_le64(
					low_bits + (first + i) / 8,
					_mm512_test_epi8_mask(found, _mm512_set1_epi8(1)));
				found = _mm512_srli_epi16(found, 1) & _mm512_set1_epi8(0x7f);
			}
			prepare_codes(&codes, i, found);
		}
		write_codes(&writer, &codes, block);
	}
}

const HllKernels hll_avx512_kernels = {
	.name = "avx512",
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
