#include "wire.h"

#include "output.h"

HllStatus
hll_wire_parse(const uint8_t *bytes, size_t size, HllView *view)
{
	if (hll_redis_recognises(bytes, size))
		return hll_redis_parse(bytes, size, view);
	return hll_spec_parse(bytes, size, view);
}

HllBytes
hll_wire_write(HllSketch *sketch, size_t reserved,
			   const HllAllocator *allocator)
{
	if (sketch->shape.params.family == HLL_REDIS)
		return hll_redis_write(sketch, reserved, allocator);
	return hll_spec_write(sketch, reserved, allocator);
}

/* Stored bodies are canonical, so one of the wire's type is the wire's body. */
static bool
has_spec_body(const HllView *stored)
{
	if (stored->shape.params.family == HLL_REDIS)
		return false;
	return stored->shape.kind != HLL_REGISTERS ||
		   (stored->encoding == HLL_AS_ENTRIES &&
			hll_spec_encoding(stored->shape, stored->count) == HLL_AS_ENTRIES);
}

HllBytes
hll_wire_from_stored(const HllView *stored, size_t reserved,
					 const HllAllocator *allocator)
{
	if (has_spec_body(stored))
		return hll_copy_view(HLL_SPEC_VERSION, stored, reserved, allocator);

	HllSketch sketch;

	hll_sketch_load(&sketch, stored, allocator);

	HllBytes result = hll_wire_write(&sketch, reserved, allocator);

	hll_sketch_clear(&sketch);
	return result;
}
