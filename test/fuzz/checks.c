#include "checks.h"

#include "core/estimate.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	use_kernels(size);
	fuzz(data, size);
	heap_release_all();
	return 0;
}

/* Three bytes can claim a million registers, which would slow every run. */
static bool
is_slow(HllShape shape)
{
	return shape.kind == HLL_REGISTERS && shape.params.log2m > 14;
}

static void
check_folds_alike(const HllView *view, HllSketch *sketch)
{
	HllParams lower = {5, 3, 0, 1, HLL_MURMUR3};
	HllSketch from_view = hll_sketch_empty(lower, heap);
	HllSketch from_sketch = hll_sketch_empty(lower, heap);

	hll_sketch_add(&from_view, UINT64_MAX);
	hll_sketch_add(&from_sketch, UINT64_MAX);
	CHECK(hll_sketch_merge_view(&from_view, view).code ==
		  hll_sketch_merge(&from_sketch, sketch).code);
	CHECK(from_view.shape.kind == from_sketch.shape.kind);
	/* A sketch over its threshold has lost its hashes, and a view has not. */
	if (view->shape.kind == sketch->shape.kind)
		CHECK(bytes_equal(wire_bytes(&from_view), wire_bytes(&from_sketch)));
}

void
check_round_trips(const HllView *view)
{
	HllSketch sketch = loaded_sketch(view);
	HllBytes stored = stored_bytes(&sketch);
	HllView from_stored = stored_view(stored);

	CHECK(hll_shape_equal(from_stored.shape, sketch.shape));
	if (is_slow(sketch.shape))
		return;

	HllBytes wire = wire_bytes(&sketch);
	HllView from_wire = wire_view(wire);

	CHECK(stored.size <= wire.size);
	CHECK(bytes_equal(hll_stored_from_wire(view, &sketch.events, 0, &heap),
					  stored));
	CHECK(hll_sketch_estimate(&sketch, hll_estimate) >= 0);
	check_folds_alike(view, &sketch);

	use_kernels(stored.size + stored.data[stored.size - 1]);

	HllSketch again = loaded_sketch(&from_wire);

	CHECK_OK(hll_sketch_merge_view(&again, view));
	CHECK(bytes_equal(stored_bytes(&again), stored));
	CHECK(bytes_equal(hll_wire_from_stored(&from_stored, 0, &heap), wire));
}

void
check_safe_to_use(HllSketch *sketch)
{
	if (is_slow(sketch->shape))
		return;
	wire_bytes(sketch);
	stored_bytes(sketch);
	hll_sketch_estimate(sketch, hll_estimate);
	hll_sketch_convert(sketch, (HllParams){6, 7, 3, 0, HLL_MURMUR3});
	hll_sketch_add(sketch, UINT64_MAX);
	stored_bytes(sketch);
}
