/*
 * The functions that describe a sketch.
 */
#include "datum.h"

#include "lib/stringinfo.h"
#include "utils/builtins.h"

#include "core/output.h"

#define REGISTERS_PER_LINE 32

static HllParams
argument_params(FunctionCallInfo fcinfo)
{
	return hll_datum_shape(PG_GETARG_DATUM(0)).params;
}

HLL_FUNCTION(hll_schema_version)
{
	PG_RETURN_INT32(HLL_SPEC_VERSION);
}

HLL_FUNCTION(hll_type)
{
	HllSummary summary;
	size_t filled = 0;

	hll_datum_summarize(PG_GETARG_DATUM(0), &summary);
	if (summary.has_histogram)
		filled = hll_register_count(summary.shape.params) - summary.counts[0];
	PG_RETURN_INT32(hll_spec_encoding(summary.shape, filled));
}

HLL_FUNCTION(hll_log2m)
{
	PG_RETURN_INT32(argument_params(fcinfo).log2m);
}

HLL_FUNCTION(hll_regwidth)
{
	PG_RETURN_INT32(argument_params(fcinfo).regwidth);
}

HLL_FUNCTION(hll_expthresh)
{
	HllParams params = argument_params(fcinfo);
	Datum values[] = {Int64GetDatum(hll_params_expthresh(params)),
					  Int64GetDatum((int64) hll_exact_limit(params))};

	return hll_result_record(fcinfo, values);
}

HLL_FUNCTION(hll_sparseon)
{
	PG_RETURN_INT32(argument_params(fcinfo).sparseon);
}

static void
print_params(StringInfo out, HllParams params)
{
	appendStringInfo(out, "nregs=%zu, nbits=%d, expthresh=%d",
					 hll_register_count(params), params.regwidth,
					 (int) hll_params_expthresh(params));
	if (params.cutoff == HLL_CUTOFF_AUTO)
		appendStringInfo(out, "(%zu)", hll_exact_limit(params));
	appendStringInfo(out, ", sparseon=%d", params.sparseon);
	if (params.family == HLL_REDIS)
		appendStringInfoString(out, ", family=redis");
}

static void
print_hashes(StringInfo out, HllSketch *sketch)
{
	const uint64 *hashes = sketch->set.words;

	appendStringInfo(out, "EXPLICIT, %u elements, ", sketch->set.count);
	print_params(out, sketch->shape.params);
	appendStringInfoChar(out, ':');
	for (uint32 i = 0; i < sketch->set.count; i++)
		appendStringInfo(out, "\n%u: %20lld ", i, (long long) hashes[i]);
}

/* "%2d ", without the cost of reading a format for each register. */
static void
print_register(StringInfo out, int32 value)
{
	enlargeStringInfo(out, MAXINT8LEN);
	if (value < 10)
		out->data[out->len++] = ' ';
	out->len += pg_ltoa(value, out->data + out->len);
	appendStringInfoCharMacro(out, ' ');
}

static void
print_registers(StringInfo out, HllSketch *sketch)
{
	size_t count = hll_register_count(sketch->shape.params);

	hll_sketch_make_dense(sketch);
	appendStringInfo(out, "COMPRESSED, %zu filled ",
					 hll_count_filled(sketch->registers, count));
	print_params(out, sketch->shape.params);
	appendStringInfoChar(out, ':');
	for (size_t i = 0; i < count; i++)
	{
		if (i % REGISTERS_PER_LINE == 0)
			appendStringInfo(out, "\n%4zu: ", i);
		print_register(out, sketch->registers[i]);
	}
}

HLL_FUNCTION(hll_print)
{
	HllSketch sketch;
	StringInfo out = makeStringInfo();

	hll_datum_sketch(PG_GETARG_DATUM(0), &sketch);
	if (sketch.shape.kind == HLL_EXACT)
		print_hashes(out, &sketch);
	else if (sketch.shape.kind == HLL_REGISTERS)
		print_registers(out, &sketch);
	else
	{
		appendStringInfoString(
			out, sketch.shape.kind == HLL_EMPTY ? "EMPTY, " : "UNDEFINED ");
		print_params(out, sketch.shape.params);
	}
	PG_RETURN_CSTRING(out->data);
}
