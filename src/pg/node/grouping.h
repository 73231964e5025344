/*
 * Groups the child's rows and updates each group's cells, a column at a time.
 *
 * Sketches grow after their groups are made, so it is not enough to admit no
 * more groups at the memory limit. Instead every group is flushed to the spill
 * files, from which each is later merged and given out exactly once.
 */
#ifndef HLL_NODE_GROUPING_H
#define HLL_NODE_GROUPING_H

#include "batch.h"

typedef struct HllStatistics
{
	int64 groups;
	int64 flushes;
	int64 peak_memory;
	int64 disk_bytes;
} HllStatistics;

typedef struct HllGrouping
{
	HllReader *reader;
	HllKey *keys;
	HllAggregator *aggregators;
	HllGroups groups;
	HllSpill spill;
	HllStatistics statistics;

	size_t memory_limit;
	int slice_rows; /* how many rows may pass between checks of memory */
	int64 rows_since_flush;
	bool may_bypass;
	bool is_bypassing; /* rows go straight to the spill files */
	bool has_read_child;
	size_t next_group;

	MemoryContext scratch;
	MemoryContext key_memory;
	HllKeyPart *key_parts; /* of each row in the slice */
	HllUpdate *updates;	   /* of one record */
} HllGrouping;

/* The caller then fills in `keys` and `aggregators`. */
extern HllGrouping *hll_grouping_create(HllReader *reader, int key_count,
										int aggregator_count);

/* Drops all groups and files, ready to read the child from its start. */
extern void hll_grouping_restart(HllGrouping *grouping);

/* The next finished group, valid until the next call; NULL after the last. */
extern HllKeyPart *hll_grouping_next(HllGrouping *grouping);

#endif
