/*
 * The aggregates' plain and parallel forms. Their state is an HllSketch.
 */
#include "aggregates.h"

#include <math.h>

#include "core/partial.h"

MemoryContext
hll_aggregate_context(FunctionCallInfo fcinfo)
{
	MemoryContext context;

	if (!AggCheckCallContext(fcinfo, &context))
		elog(ERROR, "hll aggregate function called in non-aggregate context");
	return context;
}

HllParams
hll_aggregate_params(HllAggregate aggregate, const NullableDatum *modifiers,
					 int count)
{
	if (aggregate == HLL_ADD_REDIS)
		return HLL_REDIS_PARAMS;

	HllParams params = hll_params_from_arguments(modifiers, count);

	if (aggregate == HLL_COUNT_VALUE)
	{
		/* Nobody sees this sketch, so it need not save space. */
		HllParams counting = HLL_DEFAULT_PARAMS;

		counting.log2m = params.log2m;
		return counting;
	}
	return params;
}

static inline uint64
row_hash(FunctionCallInfo fcinfo, HllAggregate aggregate)
{
	Datum value = PG_GETARG_DATUM(HLL_VALUE_ARGUMENT);

	if (aggregate == HLL_ADD_HASH)
		return DatumGetInt64(value);
	if (aggregate == HLL_ADD_REDIS)
		return hll_hash_for_redis(NULL, value);

	HllHasher *hasher =
		hll_argument_hasher(fcinfo, HLL_VALUE_ARGUMENT, hll_hasher_by_equality);

	return hasher->hash(hasher, value);
}

void
hll_aggregate_row(FunctionCallInfo fcinfo, HllAggregate aggregate,
				  uint8 body[8], HllView *row)
{
	if (aggregate == HLL_UNION)
	{
		hll_datum_view(PG_GETARG_DATUM(HLL_VALUE_ARGUMENT), row);
		return;
	}

	HllParams params =
		hll_aggregate_params(aggregate, fcinfo->args + HLL_FIRST_MODIFIER,
							 PG_NARGS() - HLL_FIRST_MODIFIER);

	if (PG_ARGISNULL(HLL_VALUE_ARGUMENT))
		*row = hll_empty_view(params);
	else
		*row = hll_view_of_hash(params, row_hash(fcinfo, aggregate), body);
}

Datum
hll_aggregate_result(HllAggregate aggregate, HllSketch *sketch)
{
	if (aggregate != HLL_COUNT_VALUE)
		return sketch != NULL
				   ? hll_sketch_datum(sketch)
				   : hll_empty_datum(hll_aggregate_params(aggregate, NULL, 0));
	if (sketch == NULL)
		return Int64GetDatum(0);

	double count = round(hll_sketch_estimate(sketch, hll_estimate));

	hll_report_events(sketch->events);
	return Int64GetDatum(FLOAT8_FITS_IN_INT64(count) ? (int64) count
													 : PG_INT64_MAX);
}

static HllSketch *
state_argument(FunctionCallInfo fcinfo, int position)
{
	return PG_ARGISNULL(position) ? NULL
								  : (HllSketch *) PG_GETARG_POINTER(position);
}

static HllSketch *
new_state(MemoryContext context)
{
	HllSketch *state = MemoryContextAlloc(context, sizeof(HllSketch));

	*state = hll_sketch_identity(hll_allocator_in(context));
	return state;
}

static pg_noinline Datum
merge_row(FunctionCallInfo fcinfo, HllAggregate aggregate)
{
	HllSketch *state = state_argument(fcinfo, 0);
	uint8 body[8];
	HllView row;

	hll_aggregate_row(fcinfo, aggregate, body, &row);
	if (state == NULL)
		state = new_state(hll_aggregate_context(fcinfo));
	hll_check(hll_sketch_merge_view(state, &row));
	PG_RETURN_POINTER(state);
}

/* True if the modifiers that the row gives are the state's own. */
static inline bool
has_same_modifiers(FunctionCallInfo fcinfo, HllParams params)
{
	const NullableDatum *given = fcinfo->args + HLL_FIRST_MODIFIER;
	int count = PG_NARGS() - HLL_FIRST_MODIFIER;

	if (count > 0 &&
		(given[0].isnull || DatumGetInt32(given[0].value) != params.log2m))
		return false;
	if (count > 1 &&
		(given[1].isnull || DatumGetInt32(given[1].value) != params.regwidth))
		return false;
	if (count > 2 && (given[2].isnull || DatumGetInt64(given[2].value) !=
											 hll_params_expthresh(params)))
		return false;
	return count <= 3 || (!given[3].isnull &&
						  DatumGetInt32(given[3].value) == params.sparseon);
}

/* What merge_row() does, at the cost of one register for nearly every row. */
static pg_attribute_always_inline Datum
add_row(FunctionCallInfo fcinfo, HllAggregate aggregate)
{
	HllSketch *state = (HllSketch *) PG_GETARG_POINTER(0);

	if (unlikely(PG_ARGISNULL(0) ||
				 !has_same_modifiers(fcinfo, state->shape.params)))
		return merge_row(fcinfo, aggregate);
	if (likely(!PG_ARGISNULL(HLL_VALUE_ARGUMENT)))
		hll_sketch_add(state, row_hash(fcinfo, aggregate));
	PG_RETURN_POINTER(state);
}

HLL_FUNCTION(hll_add_trans)
{
	return add_row(fcinfo, HLL_ADD_HASH);
}

HLL_FUNCTION(hll_add_value_trans)
{
	return add_row(fcinfo, HLL_ADD_VALUE);
}

HLL_FUNCTION(hll_count_trans)
{
	return add_row(fcinfo, HLL_COUNT_VALUE);
}

HLL_FUNCTION(hll_redis_trans)
{
	return add_row(fcinfo, HLL_ADD_REDIS);
}

static Datum
return_state(FunctionCallInfo fcinfo, HllSketch *state)
{
	fcinfo->isnull = state == NULL;
	PG_RETURN_POINTER(state);
}

HLL_FUNCTION(hll_union_trans)
{
	if (PG_ARGISNULL(HLL_VALUE_ARGUMENT))
		return return_state(fcinfo, state_argument(fcinfo, 0));
	return merge_row(fcinfo, HLL_UNION);
}

HLL_FUNCTION(hll_agg_combine)
{
	HllSketch *state = state_argument(fcinfo, 0);
	HllSketch *other = state_argument(fcinfo, 1);

	if (other != NULL)
	{
		if (state == NULL)
			state = new_state(hll_aggregate_context(fcinfo));
		hll_check(hll_sketch_merge(state, other));
	}
	return return_state(fcinfo, state);
}

HLL_FUNCTION(hll_agg_serialize)
{
	HllAllocator allocator = hll_allocator();

	return hll_varlena_datum(
		hll_partial_write(state_argument(fcinfo, 0), VARHDRSZ, &allocator));
}

HLL_FUNCTION(hll_agg_deserialize)
{
	HllBytes bytes = hll_varlena_bytes(PG_GETARG_DATUM(0));
	HllSketch *state = new_state(CurrentMemoryContext);

	hll_check_from(hll_partial_merge(state, bytes.data, bytes.size),
				   HLL_FROM_BYTES);
	PG_RETURN_POINTER(state);
}

HLL_FUNCTION(hll_agg_final)
{
	return hll_aggregate_result(HLL_UNION, state_argument(fcinfo, 0));
}

HLL_FUNCTION(hll_count_final)
{
	return hll_aggregate_result(HLL_COUNT_VALUE, state_argument(fcinfo, 0));
}

HLL_FUNCTION(hll_redis_final)
{
	return hll_aggregate_result(HLL_ADD_REDIS, state_argument(fcinfo, 0));
}
