#include "view.h"

#include "redis.h"
#include "rice.h"
#include "spec.h"

#define UNPACK_BLOCK 4096

HllView
hll_view_of_hash(HllParams params, uint64_t hash, uint8_t body[8])
{
	hll_store_be64(body, hash);
	return (HllView){.shape = {params, HLL_EXACT},
					 .encoding = HLL_AS_HASHES,
					 .count = 1,
					 .body = body,
					 .size = 8};
}

void
hll_view_visit(const HllView *view, HllVisitor visitor, void *context)
{
	if (view->encoding == HLL_AS_ENTRIES)
		hll_spec_visit_entries(view, visitor, context);
	else
		hll_redis_visit_runs(view, visitor, context);
}

static void
merge_packed(const HllView *view, HllBitOrder order, uint8_t *registers)
{
	size_t count = hll_register_count(view->shape.params);
	size_t step = HLL_MIN(count, UNPACK_BLOCK);
	int width = view->shape.params.regwidth;
	uint8_t block[UNPACK_BLOCK];

	for (size_t first = 0; first < count; first += step)
	{
		hll_kernels->unpack(block, view->body + first / 8 * width, step, width,
							order);
		hll_kernels->merge(registers + first, block, step);
	}
}

void
hll_view_merge_into(const HllView *view, uint8_t *registers)
{
	if (view->encoding == HLL_AS_ENTRIES)
		hll_spec_merge_entries(view, registers);
	else if (view->encoding == HLL_AS_REDIS_RUNS)
		hll_redis_merge_runs(view, registers);
	else if (view->encoding == HLL_AS_PACKED)
		merge_packed(view, HLL_TOP_BIT_FIRST, registers);
	else if (view->encoding == HLL_AS_REDIS_PACKED)
		merge_packed(view, HLL_LOW_BIT_FIRST, registers);
	else
		hll_rice_merge_into(view, registers);
}
