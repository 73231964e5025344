/*
 * The likelihood of registers, B, given the hashes of an exact sketch, A.
 *
 * A hash that outranks its register is not in B. One that equals it, a match,
 * may be what set it. Each hash is missing from B with the same probability u,
 * so a register with e matches has its value with probability 1 - u^e y, where
 * y is the probability that none of B's own values reached it.
 */
#ifndef HLL_MATCHES_H
#define HLL_MATCHES_H

#include "estimate.h"
#include "fit.h"

/* The registers that have one value, and one number of matches. */
typedef struct HllMatchGroup
{
	double chance;
	uint32_t matches;
	uint32_t count;
} HllMatchGroup;

typedef struct HllMatches
{
	size_t hash_count;
	size_t absent;	 /* hashes that outrank their register */
	double exposure; /* the chance that one more value would change B */
	size_t group_count;
	HllMatchGroup *groups; /* the caller's to release */
} HllMatches;

extern HllMatches hll_matches_count(HllParams params, const uint8_t *registers,
									const uint64_t *hashes, size_t hash_count,
									const HllAllocator *allocator);

/* For a B of about this size, not saturated, that may hold some of A. */
extern HllModel hll_matches_model(const HllMatches *matches, double size_b);

#endif
