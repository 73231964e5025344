/*
 * From a histogram of registers to a count.
 */
#ifndef HLL_ESTIMATE_H
#define HLL_ESTIMATE_H

#include <math.h>

#include "sketch.h"

typedef double (*HllEstimator)(HllParams params,
							   const uint32_t counts[HLL_HISTOGRAM_SIZE]);

/*
 * The improved estimator of Otmar Ertl, "New cardinality estimation algorithms
 * for HyperLogLog sketches" (2017), less its bias where registers are few.
 * Never NaN or negative; infinite if every register is saturated.
 */
extern double hll_estimate(HllParams params,
						   const uint32_t counts[HLL_HISTOGRAM_SIZE]);

/* The estimator of Flajolet, Fusy, Gandouet and Meunier (2007). */
extern double hll_estimate_classic(HllParams params,
								   const uint32_t counts[HLL_HISTOGRAM_SIZE]);

/* The count of a sketch that is not undefined: exact while the sketch is. */
extern double hll_sketch_estimate(HllSketch *sketch, HllEstimator estimator);

/* The greatest value of a register that is not saturated: the papers' q. */
static inline unsigned
hll_last_rank(HllParams params)
{
	return HLL_MIN(64U - params.log2m, hll_register_limit(params) - 1);
}

/* With those above q + 1 taken as q + 1, registers lie well below this. */
#define HLL_RANKS 64

/*
 * The chance that a hash offers one given register this value. For all but the
 * saturated value, it is also the chance that it offers a greater one.
 */
static inline double
hll_rank_chance(HllParams params, unsigned value)
{
	return ldexp(1,
				 -(int) (params.log2m + HLL_MIN(value, hll_last_rank(params))));
}

#endif
