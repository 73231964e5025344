/*
 * Recognises our own functions in the catalog. The extension can move between
 * schemas and its OIDs differ in each database, but addresses do not.
 */
#ifndef HLL_SYMBOLS_H
#define HLL_SYMBOLS_H

#include "compat.h"

#include "access/transam.h"

extern PGDLLEXPORT Datum hll_out(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum hll_hashval_out(PG_FUNCTION_ARGS);

extern PGDLLEXPORT Datum hll_hash(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum hll_hash_boolean(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum hll_hash_smallint(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum hll_hash_integer(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum hll_hash_bigint(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum hll_hash_varlena(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum hll_hash_any(PG_FUNCTION_ARGS);

extern PGDLLEXPORT Datum hll_add_trans(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum hll_add_value_trans(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum hll_count_trans(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum hll_redis_trans(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum hll_union_trans(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum hll_agg_final(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum hll_count_final(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum hll_redis_final(PG_FUNCTION_ARGS);

/* NULL for the server's own functions, which cannot be ours. */
static inline PGFunction
hll_function_address(Oid function)
{
	FmgrInfo info;

	if (function < FirstNormalObjectId)
		return NULL;
	fmgr_info(function, &info);
	return info.fn_addr;
}

#endif
