#include "errors.h"

#include "access/xact.h"

#include "core/sketch.h"

typedef struct Wording
{
	const char *message;
	const char *hint;
} Wording;

static Wording
word_for(HllStatus status)
{
	long long found = status.found;
	long long expected = status.expected;

	switch ((HllCode) status.code)
	{
		case HLL_BAD_LOG2M:
			return (Wording){
				psprintf("log2m must be between %d and %d, not %lld",
						 HLL_MIN_LOG2M, HLL_MAX_LOG2M, found),
				NULL};
		case HLL_BAD_REGWIDTH:
			return (Wording){
				psprintf("regwidth must be between %d and %d, not %lld",
						 HLL_MIN_REGWIDTH, HLL_MAX_REGWIDTH, found),
				NULL};
		case HLL_BAD_EXPTHRESH:
			return (Wording){
				psprintf(
					"expthresh must be -1, 0 or a power of two up to %d, not %lld",
					HLL_MAX_EXPTHRESH, found),
				NULL};
		case HLL_BAD_SPARSEON:
			return (Wording){
				psprintf("sparseon must be 0 or 1, not %lld", found), NULL};

		case HLL_CUT_HEADER:
			return (Wording){
				psprintf("the header needs %lld bytes, but there are %lld",
						 expected, found),
				NULL};
		case HLL_BAD_VERSION:
			return (Wording){psprintf("the schema version is %lld, not %lld",
									  found, expected),
							 NULL};
		case HLL_BAD_TYPE:
			return (Wording){psprintf("unknown sketch type %lld", found), NULL};
		case HLL_BAD_CUTOFF:
			return (Wording){
				psprintf(
					"the expthresh code must be at most %lld, or 63, not %lld",
					expected, found),
				NULL};
		case HLL_BAD_SIZE:
			return (Wording){
				psprintf(
					"the body has %lld bytes, but its header calls for %lld",
					found, expected),
				NULL};
		case HLL_TOO_LONG:
			return (Wording){psprintf("%lld bytes exceed the limit of %lld",
									  found, expected),
							 NULL};
		case HLL_CUT_HASH:
			return (Wording){
				psprintf("the last hash has %lld of its 8 bytes", found), NULL};
		case HLL_UNSORTED_HASHES:
			return (Wording){"the hashes are not strictly ascending", NULL};
		case HLL_BAD_PADDING:
			return (Wording){
				psprintf("the last entry has %lld of its %lld bits", found,
						 expected),
				NULL};
		case HLL_BAD_HISTOGRAM:
			return (Wording){"the histogram does not fit the registers", NULL};
		case HLL_BAD_RICE_CODE:
			return (Wording){"the coded registers do not match their histogram",
							 NULL};

		case HLL_REDIS_BAD_MAGIC:
			return (Wording){
				"a Redis sketch starts with \"HYLL\"",
				"Pass the bytes that GET returns for a key that PFADD wrote."};
		case HLL_REDIS_BAD_ENCODING:
			return (Wording){
				psprintf("unknown Redis encoding %lld", found),
				"Encodings 0 (dense) and 1 (sparse) are supported."};
		case HLL_REDIS_BAD_VALUE:
			return (Wording){
				psprintf("a Redis register holds %lld, above the limit of %lld",
						 found, expected),
				NULL};
		case HLL_REDIS_CUT_RUN:
			return (Wording){"the last Redis run is cut off", NULL};
		case HLL_REDIS_BAD_TOTAL:
			return (Wording){
				psprintf("the Redis runs cover %lld registers, not %lld", found,
						 expected),
				NULL};
		case HLL_REDIS_TRAILING_BYTES:
			return (Wording){
				psprintf("trailing bytes after the last Redis run: %lld",
						 found),
				NULL};
		case HLL_REDIS_DUMP:
			return (Wording){"this is the output of Redis's DUMP",
							 "Read the key with GET instead."};
		case HLL_REDIS_UTF8:
			return (Wording){
				"this Redis sketch was mangled by a conversion to UTF-8",
				"Read the key as bytes, with the client's text decoding off, and pass it as bytea."};

		case HLL_MIXED_FAMILIES:
			return (Wording){
				"cannot mix Redis's hash family with hll's own",
				"The two hash one value differently, so it would count twice. Build sketches that meet Redis's with hll_redis_add or hll_redis_add_agg."};
		case HLL_RAISES_LOG2M:
			return (Wording){
				psprintf("cannot raise a sketch's log2m from %lld to %lld",
						 found, expected),
				"Registers cannot regain precision. Rebuild the sketch from its values, or lower the target's log2m."};
		case HLL_WIDENS_SATURATED:
			return (Wording){
				psprintf(
					"cannot widen saturated registers from regwidth %lld to %lld",
					found, expected),
				"Rebuild the sketch from its values, or lower the target's regwidth."};
		case HLL_RESHAPES_REDIS:
			return (Wording){
				psprintf(
					"cannot convert a Redis sketch to log2m %lld and regwidth %lld",
					found, expected),
				"Redis sketches fit only the types hll and hll(14,6)."};
		case HLL_OK:
			break;
	}
	return (Wording){"no error", NULL};
}

static int
sqlstate_for(HllCode code, HllSource source)
{
	if (source == HLL_FROM_STORAGE)
		return ERRCODE_DATA_CORRUPTED;
	if (code == HLL_TOO_LONG)
		return ERRCODE_PROGRAM_LIMIT_EXCEEDED;
	if (source == HLL_FROM_TEXT)
		return ERRCODE_INVALID_TEXT_REPRESENTATION;
	if (source == HLL_FROM_BYTES)
		return ERRCODE_INVALID_BINARY_REPRESENTATION;
	return ERRCODE_INVALID_PARAMETER_VALUE;
}

void
hll_report(HllStatus status, HllSource source, Node *soft_context)
{
	Wording wording = word_for(status);
	const char *message = wording.message;

	if (source != HLL_FROM_ARGUMENT)
		message = psprintf("invalid %s at offset %u: %s",
						   source == HLL_FROM_STORAGE ? "stored hll" : "hll",
						   status.offset, message);
	errsave(soft_context, errcode(sqlstate_for(status.code, source)),
			errmsg("%s", message),
			wording.hint != NULL ? errhint("%s", wording.hint) : 0);
}

bool
hll_remark_is_due(HllRemark remark)
{
	static TimestampTz last_statement[HLL_REMARK_COUNT];
	TimestampTz statement = GetCurrentStatementStartTimestamp();

	if (last_statement[remark] == statement)
		return false;
	last_statement[remark] = statement;
	return true;
}

void
hll_report_events(uint8 events)
{
	if ((events & HLL_EVENT_LOWERED_LOG2M) &&
		hll_remark_is_due(HLL_REMARK_LOWERED_LOG2M))
		ereport(
			NOTICE,
			errmsg("sketches of different log2m were merged at the lower one"),
			errhint(
				"Cast the finer sketches to the lower log2m to merge without this notice."));
	if ((events & HLL_EVENT_RAW_IDS) && hll_remark_is_due(HLL_REMARK_RAW_IDS))
		ereport(
			WARNING,
			errmsg(
				"a sketch's hashes look like raw ids, so its count will be wrong"),
			errhint(
				"A cast to hll_hashval does not hash a number. Use hll_hash(id)."));
}
