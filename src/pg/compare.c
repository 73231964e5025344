/*
 * Equality, order and hash of sketches. Order and hash are those of the wire
 * bytes, so that indexes and hash partitions outlive any change of storage.
 */
#include "datum.h"

#include "common/hashfn.h"
#include "utils/builtins.h"

/* Sorts and indexes call these without ever resetting memory. */
static bytea *
wire_of(FunctionCallInfo fcinfo, int position)
{
	struct varlena *plain = PG_GETARG_VARLENA_PP(position);
	bytea *wire = hll_datum_wire(PointerGetDatum(plain));

	PG_FREE_IF_COPY(plain, position);
	return wire;
}

/* The stored form is canonical, so equality has no need to decode it. */
static bool
are_equal(FunctionCallInfo fcinfo)
{
	return DatumGetBool(byteaeq(fcinfo));
}

static int
compare(FunctionCallInfo fcinfo)
{
	if (are_equal(fcinfo))
		return 0;

	bytea *a = wire_of(fcinfo, 0);
	bytea *b = wire_of(fcinfo, 1);
	int order = DatumGetInt32(
		DirectFunctionCall2(byteacmp, PointerGetDatum(a), PointerGetDatum(b)));

	pfree(a);
	pfree(b);
	return order;
}

static uint64
hash(FunctionCallInfo fcinfo, uint64 seed)
{
	bytea *wire = wire_of(fcinfo, 0);
	uint64 result = hash_bytes_extended((unsigned char *) VARDATA(wire),
										(int) (VARSIZE(wire) - VARHDRSZ), seed);

	pfree(wire);
	return result;
}

HLL_FUNCTION(hll_eq)
{
	PG_RETURN_BOOL(are_equal(fcinfo));
}

HLL_FUNCTION(hll_ne)
{
	PG_RETURN_BOOL(!are_equal(fcinfo));
}

HLL_FUNCTION(hll_lt)
{
	PG_RETURN_BOOL(compare(fcinfo) < 0);
}

HLL_FUNCTION(hll_le)
{
	PG_RETURN_BOOL(compare(fcinfo) <= 0);
}

HLL_FUNCTION(hll_gt)
{
	PG_RETURN_BOOL(compare(fcinfo) > 0);
}

HLL_FUNCTION(hll_ge)
{
	PG_RETURN_BOOL(compare(fcinfo) >= 0);
}

HLL_FUNCTION(hll_cmp)
{
	PG_RETURN_INT32(compare(fcinfo));
}

HLL_FUNCTION(hll_index_hash)
{
	PG_RETURN_UINT32((uint32) hash(fcinfo, 0));
}

HLL_FUNCTION(hll_index_hash_extended)
{
	PG_RETURN_UINT64(hash(fcinfo, PG_GETARG_INT64(1)));
}
