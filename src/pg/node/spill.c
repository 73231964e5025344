#include "spill.h"

#include "core/murmur.h"

void
hll_spill_init(HllSpill *spill, int partition_count)
{
	*spill = (HllSpill){.memory = CurrentMemoryContext,
						.partition_count = partition_count};
	initStringInfo(&spill->written);
	initStringInfo(&spill->read);
}

void
hll_spill_clear(HllSpill *spill)
{
	while (hll_spill_next_partition(spill))
		continue;
}

static inline void
put(StringInfo record, const void *data, size_t size)
{
	if (unlikely(record->len + size >= (size_t) record->maxlen))
		enlargeStringInfo(record, (int) size);
	memcpy(record->data + record->len, data, size);
	record->len += (int) size;
}

static inline const void *
skip(StringInfo record, size_t size)
{
	record->cursor += (int) size;
	return record->data + record->cursor - size;
}

static inline void
get(StringInfo record, void *data, size_t size)
{
	memcpy(data, skip(record, size), size);
}

/* Each depth deals keys differently, or a partition could not divide. */
static BufFile *
output_for(HllSpill *spill, uint64 hash)
{
	BufFile **file =
		&spill->outputs[(murmur3_avalanche(hash + spill->depth) >> 32) *
							spill->partition_count >>
						32];

	if (unlikely(*file == NULL))
	{
		MemoryContext caller = MemoryContextSwitchTo(spill->memory);

		*file = BufFileCreateTemp(false);
		spill->is_writing = true;
		MemoryContextSwitchTo(caller);
	}
	return *file;
}

void
hll_spill_write(HllSpill *spill, const HllGroups *layout, const HllKeyPart *key,
				const HllUpdate *updates)
{
	StringInfo record = &spill->written;
	int32 size;

	record->len = sizeof(size);
	for (int i = 0; i < layout->key_count; i++)
	{
		size = (int32) key[i].size;
		put(record, &size, sizeof(size));
		if (size >= 0)
			put(record, DatumGetPointer(key[i].value), size);
		else
			put(record, &key[i].value, sizeof(Datum));
	}
	for (int i = 0; i < layout->cell_count; i++)
	{
		uint8 action = updates[i].action;

		put(record, &action, sizeof(action));
		put(record, &updates[i].word, sizeof(uint64));
		if (action == HLL_STATE)
			put(record, updates[i].state, updates[i].word);
	}
	size = record->len - (int32) sizeof(size);
	memcpy(record->data, &size, sizeof(size));
	BufFileWrite(output_for(spill, hll_key_hash(key, layout->key_count)),
				 record->data, record->len);
	spill->bytes += record->len;
}

bool
hll_spill_next_partition(HllSpill *spill)
{
	MemoryContext caller = MemoryContextSwitchTo(spill->memory);

	for (int i = 0; i < spill->partition_count; i++)
	{
		if (spill->outputs[i] == NULL)
			continue;
		spill->waiting = lcons(spill->outputs[i], spill->waiting);
		spill->waiting_depths =
			lcons_int(spill->depth + 1, spill->waiting_depths);
		spill->outputs[i] = NULL;
	}
	MemoryContextSwitchTo(caller);
	if (spill->input != NULL)
		BufFileClose(spill->input);
	spill->is_writing = false;
	spill->input = NULL;
	spill->depth = 0;
	if (spill->waiting == NIL)
		return false;

	/* Deepest first, which keeps few files open. */
	spill->input = linitial(spill->waiting);
	spill->depth = linitial_int(spill->waiting_depths);
	spill->waiting = list_delete_first(spill->waiting);
	spill->waiting_depths = list_delete_first(spill->waiting_depths);
	if (BufFileSeek(spill->input, 0, 0, SEEK_SET) != 0)
		ereport(ERROR, errcode_for_file_access(),
				errmsg("could not rewind hll temporary file"));
	return true;
}

static bool
read_record(HllSpill *spill)
{
	int32 size = 0;
	size_t got = BufFileRead(spill->input, &size, sizeof(size));

	if (got == 0)
		return false;
	spill->read.cursor = 0;
	if (unlikely(size >= spill->read.maxlen))
		enlargeStringInfo(&spill->read, size);
	if (got != sizeof(size) ||
		BufFileRead(spill->input, spill->read.data, size) != (size_t) size)
		ereport(ERROR, errcode(ERRCODE_IO_ERROR),
				errmsg("unexpected end of hll temporary file"));
	return true;
}

bool
hll_spill_read(HllSpill *spill, const HllGroups *layout, HllKeyPart *key,
			   HllUpdate *updates)
{
	StringInfo record = &spill->read;

	if (!read_record(spill))
		return false;
	for (int i = 0; i < layout->key_count; i++)
	{
		int32 size;

		get(record, &size, sizeof(size));
		key[i].size = size;
		if (size >= 0)
			key[i].value = PointerGetDatum(skip(record, size));
		else
			get(record, &key[i].value, sizeof(Datum));
	}
	for (int i = 0; i < layout->cell_count; i++)
	{
		updates[i].action = *(const uint8 *) skip(record, 1);
		get(record, &updates[i].word, sizeof(uint64));
		if (updates[i].action == HLL_STATE)
			updates[i].state = skip(record, updates[i].word);
	}
	return true;
}
