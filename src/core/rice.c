/*
 *	| least value | greatest value | counts | low bits | unary codes |
 *
 * The counts say how many registers hold each value from least to greatest, as
 * LEB128 numbers. Values in use are numbered 0, 1, 2... from the most frequent,
 * the lower value first in a tie: that is a value's symbol.
 *
 * HLL_AS_RICE_1 keeps the low bit of each register's symbol in "low bits", and
 * the rest as that many 0 bits and a 1. HLL_AS_RICE_0 has no low bits, and the
 * whole symbol in unary. Bits fill each byte from its low end.
 */
#include "rice.h"

#include "spec.h"

#define MIN_LOG2M 6
#define UNARY_BLOCK 512 /* bytes decoded at a time */

static unsigned
low_bit_count(HllEncoding encoding)
{
	return encoding == HLL_AS_RICE_1;
}

static size_t
low_bits_size(HllParams params, HllEncoding encoding)
{
	return hll_register_count(params) / 8 * low_bit_count(encoding);
}

/* Lists the values in use by symbol. Returns how many, or 0 if too many. */
static size_t
rank_values(const uint32_t *counts, uint8_t values[HLL_RICE_SYMBOLS])
{
	uint32_t keys[HLL_RICE_VALUES] = {0};
	size_t used = 0;

	for (unsigned value = 0; value < HLL_RICE_VALUES; value++)
	{
		keys[used] =
			counts[value] * HLL_RICE_VALUES + (HLL_RICE_VALUES - 1 - value);
		used += counts[value] > 0;
	}
	if (used > HLL_RICE_SYMBOLS)
		return 0;
	keys[used] = 0;

	/* Counting the greater keys vectorises, where a sort would mispredict. */
	memset(values, 0, HLL_RICE_SYMBOLS);
	for (size_t i = 0; i < used; i++)
	{
		uint32_t symbol = 0;

		for (size_t j = 0; j < HLL_RICE_SYMBOLS; j++)
			symbol += (int32_t) keys[j] > (int32_t) keys[i];
		values[symbol] = HLL_RICE_VALUES - 1 - keys[i] % HLL_RICE_VALUES;
	}
	return used;
}

/* The size of the low bits and the unary codes. */
static size_t
codes_size(HllParams params, HllEncoding encoding, const uint32_t *counts,
		   const uint8_t *values, size_t used)
{
	size_t bits = 0;

	for (size_t symbol = 0; symbol < used; symbol++)
		bits +=
			counts[values[symbol]] * ((symbol >> low_bit_count(encoding)) + 1);
	return low_bits_size(params, encoding) + (bits + 7) / 8;
}

static size_t
write_histogram(uint8_t *bytes, const uint32_t *counts)
{
	unsigned least = 0;
	unsigned greatest = HLL_RICE_VALUES - 1;
	size_t size = 0;

	while (counts[least] == 0)
		least++;
	while (counts[greatest] == 0)
		greatest--;
	bytes[size++] = least;
	bytes[size++] = greatest;
	for (unsigned value = least; value <= greatest; value++)
	{
		uint32_t count = counts[value];

		for (; count >= 0x80; count >>= 7)
			bytes[size++] = 0x80 | (count & 0x7f);
		bytes[size++] = count;
	}
	return size;
}

bool
hll_rice_choose(HllParams params, const uint32_t counts[HLL_HISTOGRAM_SIZE],
				HllRiceCode *code)
{
	uint8_t histogram[HLL_RICE_MAX_HISTOGRAM_SIZE];
	uint8_t values[HLL_RICE_SYMBOLS];
	size_t used = rank_values(counts, values);
	size_t covered = 0;

	memset(code->symbols, 0, sizeof(code->symbols));
	for (size_t symbol = 0; symbol < used; symbol++)
	{
		code->symbols[values[symbol]] = symbol;
		covered += counts[values[symbol]];
	}
	if (params.log2m < MIN_LOG2M || covered != hll_register_count(params))
		return false;

	size_t size_0 = codes_size(params, HLL_AS_RICE_0, counts, values, used);
	size_t size_1 = codes_size(params, HLL_AS_RICE_1, counts, values, used);

	code->encoding = size_0 <= size_1 ? HLL_AS_RICE_0 : HLL_AS_RICE_1;
	code->size = write_histogram(histogram, counts) + HLL_MIN(size_0, size_1);
	return true;
}

void
hll_rice_write(uint8_t *body, HllParams params, const uint8_t *registers,
			   const uint32_t counts[HLL_HISTOGRAM_SIZE],
			   const HllRiceCode *code)
{
	uint8_t *low_bits = body + write_histogram(body, counts);
	size_t low_size = low_bits_size(params, code->encoding);

	hll_kernels->write_symbols(low_bits + low_size,
							   low_size > 0 ? low_bits : NULL, registers,
							   code->symbols, hll_register_count(params));
}

/* Reads a count of up to three bytes. Returns false if it does not end. */
static bool
read_count(const HllView *view, size_t *at, uint32_t *count)
{
	*count = 0;
	for (int shift = 0; shift <= 14 && *at < view->size; shift += 7)
	{
		uint8_t byte = view->body[(*at)++];

		*count |= (uint32_t) (byte & 0x7f) << shift;
		if (byte < 0x80)
			return true;
	}
	return false;
}

/* On success the view's body is what follows the histogram. */
HllStatus
hll_rice_parse_histogram(HllView *view, uint32_t counts[HLL_RICE_VALUES])
{
	HllParams params = view->shape.params;
	HllStatus malformed = HLL_FAILURE(HLL_BAD_HISTOGRAM, HLL_HEADER_SIZE, 0, 0);
	unsigned limit =
		params.family == HLL_REDIS
			? HLL_REDIS_MAX_RANK
			: HLL_MIN(hll_register_limit(params), HLL_RICE_VALUES - 1);
	size_t total = 0;
	size_t at = 2;

	if (params.log2m < MIN_LOG2M || view->size < at || view->body[1] > limit)
		return malformed;
	memset(counts, 0, HLL_RICE_VALUES * sizeof(uint32_t));
	for (unsigned value = view->body[0]; value <= view->body[1]; value++)
	{
		if (!read_count(view, &at, &counts[value]))
			return malformed;
		total += counts[value];
	}
	if (total != hll_register_count(params))
		return malformed;
	view->body += at;
	view->size -= at;
	return HLL_SUCCESS;
}

HllStatus
hll_rice_parse(HllView *view)
{
	HllParams params = view->shape.params;
	size_t low_size = low_bits_size(params, view->encoding);
	uint32_t counts[HLL_RICE_VALUES];

	HLL_TRY(hll_rice_parse_histogram(view, counts));

	size_t used = rank_values(counts, view->values);

	/* With a 1 bit for each register, decoding cannot leave its bounds. */
	if (used == 0 ||
		view->size !=
			codes_size(params, view->encoding, counts, view->values, used) ||
		hll_kernels->count_ones(view->body + low_size, view->size - low_size) !=
			hll_register_count(params))
		return HLL_FAILURE(HLL_BAD_RICE_CODE, HLL_HEADER_SIZE, 0, 0);
	view->shape.kind = HLL_REGISTERS;
	view->count = 0;
	return HLL_SUCCESS;
}

void
hll_rice_merge_into(const HllView *view, uint8_t *registers)
{
	size_t low_size = low_bits_size(view->shape.params, view->encoding);
	_Alignas(64) uint8_t buffer[64 + 64 + 8 * UNARY_BLOCK + HLL_KERNEL_SLACK];
	uint8_t *positions = buffer + 64;
	size_t merged = 0;
	size_t waiting = 0;

	/* The first code starts as if another had ended at position -1. */
	positions[-1] = 0xff;
	for (size_t at = low_size; at < view->size; at += UNARY_BLOCK)
	{
		waiting +=
			hll_kernels->find_ones(positions + waiting, view->body + at,
								   HLL_MIN(view->size - at, UNARY_BLOCK));

		size_t ready = waiting / 64 * 64;

		hll_kernels->merge_symbols(
			registers + merged, positions,
			low_size > 0 ? view->body + merged / 8 : NULL, view->values, ready);
		merged += ready;
		waiting -= ready;
		memmove(positions - 1, positions + ready - 1, 64);
	}
}
