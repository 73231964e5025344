/*
 * The hashes of a value's bytes: the hll_hash_* functions, bit for bit
 * postgresql-hll's.
 */
#include "hasher.h"

#include "catalog/pg_type.h"
#include "utils/lsyscache.h"

#define WEAK_SEED_DETAIL \
	"With a seed equal to the input's length in bytes, Murmur3 gives only even hashes, and counts come out far too low."

static pg_noinline void
check_unusual_seed(int32 seed, size_t size, bool is_integer)
{
	if (seed < 0 && hll_remark_is_due(HLL_REMARK_NEGATIVE_SEED))
		ereport(
			WARNING, errcode(ERRCODE_WARNING),
			errmsg("negative seed values not compatible"),
			errdetail(
				"Other Murmur3 libraries may hash differently with seed %d.",
				seed));
	if ((size_t) seed != size || size > sizeof(uint64))
		return;
	/* Every integer has that length, but only some strings. */
	if (is_integer || hll_remark_is_due(HLL_REMARK_WEAK_SEED))
		ereport(is_integer ? ERROR : WARNING,
				errcode(is_integer ? ERRCODE_INVALID_PARAMETER_VALUE
								   : ERRCODE_WARNING),
				errmsg("seed %d is unsafe for %d-byte values", seed, seed),
				errdetail(WEAK_SEED_DETAIL),
				errhint("Use seed 0, or one above 8."));
}

static inline void
check_seed(int32 seed, size_t size, bool is_integer)
{
	if (unlikely(seed < 0 || (seed > 0 && (size_t) seed == size)))
		check_unusual_seed(seed, size, is_integer);
}

static inline uint64
hash_word(Datum value, size_t size, int32 seed, bool is_integer)
{
	/* A boolean has two values, and any two hashes serve. */
	check_seed(seed, size > 1 ? size : 0, is_integer);
	return hll_murmur3_word(value & (PG_UINT64_MAX >> (64 - 8 * size)), size,
							seed);
}

static inline uint64
hash_memory(const void *data, size_t size, int32 seed)
{
	check_seed(seed, size, false);
	return hll_murmur3(data, size, seed);
}

static inline uint64
hash_varlena(Datum value, int32 seed)
{
	HllBytes bytes = hll_varlena_bytes(value);

	return hash_memory(bytes.data, bytes.size, seed);
}

HLL_FUNCTION(hll_hash_boolean)
{
	PG_RETURN_UINT64(
		hash_word(PG_GETARG_DATUM(0), sizeof(bool), PG_GETARG_INT32(1), false));
}

HLL_FUNCTION(hll_hash_smallint)
{
	PG_RETURN_UINT64(
		hash_word(PG_GETARG_DATUM(0), sizeof(int16), PG_GETARG_INT32(1), true));
}

HLL_FUNCTION(hll_hash_integer)
{
	PG_RETURN_UINT64(
		hash_word(PG_GETARG_DATUM(0), sizeof(int32), PG_GETARG_INT32(1), true));
}

HLL_FUNCTION(hll_hash_bigint)
{
	PG_RETURN_UINT64(
		hash_word(PG_GETARG_DATUM(0), sizeof(int64), PG_GETARG_INT32(1), true));
}

HLL_FUNCTION(hll_hash_varlena)
{
	PG_RETURN_UINT64(hash_varlena(PG_GETARG_DATUM(0), PG_GETARG_INT32(1)));
}

static uint64
any_bigint(HllHasher *hasher, Datum value)
{
	return hash_word(value, sizeof(int64), (int32) hasher->seed, true);
}

static uint64
any_word(HllHasher *hasher, Datum value)
{
	return hash_word(value, hasher->typlen, (int32) hasher->seed,
					 hasher->type == INT2OID || hasher->type == INT4OID);
}

static uint64
any_varlena(HllHasher *hasher, Datum value)
{
	return hash_varlena(value, (int32) hasher->seed);
}

static uint64
any_fixed_bytes(HllHasher *hasher, Datum value)
{
	return hash_memory(DatumGetPointer(value), hasher->typlen,
					   (int32) hasher->seed);
}

static uint64
any_cstring(HllHasher *hasher, Datum value)
{
	return hash_memory(DatumGetCString(value), strlen(DatumGetCString(value)),
					   (int32) hasher->seed);
}

static uint64
any_sent_bytes(HllHasher *hasher, Datum value)
{
	return any_varlena(hasher,
					   PointerGetDatum(SendFunctionCall(hasher->cache, value)));
}

/* An anonymous row's bytes hold a number that differs between backends. */
static uint64
any_anonymous_row(HllHasher *hasher, Datum value)
{
	uint64 hash = hasher->element->hash(hasher->element, value);

	return hasher->seed == 0 ? hash
							 : hll_hash_pair(hash, hasher->seed, HLL_FORM_PART);
}

static HllHashFunction
any_hash_function(HllHasher *hasher)
{
	Oid send;
	bool is_varlena;

	if (hasher->type == RECORDOID || hasher->type == RECORDARRAYOID)
	{
		hasher->element = hll_hasher_by_either(hasher->type, hasher->collation);
		return any_anonymous_row;
	}
	if (hasher->typbyval)
		return hasher->type == INT8OID ? any_bigint : any_word;
	/* postgresql-hll stores a sketch as the bytes that we send. */
	if (hasher->typlen == -1 && !hll_is_sketch_type(hasher->type))
		return any_varlena;
	/* Sending a name would convert it to the client's encoding. */
	if (hasher->typlen == -2 || hasher->type == NAMEOID)
		return any_cstring;
	/* These send their own bytes. */
	if (hasher->type == UUIDOID || hasher->type == MACADDROID ||
		hasher->type == MACADDR8OID)
		return any_fixed_bytes;

	getTypeBinaryOutputInfo(hasher->type, &send, &is_varlena);
	hasher->cache = palloc(sizeof(FmgrInfo));
	fmgr_info(send, hasher->cache);
	return any_sent_bytes;
}

HllHasher *
hll_hasher_of_bytes(Oid type, Oid collation)
{
	HllHasher *hasher = hll_hasher_allocate(type, collation);

	hasher->hash = any_hash_function(hasher);
	return hasher;
}

HLL_FUNCTION(hll_hash_any)
{
	HllHasher *hasher = hll_argument_hasher(fcinfo, 0, hll_hasher_of_bytes);

	hasher->seed = PG_GETARG_INT32(1);
	PG_RETURN_UINT64(hasher->hash(hasher, PG_GETARG_DATUM(0)));
}
