#include "datum.h"

#include "access/htup_details.h"
#include "funcapi.h"

#include "core/wire.h"

void *
hll_allocate_in(void *context, size_t size)
{
	return MemoryContextAlloc(context, size);
}

void
hll_datum_view(Datum datum, HllView *view)
{
	HllBytes bytes = hll_varlena_bytes(datum);

	hll_check_from(hll_stored_parse(bytes.data, bytes.size, view),
				   HLL_FROM_STORAGE);
}

void
hll_datum_sketch(Datum datum, HllSketch *sketch)
{
	HllAllocator allocator = hll_allocator();
	HllView view;

	hll_datum_view(datum, &view);
	hll_sketch_load(sketch, &view, &allocator);
}

bytea *
hll_datum_wire(Datum datum)
{
	HllAllocator allocator = hll_allocator();
	HllView view;

	hll_datum_view(datum, &view);
	return (bytea *) DatumGetPointer(
		hll_varlena_datum(hll_wire_from_stored(&view, VARHDRSZ, &allocator)));
}

static HllBytes
first_bytes(Datum datum, int size)
{
	if (VARATT_IS_EXTERNAL(DatumGetPointer(datum)))
		datum = PointerGetDatum(PG_DETOAST_DATUM_SLICE(datum, 0, size));
	return hll_varlena_bytes(datum);
}

HllShape
hll_datum_shape(Datum datum)
{
	HllBytes start = first_bytes(datum, HLL_HEADER_SIZE);
	HllShape shape;

	hll_check_from(hll_stored_shape(start.data, start.size, &shape),
				   HLL_FROM_STORAGE);
	return shape;
}

/* Unlike the core's summary, this one has the histogram of any registers. */
void
hll_datum_summarize(Datum datum, HllSummary *summary)
{
	HllBytes start = first_bytes(datum, HLL_SUMMARY_SIZE);

	hll_check_from(hll_stored_summarize(start.data, start.size,
										hll_varlena_size(datum), summary),
				   HLL_FROM_STORAGE);
	if (summary->shape.kind == HLL_REGISTERS && !summary->has_histogram)
	{
		HllView view;

		hll_datum_view(datum, &view);
		hll_stored_histogram(&view, summary->counts, hll_allocator());
		summary->has_histogram = true;
	}
}

Datum
hll_sketch_datum(HllSketch *sketch)
{
	HllAllocator allocator = hll_allocator();
	HllBytes stored = hll_stored_write(sketch, VARHDRSZ, &allocator);

	hll_report_events(sketch->events);
	return hll_varlena_datum(stored);
}

Datum
hll_empty_datum(HllParams params)
{
	HllSketch sketch = hll_sketch_empty(params, hll_allocator());

	return hll_sketch_datum(&sketch);
}

Datum
hll_result_record(FunctionCallInfo fcinfo, Datum *values)
{
	TupleDesc descriptor = fcinfo->flinfo->fn_extra;

	if (descriptor == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);

		if (get_call_result_type(fcinfo, NULL, &descriptor) !=
			TYPEFUNC_COMPOSITE)
			elog(ERROR, "return type must be a row type");
		fcinfo->flinfo->fn_extra = descriptor = BlessTupleDesc(descriptor);
		MemoryContextSwitchTo(caller);
	}
	return HeapTupleGetDatum(heap_form_tuple(
		descriptor, values, palloc0(descriptor->natts * sizeof(bool))));
}
