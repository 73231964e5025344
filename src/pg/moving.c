/*
 * The aggregates' forms for sliding window frames. Their state is an HllWindow.
 */
#include "aggregates.h"

#include "core/window.h"

static HllWindow *
window_argument(FunctionCallInfo fcinfo)
{
	return PG_ARGISNULL(0) ? NULL : (HllWindow *) PG_GETARG_POINTER(0);
}

static Datum
push_row(FunctionCallInfo fcinfo, HllAggregate aggregate)
{
	HllWindow *window = window_argument(fcinfo);

	if (window == NULL)
		window =
			hll_window_create(hll_allocator_in(hll_aggregate_context(fcinfo)));
	if (aggregate == HLL_UNION && PG_ARGISNULL(HLL_VALUE_ARGUMENT))
		hll_check(hll_window_push(window, NULL));
	else
	{
		uint8 body[8];
		HllView row;

		hll_aggregate_row(fcinfo, aggregate, body, &row);
		hll_check(hll_window_push(window, &row));
	}
	PG_RETURN_POINTER(window);
}

HLL_FUNCTION(hll_add_push)
{
	return push_row(fcinfo, HLL_ADD_HASH);
}

HLL_FUNCTION(hll_add_value_push)
{
	return push_row(fcinfo, HLL_ADD_VALUE);
}

HLL_FUNCTION(hll_count_push)
{
	return push_row(fcinfo, HLL_COUNT_VALUE);
}

HLL_FUNCTION(hll_redis_push)
{
	return push_row(fcinfo, HLL_ADD_REDIS);
}

HLL_FUNCTION(hll_union_push)
{
	return push_row(fcinfo, HLL_UNION);
}

/* Rows leave in the order they came, so the arguments need not be read. */
HLL_FUNCTION(hll_window_inverse)
{
	HllWindow *window = window_argument(fcinfo);

	if (window == NULL)
		PG_RETURN_NULL();
	hll_check(hll_window_pop(window));
	PG_RETURN_POINTER(window);
}

static Datum
frame_result(FunctionCallInfo fcinfo, HllAggregate aggregate)
{
	HllWindow *window = window_argument(fcinfo);
	HllSketch sketch = hll_sketch_identity(hll_allocator());

	if (window == NULL || !hll_window_has_rows(window))
		return hll_aggregate_result(aggregate, NULL);
	hll_check(hll_window_merge_into(window, &sketch));
	return hll_aggregate_result(aggregate, &sketch);
}

HLL_FUNCTION(hll_window_final)
{
	return frame_result(fcinfo, HLL_UNION);
}

HLL_FUNCTION(hll_count_window_final)
{
	return frame_result(fcinfo, HLL_COUNT_VALUE);
}

HLL_FUNCTION(hll_redis_window_final)
{
	return frame_result(fcinfo, HLL_ADD_REDIS);
}
