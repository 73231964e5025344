#include "batch.h"

#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "utils/memutils.h"

#include "calendar.h"

#define LONG_KEY_SIZE 1024

int
hll_compute_key(const HllKey *key, int first, int count, HllKeyPart *parts,
				size_t stride)
{
	const Datum *values = key->column->values + first;
	const bool *nulls = key->column->nulls + first;
	Datum computed[HLL_BATCH_ROWS];
	ListCell *cell;

	foreach(cell, key->calendars)
	{
		hll_calendar_apply(lfirst(cell), computed, values, nulls, count);
		values = computed;
	}
	if (key->typbyval)
	{
		/* Datums of one narrow value can differ in their unused bits. */
		int unused = 64 - 8 * key->typlen;

		for (int row = 0; row < count; row++, parts += stride)
			*parts =
				nulls[row]
					? (HllKeyPart){0, HLL_PART_NULL}
					: (HllKeyPart){(int64) (values[row] << unused) >> unused,
								   HLL_PART_WORD};
		return count;
	}
	for (int row = 0; row < count; row++, parts += stride)
	{
		if (nulls[row])
			*parts = (HllKeyPart){0, HLL_PART_NULL};
		else if (key->typlen > 0)
			*parts = (HllKeyPart){values[row], key->typlen};
		else
		{
			HllBytes bytes = hll_varlena_bytes(values[row]);

			*parts =
				(HllKeyPart){PointerGetDatum(bytes.data), (int64) bytes.size};
			if (unlikely(bytes.size > LONG_KEY_SIZE))
				return row + 1;
		}
	}
	return count;
}

static void
compute_actions(HllAggregator *aggregator, int count)
{
	HllAction if_null =
		aggregator->call.is_count || hll_takes_sketches(aggregator) ? HLL_SKIP
																	: HLL_NULL;
	const HllColumn *value = aggregator->value;
	const HllColumn *filter = aggregator->filter;
	uint8 *restrict actions = aggregator->actions;

	if (value == NULL)
		memset(actions, HLL_WORD, count);
	else
		for (int row = 0; row < count; row++)
			actions[row] = value->nulls[row] ? if_null : HLL_WORD;
	for (int row = 0; filter != NULL && row < count; row++)
		if (filter->nulls[row] || !DatumGetBool(filter->values[row]))
			actions[row] = HLL_SKIP;
}

/* Hashing may detoast, so memory is reset whenever it has been used. */
static void
compute_hashes(HllAggregator *aggregator, int count, MemoryContext lasting,
			   MemoryContext scratch)
{
	const HllCall *call = &aggregator->call;

	if (call->make_hasher != NULL && aggregator->hasher == NULL)
	{
		if (memchr(aggregator->actions, HLL_WORD, count) == NULL)
			return;

		MemoryContext caller = MemoryContextSwitchTo(lasting);

		aggregator->hasher =
			call->make_hasher(exprType((Node *) call->value), call->collation);
		MemoryContextSwitchTo(caller);
	}

	HllHasher *hasher = aggregator->hasher;
	HllHashFunction hash = hasher != NULL ? hasher->hash : hll_hash_for_redis;
	MemoryContext caller = MemoryContextSwitchTo(scratch);

	for (int row = 0; row < count; row++)
	{
		if (aggregator->actions[row] == HLL_WORD)
			aggregator->words[row] =
				hash(hasher, aggregator->value->values[row]);
		if (unlikely(!scratch->isReset))
		{
			CHECK_FOR_INTERRUPTS();
			MemoryContextReset(scratch);
		}
	}
	MemoryContextSwitchTo(caller);
}

void
hll_compute_updates(HllAggregator *aggregator, int count, MemoryContext lasting,
					MemoryContext scratch)
{
	const HllCall *call = &aggregator->call;

	compute_actions(aggregator, count);
	if (call->is_count)
		for (int row = 0; row < count; row++)
			aggregator->words[row] = 1;
	else if (call->make_hasher != NULL || call->aggregate == HLL_ADD_REDIS)
		compute_hashes(aggregator, count, lasting, scratch);
	else
		/* NOLINTNEXTLINE(*.NonNullParamChecker): only count(*) has no value */
		memcpy(aggregator->words, aggregator->value->values,
			   count * sizeof(uint64));
}
