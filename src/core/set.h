/*
 * A set of 64-bit words. All zeros is the empty set.
 *
 * It is a sorted array while it is small or mostly read, and a hash table
 * while it is being filled. The order is that of signed integers, as on the
 * wire.
 */
#ifndef HLL_SET_H
#define HLL_SET_H

#include <stdbool.h>

#include "allocator.h"

typedef struct HllSet
{
	uint64_t *words;
	uint32_t count;
	uint32_t capacity;
	uint8_t array_adds; /* adds to a large array since it was last read */
	bool is_table;
	bool has_zero; /* in a table, where 0 marks a free slot */
} HllSet;

extern bool hll_set_contains(const HllSet *set, uint64_t word);

/* Returns true if the word is new. */
extern bool hll_set_add(HllSet *set, uint64_t word,
						const HllAllocator *allocator);

extern void hll_set_add_sorted(HllSet *set, const uint64_t *words, size_t count,
							   const HllAllocator *allocator);

/* Removes one or more words, all of them members. */
extern void hll_set_remove_sorted(HllSet *set, const uint64_t *words,
								  size_t count, const HllAllocator *allocator);

/* The members in order, valid until the set next changes. */
extern const uint64_t *hll_set_sorted(HllSet *set,
									  const HllAllocator *allocator);

#define HLL_SET_BUCKET 4

/*
 * The bucket of slots where a search starts. Users can pass any words as
 * hashes, so they are mixed again, salted with the table's address.
 */
static inline size_t
hll_set_home(const uint64_t *slots, size_t capacity, uint64_t word)
{
	const uint64_t multiplier = UINT64_C(0x9e3779b97f4a7c15);
	uint64_t mixed = (word + (uintptr_t) slots) * multiplier;

	return ((mixed ^ mixed >> 32) * multiplier) >> 32 &
		   (capacity - HLL_SET_BUCKET);
}

/* Starts to fetch the memory that adding the word will read. */
static inline void
hll_set_prefetch(const HllSet *set, uint64_t word)
{
	__builtin_prefetch(set->is_table
						   ? set->words +
								 hll_set_home(set->words, set->capacity, word)
						   : set->words);
}

#endif
