/*
 * An aggregate's state on its way to another process or machine: one byte of
 * events, then the stored format.
 */
#ifndef HLL_PARTIAL_H
#define HLL_PARTIAL_H

#include "stored.h"

/* The result starts with `reserved` bytes for the caller to fill. */
static inline HllBytes
hll_partial_write(HllSketch *sketch, size_t reserved,
				  const HllAllocator *allocator)
{
	HllBytes result = hll_stored_write(sketch, reserved + 1, allocator);

	result.data[reserved] = sketch->events;
	return result;
}

/* Validates a state and merges it into the sketch. */
static inline HllStatus
hll_partial_merge(HllSketch *sketch, const uint8_t *bytes, size_t size)
{
	HllView view;

	if (size == 0)
		return HLL_FAILURE(HLL_CUT_HEADER, 0, 0, 1 + HLL_HEADER_SIZE);
	HLL_TRY(hll_stored_parse(bytes + 1, size - 1, &view));
	sketch->events |= bytes[0];
	return hll_sketch_merge_view(sketch, &view);
}

#endif
