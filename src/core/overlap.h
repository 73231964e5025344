/*
 * How many values two sketches share, and how many each has alone.
 */
#ifndef HLL_OVERLAP_H
#define HLL_OVERLAP_H

#include "bounds.h"

/* As a confidence: the estimates alone, which take less time. */
#define HLL_NO_INTERVAL 0

/* A sketch that is not undefined, and its count at the confidence in use. */
typedef struct HllOperand
{
	HllSketch sketch;
	HllBounds size;
} HllOperand;

/* No figure is NaN or negative, and no part exceeds a set that holds it. */
typedef struct HllOverlap
{
	double only_a;
	double only_b;
	HllBounds common;
} HllOverlap;

/* May lower the sketches' parameters. Swapping them only swaps the result. */
extern HllStatus hll_overlap_estimate(HllOperand *a, HllOperand *b,
									  double confidence, HllOverlap *result);

/* The common part's share of the union: 1 for two empty sets. */
extern double hll_overlap_jaccard(const HllOverlap *overlap);

#endif
