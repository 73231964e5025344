/*
 * Turns the core's statuses and events into the server's messages.
 */
#ifndef HLL_ERRORS_H
#define HLL_ERRORS_H

#include "compat.h"

#include "core/status.h"

/* Where the thing at fault came from, which decides the SQLSTATE. */
typedef enum HllSource
{
	HLL_FROM_ARGUMENT,
	HLL_FROM_TEXT,
	HLL_FROM_BYTES,
	HLL_FROM_STORAGE
} HllSource;

/* Messages that a statement gives once, however many rows earn them. */
typedef enum HllRemark
{
	HLL_REMARK_LOWERED_LOG2M,
	HLL_REMARK_RAW_IDS,
	HLL_REMARK_NEGATIVE_SEED,
	HLL_REMARK_WEAK_SEED,
	HLL_REMARK_COUNT
} HllRemark;

/* Raises the error, or saves it in `soft_context` if that is a soft one. */
extern void hll_report(HllStatus status, HllSource source, Node *soft_context);

extern void hll_report_events(uint8 events);

/* True for the first call with this remark in the client's statement. */
extern bool hll_remark_is_due(HllRemark remark);

static inline void
hll_check_from(HllStatus status, HllSource source)
{
	if (unlikely(status.code != HLL_OK))
	{
		hll_report(status, source, NULL);
		pg_unreachable();
	}
}

static inline void
hll_check(HllStatus status)
{
	hll_check_from(status, HLL_FROM_ARGUMENT);
}

#endif
