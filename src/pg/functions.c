/*
 * The functions that make, extend, merge and count sketches.
 *
 * NULL never erases a sketch. When nothing changes they return the argument's
 * own datum, so that an UPDATE keeps the TOAST data that it already has.
 */
#include "datum.h"

#include "utils/array.h"

#include "hasher.h"
#include "settings.h"

HLL_FUNCTION(hll_empty)
{
	return hll_empty_datum(hll_params_from_arguments(fcinfo->args, PG_NARGS()));
}

static Datum
return_argument(FunctionCallInfo fcinfo, int position)
{
	fcinfo->isnull = PG_ARGISNULL(position);
	return PG_GETARG_DATUM(position);
}

/* The sketch to add to. `fresh` has the family, and serves if there is none. */
static void
view_for_adding(NullableDatum argument, HllParams fresh, HllView *view)
{
	if (!argument.isnull)
		hll_datum_view(argument.value, view);
	if (argument.isnull || (view->shape.kind == HLL_EMPTY &&
							view->shape.params.family != fresh.family))
		*view = hll_empty_view(fresh);
	else if (hll_shape_has_values(view->shape) &&
			 view->shape.params.family != fresh.family)
		hll_check(HLL_FAILURE(HLL_MIXED_FAMILIES, 0, 0, 0));
}

static void
load_for_adding(HllSketch *sketch, const HllView *view)
{
	HllAllocator allocator = hll_allocator();

	hll_sketch_load(sketch, view, &allocator);
	/* Only dense registers can tell that a hash changes nothing. */
	if (sketch->shape.kind == HLL_REGISTERS)
		hll_sketch_make_dense(sketch);
}

/* True if an exact sketch has no more than the hashes that it once had. */
static bool
still_has(HllSketch *sketch, size_t count)
{
	hll_sketch_settle(sketch);
	return sketch->shape.kind == HLL_EXACT && sketch->set.count == count;
}

static Datum
add_hash(NullableDatum argument, HllParams fresh, uint64 hash)
{
	HllView view;
	HllSketch sketch;

	view_for_adding(argument, fresh, &view);
	if (hll_stored_has_room(&view))
	{
		HllAllocator allocator = hll_allocator();
		HllBytes result = hll_stored_insert(&view, hash, VARHDRSZ, &allocator);

		return result.data != NULL ? hll_varlena_datum(result) : argument.value;
	}
	load_for_adding(&sketch, &view);
	if (!hll_sketch_add(&sketch, hash) || still_has(&sketch, view.count))
		return argument.value;
	return hll_sketch_datum(&sketch);
}

HLL_FUNCTION(hll_add)
{
	if (PG_ARGISNULL(1))
		return return_argument(fcinfo, 0);
	return add_hash(fcinfo->args[0], HLL_DEFAULT_PARAMS, PG_GETARG_INT64(1));
}

HLL_FUNCTION(hll_add_rev)
{
	if (PG_ARGISNULL(0))
		return return_argument(fcinfo, 1);
	return add_hash(fcinfo->args[1], HLL_DEFAULT_PARAMS, PG_GETARG_INT64(0));
}

HLL_FUNCTION(hll_from_hash)
{
	return add_hash((NullableDatum){.isnull = true}, HLL_DEFAULT_PARAMS,
					PG_GETARG_INT64(0));
}

HLL_FUNCTION(hll_redis_add)
{
	if (PG_ARGISNULL(1))
		return return_argument(fcinfo, 0);
	return add_hash(fcinfo->args[0], HLL_REDIS_PARAMS,
					hll_hash_for_redis(NULL, PG_GETARG_DATUM(1)));
}

HLL_FUNCTION(hll_add_many)
{
	if (PG_ARGISNULL(1))
		return return_argument(fcinfo, 0);

	HllHasher *array_hasher =
		hll_argument_hasher(fcinfo, 1, hll_hasher_by_equality);
	HllElements elements =
		hll_elements_start(array_hasher, DatumGetAnyArrayP(PG_GETARG_DATUM(1)));
	HllView view;
	HllSketch sketch;
	bool changed = PG_ARGISNULL(0);
	uint64 hash;
	bool is_null;

	view_for_adding(fcinfo->args[0], HLL_DEFAULT_PARAMS, &view);
	load_for_adding(&sketch, &view);
	while (hll_elements_next(&elements, &hash, &is_null))
		if (!is_null)
			changed |= hll_sketch_add(&sketch, hash);
	if (!changed || still_has(&sketch, view.count))
		return PG_GETARG_DATUM(0);
	return hll_sketch_datum(&sketch);
}

static bool
same_bytes(Datum a, Datum b)
{
	HllBytes left = hll_varlena_bytes(a);
	HllBytes right = hll_varlena_bytes(b);

	return left.size == right.size &&
		   memcmp(left.data, right.data, left.size) == 0;
}

static Datum
merged(Datum a, Datum b)
{
	HllSketch sketch;
	HllView other;

	hll_datum_sketch(a, &sketch);
	hll_datum_view(b, &other);
	hll_check(hll_sketch_merge_view(&sketch, &other));
	return hll_sketch_datum(&sketch);
}

HLL_FUNCTION(hll_union)
{
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		return return_argument(fcinfo, PG_ARGISNULL(0));

	Datum plain[2] = {PointerGetDatum(PG_GETARG_VARLENA_PP(0)),
					  PointerGetDatum(PG_GETARG_VARLENA_PP(1))};
	int preferred = !VARATT_IS_EXTERNAL(PG_GETARG_POINTER(0)) &&
					VARATT_IS_EXTERNAL(PG_GETARG_POINTER(1));
	Datum result =
		same_bytes(plain[0], plain[1]) ? plain[0] : merged(plain[0], plain[1]);

	if (same_bytes(result, plain[preferred]))
		return PG_GETARG_DATUM(preferred);
	if (same_bytes(result, plain[!preferred]))
		return PG_GETARG_DATUM(!preferred);
	return result;
}

static Datum
cardinality(FunctionCallInfo fcinfo, HllEstimator estimator)
{
	HllSummary summary;

	hll_datum_summarize(PG_GETARG_DATUM(0), &summary);
	if (summary.shape.kind == HLL_UNDEFINED)
		PG_RETURN_NULL();
	if (summary.shape.kind != HLL_REGISTERS)
		PG_RETURN_FLOAT8((double) summary.hash_count);
	PG_RETURN_FLOAT8(estimator(summary.shape.params, summary.counts));
}

HLL_FUNCTION(hll_cardinality)
{
	return cardinality(fcinfo, hll_estimate);
}

HLL_FUNCTION(hll_cardinality_classic)
{
	return cardinality(fcinfo, hll_estimate_classic);
}
