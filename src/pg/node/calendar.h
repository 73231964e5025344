/*
 * Calendar functions: date_trunc, and the casts between dates and timestamps.
 * Each gives one result for a whole minute, hour or day of local time, so the
 * server's own function need only be asked once for each.
 */
#ifndef HLL_NODE_CALENDAR_H
#define HLL_NODE_CALENDAR_H

#include "pg/compat.h"

#include "nodes/pathnodes.h"

/* The date or timestamp that a calendar function takes; NULL for others. */
extern Expr *hll_calendar_argument(Expr *expression);

/* How many results the column's statistics allow for, or -1 if unknown. */
extern double hll_calendar_result_count(PlannerInfo *root, Expr *expression);

typedef struct HllCalendar HllCalendar;

extern HllCalendar *hll_calendar_create(FuncExpr *function);

/* `results` may be `values` itself. */
extern void hll_calendar_apply(HllCalendar *calendar, Datum *results,
							   const Datum *values, const bool *nulls,
							   int count);

#endif
