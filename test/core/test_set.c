/*
 * The set of words, against an array of flags.
 */
#include "suite.h"

/* Ascending as signed integers, through 0, and either far apart or crowded. */
static uint64_t
word_at(size_t position, size_t universe)
{
	uint64_t stride = trial % 2 == 0 ? 1 : UINT64_MAX / (universe + 2);

	return (position - universe / 2) * stride;
}

TEST(a_set_holds_what_was_added_and_not_removed, 200)
{
	size_t universe = 2 + random_below(1200);
	bool *is_member = hll_allocate_zeroed(&heap, universe);
	uint64_t *batch = hll_allocate(&heap, 8 * universe);
	HllSet set = {0};

	for (int step = 0; step < 24; step++)
	{
		size_t action = random_below(4);
		size_t rarity = 1 + random_below(1 + random_below(200));
		size_t count = 0;

		for (size_t n = action < 2 ? universe / rarity : 0; n > 0; n--)
		{
			size_t i = random_below(universe);

			while (!hll_set_append(&set, word_at(i, universe)))
			{
				hll_set_drop_repeats(&set, &heap);
				hll_set_make_room(&set, universe, &heap);
			}
			is_member[i] = true;
		}
		hll_set_sort(&set, &heap);
		for (size_t i = 0; action >= 2 && i < universe; i++)
			if (random_below(rarity) == 0 && (action == 2 || is_member[i]))
			{
				batch[count++] = word_at(i, universe);
				is_member[i] = action == 2;
			}
		if (action == 2)
			hll_set_add_sorted(&set, batch, count, &heap);
		else if (count > 0)
			hll_set_remove_sorted(&set, batch, count);

		count = 0;
		for (size_t i = 0; i < universe; i++)
		{
			CHECK(hll_set_contains(&set, word_at(i, universe)) == is_member[i]);
			if (is_member[i])
				batch[count++] = word_at(i, universe);
		}
		CHECK(set.count == count);
		if (count > 0)
			CHECK(memcmp(set.words, batch, 8 * count) == 0);
	}
}
