#include "estimate.h"

#include <math.h>

#define ALPHA_INFINITY 0.721347520444481703680 /* 1 / (2 ln 2) */
#define LARGE_SET_BIAS 1.0794

/*
 * Above this the bias is under 3% of the standard error. Leaving it there
 * keeps Redis's sketches, at log2m 14, in agreement with PFCOUNT.
 */
#define MAX_BIASED_LOG2M 10

/* Stands in for the registers that are still zero, a fraction x of all. */
static double
sigma(double x)
{
	double sum = x;
	double weight = 1;
	double previous;

	if (x == 1)
		return INFINITY;
	do
	{
		previous = sum;
		x *= x;
		sum += x * weight;
		weight *= 2;
	} while (sum != previous);
	return sum;
}

/* Stands in for the saturated registers, a fraction 1 - x of all. */
static double
tau(double x)
{
	double sum = 1 - x;
	double weight = 1;
	double previous;

	if (x == 0 || x == 1)
		return 0;
	do
	{
		previous = sum;
		x = sqrt(x);
		weight /= 2;
		sum -= (1 - x) * (1 - x) * weight;
	} while (sum != previous);
	return sum / 3;
}

/*
 * The formula runs high by 0.5 / m while most registers are zero, and by
 * (3 ln 2 - 1) / m once none is; the curve between is fitted to simulation.
 */
static double
relative_bias(HllParams params, uint32_t zeros)
{
	double m = (double) hll_register_count(params);
	double filled = 1 - zeros / m;

	if (params.log2m > MAX_BIASED_LOG2M)
		return 0;
	return (0.5 + (LARGE_SET_BIAS - 0.5) * filled * filled) / m;
}

double
hll_estimate(HllParams params, const uint32_t counts[HLL_HISTOGRAM_SIZE])
{
	double m = (double) hll_register_count(params);
	unsigned last_rank = hll_last_rank(params);
	uint32_t unsaturated = 0;

	for (unsigned value = 0; value <= last_rank; value++)
		unsaturated += counts[value];

	/* In this order the sum rounds as Redis's does. */
	double sum = m * tau(unsaturated / m);

	for (unsigned value = last_rank; value >= 1; value--)
		sum = (sum + counts[value]) / 2;
	sum += m * sigma(counts[0] / m);
	sum *= 1 + relative_bias(params, counts[0]);
	return sum > 0 ? ALPHA_INFINITY * m * m / sum : INFINITY;
}

double
hll_estimate_classic(HllParams params,
					 const uint32_t counts[HLL_HISTOGRAM_SIZE])
{
	static const double small_alphas[] = {0.673, 0.697, 0.709};
	double m = (double) hll_register_count(params);
	double alpha = params.log2m <= 6
					   ? small_alphas[params.log2m - HLL_MIN_LOG2M]
					   : 0.7213 / (1 + 1.079 / m);
	double hash_space =
		ldexp(1, (int) hll_register_limit(params) - 1 + params.log2m);
	double sum = 0;

	for (unsigned value = hll_register_limit(params); value >= 1; value--)
		sum = (sum + counts[value]) / 2;

	double estimate = alpha * m * m / (sum + counts[0]);

	if (counts[0] > 0 && estimate < 2.5 * m)
		return m * log(m / counts[0]);
	if (estimate <= hash_space / 30)
		return estimate;
	return estimate < hash_space ? -hash_space * log1p(-estimate / hash_space)
								 : INFINITY;
}

double
hll_sketch_estimate(HllSketch *sketch, HllEstimator estimator)
{
	uint32_t counts[HLL_HISTOGRAM_SIZE];

	hll_sketch_settle(sketch);
	if (sketch->shape.kind != HLL_REGISTERS)
		return sketch->set.count;
	hll_sketch_histogram(sketch, counts);
	return estimator(sketch->shape.params, counts);
}
