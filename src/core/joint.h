/*
 * The likelihood of two arrays of registers, from Otmar Ertl, "New cardinality
 * estimation algorithms for HyperLogLog sketches" (2017).
 */
#ifndef HLL_JOINT_H
#define HLL_JOINT_H

#include "estimate.h"
#include "fit.h"

/* How many registers hold each value, by how they compare with the other's. */
typedef struct HllJoint
{
	HllParams params;
	unsigned highest;
	uint32_t less[2][HLL_RANKS];
	uint32_t greater[2][HLL_RANKS];
	uint32_t equal[HLL_RANKS];

	/* The chances that one more value in each part would change a register. */
	double exposure[HLL_PARTS];

	bool is_disjoint;  /* no position is filled in both */
	bool is_saturated; /* one array is, entirely */
} HllJoint;

extern void hll_joint_count(HllJoint *joint, HllParams params, const uint8_t *a,
							const uint8_t *b);

/* For a pair that is neither disjoint nor saturated, of about these sizes. */
extern HllModel hll_joint_model(const HllJoint *joint, double size_a,
								double size_b);

#endif
