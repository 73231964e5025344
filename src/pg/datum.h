/*
 * Between the core's sketches and the server's datums.
 */
#ifndef HLL_DATUM_H
#define HLL_DATUM_H

#include "errors.h"

#include "core/estimate.h"
#include "core/stored.h"

extern HllAllocator hll_allocator_in(MemoryContext context);

static inline HllAllocator
hll_allocator(void)
{
	return hll_allocator_in(CurrentMemoryContext);
}

/* A varlena's bytes. Only a TOASTed or compressed one costs a call. */
static inline HllBytes
hll_varlena_bytes(Datum datum)
{
	struct varlena *value = (struct varlena *) DatumGetPointer(datum);

	if (unlikely(VARATT_IS_EXTERNAL(value) || VARATT_IS_COMPRESSED(value)))
		value = pg_detoast_datum_packed(value);
	return (HllBytes){(uint8 *) VARDATA_ANY(value), VARSIZE_ANY_EXHDR(value)};
}

/* Fills in the header of what a core writer made with VARHDRSZ reserved. */
static inline Datum
hll_varlena_datum(HllBytes bytes)
{
	SET_VARSIZE(bytes.data, bytes.size);
	return PointerGetDatum(bytes.data);
}

/* These allocate in the current memory context, and free nothing. */
extern HllView hll_datum_view(Datum datum);
extern HllSketch hll_datum_sketch(Datum datum);
extern bytea *hll_datum_wire(Datum datum);

/* These read no more of a TOASTed sketch than its start, if that will do. */
extern HllShape hll_datum_shape(Datum datum);
extern void hll_datum_summarize(Datum datum, HllSummary *summary);

/* The stored form. Also tells the user of the sketch's events. */
extern Datum hll_sketch_datum(HllSketch *sketch);

extern Datum hll_empty_datum(HllParams params);

/* A value of the current function's record type, with no NULLs. */
extern Datum hll_result_record(FunctionCallInfo fcinfo, Datum *values);

#endif
