/*
 * A sketch's parameters and kind, and how those of two sketches combine.
 */
#ifndef HLL_PARAMS_H
#define HLL_PARAMS_H

#include <stdbool.h>

#include "bytes.h"
#include "status.h"

#define HLL_MIN_LOG2M 4
#define HLL_MAX_LOG2M 20
#define HLL_MIN_REGWIDTH 1
#define HLL_MAX_REGWIDTH 8
#define HLL_MAX_EXPTHRESH 131072
#define HLL_EXPTHRESH_AUTO (-1)
#define HLL_MAX_FIXED_CUTOFF 18
#define HLL_CUTOFF_AUTO 63

/* Which hash function filled a sketch. */
typedef enum HllFamily
{
	HLL_MURMUR3,
	HLL_REDIS
} HllFamily;

/* One word with no spare bits, so that it is compared and stored as one. */
typedef struct HllParams
{
	unsigned log2m : 5;
	unsigned regwidth : 4;
	unsigned cutoff : 6; /* expthresh: 0, HLL_CUTOFF_AUTO, or k for 2^(k-1) */
	unsigned sparseon : 2;
	unsigned family : 15; /* an HllFamily */
} HllParams;

#define HLL_DEFAULT_PARAMS ((HllParams){14, 6, HLL_CUTOFF_AUTO, 1, HLL_MURMUR3})
#define HLL_REDIS_PARAMS ((HllParams){14, 6, 0, 1, HLL_REDIS})
#define HLL_REDIS_MAX_RANK 51

typedef enum HllKind
{
	HLL_UNDEFINED,
	HLL_EMPTY,
	HLL_EXACT,
	HLL_REGISTERS
} HllKind;

/* All that there is to a sketch besides its hashes or registers. */
typedef struct HllShape
{
	HllParams params;
	HllKind kind;
} HllShape;

/* A plain assignment may store field by field, which stalls the next load. */
static inline void
hll_params_store(HllParams *to, HllParams params)
{
	memcpy(to, &params, sizeof(HllParams));
}

extern HllStatus hll_params_make(int64_t log2m, int64_t regwidth,
								 int64_t expthresh, int64_t sparseon,
								 HllParams *params);

/* A header has a byte for the type and two for the modifiers. */
#define HLL_HEADER_SIZE 3

/* The bit that is padding on the wire marks the Redis family in storage. */
#define HLL_REDIS_BIT 0x80

/*
 *	 15      13 12    8    7         6      5    0
 *	| regwidth-1 | log2m | Redis | sparseon | cutoff |
 */
static inline uint16_t
hll_params_encode(HllParams params)
{
	return (params.regwidth - 1) << 13 | params.log2m << 8 |
		   (params.family == HLL_REDIS ? HLL_REDIS_BIT : 0) |
		   params.sparseon << 6 | params.cutoff;
}

/* Ignores HLL_REDIS_BIT. */
static inline HllStatus
hll_params_decode(uint16_t encoded, HllParams *params)
{
	hll_params_store(params, (HllParams){.log2m = encoded >> 8 & 31,
										 .regwidth = (encoded >> 13) + 1,
										 .cutoff = encoded & 63,
										 .sparseon = encoded >> 6 & 1,
										 .family = HLL_MURMUR3});

	if (params->log2m < HLL_MIN_LOG2M || params->log2m > HLL_MAX_LOG2M)
		return HLL_FAILURE(HLL_BAD_LOG2M, 1, params->log2m, 0);
	if (params->cutoff > HLL_MAX_FIXED_CUTOFF &&
		params->cutoff != HLL_CUTOFF_AUTO)
		return HLL_FAILURE(HLL_BAD_CUTOFF, 2, params->cutoff,
						   HLL_MAX_FIXED_CUTOFF);
	return HLL_SUCCESS;
}

/* True if a column with these modifiers takes such a sketch as it is. */
extern bool hll_params_fit(HllParams params, HllParams column);

/*
 * The shape of a union. An exact result still turns into registers if its
 * hashes pass the threshold.
 */
extern HllStatus hll_shape_union(HllShape a, HllShape b, HllShape *result);

static inline bool
hll_params_equal(HllParams a, HllParams b)
{
	return memcmp(&a, &b, sizeof(HllParams)) == 0;
}

static inline bool
hll_shape_equal(HllShape a, HllShape b)
{
	return memcmp(&a, &b, sizeof(HllShape)) == 0;
}

static inline bool
hll_shape_has_values(HllShape shape)
{
	return shape.kind >= HLL_EXACT;
}

static inline size_t
hll_register_count(HllParams params)
{
	return (size_t) 1 << params.log2m;
}

static inline unsigned
hll_register_limit(HllParams params)
{
	return (1U << params.regwidth) - 1;
}

static inline size_t
hll_packed_size(HllParams params)
{
	return hll_register_count(params) / 8 * params.regwidth;
}

/* The modifier as users write it. */
static inline int64_t
hll_params_expthresh(HllParams params)
{
	if (params.cutoff == HLL_CUTOFF_AUTO)
		return HLL_EXPTHRESH_AUTO;
	return ((int64_t) 1 << params.cutoff) / 2;
}

/* The most hashes that an exact sketch holds. */
static inline size_t
hll_exact_limit(HllParams params)
{
	if (params.cutoff == HLL_CUTOFF_AUTO)
		return HLL_MIN(hll_packed_size(params) / 8, 16383);
	return (size_t) hll_params_expthresh(params);
}

static inline size_t
hll_index_of(HllParams params, uint64_t hash)
{
	return hash & (hll_register_count(params) - 1);
}

/* The value that a hash offers its register. */
static inline unsigned
hll_rank_of(HllParams params, uint64_t hash)
{
	uint64_t rest = hash >> params.log2m;

	if (HLL_LIKELY(rest != 0))
		return HLL_MIN((unsigned) __builtin_ctzll(rest) + 1,
					   hll_register_limit(params));
	return params.family == HLL_REDIS ? HLL_REDIS_MAX_RANK : 0;
}

#endif
