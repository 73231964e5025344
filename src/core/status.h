/*
 * What can go wrong in the core. src/pg/errors.c puts it into words.
 */
#ifndef HLL_STATUS_H
#define HLL_STATUS_H

#include <stddef.h>
#include <stdint.h>

typedef enum HllCode
{
	HLL_OK = 0,

	/* Modifiers out of range */
	HLL_BAD_LOG2M,
	HLL_BAD_REGWIDTH,
	HLL_BAD_EXPTHRESH,
	HLL_BAD_SPARSEON,

	/* Malformed bytes */
	HLL_CUT_HEADER,
	HLL_BAD_VERSION,
	HLL_BAD_TYPE,
	HLL_BAD_CUTOFF,
	HLL_BAD_SIZE,
	HLL_TOO_LONG,
	HLL_CUT_HASH,
	HLL_UNSORTED_HASHES,
	HLL_BAD_PADDING,
	HLL_BAD_HISTOGRAM,
	HLL_BAD_RICE_CODE,

	/* Malformed Redis strings */
	HLL_REDIS_BAD_MAGIC,
	HLL_REDIS_BAD_ENCODING,
	HLL_REDIS_BAD_VALUE,
	HLL_REDIS_CUT_RUN,
	HLL_REDIS_BAD_TOTAL,
	HLL_REDIS_TRAILING_BYTES,
	HLL_REDIS_DUMP,
	HLL_REDIS_UTF8,

	/* Operations that would give a wrong count */
	HLL_MIXED_FAMILIES,
	HLL_RAISES_LOG2M,
	HLL_WIDENS_SATURATED,
	HLL_RESHAPES_REDIS
} HllCode;

/* Two words, which are returned in registers. */
typedef struct HllStatus
{
	uint32_t code : 8;	  /* an HllCode */
	uint32_t offset : 24; /* where the cause lies, in malformed bytes */
	int32_t expected;
	int64_t found;
} HllStatus;

#define HLL_SUCCESS ((HllStatus){HLL_OK, 0, 0, 0})
#define HLL_FAILURE(code, offset, found, expected) \
	((HllStatus){(code), (uint32_t) (offset), (int32_t) (expected), \
				 (int64_t) (found)})

/* Returns from the calling function if the call fails. */
#define HLL_TRY(call) \
	do \
	{ \
		HllStatus tried = (call); \
		if (tried.code != HLL_OK) \
			return tried; \
	} while (0)

#endif
