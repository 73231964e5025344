#include "grouping.h"

#include "miscadmin.h"
#include "port/pg_bitutils.h"
#include "utils/memutils.h"

#include "core/partial.h"

/* Keys that no number of partitions divides must stay in memory together. */
#define MAX_SPILL_DEPTH 16

/* With fewer rows than this in each flushed group, grouping does not pay. */
#define MIN_ROWS_PER_GROUP 8

HllGrouping *
hll_grouping_create(HllReader *reader, int key_count, int aggregator_count)
{
	HllGrouping *grouping = palloc0(sizeof(HllGrouping));
	size_t limit = get_hash_memory_limit();
	size_t partitions = Min(Max(limit / 8 / BLCKSZ, 4), HLL_MAX_PARTITIONS);
	size_t block_size = Min(Max(pg_prevpower2_size_t(limit / 32), 4096),
							ALLOCSET_DEFAULT_MAXSIZE);

	grouping->reader = reader;
	grouping->keys = palloc0(key_count * sizeof(HllKey));
	grouping->aggregators = palloc0(aggregator_count * sizeof(HllAggregator));
	grouping->key_parts =
		palloc(sizeof(HllKeyPart) * key_count * HLL_BATCH_ROWS);
	grouping->updates = palloc(aggregator_count * sizeof(HllUpdate));
	grouping->scratch = AllocSetContextCreate(
		CurrentMemoryContext, "hll scratch", ALLOCSET_DEFAULT_SIZES);
	grouping->key_memory = AllocSetContextCreate(
		CurrentMemoryContext, "hll keys", ALLOCSET_DEFAULT_SIZES);
	grouping->groups = (HllGroups){
		.key_count = key_count,
		.cell_count = aggregator_count,
		.memory = AllocSetContextCreate(CurrentMemoryContext, "hll groups", 0,
										4096, block_size)};
	/* The last quarter is for file buffers, and growth between two checks. */
	grouping->memory_limit = limit / 4 * 3;
	hll_spill_init(&grouping->spill, (int) partitions);
	return grouping;
}

void
hll_grouping_restart(HllGrouping *grouping)
{
	hll_spill_clear(&grouping->spill);
	hll_reader_restart(grouping->reader);
	MemoryContextReset(grouping->groups.memory);
	grouping->has_read_child = false;
}

/* Reads the settings, and works out how much one row can add to memory. */
static void
prepare_aggregators(HllGrouping *grouping)
{
	size_t growth = 1;

	grouping->may_bypass = true;
	for (int i = 0; i < grouping->groups.cell_count; i++)
	{
		HllAggregator *aggregator = &grouping->aggregators[i];
		const HllCall *call = &aggregator->call;

		if (hll_takes_sketches(aggregator))
		{
			aggregator->params =
				hll_sketch_identity(hll_allocator()).shape.params;
			grouping->may_bypass = false;
			growth += (size_t) 1 << HLL_MAX_LOG2M;
		}
		else if (!call->is_count)
		{
			aggregator->params = hll_aggregate_params(
				call->aggregate, call->modifiers, call->modifier_count);
			growth +=
				Max(hll_register_count(aggregator->params),
					2 * sizeof(uint64) * hll_exact_limit(aggregator->params));
		}
	}
	grouping->slice_rows =
		(int) Min(Max(grouping->memory_limit / 6 / growth, 1), HLL_BATCH_ROWS);
	if (grouping->groups.key_count == 0 && grouping->may_bypass)
		grouping->slice_rows = HLL_BATCH_ROWS;
}

static pg_noinline void
merge_sketch(HllGrouping *grouping, HllSketch *sketch, Datum datum)
{
	MemoryContext caller = MemoryContextSwitchTo(grouping->scratch);
	HllView view;

	CHECK_FOR_INTERRUPTS();
	hll_datum_view(datum, &view);
	hll_check(hll_sketch_merge_view(sketch, &view));
	MemoryContextSwitchTo(caller);
	MemoryContextReset(grouping->scratch);
}

static pg_noinline void
set_up_cell(HllGrouping *grouping, const HllAggregator *aggregator,
			HllCell *cell)
{
	*cell = (HllCell){
		1, hll_sketch_empty(aggregator->params,
							hll_allocator_in(grouping->groups.memory))};
}

/* Applies a column of updates to the cells at `position` in their groups. */
static void
update_cells(HllGrouping *grouping, int position, HllCell *const *groups,
			 const uint8 *actions, const uint64 *words, int count)
{
	const HllAggregator *aggregator = &grouping->aggregators[position];
	bool merges = hll_takes_sketches(aggregator);

	if (aggregator->call.is_count)
	{
		for (int row = 0; row < count; row++)
			groups[row][position].count +=
				actions[row] == HLL_WORD ? (int64) words[row] : 0;
		return;
	}
	for (int row = 0; row < count; row++)
	{
		HllCell *cell = &groups[row][position];

		if (unlikely(cell->count == 0) && actions[row] != HLL_SKIP)
			set_up_cell(grouping, aggregator, cell);
		if (unlikely(actions[row] != HLL_WORD))
			continue;
		if (unlikely(merges))
			merge_sketch(grouping, &cell->sketch, words[row]);
		else
			hll_sketch_add(&cell->sketch, words[row]);
	}
}

static size_t
measure_memory(HllGrouping *grouping)
{
	size_t used = MemoryContextMemAllocated(grouping->groups.memory, false);

	grouping->statistics.peak_memory =
		Max(grouping->statistics.peak_memory, (int64) used);
	return used;
}

static HllUpdate
cell_as_update(const HllAggregator *aggregator, HllCell *cell,
			   const HllAllocator *allocator)
{
	if (aggregator->call.is_count || cell->count == 0)
		return (HllUpdate){cell->count > 0 ? HLL_WORD : HLL_SKIP, cell->count,
						   NULL};

	HllBytes state = hll_partial_write(&cell->sketch, 0, allocator);

	return (HllUpdate){HLL_STATE, state.size, state.data};
}

static void
flush_groups(HllGrouping *grouping)
{
	HllGroups *groups = &grouping->groups;
	HllAllocator allocator = hll_allocator_in(grouping->scratch);
	HllKeyPart *group;

	for (size_t position = 0;
		 (group = hll_groups_next(groups, &position)) != NULL;)
	{
		CHECK_FOR_INTERRUPTS();
		for (int i = 0; i < groups->cell_count; i++)
			grouping->updates[i] =
				cell_as_update(&grouping->aggregators[i],
							   &hll_group_cells(groups, group)[i], &allocator);
		hll_spill_write(&grouping->spill, groups, group, grouping->updates);
		MemoryContextReset(grouping->scratch);
	}
	grouping->statistics.flushes += groups->count > 0;
	grouping->rows_since_flush = 0;
	hll_groups_clear(groups);
}

static void
keep_within_memory(HllGrouping *grouping, int new_rows)
{
	size_t count = grouping->groups.count;

	grouping->rows_since_flush += new_rows;
	if (likely(measure_memory(grouping) <= grouping->memory_limit) ||
		count <= 1 || grouping->spill.depth >= MAX_SPILL_DEPTH)
		return;
	grouping->is_bypassing =
		grouping->rows_since_flush < MIN_ROWS_PER_GROUP * (int64) count &&
		(grouping->may_bypass || grouping->spill.input != NULL);
	flush_groups(grouping);
}

static void
spill_slice(HllGrouping *grouping, int first, int count)
{
	const HllGroups *groups = &grouping->groups;

	for (int row = 0; row < count; row++)
	{
		for (int i = 0; i < groups->cell_count; i++)
		{
			const HllAggregator *aggregator = &grouping->aggregators[i];

			grouping->updates[i] =
				(HllUpdate){aggregator->actions[first + row],
							aggregator->words[first + row], NULL};
		}
		hll_spill_write(&grouping->spill, groups,
						grouping->key_parts + (size_t) row * groups->key_count,
						grouping->updates);
	}
}

static void
group_slice(HllGrouping *grouping, int first, int count)
{
	HllCell *cells[HLL_BATCH_ROWS];

	hll_groups_find(&grouping->groups, grouping->key_parts, count, cells);
	for (int i = 0; i < grouping->groups.cell_count; i++)
		update_cells(grouping, i, cells,
					 grouping->aggregators[i].actions + first,
					 grouping->aggregators[i].words + first, count);
	keep_within_memory(grouping, count);
}

static void
group_batch(HllGrouping *grouping, int count)
{
	int key_count = grouping->groups.key_count;
	MemoryContext caller = MemoryContextSwitchTo(grouping->key_memory);

	for (int i = 0; i < grouping->groups.cell_count; i++)
		hll_compute_updates(&grouping->aggregators[i], count,
							grouping->spill.memory, grouping->scratch);
	for (int first = 0, slice; first < count; first += slice)
	{
		slice = Min(count - first, grouping->slice_rows);
		for (int i = 0; i < key_count; i++)
			slice = hll_compute_key(&grouping->keys[i], first, slice,
									grouping->key_parts + i, key_count);
		if (grouping->is_bypassing)
			spill_slice(grouping, first, slice);
		else
			group_slice(grouping, first, slice);
		MemoryContextReset(grouping->key_memory);
	}
	MemoryContextSwitchTo(caller);
}

static void
group_record(HllGrouping *grouping)
{
	HllCell *cells;

	hll_groups_find(&grouping->groups, grouping->key_parts, 1, &cells);
	for (int i = 0; i < grouping->groups.cell_count; i++)
	{
		const HllUpdate *update = &grouping->updates[i];
		uint8 action = update->action;

		update_cells(grouping, i, &cells, &action, &update->word, 1);
		if (action == HLL_STATE)
			hll_check(hll_partial_merge(&cells[i].sketch, update->state,
										update->word));
	}
	keep_within_memory(grouping, 1);
}

/* Groups all of the child's rows, or of one partition's records. */
static void
group_input(HllGrouping *grouping)
{
	HllSpill *spill = &grouping->spill;
	HllGroups *groups = &grouping->groups;
	int count;

	hll_groups_clear(groups);
	grouping->is_bypassing = false;
	grouping->rows_since_flush = 0;
	grouping->next_group = 0;

	/* Without GROUP BY there is one group, even of no rows. */
	if (groups->key_count == 0)
		hll_groups_find(groups, grouping->key_parts, 1, &(HllCell *){NULL});
	while (spill->input == NULL &&
		   (count = hll_reader_next(grouping->reader)) > 0)
		group_batch(grouping, count);
	while (
		spill->input != NULL &&
		hll_spill_read(spill, groups, grouping->key_parts, grouping->updates))
	{
		CHECK_FOR_INTERRUPTS();
		if (grouping->is_bypassing)
			hll_spill_write(spill, groups, grouping->key_parts,
							grouping->updates);
		else
			group_record(grouping);
	}
	if (spill->is_writing)
		flush_groups(grouping);
	grouping->statistics.groups += (int64) groups->count;
	grouping->statistics.disk_bytes = spill->bytes;
}

HllKeyPart *
hll_grouping_next(HllGrouping *grouping)
{
	HllKeyPart *group;

	if (!grouping->has_read_child)
	{
		prepare_aggregators(grouping);
		group_input(grouping);
		grouping->has_read_child = true;
	}
	while ((group = hll_groups_next(&grouping->groups,
									&grouping->next_group)) == NULL &&
		   hll_spill_next_partition(&grouping->spill))
		group_input(grouping);
	return group;
}
