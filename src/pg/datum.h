/*
 * Between the core's sketches and the server's datums.
 */
#ifndef HLL_DATUM_H
#define HLL_DATUM_H

#include "errors.h"

#include "access/detoast.h"

#include "core/estimate.h"
#include "core/stored.h"

extern void *hll_allocate_in(void *context, size_t size);

static inline HllAllocator
hll_allocator_in(MemoryContext context)
{
	return (HllAllocator){hll_allocate_in, pfree, context};
}

static inline HllAllocator
hll_allocator(void)
{
	return hll_allocator_in(CurrentMemoryContext);
}

static inline bool
hll_is_toasted(Datum datum)
{
	return unlikely(VARATT_IS_EXTERNAL(DatumGetPointer(datum)) ||
					VARATT_IS_COMPRESSED(DatumGetPointer(datum)));
}

/* How many bytes a varlena has, without reading them. */
static inline size_t
hll_varlena_size(Datum datum)
{
	return hll_is_toasted(datum) ? toast_raw_datum_size(datum) - VARHDRSZ
								 : VARSIZE_ANY_EXHDR(DatumGetPointer(datum));
}

/* A varlena's bytes. Only a TOASTed or compressed one costs a call. */
static inline HllBytes
hll_varlena_bytes(Datum datum)
{
	struct varlena *value = (struct varlena *) DatumGetPointer(datum);

	if (hll_is_toasted(datum))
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
extern void hll_datum_view(Datum datum, HllView *view);
extern void hll_datum_sketch(Datum datum, HllSketch *sketch);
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
