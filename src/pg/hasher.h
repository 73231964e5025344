/*
 * A hasher knows how to hash the values of one type. It is looked up once for
 * each call site, and lives in the memory context that was current then.
 *
 * Stored sketches depend on every hash here: none may ever change.
 */
#ifndef HLL_HASHER_H
#define HLL_HASHER_H

#include "datum.h"

#include "utils/arrayaccess.h"

#include "core/murmur.h"

typedef struct HllHasher HllHasher;
typedef uint64 (*HllHashFunction)(HllHasher *hasher, Datum value);
typedef HllHasher *(*HllHasherMaker)(Oid type, Oid collation);

struct HllHasher
{
	HllHashFunction hash;
	Oid type;
	Oid collation;
	int16 typlen;
	bool typbyval;
	char typalign;
	uint32 seed;			  /* for hashers of bytes alone */
	HllHasher *element;		  /* of an array, or a range's bounds */
	void *cache;			  /* the hash function's own */
	HllHasherMaker make_part; /* for elements, fields and bounds */
};

/* hll_hash's: values that = calls equal hash alike. */
extern HllHasher *hll_hasher_by_equality(Oid type, Oid collation);

/* hll_hash_any's, and the typed functions': as postgresql-hll hashes. */
extern HllHasher *hll_hasher_of_bytes(Oid type, Oid collation);

/* By equality, but by bytes for any part that hll_hash would refuse. */
extern HllHasher *hll_hasher_by_either(Oid type, Oid collation);

/* Whether the type is hll itself. */
extern bool hll_is_sketch_type(Oid type);

/* PFADD's hash of text or bytea. It needs no hasher. */
static inline uint64
hll_hash_for_redis(HllHasher *hasher, Datum value)
{
	HllBytes bytes = hll_varlena_bytes(value);

	return hll_redis_hash(bytes.data, bytes.size);
}

/* A hasher that has all but its hash function. */
extern HllHasher *hll_hasher_allocate(Oid type, Oid collation);

/* The hash function for a type without parts, or NULL. */
extern HllHashFunction hll_scalar_hash_function(Oid type, Oid collation);

extern uint64 hll_hash_of_numeric(HllHasher *hasher, Datum value);

/* Makes the hasher for an argument and keeps it in fn_extra. */
extern HllHasher *hll_make_argument_hasher(FunctionCallInfo fcinfo,
										   int position, HllHasherMaker make);

static inline HllHasher *
hll_argument_hasher(FunctionCallInfo fcinfo, int position, HllHasherMaker make)
{
	if (likely(fcinfo->flinfo->fn_extra != NULL))
		return fcinfo->flinfo->fn_extra;
	return hll_make_argument_hasher(fcinfo, position, make);
}

/*
 * Seeds that keep apart forms which could have the same bytes. None is small
 * enough to equal a length, which would weaken the hash.
 */
typedef enum HllForm
{
	HLL_FORM_FRACTION = 0x101,
	HLL_FORM_DECIMAL = 0x102,
	HLL_FORM_FAR_DATE = 0x103,
	HLL_FORM_PART = 0x104,
	HLL_FORM_NULL_PART = 0x105
} HllForm;

/* The hash of two words, from which longer forms are chained. */
static inline uint64
hll_hash_pair(uint64 first, uint64 second, HllForm form)
{
	uint8 bytes[16];

	hll_store_le64(bytes, first);
	hll_store_le64(bytes + 8, second);
	return hll_murmur3(bytes, sizeof(bytes), form);
}

/* Walks an array, giving the hash of each element. */
typedef struct HllElements
{
	HllHasher *hasher;
	array_iter iterator;
	int next;
	int count;
} HllElements;

extern HllElements hll_elements_start(HllHasher *array_hasher,
									  AnyArrayType *array);
extern bool hll_elements_next(HllElements *elements, uint64 *hash,
							  bool *is_null);

#endif
