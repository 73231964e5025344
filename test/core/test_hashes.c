/*
 * Both hashes, against known values and at every short length.
 */
#include "suite.h"

#include "core/murmur.h"

TEST(murmur3_gives_known_values, 1)
{
	static const struct
	{
		const char *bytes;
		size_t size;
		uint32_t seed;
		int64_t hash;
	} known[] = {
		{"\0\0\0\0", 4, 0, -3485513579396041028},
		{"\0\0\0\0", 4, UINT32_MAX, 7867003898269499267},
		{"\1\0\0\0", 4, 123, 4059737574653261238},
		{"\1", 1, 0, 8849112093580131862},
		{"\1\0", 2, 0, 1967286128051477038},
		{"\1\0\0\0\0\0\0\0", 8, 0, 19144387141682250},
		{"", 0, 0, 0},
		{"hello", 5, 0, -3758069500696749310},
		{"The quick brown fox jumps over the lazy dog", 43, 0,
		 (int64_t) 0xe34bbc7bbc071b6c},
	};

	for (size_t i = 0; i < LENGTH(known); i++)
		CHECK((int64_t) hll_murmur3(known[i].bytes, known[i].size,
									known[i].seed) == known[i].hash);
}

TEST(redis_hash_gives_known_registers, 1)
{
	static const struct
	{
		const char *text;
		uint64_t hash;
		size_t index;
		unsigned rank;
	} known[] = {
		{"", 0xd8dfea6585bc9732, 5938, 2},
		{"a", 0x53d2470a9b43b1a7, 12711, 2},
		{"12345678", 0x95ebb86389132953, 10579, 3},
		{"hello, world!!!!!", 0x1c947d18bec01e84, 7812, 9},
	};

	for (size_t i = 0; i < LENGTH(known); i++)
	{
		uint64_t hash = hll_redis_hash(known[i].text, strlen(known[i].text));

		CHECK(hash == known[i].hash);
		CHECK(hll_index_of(HLL_REDIS_PARAMS, hash) == known[i].index);
		CHECK(hll_rank_of(HLL_REDIS_PARAMS, hash) == known[i].rank);
	}
}

TEST(short_inputs_load_as_little_endian_words, 80)
{
	size_t size = 1 + trial % 8;
	uint64_t word = random_word() >> (64 - 8 * size);
	uint32_t seed = random_word();
	uint8_t *bytes = hll_allocate(&heap, size);

	for (size_t i = 0; i < size; i++)
		bytes[i] = word >> 8 * i;
	CHECK(hll_load_short(bytes, size) == word);
	CHECK(hll_murmur3(bytes, size, seed) == hll_murmur3_word(word, size, seed));
}

TEST(hashes_read_every_byte_and_no_other, 70)
{
	size_t size = trial;
	uint8_t *bytes = hll_allocate(&heap, size);
	uint64_t murmur3 = hll_murmur3(bytes, size, 0);
	uint64_t redis = hll_redis_hash(bytes, size);

	for (size_t i = 0; i < size; i++)
	{
		bytes[i] ^= 0x80;
		CHECK(hll_murmur3(bytes, size, 0) != murmur3);
		CHECK(hll_redis_hash(bytes, size) != redis);
		bytes[i] ^= 0x80;
	}
}
