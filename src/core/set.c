#include "set.h"

#include <stdlib.h>

#define SMALL_COUNT 32
#define MAX_ARRAY_ADDS 8
#define FIRST_TABLE_CAPACITY 128
#define MAX_BUCKET_TO_INSERTION_SORT 24

static bool
precedes(uint64_t a, uint64_t b)
{
	return (int64_t) a < (int64_t) b;
}

/* Where the word is or belongs in a sorted array. */
static inline size_t
array_position(const HllSet *set, uint64_t word)
{
	const uint64_t *words = set->words;
	size_t first = 0;
	size_t count = set->count;
	size_t before = 0;

	for (; count > SMALL_COUNT; count -= count / 2)
		first += precedes(words[first + count / 2 - 1], word) * (count / 2);
	/* Unlike a search's, these reads do not wait for one another. */
	for (size_t i = first; i < first + count; i++)
		before += precedes(words[i], word);
	return first + before;
}

static void
array_reserve(HllSet *set, size_t count, const HllAllocator *allocator)
{
	size_t capacity = count <= 4 ? 4 : 16;

	if (count <= set->capacity)
		return;
	while (capacity < count)
		capacity *= 2;
	set->words =
		hll_reallocate(allocator, set->words, set->count * sizeof(uint64_t),
					   capacity * sizeof(uint64_t));
	set->capacity = capacity;
}

static bool
array_add(HllSet *set, uint64_t word, const HllAllocator *allocator)
{
	size_t at = array_position(set, word);

	if (at < set->count && set->words[at] == word)
		return false;
	array_reserve(set, set->count + 1, allocator);
	memmove(set->words + at + 1, set->words + at,
			(set->count - at) * sizeof(uint64_t));
	set->words[at] = word;
	set->count++;
	return true;
}

/* The slot that holds the word, or the free one where it belongs. */
static inline uint64_t *
table_slot(uint64_t *slots, size_t capacity, uint64_t word)
{
	for (size_t at = hll_set_home(slots, capacity, word);;
		 at = (at + HLL_SET_BUCKET) & (capacity - 1))
	{
		unsigned fitting = 0;

		/* One branch for each bucket, which is seldom full, predicts well. */
#pragma GCC unroll 4
		for (unsigned i = 0; i < HLL_SET_BUCKET; i++)
			fitting |=
				(unsigned) ((slots[at + i] == 0) | (slots[at + i] == word))
				<< i;
		if (HLL_LIKELY(fitting != 0))
			return &slots[at + __builtin_ctz(fitting)];
	}
}

static bool
table_is_full(size_t count, size_t capacity)
{
	return count >= capacity / 4 * 3;
}

/* Moves the members to a table with room for more. */
static void
table_rebuild(HllSet *set, const HllAllocator *allocator)
{
	size_t capacity = FIRST_TABLE_CAPACITY;
	size_t old_slots = set->is_table ? set->capacity : set->count;
	size_t count = 0;

	/* Long strides save rehashing; they reach 1,536 members at 16 kB. */
	while (table_is_full(set->count, capacity))
		capacity *= capacity < 2048 ? 4 : 2;

	uint64_t *slots =
		hll_allocate_zeroed(allocator, capacity * sizeof(uint64_t));

	/* Closing the gaps first spares a mispredicted branch for each. */
	for (size_t i = 0; i < old_slots; i++)
	{
		set->words[count] = set->words[i];
		count += set->words[i] != 0;
	}
	for (size_t i = 0; i < count; i++)
		*table_slot(slots, capacity, set->words[i]) = set->words[i];

	hll_release(allocator, set->words);
	*set = (HllSet){.words = slots,
					.count = set->count,
					.capacity = capacity,
					.is_table = true,
					.has_zero = count < set->count};
}

bool
hll_set_contains(const HllSet *set, uint64_t word)
{
	if (set->is_table)
		return word == 0 ? set->has_zero
						 : *table_slot(set->words, set->capacity, word) != 0;

	size_t at = array_position(set, word);

	return at < set->count && set->words[at] == word;
}

bool
hll_set_add(HllSet *set, uint64_t word, const HllAllocator *allocator)
{
	bool is_new;

	if (!set->is_table)
	{
		if (set->count < SMALL_COUNT)
			return array_add(set, word, allocator);
		if (set->array_adds < MAX_ARRAY_ADDS)
		{
			set->array_adds++;
			return array_add(set, word, allocator);
		}
		table_rebuild(set, allocator);
	}
	else if (table_is_full(set->count, set->capacity))
		table_rebuild(set, allocator);

	if (word == 0)
	{
		is_new = !set->has_zero;
		set->has_zero = true;
	}
	else
	{
		uint64_t *slot = table_slot(set->words, set->capacity, word);

		is_new = *slot == 0;
		*slot = word;
	}
	set->count += is_new;
	return is_new;
}

void
hll_set_add_sorted(HllSet *set, const uint64_t *words, size_t count,
				   const HllAllocator *allocator)
{
	/* A merge reads the whole array, which a few words do not repay. */
	if (set->is_table || set->count > SMALL_COUNT + 4 * count)
	{
		for (size_t i = 0; i < count; i++)
			hll_set_add(set, words[i], allocator);
		return;
	}
	if (count == 0)
		return;

	size_t total = set->count + count;
	size_t ours = set->count;
	size_t merged = total;

	array_reserve(set, total, allocator);
	/* From the back, in place. Each shared word leaves a gap of one. */
	while (ours > 0 && count > 0)
	{
		uint64_t a = set->words[ours - 1];
		uint64_t b = words[count - 1];

		set->words[--merged] = precedes(a, b) ? b : a;
		ours -= !precedes(a, b);
		count -= !precedes(b, a);
	}
	memcpy(set->words, words, count * sizeof(uint64_t));
	memmove(set->words + ours + count, set->words + merged,
			(total - merged) * sizeof(uint64_t));
	set->count = ours + count + total - merged;
}

void
hll_set_remove_sorted(HllSet *set, const uint64_t *words, size_t count,
					  const HllAllocator *allocator)
{
	hll_set_sorted(set, allocator);

	size_t kept = array_position(set, words[0]);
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
	set->count -= count;
}

static void
table_copy_out(const HllSet *set, uint64_t *words)
{
	size_t count = 0;

	if (set->has_zero)
		words[count++] = 0;
	for (size_t i = 0; count < set->count; i++)
	{
		words[count] = set->words[i];
		count += set->words[i] != 0;
	}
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
table_to_array(HllSet *set, const HllAllocator *allocator)
{
	const uint64_t sign = UINT64_C(1) << 63;
	size_t buckets = set->capacity;
	int shift = 64 - __builtin_ctzll(buckets);
	uint64_t *words = hll_allocate(allocator, set->count * sizeof(uint64_t));
	uint32_t *starts =
		hll_allocate_zeroed(allocator, buckets * sizeof(uint32_t));
	uint32_t start = 0;
	uint32_t fullest = 0;

	table_copy_out(set, words);
	for (size_t i = 0; i < set->count; i++)
		starts[(words[i] ^ sign) >> shift]++;
	for (size_t bucket = 0; bucket < buckets; bucket++)
	{
		uint32_t size = starts[bucket];

		starts[bucket] = start;
		start += size;
		fullest = HLL_MAX(fullest, size);
	}
	for (size_t i = 0; i < set->count; i++)
		set->words[starts[(words[i] ^ sign) >> shift]++] = words[i];

	if (fullest <= MAX_BUCKET_TO_INSERTION_SORT)
		insertion_sort(set->words, set->count);
	else
		qsort(set->words, set->count, sizeof(uint64_t), compare_words);
	set->is_table = set->has_zero = false;
	hll_release(allocator, starts);
	hll_release(allocator, words);
}

const uint64_t *
hll_set_sorted(HllSet *set, const HllAllocator *allocator)
{
	if (set->is_table)
		table_to_array(set, allocator);
	set->array_adds = 0;
	return set->words;
}
