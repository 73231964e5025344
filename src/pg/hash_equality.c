/*
 * hll_hash: picks the hasher for a type, and hashes the types that have parts
 * as a chain of their parts' hashes.
 */
#include "hasher.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/jsonb.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/multirangetypes.h"
#include "utils/typcache.h"

#include "symbols.h"

static uint64
chain(uint64 hash, uint64 part)
{
	return hll_hash_pair(hash, part, HLL_FORM_PART);
}

static uint64
chain_null(uint64 hash)
{
	return hll_hash_pair(hash, 0, HLL_FORM_NULL_PART);
}

static uint64
chain_value(uint64 hash, HllHasher *hasher, Datum value, bool is_null)
{
	return is_null ? chain_null(hash)
				   : chain(hash, hasher->hash(hasher, value));
}

HllElements
hll_elements_start(HllHasher *array_hasher, AnyArrayType *array)
{
	HllElements elements = {
		.hasher = array_hasher->element,
		.count = ArrayGetNItems(AARR_NDIM(array), AARR_DIMS(array))};

	array_iter_setup(&elements.iterator, array);
	return elements;
}

bool
hll_elements_next(HllElements *elements, uint64 *hash, bool *is_null)
{
	HllHasher *hasher = elements->hasher;

	if (elements->next == elements->count)
		return false;
	CHECK_FOR_INTERRUPTS();

	Datum value =
		array_iter_next(&elements->iterator, is_null, elements->next++,
						hasher->typlen, hasher->typbyval, hasher->typalign);

	*hash = *is_null ? 0 : hasher->hash(hasher, value);
	return true;
}

static uint64
hash_of_array(HllHasher *hasher, Datum value)
{
	AnyArrayType *array = DatumGetAnyArrayP(value);
	HllElements elements = hll_elements_start(hasher, array);
	uint64 hash = chain(0, AARR_NDIM(array));
	uint64 part;
	bool is_null;

	check_stack_depth();
	for (int i = 0; i < AARR_NDIM(array); i++)
		hash = chain(chain(hash, AARR_DIMS(array)[i]), AARR_LBOUND(array)[i]);
	while (hll_elements_next(&elements, &part, &is_null))
		hash = is_null ? chain_null(hash) : chain(hash, part);
	return hash;
}

/* The layout of the last row hashed. Anonymous rows can differ in it. */
typedef struct RowLayout
{
	uint64 identifier;
	TupleDesc descriptor;
	HllHasher **fields; /* NULL for a dropped column */
} RowLayout;

static RowLayout *
make_row_layout(Oid type, int32 typmod, uint64 identifier, HllHasherMaker make)
{
	RowLayout *layout = palloc(sizeof(RowLayout));

	layout->identifier = identifier;
	layout->descriptor = lookup_rowtype_tupdesc_copy(type, typmod);
	layout->fields = palloc0(layout->descriptor->natts * sizeof(HllHasher *));
	for (int i = 0; i < layout->descriptor->natts; i++)
	{
		Form_pg_attribute field = TupleDescAttr(layout->descriptor, i);

		if (!field->attisdropped)
			layout->fields[i] = make(field->atttypid, field->attcollation);
	}
	return layout;
}

static RowLayout *
row_layout(HllHasher *hasher, HeapTupleHeader row)
{
	Oid type = HeapTupleHeaderGetTypeId(row);
	int32 typmod = HeapTupleHeaderGetTypMod(row);
	uint64 identifier = assign_record_type_identifier(type, typmod);
	RowLayout *layout = hasher->cache;

	if (layout != NULL && layout->identifier == identifier)
		return layout;
	hasher->cache = NULL;
	if (layout != NULL)
		MemoryContextDelete(GetMemoryChunkContext(layout));

	MemoryContext caller = MemoryContextSwitchTo(AllocSetContextCreate(
		GetMemoryChunkContext(hasher), "hll row layout", ALLOCSET_SMALL_SIZES));

	hasher->cache =
		make_row_layout(type, typmod, identifier, hasher->make_part);
	MemoryContextSwitchTo(caller);
	return hasher->cache;
}

static uint64
hash_of_row(HllHasher *hasher, Datum value)
{
	HeapTupleHeader row = DatumGetHeapTupleHeader(value);
	HeapTupleData tuple = {.t_len = HeapTupleHeaderGetDatumLength(row),
						   .t_data = row};
	RowLayout *layout = row_layout(hasher, row);
	int count = layout->descriptor->natts;
	Datum *values = palloc(count * (sizeof(Datum) + sizeof(bool)));
	bool *nulls = (bool *) (values + count);
	uint64 hash = 0;

	check_stack_depth();
	heap_deform_tuple(&tuple, layout->descriptor, values, nulls);
	for (int i = 0; i < count; i++)
		if (layout->fields[i] != NULL)
			hash = chain_value(hash, layout->fields[i], values[i], nulls[i]);
	pfree(values);
	return hash;
}

static uint64
chain_bound(uint64 hash, HllHasher *hasher, const RangeBound *bound)
{
	return chain(chain_value(hash, hasher, bound->val, bound->infinite),
				 bound->inclusive);
}

static uint64
hash_of_range(HllHasher *hasher, Datum value)
{
	RangeBound lower;
	RangeBound upper;
	bool is_empty;

	check_stack_depth();
	range_deserialize(hasher->cache, DatumGetRangeTypeP(value), &lower, &upper,
					  &is_empty);
	if (is_empty)
		return chain_null(0);
	return chain_bound(chain_bound(0, hasher->element, &lower), hasher->element,
					   &upper);
}

static uint64
hash_of_multirange(HllHasher *hasher, Datum value)
{
	MultirangeType *ranges = DatumGetMultirangeTypeP(value);
	uint64 hash = chain(0, ranges->rangeCount);

	for (int i = 0; i < (int) ranges->rangeCount; i++)
	{
		CHECK_FOR_INTERRUPTS();
		hash = chain_value(hash, hasher->element,
						   RangeTypePGetDatum(multirange_get_range(
							   hasher->element->cache, ranges, i)),
						   false);
	}
	return hash;
}

/* The numbers are ours, since the server's enums are free to change. */
static uint64
chain_json_token(uint64 hash, JsonbIteratorToken token, const JsonbValue *value)
{
	if (token == WJB_END_ARRAY || token == WJB_END_OBJECT)
		return chain(hash, 0);
	switch (value->type)
	{
		case jbvObject:
			return chain(hash, 1);
		case jbvArray:
			return chain(hash, value->val.array.rawScalar ? 2 : 3);
		case jbvString:
			return chain(chain(hash, 4), hll_murmur3(value->val.string.val,
													 value->val.string.len, 0));
		case jbvNumeric:
			return chain(
				chain(hash, 5),
				hll_hash_of_numeric(NULL, NumericGetDatum(value->val.numeric)));
		case jbvBool:
			return chain(hash, value->val.boolean ? 6 : 7);
		default:
			return chain_null(hash);
	}
}

/* jsonb keeps an object's keys in a canonical order. */
static uint64
hash_of_jsonb(HllHasher *hasher, Datum value)
{
	JsonbIterator *iterator = JsonbIteratorInit(&DatumGetJsonbP(value)->root);
	JsonbIteratorToken token;
	JsonbValue part;
	uint64 hash = 0;

	while ((token = JsonbIteratorNext(&iterator, &part, false)) != WJB_DONE)
	{
		CHECK_FOR_INTERRUPTS();
		hash = chain_json_token(hash, token, &part);
	}
	return hash;
}

static uint64
pass_through(HllHasher *hasher, Datum value)
{
	return DatumGetInt64(value);
}

/* A range with its own operator class may call other bounds equal. */
static bool
prepare_range(HllHasher *hasher)
{
	TypeCacheEntry *range =
		lookup_type_cache(hasher->type, TYPECACHE_RANGE_INFO);
	Oid subtype = range->rngelemtype->type_id;

	hasher->cache = range;
	hasher->element = hasher->make_part(subtype, range->rng_collation);
	return range->rng_cmp_proc_finfo.fn_oid ==
		   lookup_type_cache(subtype, TYPECACHE_CMP_PROC)->cmp_proc;
}

/* Our own types can be in any schema, so their output functions tell. */
static PGFunction
output_function(Oid type)
{
	Oid function;
	bool is_varlena;

	getTypeOutputInfo(type, &function, &is_varlena);
	return hll_function_address(function);
}

bool
hll_is_sketch_type(Oid type)
{
	return output_function(type) == hll_out;
}

static HllHashFunction
hash_function(HllHasher *hasher)
{
	Oid type = hasher->type;
	Oid element = get_element_type(type);

	if (OidIsValid(element))
	{
		hasher->element = hasher->make_part(element, hasher->collation);
		return hash_of_array;
	}
	if (type_is_rowtype(type))
		return hash_of_row;
	if (type_is_range(type))
		return prepare_range(hasher) ? hash_of_range : NULL;
	if (type_is_multirange(type))
	{
		hasher->element =
			hasher->make_part(get_multirange_range(type), InvalidOid);
		return hasher->element->hash == hash_of_range ? hash_of_multirange
													  : NULL;
	}
	if (type == JSONBOID)
		return hash_of_jsonb;
	if (output_function(type) == hll_hashval_out)
		return pass_through;
	return hll_scalar_hash_function(type, hasher->collation);
}

/* The hash function is NULL if the type has none. */
static HllHasher *
make_hasher(Oid type, Oid collation, HllHasherMaker make_part)
{
	HllHasher *hasher = hll_hasher_allocate(type, collation);

	check_stack_depth();
	hasher->make_part = make_part;
	hasher->hash = hash_function(hasher);
	return hasher;
}

HllHasher *
hll_hasher_by_either(Oid type, Oid collation)
{
	HllHasher *hasher = make_hasher(type, collation, hll_hasher_by_either);

	return hasher->hash != NULL ? hasher : hll_hasher_of_bytes(type, collation);
}

HllHasher *
hll_hasher_by_equality(Oid type, Oid collation)
{
	HllHasher *hasher = make_hasher(type, collation, hll_hasher_by_equality);

	if (hasher->hash != NULL)
		return hasher;
	if (hll_is_sketch_type(hasher->type))
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("cannot count a sketch as a value"),
				errhint("To merge sketches, use hll_union_agg."));
	ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
			errmsg("cannot hash type %s by equality", format_type_be(type)),
			errhint("Cast the value to %s.",
					hasher->type == JSONOID
						? "jsonb"
						: "text, in a form that equal values share"));
}

HllHasher *
hll_hasher_allocate(Oid type, Oid collation)
{
	HllHasher *hasher = palloc0(sizeof(HllHasher));

	hasher->type = getBaseType(type);
	hasher->collation = collation;
	get_typlenbyvalalign(hasher->type, &hasher->typlen, &hasher->typbyval,
						 &hasher->typalign);
	return hasher;
}

HllHasher *
hll_make_argument_hasher(FunctionCallInfo fcinfo, int position,
						 HllHasherMaker make)
{
	Oid type = get_fn_expr_argtype(fcinfo->flinfo, position);

	if (!OidIsValid(type))
		ereport(ERROR, errcode(ERRCODE_INDETERMINATE_DATATYPE),
				errmsg("could not determine the type of the value to hash"));

	MemoryContext caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);

	fcinfo->flinfo->fn_extra = make(type, PG_GET_COLLATION());
	MemoryContextSwitchTo(caller);
	return fcinfo->flinfo->fn_extra;
}

HLL_FUNCTION(hll_hash)
{
	HllHasher *hasher = hll_argument_hasher(fcinfo, 0, hll_hasher_by_equality);

	PG_RETURN_UINT64(hasher->hash(hasher, PG_GETARG_DATUM(0)));
}
