/*
 * Serialized aggregate states. The input is two of them, to be combined, after
 * two bytes that give the size of the first.
 */
#include "checks.h"

#include "core/partial.h"

static void
combine(HllSketch *sketch, HllBytes state)
{
	HllShape before = sketch->shape;

	if (hll_partial_merge(sketch, state.data, state.size).code != HLL_OK)
		CHECK(hll_shape_equal(sketch->shape, before));
}

void
fuzz(const uint8_t *data, size_t size)
{
	if (size < 2)
		return;

	size_t first = HLL_MIN((size_t) data[0] << 8 | data[1], size - 2);
	HllSketch sketch = hll_sketch_identity(heap);
	HllSketch copy = hll_sketch_identity(heap);

	combine(&sketch, bytes_copy(data + 2, first));
	combine(&sketch, bytes_copy(data + 2 + first, size - 2 - first));
	if (sketch.shape.params.family == HLL_MURMUR3)
	{
		HllBytes state = hll_partial_write(&sketch, 0, &heap);

		CHECK_OK(hll_partial_merge(&copy, state.data, state.size));
		CHECK(bytes_equal(hll_partial_write(&copy, 0, &heap), state));
	}
	check_safe_to_use(&sketch);
}
