/*
 * How far a count may be from the truth.
 */
#ifndef HLL_BOUNDS_H
#define HLL_BOUNDS_H

#include "estimate.h"

typedef struct HllBounds
{
	double lower;
	double estimate;
	double upper;
} HllBounds;

/* hll_estimate() and its interval. The confidence lies in (0, 1). */
extern HllBounds hll_estimate_bounds(HllParams params,
									 const uint32_t counts[HLL_HISTOGRAM_SIZE],
									 double confidence);

/* How many standard deviations either side of a normal mean hold this much. */
extern double hll_deviations(double confidence);

/*
 * In a nearly empty sketch the error is a count of rare collisions, whose tail
 * is longer than a normal one by this many values (Cornish and Fisher).
 */
static inline double
hll_collision_margin(double deviations)
{
	return HLL_MAX(deviations * deviations - 1, 0) / 6;
}

static inline HllBounds
hll_point_bounds(double count)
{
	return (HllBounds){count, count, count};
}

#endif
