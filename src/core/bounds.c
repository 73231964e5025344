#include "bounds.h"

#include <math.h>

#define SQRT_2 1.41421356237309504880
#define HALF_SQRT_PI 0.88622692545275801365

/* Newton's method on log erfc, which is concave, from above the root. */
double
hll_deviations(double confidence)
{
	double target = log1p(-confidence);
	double x = sqrt(-target);
	double step;

	do
	{
		double tail = erfc(x);

		step = (target - log(tail)) * tail * exp(x * x) * HALF_SQRT_PI;
		x -= step;
	} while (step > 1e-9);
	return SQRT_2 * fmax(x, 0);
}

/*
 * A register's Fisher information about the logarithm of `load`, the mean of
 * a Poisson number of values in it.
 */
static double
register_information(double load, unsigned last_rank)
{
	double sum = load * load * exp(-load);

	for (unsigned value = 1; value <= last_rank; value++)
	{
		load /= 2;

		/* The register has this value with probability none * some. */
		double some = -expm1(-load);
		double none = 1 - some;
		double slope = load * (none - some);

		sum += slope * slope * none / some;
	}

	double saturated = -expm1(-load);
	double slope = load * (1 - saturated);

	return sum + slope * slope / saturated;
}

/*
 * The estimator all but attains the Cramer-Rao bound. A set's size is fixed,
 * not Poisson, so that share of the variance comes off: what remains runs from
 * 0.71 / sqrt(m) for small sets to 1.04 / sqrt(m), and grows with saturation.
 */
static double
relative_error(HllParams params, double count)
{
	double m = (double) hll_register_count(params);
	double information = register_information(count / m, hll_last_rank(params));

	return sqrt(fmax(1 / (m * information) - 1 / count, 0));
}

/* The count that saturates every register with the given probability. */
static double
saturating_count(HllParams params, double probability)
{
	double m = (double) hll_register_count(params);

	return ldexp(-m * log(-expm1(log(probability) / m)),
				 (int) hll_last_rank(params));
}

HllBounds
hll_estimate_bounds(HllParams params, const uint32_t counts[HLL_HISTOGRAM_SIZE],
					double confidence)
{
	double estimate = hll_estimate(params, counts);
	double filled = (double) (hll_register_count(params) - counts[0]);

	if (filled == 0)
		return hll_point_bounds(0);
	if (isinf(estimate))
		return (HllBounds){
			fmax(saturating_count(params, (1 - confidence) / 2), filled),
			INFINITY, INFINITY};

	double deviations = hll_deviations(confidence);
	double factor = exp(deviations * relative_error(params, estimate));

	/* Each register that is not zero has seen a value of its own. */
	return (HllBounds){fmin(fmax(estimate / factor, filled), estimate),
					   estimate,
					   estimate * factor + hll_collision_margin(deviations)};
}
