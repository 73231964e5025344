/*
 * hll_hash for types without parts. Each hashes a canonical form: one string
 * of bytes for all the values that are equal, the same on every platform.
 */
#include "hasher.h"

#include <math.h>
#include <sys/socket.h>

#include "access/htup_details.h"
#include "catalog/dependency.h"
#include "catalog/pg_collation.h"
#include "catalog/pg_enum.h"
#include "catalog/pg_type.h"
#include "commands/extension.h"
#include "storage/itemptr.h"
#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/formatting.h"
#include "utils/inet.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
#include "utils/timestamp.h"
#include "utils/uuid.h"
#include "utils/varbit.h"

static inline uint64
hash_whole(int64 number)
{
	return hll_murmur3_word(number, sizeof(number), 0);
}

static uint64
hash_int2(HllHasher *hasher, Datum value)
{
	return hash_whole(DatumGetInt16(value));
}

static uint64
hash_int4(HllHasher *hasher, Datum value)
{
	return hash_whole(DatumGetInt32(value));
}

static uint64
hash_int8(HllHasher *hasher, Datum value)
{
	return hash_whole(DatumGetInt64(value));
}

static uint64
hash_oid(HllHasher *hasher, Datum value)
{
	return hash_whole(DatumGetObjectId(value));
}

static uint64
hash_byte(HllHasher *hasher, Datum value)
{
	return hll_murmur3_word(DatumGetUInt8(value), 1, 0);
}

/* Whole numbers hash as integers do, which also makes -0 equal 0. */
static uint64
hash_double(double number)
{
	uint64 bits = UINT64CONST(0x7ff8000000000000);

	if (FLOAT8_FITS_IN_INT64(number) && (double) (int64) number == number)
		return hash_whole((int64) number);
	if (!isnan(number))
		memcpy(&bits, &number, sizeof(bits));
	return hll_murmur3_word(bits, sizeof(bits), HLL_FORM_FRACTION);
}

static uint64
hash_float4(HllHasher *hasher, Datum value)
{
	return hash_double(DatumGetFloat4(value));
}

static uint64
hash_float8(HllHasher *hasher, Datum value)
{
	return hash_double(DatumGetFloat8(value));
}

/*
 * A numeric is the sum of digits[i] * 10000^(weight - i). The server keeps its
 * layout private but, for pg_upgrade's sake, fixed. The first 16 bits are:
 *
 *	0 sign . . . . . . . . . . . . . .	then 16 bits of weight, then digits
 *	1 0 sign . . . . . . weight: 7		then digits
 *	1 1 . . . . . . . . . . . . . .		NaN or an infinity
 */
#define NUMERIC_BASE 10000
#define MAX_INT64_WEIGHT 4

typedef struct Decimal
{
	bool is_negative;
	int weight;
	const uint8 *digits;
	int count;
} Decimal;

static inline int16
read_int16(const uint8 *bytes, size_t position)
{
	int16 number;

	memcpy(&number, bytes + position * sizeof(number), sizeof(number));
	return number;
}

static bool
decimal_to_int64(Decimal decimal, int64 *whole)
{
	int128 sum = 0;

	if (decimal.count > 0 && (decimal.weight > MAX_INT64_WEIGHT ||
							  decimal.count > decimal.weight + 1))
		return false;
	for (int i = 0; decimal.count > 0 && i <= decimal.weight; i++)
		sum = sum * NUMERIC_BASE +
			  (i < decimal.count ? read_int16(decimal.digits, i) : 0);
	if (decimal.is_negative)
		sum = -sum;
	*whole = (int64) sum;
	return *whole == sum;
}

uint64
hll_hash_of_numeric(HllHasher *hasher, Datum value)
{
	HllBytes bytes = hll_varlena_bytes(value);
	uint16 header = read_int16(bytes.data, 0);
	int words = (int) (bytes.size / sizeof(int16));
	Decimal decimal;
	int64 whole;

	if (header >> 14 == 3)
		return hll_murmur3_word(header >> 12, sizeof(uint64), HLL_FORM_DECIMAL);
	if (header >> 14 == 2)
		decimal = (Decimal){header >> 13 & 1, (header & 63) - (header & 64),
							bytes.data + 2, words - 1};
	else
		decimal = (Decimal){header >> 14 & 1, read_int16(bytes.data, 1),
							bytes.data + 4, words - 2};

	/* The server strips zeros from both ends, so the digits are canonical. */
	if (decimal_to_int64(decimal, &whole))
		return hash_whole(whole);

	uint64 hash = (uint64) decimal.weight << 1 | decimal.is_negative;

	for (int first = 0; first < decimal.count; first += 4)
	{
		uint64 word = 0;

		for (int i = first; i < Min(first + 4, decimal.count); i++)
			word |= (uint64) read_int16(decimal.digits, i) << 16 * (i - first);
		hash = hll_hash_pair(hash, word, HLL_FORM_DECIMAL);
	}
	return hash;
}

/* A date hashes as the timestamp that it equals, if there is one. */
static uint64
hash_date(HllHasher *hasher, Datum value)
{
	DateADT date = DatumGetDateADT(value);

	if (DATE_NOT_FINITE(date))
		return hash_whole(DATE_IS_NOBEGIN(date) ? DT_NOBEGIN : DT_NOEND);
	if (date >= TIMESTAMP_END_JULIAN - POSTGRES_EPOCH_JDATE)
		return hll_murmur3_word(date, sizeof(uint64), HLL_FORM_FAR_DATE);
	return hash_whole(date * USECS_PER_DAY);
}

static uint64
hash_timetz(HllHasher *hasher, Datum value)
{
	const TimeTzADT *time = DatumGetTimeTzADTP(value);

	return hll_hash_pair(time->time, time->zone, HLL_FORM_PART);
}

/* Intervals are equal if their lengths are, with a month at 30 days. */
static uint64
hash_interval(HllHasher *hasher, Datum value)
{
	const Interval *interval = DatumGetIntervalP(value);
	int128 length =
		((int128) interval->month * DAYS_PER_MONTH + interval->day) *
			USECS_PER_DAY +
		interval->time;

	return hll_hash_pair((uint64) length, (uint64) (length >> 64),
						 HLL_FORM_PART);
}

static uint64
hash_fixed_bytes(HllHasher *hasher, Datum value)
{
	return hll_murmur3(DatumGetPointer(value), hasher->typlen, 0);
}

static uint64
hash_uuid(HllHasher *hasher, Datum value)
{
	return hll_murmur3(DatumGetPointer(value), UUID_LEN, 0);
}

static uint64
hash_payload(HllHasher *hasher, Datum value)
{
	HllBytes bytes = hll_varlena_bytes(value);

	return hll_murmur3(bytes.data, bytes.size, 0);
}

static uint64
hash_inet(HllHasher *hasher, Datum value)
{
	inet *address = DatumGetInetPP(value);

	return hll_hash_pair(
		hll_murmur3(ip_addr(address), ip_addrsize(address), HLL_FORM_PART),
		ip_bits(address), HLL_FORM_PART);
}

static uint64
hash_bits(HllHasher *hasher, Datum value)
{
	VarBit *bits = DatumGetVarBitP(value);

	return hll_hash_pair(
		hll_murmur3(VARBITS(bits), VARBITBYTES(bits), HLL_FORM_PART),
		VARBITLEN(bits), HLL_FORM_PART);
}

static uint64
hash_tid(HllHasher *hasher, Datum value)
{
	ItemPointer tid = (ItemPointer) DatumGetPointer(value);

	return hll_hash_pair(ItemPointerGetBlockNumberNoCheck(tid),
						 ItemPointerGetOffsetNumberNoCheck(tid), HLL_FORM_PART);
}

static uint64
hash_cstring(HllHasher *hasher, Datum value)
{
	return hll_murmur3(DatumGetCString(value), strlen(DatumGetCString(value)),
					   0);
}

static uint64
hash_bpchar(HllHasher *hasher, Datum value)
{
	HllBytes bytes = hll_varlena_bytes(value);

	return hll_murmur3(bytes.data,
					   bpchartruelen((char *) bytes.data, (int) bytes.size), 0);
}

/* The server's hash of the sort key, which is the only route to that key. */
static uint64
hash_collated(HllHasher *hasher, Datum value)
{
	if (hasher->type == NAMEOID)
		value = DirectFunctionCall1(name_text, value);
	else if (hasher->type == BPCHAROID)
		value = DirectFunctionCall1(rtrim1, value);
	return hash_whole(DatumGetInt64(DirectFunctionCall2Coll(
		hashtextextended, hasher->collation, value, Int64GetDatum(0))));
}

/* citext lowers case by the database's collation, whatever its own. */
static uint64
hash_citext(HllHasher *hasher, Datum value)
{
	HllBytes bytes = hll_varlena_bytes(value);

	return hash_cstring(
		hasher, CStringGetDatum(str_tolower((char *) bytes.data, bytes.size,
											DEFAULT_COLLATION_OID)));
}

/* The label, since the OID changes with a dump and restore. */
static uint64
hash_enum(HllHasher *hasher, Datum value)
{
	HeapTuple tuple = SearchSysCache1(ENUMOID, value);

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for enum value %u",
			 DatumGetObjectId(value));

	uint64 hash = hash_cstring(
		hasher, NameGetDatum(&((Form_pg_enum) GETSTRUCT(tuple))->enumlabel));

	ReleaseSysCache(tuple);
	return hash;
}

static bool
is_citext(Oid type)
{
	Oid extension = getExtensionOfObject(TypeRelationId, type);

	return OidIsValid(extension) &&
		   extension == get_extension_oid("citext", true) &&
		   get_element_type(type) == InvalidOid;
}

static HllHashFunction
text_hash_function(HllHashFunction of_bytes, Oid collation)
{
	if (!OidIsValid(collation) || get_collation_isdeterministic(collation))
		return of_bytes;
#ifdef WORDS_BIGENDIAN
	/* The server's hash of a sort key differs here from everywhere else. */
	return NULL;
#else
	return hash_collated;
#endif
}

HllHashFunction
hll_scalar_hash_function(Oid type, Oid collation)
{
	switch (type)
	{
		case BOOLOID:
		case CHAROID:
			return hash_byte;
		case INT2OID:
			return hash_int2;
		case INT4OID:
			return hash_int4;
		case INT8OID:
		case MONEYOID:
		case PG_LSNOID:
		case XID8OID:
		case TIMEOID:
		case TIMESTAMPOID:
		case TIMESTAMPTZOID:
			return hash_int8;
		case OIDOID:
			return hash_oid;
		case FLOAT4OID:
			return hash_float4;
		case FLOAT8OID:
			return hash_float8;
		case NUMERICOID:
			return hll_hash_of_numeric;
		case DATEOID:
			return hash_date;
		case TIMETZOID:
			return hash_timetz;
		case INTERVALOID:
			return hash_interval;
		case UUIDOID:
			return hash_uuid;
		case MACADDROID:
		case MACADDR8OID:
			return hash_fixed_bytes;
		case INETOID:
		case CIDROID:
			return hash_inet;
		case BITOID:
		case VARBITOID:
			return hash_bits;
		case TIDOID:
			return hash_tid;
		case BYTEAOID:
			return hash_payload;
		case TEXTOID:
		case VARCHAROID:
			return text_hash_function(hash_payload, collation);
		case BPCHAROID:
			return text_hash_function(hash_bpchar, collation);
		case NAMEOID:
			return text_hash_function(hash_cstring, collation);
		case UNKNOWNOID:
		case CSTRINGOID:
			return hash_cstring;
		default:
			if (type_is_enum(type))
				return hash_enum;
			return is_citext(type) ? hash_citext : NULL;
	}
}
