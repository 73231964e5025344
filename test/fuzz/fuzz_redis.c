/*
 * Redis strings, and the guesses at what damaged one.
 */
#include "checks.h"

void
fuzz(const uint8_t *data, size_t size)
{
	HllView view;
	HllStatus status = hll_redis_parse(data, size, &view);

	if (status.code != HLL_OK)
	{
		CHECK(status.offset <= size);
		return;
	}
	CHECK(hll_redis_recognises(data, size));
	CHECK(hll_params_equal(view.shape.params, HLL_REDIS_PARAMS));
	check_round_trips(&view);
}
