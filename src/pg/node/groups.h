/*
 * The table of groups: for each distinct key, a cell for each aggregate.
 */
#ifndef HLL_NODE_GROUPS_H
#define HLL_NODE_GROUPS_H

#include "pg/datum.h"

#define HLL_PART_NULL (-1)
#define HLL_PART_WORD (-2)

/* One column of a key. Keys are equal when their bytes are. */
typedef struct HllKeyPart
{
	Datum value; /* a word, a pointer to `size` bytes, or 0 for NULL */
	int64 size;	 /* or HLL_PART_NULL or HLL_PART_WORD */
} HllKeyPart;

typedef struct HllCell
{
	int64 count; /* count()'s result; for a sketch, whether it is set up */
	HllSketch sketch;
} HllCell;

typedef struct HllGroups
{
	int key_count;
	int cell_count;
	MemoryContext memory; /* holds the table, the groups and their sketches */
	struct group_table_hash *table;
	size_t count;
} HllGroups;

/* A group is its key's parts, followed by its cells. */
static inline HllCell *
hll_group_cells(const HllGroups *groups, HllKeyPart *group)
{
	return (HllCell *) (group + groups->key_count);
}

/* Drops every group. */
extern void hll_groups_clear(HllGroups *groups);

extern uint64 hll_key_hash(const HllKeyPart *key, int key_count);

/* Gives the cells of each group in a batch of keys, making it if need be. */
extern void hll_groups_find(HllGroups *groups, HllKeyPart *keys, int count,
							HllCell **cells);

/* Start `position` at 0. Returns NULL after the last group. */
extern HllKeyPart *hll_groups_next(const HllGroups *groups, size_t *position);

#endif
