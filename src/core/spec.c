/*
 *	byte 0		version (1) << 4 | type
 *	bytes 1-2	the modifiers, as in params.c
 *
 *	type 0		undefined: no body
 *	type 1		EMPTY: no body
 *	type 2		EXPLICIT: big-endian hashes, ascending as signed integers
 *	type 3		SPARSE: | index: log2m bits | value: regwidth bits | ... | zeros
 *| type 4		FULL: | register 0: regwidth bits | register 1 | ...
 *
 * Bit fields fill each byte from its top bit.
 */
#include "spec.h"

#include "output.h"

static HllStatus
expect_size(const HllView *view, size_t size)
{
	if (view->size != size)
		return HLL_FAILURE(HLL_BAD_SIZE, HLL_HEADER_SIZE, view->size, size);
	return HLL_SUCCESS;
}

static HllStatus
parse_hashes(HllView *view)
{
	size_t limit = (size_t) 8 * HLL_MAX_EXPTHRESH;

	if (view->size > limit)
		return HLL_FAILURE(HLL_TOO_LONG, HLL_HEADER_SIZE, view->size, limit);
	view->count = view->size / 8;
	if (view->size == 0)
	{
		view->encoding = HLL_AS_EMPTY;
		view->shape.kind = HLL_EMPTY;
	}
	if (view->size % 8 != 0)
		return HLL_FAILURE(HLL_CUT_HASH, HLL_HEADER_SIZE + 8 * view->count,
						   view->size % 8, 8);
	for (size_t i = 1; i < view->count; i++)
		if ((int64_t) hll_view_hash(view, i - 1) >=
			(int64_t) hll_view_hash(view, i))
			return HLL_FAILURE(HLL_UNSORTED_HASHES, HLL_HEADER_SIZE + 8 * i, 0,
							   0);
	return HLL_SUCCESS;
}

/* Any index and value are valid, in any order, so only the end can be wrong. */
static HllStatus
parse_entries(HllView *view)
{
	size_t width = hll_entry_width(view->shape.params);
	size_t limit = hll_register_count(view->shape.params) / 8 * width;
	size_t padding = view->size * 8 % width;

	if (view->size > limit)
		return HLL_FAILURE(HLL_TOO_LONG, HLL_HEADER_SIZE, view->size, limit);
	view->count = view->size * 8 / width;
	if (padding >= 8 || (padding > 0 && (view->body[view->size - 1] &
										 ((1U << padding) - 1)) != 0))
		return HLL_FAILURE(HLL_BAD_PADDING,
						   HLL_HEADER_SIZE + view->count * width / 8, padding,
						   width);
	return HLL_SUCCESS;
}

HllStatus
hll_spec_parse_body(HllView *view)
{
	view->shape.kind = hll_encoding_kind(view->encoding);
	view->count = 0;
	switch (view->encoding)
	{
		case HLL_AS_UNDEFINED:
		case HLL_AS_EMPTY:
			return expect_size(view, 0);
		case HLL_AS_HASHES:
			return parse_hashes(view);
		case HLL_AS_ENTRIES:
			return parse_entries(view);
		case HLL_AS_PACKED:
			return expect_size(view, hll_packed_size(view->shape.params));
		default:
			return HLL_FAILURE(HLL_BAD_TYPE, 0, view->encoding, 0);
	}
}

HllStatus
hll_spec_parse(const uint8_t *bytes, size_t size, HllView *view)
{
	if (size > 0 && bytes[0] >> 4 != HLL_SPEC_VERSION)
		return HLL_FAILURE(HLL_BAD_VERSION, 0, bytes[0] >> 4, HLL_SPEC_VERSION);
	if (size < HLL_HEADER_SIZE)
		return HLL_FAILURE(HLL_CUT_HEADER, size, size, HLL_HEADER_SIZE);
	HLL_TRY(hll_params_decode(bytes[1] << 8 | bytes[2], &view->shape.params));
	view->encoding = bytes[0] & 15;
	view->body = bytes + HLL_HEADER_SIZE;
	view->size = size - HLL_HEADER_SIZE;
	return hll_spec_parse_body(view);
}

static inline __attribute__((always_inline)) void
visit_entries(const HllView *view, HllVisitor visitor, void *context)
{
	HllParams params = view->shape.params;
	const uint8_t *body = view->body;
	size_t size = view->size;
	size_t width = hll_entry_width(params);

	for (size_t bit = 0, end = view->count * width; bit < end; bit += width)
	{
		uint64_t word =
			__builtin_bswap64(hll_load_short(body + bit / 8, size - bit / 8));
		uint64_t entry = word << bit % 8 >> (64 - width);
		unsigned value = entry & hll_register_limit(params);

		/* Padding can look like an entry, of value 0. */
		if (value != 0)
			visitor(context, entry >> params.regwidth, value);
	}
}

void
hll_spec_visit_entries(const HllView *view, HllVisitor visitor, void *context)
{
	visit_entries(view, visitor, context);
}

void
hll_spec_merge_entries(const HllView *view, uint8_t *registers)
{
	visit_entries(view, hll_raise_in_array, registers);
}

size_t
hll_spec_body_size(const HllSketch *sketch, HllEncoding encoding, size_t filled)
{
	if (encoding == HLL_AS_ENTRIES)
		return (filled * hll_entry_width(sketch->shape.params) + 7) / 8;
	if (encoding == HLL_AS_PACKED)
		return hll_packed_size(sketch->shape.params);
	return (size_t) 8 * sketch->set.count;
}

/* Writes bits from the top of each byte. Needs 8 bytes of slack. */
typedef struct EntryWriter
{
	uint8_t *next;
	uint64_t pending;
	size_t pending_count;
} EntryWriter;

/* Takes up to 56 bits, which two entries never exceed. */
static inline void
write_bits(EntryWriter *writer, uint64_t bits, size_t count)
{
	writer->pending = writer->pending << count | bits;
	writer->pending_count += count;
	hll_store_be64(writer->next,
				   writer->pending << (64 - writer->pending_count));
	writer->next += writer->pending_count / 8;
	writer->pending_count %= 8;
}

static inline uint64_t
entry_at(HllParams params, const uint8_t *registers, size_t index)
{
	return index << params.regwidth | registers[index];
}

static void
write_entries(uint8_t *body, HllParams params, const uint8_t *registers)
{
	size_t count = hll_register_count(params);
	size_t width = hll_entry_width(params);
	EntryWriter writer = {body, 0, 0};

	for (size_t first = 0; first < count; first += HLL_FILLED_BLOCK)
	{
		uint16_t offsets[HLL_FILLED_BLOCK];
		size_t found =
			hll_find_filled(offsets, registers + first, count - first);

		for (size_t i = 0; i + 1 < found; i += 2)
			write_bits(&writer,
					   entry_at(params, registers, first + offsets[i])
							   << width |
						   entry_at(params, registers, first + offsets[i + 1]),
					   2 * width);
		if (found % 2 != 0)
			write_bits(&writer,
					   entry_at(params, registers, first + offsets[found - 1]),
					   width);
	}
}

void
hll_spec_write_body(uint8_t *body, const HllSketch *sketch,
					const uint8_t *registers, HllEncoding encoding)
{
	HllParams params = sketch->shape.params;

	if (encoding == HLL_AS_ENTRIES)
		write_entries(body, params, registers);
	else if (encoding == HLL_AS_PACKED)
		hll_kernels->pack(body, registers, hll_register_count(params),
						  params.regwidth, HLL_TOP_BIT_FIRST);
	else
	{
		const uint64_t *hashes = sketch->set.words;

		for (size_t i = 0, count = sketch->set.count; i < count; i++)
			hll_store_be64(body + 8 * i, hashes[i]);
	}
}

HllBytes
hll_spec_write(HllSketch *sketch, size_t reserved,
			   const HllAllocator *allocator)
{
	HllParams params = sketch->shape.params;
	uint8_t *registers = NULL;
	size_t filled = 0;

	hll_sketch_settle(sketch);
	if (sketch->shape.kind == HLL_REGISTERS)
	{
		registers = hll_sketch_registers(sketch, allocator);
		filled = hll_count_filled(registers, hll_register_count(params));
	}

	HllEncoding encoding = hll_spec_encoding(sketch->shape, filled);
	HllBytes result = hll_start_sketch(
		HLL_SPEC_VERSION << 4 | encoding, params,
		hll_spec_body_size(sketch, encoding, filled), reserved, allocator);

	hll_spec_write_body(result.data + reserved + HLL_HEADER_SIZE, sketch,
						registers, encoding);
	hll_sketch_release_registers(sketch, registers, allocator);
	return result;
}
