#include "groups.h"

#include "utils/memutils.h"

#include "core/murmur.h"
#include "reader.h"

#define FIRST_TABLE_SIZE 128
#define GROUPS_IN_CACHE 256
#define ENTRIES_AHEAD 16

typedef struct GroupEntry
{
	HllKeyPart *key;
	uint32 hash;
	char status;
} GroupEntry;

static pg_attribute_always_inline bool
keys_equal(const HllKeyPart *a, const HllKeyPart *b, int key_count)
{
	for (int i = 0; i < key_count; i++)
	{
		if (a[i].size != b[i].size)
			return false;
		if (a[i].size < 0 ? a[i].value != b[i].value
						  : memcmp(DatumGetPointer(a[i].value),
								   DatumGetPointer(b[i].value), a[i].size) != 0)
			return false;
	}
	return true;
}

static pg_attribute_always_inline uint64
hash_key(const HllKeyPart *key, int key_count)
{
	uint64 hash = 0;

	for (int i = 0; i < key_count; i++)
	{
		uint64 word =
			key[i].size < 0
				? key[i].value
				: hll_murmur3(DatumGetPointer(key[i].value), key[i].size, 0);

		hash = murmur3_avalanche(hash + word) + key[i].size;
	}
	return hash;
}

#define SH_PREFIX group_table
#define SH_ELEMENT_TYPE GroupEntry
#define SH_KEY_TYPE HllKeyPart *
#define SH_KEY key
#define SH_HASH_KEY(table, key) \
	((uint32) hash_key(key, ((HllGroups *) (table)->private_data)->key_count))
#define SH_EQUAL(table, a, b) \
	keys_equal(a, b, ((HllGroups *) (table)->private_data)->key_count)
#define SH_STORE_HASH
#define SH_GET_HASH(table, entry) ((entry)->hash)
#define SH_SCOPE static inline pg_attribute_unused()
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

uint64
hll_key_hash(const HllKeyPart *key, int key_count)
{
	return hash_key(key, key_count);
}

void
hll_groups_clear(HllGroups *groups)
{
	MemoryContextReset(groups->memory);
	groups->table =
		group_table_create(groups->memory, FIRST_TABLE_SIZE, groups);
	groups->count = 0;
}

static pg_noinline GroupEntry *
add_group(HllGroups *groups, HllKeyPart *key, uint32 hash)
{
	HllKeyPart *group = MemoryContextAllocZero(
		groups->memory, groups->key_count * sizeof(HllKeyPart) +
							groups->cell_count * sizeof(HllCell));
	bool found;

	for (int i = 0; i < groups->key_count; i++)
	{
		group[i] = key[i];
		if (key[i].size >= 0)
			group[i].value = PointerGetDatum(
				memcpy(MemoryContextAlloc(groups->memory, key[i].size),
					   DatumGetPointer(key[i].value), key[i].size));
	}
	/* Half empty, the table rarely needs a second probe, or mispredicts. */
	if (++groups->count * 2 > groups->table->size &&
		groups->table->size < PG_INT32_MAX)
		group_table_grow(groups->table, groups->table->size * 2);
	return group_table_insert_hash(groups->table, group, hash, &found);
}

static inline GroupEntry *
home_entry(const HllGroups *groups, uint32 hash)
{
	return &groups->table->data[hash & groups->table->sizemask];
}

/* These are always inlined, because gcc drops a call that only prefetches. */
static pg_attribute_always_inline void
prefetch_group(const HllGroups *groups, const GroupEntry *entry)
{
	size_t last_used = groups->key_count * sizeof(HllKeyPart) +
					   offsetof(HllCell, sketch.events);

	__builtin_prefetch(entry->key);
	__builtin_prefetch((void *) ((uintptr_t) entry->key + last_used));
}

/* Fetches all the entries at once, then all their groups. */
static pg_attribute_always_inline void
prefetch_groups(const HllGroups *groups, const uint32 *hashes, int count)
{
	for (int row = 0; row < count; row++)
		__builtin_prefetch(home_entry(groups, hashes[row]));
	for (int row = 0; row < count; row++)
	{
		uint32 hash = hashes[row];
		bool is_displaced = home_entry(groups, hash)->hash != hash;

		prefetch_group(groups, home_entry(groups, hash + is_displaced));
	}
}

static pg_attribute_always_inline void
find_groups(HllGroups *groups, HllKeyPart *keys, int count, HllCell **cells,
			int key_count)
{
	uint32 hashes[HLL_BATCH_ROWS];

	for (int row = 0; row < count; row++)
		hashes[row] =
			(uint32) hash_key(keys + (size_t) row * key_count, key_count);
	if (groups->count > GROUPS_IN_CACHE)
		prefetch_groups(groups, hashes, count);
	for (int row = 0; row < count; row++, keys += key_count)
	{
		uint32 hash = hashes[row];
		GroupEntry *entry = home_entry(groups, hash);

		if (unlikely(entry->status != group_table_SH_IN_USE ||
					 entry->hash != hash ||
					 !keys_equal(entry->key, keys, key_count)))
		{
			entry = group_table_lookup_hash(groups->table, keys, hash);
			if (entry == NULL)
				entry = add_group(groups, keys, hash);
		}
		cells[row] = (HllCell *) (entry->key + key_count);
	}
}

void
hll_groups_find(HllGroups *groups, HllKeyPart *keys, int count, HllCell **cells)
{
	/* The usual numbers of columns get loops of their own. */
	if (groups->key_count == 0)
		find_groups(groups, keys, count, cells, 0);
	else if (groups->key_count == 1)
		find_groups(groups, keys, count, cells, 1);
	else
		find_groups(groups, keys, count, cells, groups->key_count);
}

/* Fetches a group some way ahead, and the hashes of one half as far. */
static pg_attribute_always_inline void
prefetch_ahead(const HllGroups *groups, size_t position)
{
	const GroupEntry *far = home_entry(groups, position + ENTRIES_AHEAD);
	const GroupEntry *near = home_entry(groups, position + ENTRIES_AHEAD / 2);

	prefetch_group(groups, far);
	if (near->status == group_table_SH_IN_USE)
		__builtin_prefetch(
			hll_group_cells(groups, near->key)->sketch.set.words);
}

HllKeyPart *
hll_groups_next(const HllGroups *groups, size_t *position)
{
	while (*position < groups->table->size)
	{
		const GroupEntry *entry = &groups->table->data[(*position)++];

		prefetch_ahead(groups, *position);
		if (entry->status == group_table_SH_IN_USE)
			return entry->key;
	}
	return NULL;
}
