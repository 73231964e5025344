/*
 * Every kernel table, the portable one too, against naive code. Trials run
 * through each table at each alignment, and each trial through the lengths.
 */
#include "suite.h"

#define ALIGNMENTS 64
#define TRIALS (ALIGNMENTS * kernel_table_count())
#define GUARD 0x5a

/* Every length up to several vectors, then those around each block size. */
#define FOR_LENGTHS(length) \
	for (size_t length = 0; (length) <= 4200; (length) = next_length(length))

static size_t
next_length(size_t length)
{
	if (length < 288 || length % 2048 < 2 || length % 2048 == 2047)
		return length + 1;
	return HLL_MIN(length + 1 + random_below(1500), length | 2047);
}

static HllBytes guards[64];
static size_t guard_count;

/* Zeros that end where their allocation does, after some guard bytes. */
static uint8_t *
buffer(size_t size)
{
	size_t alignment = trial / kernel_table_count();
	size_t offset = (alignment + 7 * guard_count) % ALIGNMENTS;
	uint8_t *block = hll_allocate_zeroed(&heap, offset + size);

	guards[guard_count++] = (HllBytes){memset(block, GUARD, offset), offset};
	return block + offset;
}

static void
release_buffers(void)
{
	for (; guard_count > 0; guard_count--)
		for (size_t i = 0; i < guards[guard_count - 1].size; i++)
			CHECK(guards[guard_count - 1].data[i] == GUARD);
	heap_release_all();
}

/* Values below the limit: from all of its range, from a band, or mostly 0. */
static uint8_t *
random_bytes(size_t size, unsigned limit)
{
	uint8_t *bytes = buffer(size);
	size_t style = random_below(4);
	size_t least = style == 1 ? random_below(limit) : 0;
	size_t span = style == 1 ? 1 + random_below(4) : limit;

	for (size_t i = 0; i < size; i++)
	{
		uint64_t word = random_word();

		if (style != 2 || word >> 59 == 0)
			bytes[i] = (least + (uint32_t) word % span) % limit;
	}
	return bytes;
}

static unsigned
bit_at(const uint8_t *bits, size_t position)
{
	return bits[position / 8] >> position % 8 & 1;
}

TEST(merge_keeps_the_greater, TRIALS)
{
	FOR_LENGTHS(count)
	{
		uint8_t *a = random_bytes(count, 256);
		uint8_t *b = random_bytes(count, 256);
		uint8_t *merged = memcpy(buffer(count), a, count);

		hll_kernels->merge(merged, b, count);
		for (size_t i = 0; i < count; i++)
			CHECK(merged[i] == HLL_MAX(a[i], b[i]));
		release_buffers();
	}
}

static void
check_packing(size_t count, int width, HllBitOrder order)
{
	size_t size = count / 8 * width;
	uint8_t *registers = random_bytes(count, 1U << width);
	uint8_t *expected = buffer(size);
	uint8_t *packed = memset(buffer(size), 0xff, size);
	uint8_t *unpacked = memset(buffer(count), 0xff, count);

	for (size_t i = 0; i < count; i++)
		put_bits(expected, i * width, width, registers[i], order);
	hll_kernels->pack(packed, registers, count, width, order);
	CHECK(memcmp(packed, expected, size) == 0);
	hll_kernels->unpack(unpacked, packed, count, width, order);
	CHECK(memcmp(unpacked, registers, count) == 0);
	release_buffers();
}

TEST(pack_and_unpack_place_each_bit, TRIALS)
{
	for (int width = 1; width <= 8; width++)
		for (size_t count = 0; count <= 224; count += 8)
		{
			check_packing(count, width, HLL_TOP_BIT_FIRST);
			check_packing(count, width, HLL_LOW_BIT_FIRST);
		}
}

TEST(histogram_adds_to_its_counts, TRIALS)
{
	FOR_LENGTHS(count)
	{
		uint8_t *registers = random_bytes(count, 256);
		uint32_t counts[HLL_HISTOGRAM_SIZE];

		for (unsigned value = 0; value < HLL_HISTOGRAM_SIZE; value++)
			counts[value] = value;
		hll_kernels->histogram(counts, registers, count);
		for (size_t i = 0; i < count; i++)
			counts[registers[i]]--;
		for (unsigned value = 0; value < HLL_HISTOGRAM_SIZE; value++)
			CHECK(counts[value] == value);
		release_buffers();
	}
}

TEST(find_above_lists_in_order, TRIALS)
{
	FOR_LENGTHS(count)
	{
		uint8_t *registers = random_bytes(count, 256);
		uint8_t *floor = random_bytes(count, 256);
		uint16_t *indexes = hll_allocate(&heap, count * sizeof(uint16_t));
		size_t found =
			hll_kernels->find_above(indexes, registers, floor, count);
		size_t expected = 0;

		for (size_t i = 0; i < count; i++)
			if (registers[i] > floor[i])
				CHECK(indexes[expected++] == i);
		CHECK(found == expected);
		release_buffers();
	}
}

TEST(ones_are_counted_and_found, TRIALS)
{
	FOR_LENGTHS(size)
	{
		uint8_t *bits = random_bytes(size, 256);
		size_t ones = hll_kernels->count_ones(bits, size);
		uint8_t *positions = buffer(ones + HLL_KERNEL_SLACK);
		size_t expected = 0;

		CHECK(hll_kernels->find_ones(positions, bits, size) == ones);
		for (size_t i = 0; i < size; i++)
			for (unsigned rest = bits[i]; rest != 0; rest &= rest - 1)
				CHECK(positions[expected++] ==
					  (8 * i + __builtin_ctz(rest)) % 256);
		CHECK(ones == expected);
		release_buffers();
	}
}

/* Vector tallies are narrow, and these inputs would overflow them. */
TEST(long_runs_of_one_value_are_counted, kernel_table_count())
{
	size_t count = (size_t) 1 << HLL_MAX_LOG2M;
	uint8_t *bytes = memset(hll_allocate(&heap, count), 0xff, count);
	uint32_t counts[HLL_HISTOGRAM_SIZE] = {0};

	hll_kernels->histogram(counts, bytes, count);
	CHECK(counts[0xff] == count);
	CHECK(hll_kernels->count_ones(bytes, count) == 8 * count);
}

/* Damaged codes give any positions, and every table must read them alike. */
static void
check_merge_symbols(size_t count, bool has_low_bits)
{
	uint8_t *positions = random_bytes(count + 1, 256);
	uint8_t *low_bits = has_low_bits ? random_bytes(count / 8, 256) : NULL;
	uint8_t *values = random_bytes(HLL_RICE_SYMBOLS, 256);
	uint8_t *before = random_bytes(count, 256);
	uint8_t *after = memcpy(buffer(count), before, count);

	hll_kernels->merge_symbols(after, positions + 1, low_bits, values, count);
	for (size_t i = 0; i < count; i++)
	{
		unsigned symbol = (uint8_t) (positions[i + 1] - positions[i] - 1);

		if (has_low_bits)
			symbol = 2 * symbol + bit_at(low_bits, i);
		CHECK(after[i] == HLL_MAX(before[i], values[symbol % 32]));
	}
	release_buffers();
}

static void
check_write_symbols(size_t count, bool has_low_bits)
{
	uint8_t *registers = random_bytes(count, HLL_RICE_VALUES);
	uint8_t *symbols = random_bytes(HLL_RICE_VALUES, 2U << random_below(5));
	uint8_t *low_bits = has_low_bits ? random_bytes(count / 8, 256) : NULL;
	uint8_t *expected = buffer(count * HLL_RICE_SYMBOLS / 8);
	size_t bits = 0;

	for (size_t i = 0; i < count; i++)
	{
		bits += symbols[registers[i]] >> has_low_bits;
		put_bits(expected, bits++, 1, 1, HLL_LOW_BIT_FIRST);
	}

	size_t size = (bits + 7) / 8;
	uint8_t *unary = memset(buffer(size + HLL_KERNEL_SLACK), 0xff, size);

	hll_kernels->write_symbols(unary, low_bits, registers, symbols, count);
	CHECK(memcmp(unary, expected, size) == 0);
	for (size_t i = 0; has_low_bits && i < count; i++)
		CHECK(bit_at(low_bits, i) == symbols[registers[i]] % 2);
	release_buffers();
}

TEST(symbols_are_written_and_merged, TRIALS)
{
	for (size_t count = 0; count <= 640; count += 64)
		for (int has_low_bits = 0; has_low_bits <= 1; has_low_bits++)
		{
			check_merge_symbols(count, has_low_bits);
			check_write_symbols(count, has_low_bits);
		}
}
