#include "calendar.h"

#include "catalog/pg_statistic.h"
#include "catalog/pg_type.h"
#include "parser/scansup.h"
#include "pgtime.h"
#include "utils/date.h"
#include "utils/datetime.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/selfuncs.h"

#include "pg/datum.h"

#define SLOTS 1024

/* About 1900 to 2200: far from any end of the types' ranges. */
#define FIRST_DAY INT64CONST(-36500)
#define REMEMBERED_DAYS INT64CONST(109500)

#define OFFSET_CHANGES PG_INT32_MIN

/* The stretch of local time over which a function's result is the same. */
typedef enum Grain
{
	BY_MINUTE,
	BY_HOUR,
	BY_DAY,
	BY_DATE_VALUE
} Grain;

typedef struct Function
{
	Grain grain;
	bool is_zoned;	   /* takes a timestamptz */
	double days_apart; /* how far apart its results lie */
} Function;

typedef struct DayOffset
{
	int32 day;	   /* in UTC, counted from 1 at FIRST_DAY */
	int32 seconds; /* east of UTC all day, or OFFSET_CHANGES */
} DayOffset;

typedef struct KnownResult
{
	uint64 tag; /* the local stretch and the offset; never 0 */
	Datum value;
} KnownResult;

struct HllCalendar
{
	Function function;
	FmgrInfo info;
	Const *unit;	   /* date_trunc's first argument */
	const pg_tz *zone; /* that of everything remembered */
	DayOffset offsets[SLOTS];
	KnownResult results[SLOTS];
};

static bool
match_unit(const Const *unit, Function *function)
{
	static const struct
	{
		int code;
		Grain grain;
		double days;
	} units[] = {
		{DTK_MINUTE, BY_MINUTE, 1.0 / (24 * 60)},
		{DTK_HOUR, BY_HOUR, 1.0 / 24},
		{DTK_DAY, BY_DAY, 1},
		{DTK_WEEK, BY_DAY, 7},
		{DTK_MONTH, BY_DAY, 30},
		{DTK_QUARTER, BY_DAY, 91},
		{DTK_YEAR, BY_DAY, 365},
	};
	int code;

	if (!IsA(unit, Const) || unit->constisnull)
		return false;

	HllBytes name = hll_varlena_bytes(unit->constvalue);

	if (DecodeUnits(0,
					downcase_truncate_identifier((char *) name.data,
												 (int) name.size, false),
					&code) != UNITS)
		return false;
	for (size_t i = 0; i < lengthof(units); i++)
	{
		function->grain = units[i].grain;
		function->days_apart = units[i].days;
		if (units[i].code == code)
			return true;
	}
	return false;
}

static bool
match_function(const Expr *expression, Function *function)
{
	if (!IsA(expression, FuncExpr))
		return false;

	const FuncExpr *call = (const FuncExpr *) expression;

	*function = (Function){BY_DAY,
						   call->funcid == F_DATE_TIMESTAMPTZ ||
							   call->funcid == F_DATE_TRUNC_TEXT_TIMESTAMPTZ,
						   1};
	switch (call->funcid)
	{
		case F_DATE_TIMESTAMP:
		case F_DATE_TIMESTAMPTZ:
			return true;
		case F_TIMESTAMP_DATE:
		case F_TIMESTAMPTZ_DATE:
			function->grain = BY_DATE_VALUE;
			return true;
		case F_DATE_TRUNC_TEXT_TIMESTAMP:
		case F_DATE_TRUNC_TEXT_TIMESTAMPTZ:
			return match_unit(linitial(call->args), function);
		default:
			return false;
	}
}

Expr *
hll_calendar_argument(Expr *expression)
{
	Function function;

	return match_function(expression, &function)
			   ? llast(((FuncExpr *) expression)->args)
			   : NULL;
}

static double
to_days(Datum value, Oid type)
{
	return type == DATEOID ? DatumGetDateADT(value)
						   : (double) DatumGetTimestamp(value) / USECS_PER_DAY;
}

/* The planner guesses as many results as the column has values. */
double
hll_calendar_result_count(PlannerInfo *root, Expr *expression)
{
	double days_apart = 0;
	double count = -1;
	Function function;
	VariableStatData column;
	AttStatsSlot bounds;

	for (; match_function(expression, &function);
		 expression = hll_calendar_argument(expression))
		days_apart = Max(days_apart, function.days_apart);
	if (days_apart == 0)
		return count;

	examine_variable(root, (Node *) expression, 0, &column);
	if (HeapTupleIsValid(column.statsTuple) &&
		get_attstatsslot(&bounds, column.statsTuple, STATISTIC_KIND_HISTOGRAM,
						 InvalidOid, ATTSTATSSLOT_VALUES))
	{
		Oid type = getBaseType(bounds.valuetype);

		count = 1 + (to_days(bounds.values[bounds.nvalues - 1], type) -
					 to_days(bounds.values[0], type)) /
						days_apart;
		free_attstatsslot(&bounds);
	}
	ReleaseVariableStats(column);
	return count;
}

HllCalendar *
hll_calendar_create(FuncExpr *function)
{
	HllCalendar *calendar = palloc0(sizeof(HllCalendar));

	match_function((Expr *) function, &calendar->function);
	fmgr_info(function->funcid, &calendar->info);
	calendar->unit =
		list_length(function->args) > 1 ? linitial(function->args) : NULL;
	return calendar;
}

static pg_noinline Datum
ask_server(HllCalendar *calendar, Datum value)
{
	if (calendar->unit != NULL)
		return FunctionCall2(&calendar->info, calendar->unit->constvalue,
							 value);
	return FunctionCall1(&calendar->info, value);
}

static pg_noinline int32
offset_all_day(int64 day)
{
	pg_time_t start =
		timestamptz_to_time_t((day - 1 + FIRST_DAY) * USECS_PER_DAY);
	pg_time_t change;
	long before;
	long after;
	int is_dst;
	int changes = pg_next_dst_boundary(&start, &before, &is_dst, &change,
									   &after, &is_dst, session_timezone);

	if (changes < 0 || (changes > 0 && change < start + SECS_PER_DAY))
		return OFFSET_CHANGES;
	return (int32) pg_localtime(&start, session_timezone)->tm_gmtoff;
}

/* Equal for two values only if their results are; 0 if that is not known. */
static pg_attribute_always_inline uint64
tag_of(HllCalendar *calendar, Datum value, Grain grain)
{
	if (grain == BY_DATE_VALUE)
		return UINT64CONST(1) << 32 | (uint32) DatumGetDateADT(value);

	uint64 time = (uint64) DatumGetTimestamp(value) - FIRST_DAY * USECS_PER_DAY;
	int32 offset = 0;

	if (unlikely(time >= REMEMBERED_DAYS * USECS_PER_DAY))
		return 0;
	if (calendar->function.is_zoned)
	{
		int32 day = (int32) (time / USECS_PER_DAY) + 1;
		DayOffset *known = &calendar->offsets[(uint32) day % SLOTS];

		if (unlikely(known->day != day))
			*known = (DayOffset){day, offset_all_day(day)};
		offset = known->seconds;
		if (unlikely(offset == OFFSET_CHANGES))
			return 0;
	}
	/* No zone is eight days behind UTC, so the stretch's number is positive. */
	time += offset * USECS_PER_SEC + 9 * USECS_PER_DAY;
	return (uint64) (uint32) offset << 32 |
		   time / (grain == BY_DAY	  ? USECS_PER_DAY
				   : grain == BY_HOUR ? USECS_PER_HOUR
									  : USECS_PER_MINUTE);
}

static pg_attribute_always_inline void
apply(HllCalendar *calendar, Datum *results, const Datum *values,
	  const bool *nulls, int count, Grain grain)
{
	for (int row = 0; row < count; row++)
	{
		if (nulls[row])
			continue;

		uint64 tag = tag_of(calendar, values[row], grain);
		KnownResult *known = &calendar->results[tag % SLOTS];

		if (unlikely(known->tag != tag || tag == 0))
			*known = (KnownResult){tag, ask_server(calendar, values[row])};
		results[row] = known->value;
	}
}

void
hll_calendar_apply(HllCalendar *calendar, Datum *results, const Datum *values,
				   const bool *nulls, int count)
{
	if (calendar->zone != session_timezone)
	{
		memset(calendar->offsets, 0, sizeof(calendar->offsets));
		memset(calendar->results, 0, sizeof(calendar->results));
		calendar->zone = session_timezone;
	}
	/* The usual grain gets its own loop, which divides by a constant. */
	if (calendar->function.grain == BY_DAY)
		apply(calendar, results, values, nulls, count, BY_DAY);
	else
		apply(calendar, results, values, nulls, count,
			  calendar->function.grain);
}
