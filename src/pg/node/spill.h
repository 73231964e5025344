/*
 * Temporary files for what does not fit in memory. A record is a key and one
 * update for each aggregate. All records of a key go to one partition, and each
 * partition is then grouped on its own, spilling again if it must.
 */
#ifndef HLL_NODE_SPILL_H
#define HLL_NODE_SPILL_H

#include "groups.h"

#include "lib/stringinfo.h"
#include "nodes/pg_list.h"
#include "storage/buffile.h"

#define HLL_MAX_PARTITIONS 32

typedef enum HllAction
{
	HLL_SKIP, /* a row that the aggregate does not see */
	HLL_NULL, /* a NULL hash, which still gives a sketch its modifiers */
	HLL_WORD, /* a hash, a sketch's datum, or a number to add to a count */
	HLL_STATE /* `word` bytes of partial state follow */
} HllAction;

typedef struct HllUpdate
{
	HllAction action;
	uint64 word;
	const uint8 *state;
} HllUpdate;

typedef struct HllSpill
{
	MemoryContext memory;
	int partition_count;
	int depth; /* how often the input being read has been partitioned */
	bool is_writing;
	BufFile *outputs[HLL_MAX_PARTITIONS];
	BufFile *input; /* NULL while the child plan is the input */
	List *waiting;
	List *waiting_depths;
	StringInfoData written;
	StringInfoData read;
	int64 bytes;
} HllSpill;

extern void hll_spill_init(HllSpill *spill, int partition_count);

/* Closes every file. */
extern void hll_spill_clear(HllSpill *spill);

extern void hll_spill_write(HllSpill *spill, const HllGroups *layout,
							const HllKeyPart *key, const HllUpdate *updates);

/* Makes the next partition the input. Returns false if none is left. */
extern bool hll_spill_next_partition(HllSpill *spill);

/* The key and updates last until the next call. Returns false at the end. */
extern bool hll_spill_read(HllSpill *spill, const HllGroups *layout,
						   HllKeyPart *key, HllUpdate *updates);

#endif
