/*
 * A set of 64-bit words. All zeros is the empty set.
 *
 * Adding only appends, so that it never waits for memory, and repeats are
 * dropped in bulk. The order is that of signed integers, as on the wire.
 */
#ifndef HLL_SET_H
#define HLL_SET_H

#include <stdbool.h>

#include "allocator.h"

/* Packed, to leave a sketch four bytes for other things. */
typedef struct __attribute__((packed, aligned(4))) HllSet
{
	uint64_t *words;
	uint32_t count;	 /* repeats included */
	uint32_t sorted; /* how many words at the start are distinct and in order */
	uint32_t capacity;
} HllSet;

/* Returns false, with nothing done, if the set is out of room. */
static inline bool
hll_set_append(HllSet *set, uint64_t word)
{
	if (!HLL_LIKELY(set->count < set->capacity))
		return false;
	set->words[set->count++] = word;
	/* The last words' lines are all that many sets keep in the cache. */
	__builtin_prefetch(set->words + set->count, 1);
	return true;
}

extern void hll_set_drop_repeats(HllSet *set, const HllAllocator *allocator);

/* Makes room in a set without repeats, of which at most `limit` will stay. */
extern void hll_set_make_room(HllSet *set, size_t limit,
							  const HllAllocator *allocator);

/* Leaves the words distinct and in order. The functions below need that. */
extern void hll_set_sort(HllSet *set, const HllAllocator *allocator);

static inline bool
hll_set_is_sorted(const HllSet *set)
{
	return set->sorted == set->count;
}

extern bool hll_set_contains(const HllSet *set, uint64_t word);

extern void hll_set_add_sorted(HllSet *set, const uint64_t *words, size_t count,
							   const HllAllocator *allocator);

/* Removes one or more words, all of them members. */
extern void hll_set_remove_sorted(HllSet *set, const uint64_t *words,
								  size_t count);

#endif
