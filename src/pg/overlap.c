/*
 * Error bars, and the overlap of two sketches. An undefined sketch gives NULL.
 */
#include "datum.h"

#include "utils/float.h"

#include "core/overlap.h"

static double
confidence_argument(FunctionCallInfo fcinfo, int position)
{
	double confidence = PG_GETARG_FLOAT8(position);

	if (!(confidence > 0 && confidence < 1))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("confidence must be above 0 and below 1, not %s",
					   float8out_internal(confidence)),
				errhint("For a 95%% interval, use 0.95."));
	return confidence;
}

/* False if the sketch is undefined. */
static bool
measure(Datum datum, double confidence, HllBounds *size)
{
	HllSummary summary;

	hll_datum_summarize(datum, &summary);
	if (summary.shape.kind != HLL_REGISTERS)
		*size = hll_point_bounds((double) summary.hash_count);
	else if (confidence == HLL_NO_INTERVAL)
		*size = hll_point_bounds(
			hll_estimate(summary.shape.params, summary.counts));
	else
		*size = hll_estimate_bounds(summary.shape.params, summary.counts,
									confidence);
	return summary.shape.kind != HLL_UNDEFINED;
}

/* The overlap of the first two arguments. False if either is undefined. */
static bool
compare(FunctionCallInfo fcinfo, double confidence, HllOverlap *overlap)
{
	HllOperand operands[2];

	for (int i = 0; i < 2; i++)
	{
		Datum plain = PointerGetDatum(PG_GETARG_VARLENA_PP(i));

		if (!measure(plain, confidence, &operands[i].size))
			return false;
		hll_datum_sketch(plain, &operands[i].sketch);
	}
	hll_check(
		hll_overlap_estimate(&operands[0], &operands[1], confidence, overlap));
	return true;
}

HLL_FUNCTION(hll_bounds)
{
	HllBounds size;

	if (!measure(PG_GETARG_DATUM(0), confidence_argument(fcinfo, 1), &size))
		PG_RETURN_NULL();

	Datum values[] = {Float8GetDatum(size.lower), Float8GetDatum(size.estimate),
					  Float8GetDatum(size.upper)};

	return hll_result_record(fcinfo, values);
}

HLL_FUNCTION(hll_overlap)
{
	HllOverlap overlap;

	if (!compare(fcinfo, confidence_argument(fcinfo, 2), &overlap))
		PG_RETURN_NULL();

	Datum values[] = {Float8GetDatum(overlap.only_a),
					  Float8GetDatum(overlap.only_b),
					  Float8GetDatum(overlap.common.estimate),
					  Float8GetDatum(overlap.common.lower),
					  Float8GetDatum(overlap.common.upper)};

	return hll_result_record(fcinfo, values);
}

HLL_FUNCTION(hll_intersection_cardinality)
{
	HllOverlap overlap;

	if (!compare(fcinfo, HLL_NO_INTERVAL, &overlap))
		PG_RETURN_NULL();
	PG_RETURN_FLOAT8(overlap.common.estimate);
}

HLL_FUNCTION(hll_difference_cardinality)
{
	HllOverlap overlap;

	if (!compare(fcinfo, HLL_NO_INTERVAL, &overlap))
		PG_RETURN_NULL();
	PG_RETURN_FLOAT8(overlap.only_a);
}

HLL_FUNCTION(hll_jaccard)
{
	HllOverlap overlap;

	if (!compare(fcinfo, HLL_NO_INTERVAL, &overlap))
		PG_RETURN_NULL();
	PG_RETURN_FLOAT8(hll_overlap_jaccard(&overlap));
}
