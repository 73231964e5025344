#include "set.h"

#include <stdlib.h>

#include "murmur.h"

#define SMALL_COUNT 32
#define FEW_WORDS 8
#define SLOTS_PER_WORD 2
#define MAX_BUCKET_TO_INSERTION_SORT 24

static bool
precedes(uint64_t a, uint64_t b)
{
	return (int64_t) a < (int64_t) b;
}

/* Where the word is or belongs among the sorted ones. */
static inline size_t
position_of(const HllSet *set, uint64_t word)
{
	const uint64_t *words = set->words;
	size_t first = 0;
	size_t count = set->sorted;
	size_t before = 0;

	for (; count > SMALL_COUNT; count -= count / 2)
		first += precedes(words[first + count / 2 - 1], word) * (count / 2);
	/* Unlike a search's, these reads do not wait for one another. */
	for (size_t i = first; i < first + count; i++)
		before += precedes(words[i], word);
	return first + before;
}

bool
hll_set_contains(const HllSet *set, uint64_t word)
{
	size_t at = position_of(set, word);

	return at < set->sorted && set->words[at] == word;
}

static void
resize(HllSet *set, size_t capacity, const HllAllocator *allocator)
{
	set->words =
		hll_reallocate(allocator, set->words, set->count * sizeof(uint64_t),
					   capacity * sizeof(uint64_t));
	set->capacity = capacity;
}

/* Long strides save work, but ten words must fit in 128 bytes. */
static size_t
capacity_for(size_t count)
{
	size_t capacity = 4;

	while (capacity < count)
		capacity *= capacity == 16 || capacity >= 2048 ? 2 : 4;
	return capacity;
}

void
hll_set_make_room(HllSet *set, size_t limit, const HllAllocator *allocator)
{
	/* With a quarter free, dropping repeats reads few words for each add. */
	size_t capacity = HLL_MIN(capacity_for(set->count + set->count / 3 + 1),
							  limit + HLL_MAX(limit / 3, 1));

	if (capacity > set->capacity)
		resize(set, capacity, allocator);
}

static bool
is_quick_to_insert(const HllSet *set)
{
	return set->count - set->sorted <= FEW_WORDS;
}

/* Sorts the unsorted words in one by one. */
static void
insert_unsorted(HllSet *set)
{
	for (size_t i = set->sorted; i < set->count; i++)
	{
		uint64_t word = set->words[i];
		size_t at = position_of(set, word);

		if (at < set->sorted && set->words[at] == word)
			continue;
		memmove(set->words + at + 1, set->words + at,
				(set->sorted - at) * sizeof(uint64_t));
		set->words[at] = word;
		set->sorted++;
	}
	set->count = set->sorted;
}

/* The least power of two that is at least `count`, which is above 1. */
static size_t
round_up(size_t count)
{
	return (size_t) 1 << (64 - __builtin_clzll(count - 1));
}

/*
 * Leaves the distinct words at the start, in any order, and counts them.
 *
 * Each slot of a table goes to the last word that hashes there, which is kept.
 * Its copies are dropped, and other words try again in the next round. Unlike
 * probing, this has no branch to mispredict.
 */
static size_t
keep_distinct(uint64_t *words, size_t count, const HllAllocator *allocator)
{
	int shift = 64 - __builtin_ctzll(SLOTS_PER_WORD * round_up(count));
	uint64_t *losers =
		hll_allocate(allocator, count * sizeof(uint64_t) +
									(sizeof(uint32_t) << (64 - shift)));
	uint32_t *owners = (uint32_t *) (losers + count);
	/* Users can pass any words as hashes, but cannot foresee an address. */
	uint64_t multiplier = (uintptr_t) owners;
	size_t kept = 0;

	while (kept < count)
	{
		size_t lost = 0;

		multiplier = murmur3_avalanche(multiplier) | 1;
		for (size_t i = kept; i < count; i++)
			owners[words[i] * multiplier >> shift] = i;
		for (size_t i = kept; i < count; i++)
		{
			uint64_t word = words[i];
			size_t owner = owners[word * multiplier >> shift];

			losers[lost] = word;
			lost += words[owner] != word;
			words[kept] = word;
			kept += owner == i;
		}
		memcpy(words + kept, losers, lost * sizeof(uint64_t));
		count = kept + lost;
	}
	hll_release(allocator, losers);
	return count;
}

void
hll_set_drop_repeats(HllSet *set, const HllAllocator *allocator)
{
	if (is_quick_to_insert(set))
		insert_unsorted(set);
	else
	{
		set->count = keep_distinct(set->words, set->count, allocator);
		set->sorted = 0;
	}
}

/* Merges from the back, in place. Each shared word leaves a gap of one. */
static void
merge_sorted(HllSet *set, const uint64_t *words, size_t count)
{
	size_t ours = set->sorted;
	size_t total = ours + count;
	size_t merged = total;

	while (ours > 0 && count > 0)
	{
		uint64_t a = set->words[ours - 1];
		uint64_t b = words[count - 1];

		set->words[--merged] = precedes(a, b) ? b : a;
		ours -= !precedes(a, b);
		count -= !precedes(b, a);
	}
	memcpy(set->words, words, count * sizeof(uint64_t));
	if (ours + count < merged)
		memmove(set->words + ours + count, set->words + merged,
				(total - merged) * sizeof(uint64_t));
	set->count = set->sorted = ours + count + total - merged;
}

void
hll_set_add_sorted(HllSet *set, const uint64_t *words, size_t count,
				   const HllAllocator *allocator)
{
	if (count == 0)
		return;
	if (set->count + count > set->capacity)
		resize(set, capacity_for(set->count + count), allocator);
	if (count > FEW_WORDS || set->count <= SMALL_COUNT)
	{
		merge_sorted(set, words, count);
		return;
	}
	memcpy(set->words + set->count, words, count * sizeof(uint64_t));
	set->count += count;
	insert_unsorted(set);
}

void
hll_set_remove_sorted(HllSet *set, const uint64_t *words, size_t count)
{
	size_t kept = position_of(set, words[0]);
	size_t at = kept;

	for (size_t removed = 0; removed < count; at++)
	{
		bool goes = set->words[at] == words[removed];

		set->words[kept] = set->words[at];
		kept += !goes;
		removed += goes;
	}
	memmove(set->words + kept, set->words + at,
			(set->count - at) * sizeof(uint64_t));
	set->sorted = set->count -= count;
}

static int
compare_words(const void *a, const void *b)
{
	uint64_t left = *(const uint64_t *) a;
	uint64_t right = *(const uint64_t *) b;

	return precedes(right, left) - precedes(left, right);
}

static void
insertion_sort(uint64_t *words, size_t count)
{
	for (size_t i = 1; i < count; i++)
	{
		uint64_t word = words[i];
		size_t at = i;

		for (; at > 0 && precedes(word, words[at - 1]); at--)
			words[at] = words[at - 1];
		words[at] = word;
	}
}

/*
 * Hashes are uniform, so dealing them by their top bits all but sorts them.
 * Words that crowd into one bucket get a general sort.
 */
static void
sort_into(uint64_t *sorted, const uint64_t *words, size_t count,
		  const HllAllocator *allocator)
{
	const uint64_t sign = UINT64_C(1) << 63;
	size_t buckets = 2 * round_up(count);
	int shift = 64 - __builtin_ctzll(buckets);
	uint32_t *starts =
		hll_allocate_zeroed(allocator, buckets * sizeof(uint32_t));
	uint32_t start = 0;
	uint32_t fullest = 0;

	for (size_t i = 0; i < count; i++)
		starts[(words[i] ^ sign) >> shift]++;
	for (size_t bucket = 0; bucket < buckets; bucket++)
	{
		uint32_t size = starts[bucket];

		starts[bucket] = start;
		start += size;
		fullest = HLL_MAX(fullest, size);
	}
	for (size_t i = 0; i < count; i++)
		sorted[starts[(words[i] ^ sign) >> shift]++] = words[i];

	if (fullest <= MAX_BUCKET_TO_INSERTION_SORT)
		insertion_sort(sorted, count);
	else
		qsort(sorted, count, sizeof(uint64_t), compare_words);
	hll_release(allocator, starts);
}

/* Drops the unsorted words that are among the sorted ones. */
static void
drop_members(HllSet *set)
{
	size_t kept = set->sorted;

	for (size_t i = kept; i < set->count; i++)
		if (!hll_set_contains(set, set->words[i]))
			set->words[kept++] = set->words[i];
	set->count = kept;
}

void
hll_set_sort(HllSet *set, const HllAllocator *allocator)
{
	/* A search for each of a few words may spare a merge with many. */
	if (set->count - set->sorted < set->sorted / 16)
		drop_members(set);
	if (!is_quick_to_insert(set))
		set->count =
			set->sorted + keep_distinct(set->words + set->sorted,
										set->count - set->sorted, allocator);
	if (is_quick_to_insert(set))
	{
		insert_unsorted(set);
		return;
	}

	size_t count = set->count - set->sorted;
	uint64_t *sorted = hll_allocate(allocator, count * sizeof(uint64_t));

	sort_into(sorted, set->words + set->sorted, count, allocator);
	merge_sorted(set, sorted, count);
	hll_release(allocator, sorted);
}
