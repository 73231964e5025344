/*
 * What the plain and the moving form of each aggregate share.
 *
 * An aggregate is the union of its rows. A row is a sketch, or one hash under
 * the row's modifiers, or, for a NULL hash, the empty sketch under them.
 */
#ifndef HLL_AGGREGATES_H
#define HLL_AGGREGATES_H

#include "hasher.h"
#include "settings.h"

typedef enum HllAggregate
{
	HLL_ADD_HASH,	 /* hll_add_agg(hash, modifiers...) */
	HLL_ADD_VALUE,	 /* hll_add_agg(value) */
	HLL_COUNT_VALUE, /* hll_count_distinct(value [, log2m]) */
	HLL_ADD_REDIS,	 /* hll_redis_add_agg(element) */
	HLL_UNION		 /* hll_union_agg(sketch) */
} HllAggregate;

/* A transition function's arguments: the state, the value, then modifiers. */
#define HLL_VALUE_ARGUMENT 1
#define HLL_FIRST_MODIFIER 2

extern MemoryContext hll_aggregate_context(FunctionCallInfo fcinfo);

extern HllParams hll_aggregate_params(HllAggregate aggregate,
									  const NullableDatum *modifiers,
									  int count);

/* The transition function's row. `body` holds it if it is one hash. */
extern void hll_aggregate_row(FunctionCallInfo fcinfo, HllAggregate aggregate,
							  uint8 body[8], HllView *row);

/* The aggregate's result. `sketch` is NULL if there were no rows. */
extern Datum hll_aggregate_result(HllAggregate aggregate, HllSketch *sketch);

#endif
