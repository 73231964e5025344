/*
 * Maximum likelihood for the three parts of two sets, whatever the evidence.
 *
 * The size of each part is taken to be Poisson, and its mean is the unknown.
 */
#ifndef HLL_FIT_H
#define HLL_FIT_H

#include <stdbool.h>

enum
{
	HLL_ONLY_A,
	HLL_ONLY_B,
	HLL_COMMON,
	HLL_PARTS
};

/* A log-likelihood at one point. */
typedef struct HllFit
{
	double size[HLL_PARTS];
	double value;
	double slope[HLL_PARTS];

	/* The second derivatives, negated: [i][j] for i <= j only. */
	double curvature[HLL_PARTS][HLL_PARTS];
} HllFit;

typedef struct HllModel
{
	/* Adds to a fit that has only its sizes. Impossible ones give -Infinity. */
	void (*evaluate)(const void *evidence, HllFit *fit);
	const void *evidence;

	/* A possible point near the maximum. A part that starts at 0 stays. */
	double start[HLL_PARTS];
} HllModel;

/* The most likely sizes, none negative. */
extern HllFit hll_fit(const HllModel *model);

/*
 * How far a part's confidence interval reaches from the fit: up, or down if
 * `limit` is negative, and no further than that.
 */
extern double hll_fit_reach(const HllModel *model, const HllFit *best, int part,
							double deviations, double limit);

#endif
