/*
 *	byte 0		0xA0 | encoding. Wire formats start with 0x1_ or 'H'.
 *	bytes 1-2	the modifiers, as in params.c
 *	then		the body, in the shortest encoding of those in view.h
 *
 * The wire formats' own bodies are among the encodings, so no sketch is stored
 * larger than it travels.
 */
#include "stored.h"

#include "output.h"
#include "redis.h"

#define VERSION 0xA

static bool
is_rice(HllEncoding encoding)
{
	return encoding == HLL_AS_RICE_0 || encoding == HLL_AS_RICE_1;
}

static HllStatus
parse_header(const uint8_t *bytes, size_t size, HllView *view)
{
	HllParams params;

	if (size < HLL_HEADER_SIZE)
		return HLL_FAILURE(HLL_CUT_HEADER, size, size, HLL_HEADER_SIZE);
	if (bytes[0] >> 4 != VERSION)
		return HLL_FAILURE(HLL_BAD_VERSION, 0, bytes[0] >> 4, VERSION);
	HLL_TRY(hll_params_decode(bytes[1] << 8 | bytes[2], &params));
	view->encoding = bytes[0] & 15;
	view->shape.kind = hll_encoding_kind(view->encoding);
	view->body = bytes + HLL_HEADER_SIZE;
	view->size = size - HLL_HEADER_SIZE;

	bool is_valid =
		view->encoding <= HLL_AS_RICE_1 && view->encoding != HLL_AS_REDIS_RUNS;

	if (bytes[2] & HLL_REDIS_BIT)
	{
		params.family = HLL_REDIS;
		is_valid = hll_params_equal(params, HLL_REDIS_PARAMS) &&
				   view->encoding <= HLL_AS_RICE_1 &&
				   (view->shape.kind == HLL_EMPTY ||
					view->shape.kind == HLL_REGISTERS);
	}
	hll_params_store(&view->shape.params, params);
	return is_valid ? HLL_SUCCESS
					: HLL_FAILURE(HLL_BAD_TYPE, 0, view->encoding, 0);
}

HllStatus
hll_stored_parse(const uint8_t *bytes, size_t size, HllView *view)
{
	HLL_TRY(parse_header(bytes, size, view));
	if (is_rice(view->encoding))
		return hll_rice_parse(view);
	if (view->encoding == HLL_AS_REDIS_RUNS)
		return hll_redis_parse_runs(view, HLL_HEADER_SIZE);
	return hll_spec_parse_body(view);
}

HllStatus
hll_stored_shape(const uint8_t *bytes, size_t size, HllShape *shape)
{
	HllView view;

	HLL_TRY(parse_header(bytes, size, &view));
	*shape = view.shape;
	return HLL_SUCCESS;
}

HllStatus
hll_stored_summarize(const uint8_t *bytes, size_t size, size_t full_size,
					 HllSummary *summary)
{
	HllView view;

	HLL_TRY(parse_header(bytes, size, &view));
	summary->shape = view.shape;
	summary->hash_count =
		view.shape.kind == HLL_EXACT ? (full_size - HLL_HEADER_SIZE) / 8 : 0;
	summary->has_histogram = is_rice(view.encoding);
	if (!summary->has_histogram)
		return HLL_SUCCESS;
	memset(summary->counts, 0, sizeof(summary->counts));
	return hll_rice_parse_histogram(&view, summary->counts);
}

static void
count_value(void *counts, size_t index, unsigned value)
{
	(void) index;
	((uint32_t *) counts)[value]++;
	((uint32_t *) counts)[0]--;
}

void
hll_stored_histogram(const HllView *view, uint32_t counts[HLL_HISTOGRAM_SIZE],
					 HllAllocator allocator)
{
	if (hll_view_is_sparse(view))
	{
		/* Unlike the wire format, this one lists no register twice. */
		memset(counts, 0, HLL_HISTOGRAM_SIZE * sizeof(uint32_t));
		counts[0] = hll_register_count(view->shape.params);
		hll_view_visit(view, count_value, counts);
		return;
	}

	HllSketch sketch;

	hll_sketch_load(&sketch, view, &allocator);
	hll_sketch_histogram(&sketch, counts);
	hll_sketch_clear(&sketch);
}

typedef struct Choice
{
	HllEncoding encoding;
	size_t size;
} Choice;

static void
consider(Choice *best, HllEncoding encoding, size_t size)
{
	if (size < best->size)
		*best = (Choice){encoding, size};
}

static __attribute__((noinline)) HllBytes
write_registers(HllSketch *sketch, const uint8_t *registers, size_t reserved,
				const HllAllocator *allocator)
{
	HllParams params = sketch->shape.params;
	uint32_t counts[HLL_HISTOGRAM_SIZE] = {0};
	uint8_t runs[HLL_REDIS_MAX_RUNS_SIZE + HLL_KERNEL_SLACK];
	HllRiceCode rice;

	hll_kernels->histogram(counts, registers, hll_register_count(params));

	size_t filled = hll_register_count(params) - counts[0];
	size_t runs_size =
		params.family == HLL_REDIS ? hll_redis_write_runs(runs, registers) : 0;
	Choice best = {HLL_AS_ENTRIES,
				   hll_spec_body_size(sketch, HLL_AS_ENTRIES, filled)};

	consider(&best, HLL_AS_PACKED, hll_packed_size(params));
	if (runs_size > 0)
		consider(&best, HLL_AS_REDIS_RUNS, runs_size);
	if (hll_rice_choose(params, counts, &rice))
		consider(&best, rice.encoding, rice.size);

	HllBytes result = hll_start_sketch(VERSION << 4 | best.encoding, params,
									   best.size, reserved, allocator);
	uint8_t *body = result.data + reserved + HLL_HEADER_SIZE;

	if (is_rice(best.encoding))
		hll_rice_write(body, params, registers, counts, &rice);
	else if (best.encoding == HLL_AS_REDIS_RUNS)
		memcpy(body, runs, runs_size);
	else
		hll_spec_write_body(body, sketch, registers, best.encoding);
	return result;
}

HllBytes
hll_stored_write(HllSketch *sketch, size_t reserved,
				 const HllAllocator *allocator)
{
	HllBytes result;

	hll_sketch_settle(sketch);
	if (sketch->shape.kind == HLL_REGISTERS)
	{
		uint8_t *registers = hll_sketch_registers(sketch, allocator);

		result = write_registers(sketch, registers, reserved, allocator);
		hll_sketch_release_registers(sketch, registers, allocator);
		return result;
	}

	HllEncoding encoding = hll_spec_encoding(sketch->shape, 0);

	result = hll_start_sketch(VERSION << 4 | encoding, sketch->shape.params,
							  hll_spec_body_size(sketch, encoding, 0), reserved,
							  allocator);
	hll_spec_write_body(result.data + reserved + HLL_HEADER_SIZE, sketch, NULL,
						encoding);
	return result;
}

HllBytes
hll_stored_from_wire(const HllView *wire, uint8_t *events, size_t reserved,
					 const HllAllocator *allocator)
{
	HllSketch sketch;

	/* Hashes within the threshold have one form, so they need no decoding. */
	if (wire->shape.kind != HLL_REGISTERS &&
		wire->shape.params.family != HLL_REDIS &&
		wire->count <= hll_exact_limit(wire->shape.params))
		return hll_copy_view(VERSION, wire, reserved, allocator);
	hll_sketch_load(&sketch, wire, allocator);

	HllBytes result = hll_stored_write(&sketch, reserved, allocator);

	*events |= sketch.events;
	hll_sketch_clear(&sketch);
	return result;
}

HllBytes
hll_stored_insert(const HllView *view, uint64_t hash, size_t reserved,
				  const HllAllocator *allocator)
{
	size_t at = 0;

	for (size_t i = 0; i < view->count; i++)
		at += (int64_t) hll_view_hash(view, i) < (int64_t) hash;
	if (at < view->count && hll_view_hash(view, at) == hash)
		return (HllBytes){NULL, 0};

	HllBytes result =
		hll_start_sketch(VERSION << 4 | HLL_AS_HASHES, view->shape.params,
						 view->size + 8, reserved, allocator);
	uint8_t *body = result.data + reserved + HLL_HEADER_SIZE;

	memcpy(body, view->body, 8 * at);
	hll_store_be64(body + 8 * at, hash);
	memcpy(body + 8 * at + 8, view->body + 8 * at, view->size - 8 * at);
	return result;
}
