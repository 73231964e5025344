/*
 * Every way into and out of the type hll, and its modifiers.
 */
#include "datum.h"

#include <ctype.h>

#include "lib/stringinfo.h"
#include "utils/array.h"
#include "utils/builtins.h"

#include "core/wire.h"
#include "settings.h"

/* bytea's escape format spends up to four characters on a byte. */
#define MAX_TEXT_SIZE (4 * HLL_MAX_WIRE_SIZE)

typedef HllStatus (*Parser)(const uint8 *bytes, size_t size, HllView *view);

static HllParams
typmod_params(int32 typmod)
{
	HllParams params;

	hll_check(hll_params_decode(typmod, &params));
	return params;
}

static bool
fits_typmod(HllShape shape, int32 typmod)
{
	return typmod < 0 || hll_params_fit(shape.params, typmod_params(typmod));
}

/* These two return 0 after a soft error. */
static Datum
converted(const HllView *view, int32 typmod, Node *soft_context)
{
	HllAllocator allocator = hll_allocator();
	HllSketch sketch;

	hll_sketch_load(&sketch, view, &allocator);

	HllStatus status = hll_sketch_convert(&sketch, typmod_params(typmod));

	if (status.code == HLL_OK)
		return hll_sketch_datum(&sketch);
	hll_report(status, HLL_FROM_ARGUMENT, soft_context);
	return 0;
}

static Datum
from_wire(Parser parse, HllBytes wire, int32 typmod, HllSource source,
		  Node *soft_context)
{
	HllAllocator allocator = hll_allocator();
	HllView view;
	HllStatus status = parse(wire.data, wire.size, &view);
	uint8 events = 0;

	if (status.code != HLL_OK)
	{
		hll_report(status, source, soft_context);
		return 0;
	}
	if (!fits_typmod(view.shape, typmod))
		return converted(&view, typmod, soft_context);

	HllBytes stored =
		hll_stored_from_wire(&view, &events, VARHDRSZ, &allocator);

	hll_report_events(events);
	return hll_varlena_datum(stored);
}

/* Checks the size first, so that a huge value is never read from TOAST. */
static Datum
from_bytea(Parser parse, Datum bytes)
{
	size_t size = hll_varlena_size(bytes);

	if (size > HLL_MAX_WIRE_SIZE)
		hll_check_from(HLL_FAILURE(HLL_TOO_LONG, 0, size, HLL_MAX_WIRE_SIZE),
					   HLL_FROM_BYTES);
	return from_wire(parse, hll_varlena_bytes(bytes), -1, HLL_FROM_BYTES, NULL);
}

/*
 * Hex may be indented or start with \X. In bytea's escape format white space
 * is data, and neither of those is valid.
 */
static char *
tidy_hex(char *text)
{
	char *start = text;

	while (isspace((unsigned char) *start))
		start++;
	if (start[0] != '\\' || (start[1] != 'x' && start[1] != 'X'))
		return text;
	return start[1] == 'x' ? start : psprintf("\\x%s", start + 2);
}

HLL_FUNCTION(hll_in)
{
	char *text = PG_GETARG_CSTRING(0);
	size_t size = strlen(text);
	Datum bytes;

	if (size > MAX_TEXT_SIZE)
	{
		hll_report(HLL_FAILURE(HLL_TOO_LONG, 0, size, MAX_TEXT_SIZE),
				   HLL_FROM_TEXT, fcinfo->context);
		return 0;
	}
	if (!DirectInputFunctionCallSafe(byteain, tidy_hex(text), InvalidOid, -1,
									 fcinfo->context, &bytes))
		return 0;
	return from_wire(hll_wire_parse, hll_varlena_bytes(bytes),
					 PG_GETARG_INT32(2), HLL_FROM_TEXT, fcinfo->context);
}

/* Always hex: bytea_output must not change an immutable function's result. */
HLL_FUNCTION(hll_out)
{
	bytea *wire = hll_datum_wire(PG_GETARG_DATUM(0));
	size_t size = VARSIZE(wire) - VARHDRSZ;
	char *text = palloc(2 + 2 * size + 1);

	text[0] = '\\';
	text[1] = 'x';
	text[2 + hex_encode(VARDATA(wire), size, text + 2)] = '\0';
	PG_RETURN_CSTRING(text);
}

HLL_FUNCTION(hll_recv)
{
	StringInfo message = (StringInfo) PG_GETARG_POINTER(0);
	HllBytes wire = {(uint8 *) message->data + message->cursor,
					 message->len - message->cursor};

	message->cursor = message->len;
	return from_wire(hll_wire_parse, wire, PG_GETARG_INT32(2), HLL_FROM_BYTES,
					 NULL);
}

HLL_FUNCTION(hll_send)
{
	PG_RETURN_BYTEA_P(hll_datum_wire(PG_GETARG_DATUM(0)));
}

HLL_FUNCTION(hll_from_bytea)
{
	return from_bytea(hll_wire_parse, PG_GETARG_DATUM(0));
}

HLL_FUNCTION(hll_from_redis)
{
	return from_bytea(hll_redis_parse, PG_GETARG_DATUM(0));
}

HLL_FUNCTION(hll_to_redis)
{
	HllSketch sketch;

	hll_datum_sketch(PG_GETARG_DATUM(0), &sketch);
	if (sketch.shape.kind == HLL_EMPTY)
		sketch.shape.params = HLL_REDIS_PARAMS;
	if (sketch.shape.params.family != HLL_REDIS)
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("cannot export a sketch of hll's own hash family to Redis"),
			errhint(
				"The next PFADD would count its values again. Build the sketch with hll_redis_add or hll_redis_add_agg."));
	return hll_varlena_datum(
		hll_redis_write(&sketch, VARHDRSZ, &sketch.allocator));
}

HLL_FUNCTION(hll_typmod_in)
{
	int count;
	int32 *given = ArrayGetIntegerTypmods(PG_GETARG_ARRAYTYPE_P(0), &count);

	if (count > HLL_MODIFIER_COUNT)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("hll takes at most %d modifiers, not %d",
					   HLL_MODIFIER_COUNT, count),
				errhint("They are log2m, regwidth, expthresh and sparseon."));
	PG_RETURN_INT32(hll_params_encode(hll_params_from_modifiers(given, count)));
}

HLL_FUNCTION(hll_typmod_out)
{
	HllParams params = typmod_params(PG_GETARG_INT32(0));

	PG_RETURN_CSTRING(psprintf("(%d,%d,%d,%d)", params.log2m, params.regwidth,
							   (int) hll_params_expthresh(params),
							   params.sparseon));
}

/* A sketch that fits keeps its datum, so that its TOAST is not rewritten. */
HLL_FUNCTION(hll_to_typmod)
{
	Datum datum = PG_GETARG_DATUM(0);
	int32 typmod = PG_GETARG_INT32(1);
	HllView view;

	if (fits_typmod(hll_datum_shape(datum), typmod))
		return datum;
	hll_datum_view(datum, &view);
	return converted(&view, typmod, NULL);
}

/* bigint's output, under an address that identifies the type. */
HLL_FUNCTION(hll_hashval_out)
{
	return int8out(fcinfo);
}
