/*
 * The wire format of a sketch of either family. The first byte tells which.
 */
#ifndef HLL_WIRE_H
#define HLL_WIRE_H

#include "redis.h"
#include "spec.h"

extern HllStatus hll_wire_parse(const uint8_t *bytes, size_t size,
								HllView *view);

/* The results start with `reserved` bytes for the caller to fill. */
extern HllBytes hll_wire_write(HllSketch *sketch, size_t reserved,
							   const HllAllocator *allocator);
extern HllBytes hll_wire_from_stored(const HllView *stored, size_t reserved,
									 const HllAllocator *allocator);

#endif
