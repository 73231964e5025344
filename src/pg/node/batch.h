/*
 * From a batch's columns to each row's key and updates.
 */
#ifndef HLL_NODE_BATCH_H
#define HLL_NODE_BATCH_H

#include "reader.h"
#include "shape.h"
#include "spill.h"

typedef struct HllKey
{
	HllColumn *column;
	List *calendars; /* applied to the column in order */
	int16 typlen;
	bool typbyval;
} HllKey;

typedef struct HllAggregator
{
	HllCall call;
	HllColumn *value;  /* NULL for count(*) */
	HllColumn *filter; /* or NULL */
	HllHasher *hasher; /* made for the first value that needs it */
	HllParams params;
	uint8 actions[HLL_BATCH_ROWS]; /* each an HllAction */
	uint64 words[HLL_BATCH_ROWS];
} HllAggregator;

static inline bool
hll_takes_sketches(const HllAggregator *aggregator)
{
	return !aggregator->call.is_count &&
		   aggregator->call.aggregate == HLL_UNION;
}

/*
 * Fills every `stride`th part from the rows at `first`, and returns how many.
 * It stops after a long value, so that few are ever detoasted at once.
 */
extern int hll_compute_key(const HllKey *key, int first, int count,
						   HllKeyPart *parts, size_t stride);

/* Fills the actions and words. A hasher goes in `lasting`. */
extern void hll_compute_updates(HllAggregator *aggregator, int count,
								MemoryContext lasting, MemoryContext scratch);

#endif
