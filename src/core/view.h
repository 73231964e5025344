/*
 * A read-only sketch over bytes that a parser has validated, whatever their
 * format. It owns nothing, and lives as long as the bytes do.
 */
#ifndef HLL_VIEW_H
#define HLL_VIEW_H

#include "kernels.h"
#include "params.h"

/* The first five are the wire format's types; the first eight are stored. */
typedef enum HllEncoding
{
	HLL_AS_UNDEFINED = 0,
	HLL_AS_EMPTY = 1,
	HLL_AS_HASHES = 2,
	HLL_AS_ENTRIES = 3,
	HLL_AS_PACKED = 4,
	HLL_AS_REDIS_RUNS = 5,
	HLL_AS_RICE_0 = 6,
	HLL_AS_RICE_1 = 7,
	HLL_AS_REDIS_PACKED = 8
} HllEncoding;

typedef struct HllView
{
	HllShape shape;
	uint8_t encoding; /* an HllEncoding */
	uint32_t count;	  /* of hashes, entries or, in runs, non-zero registers */
	const uint8_t *body;
	size_t size;
	uint8_t values[HLL_RICE_SYMBOLS]; /* what each Rice symbol stands for */
} HllView;

typedef void (*HllVisitor)(void *context, size_t index, unsigned value);

static inline HllView
hll_empty_view(HllParams params)
{
	return (HllView){.shape = {params, HLL_EMPTY},
					 .encoding = HLL_AS_EMPTY,
					 .body = (const uint8_t *) ""};
}

/* A view of one hash, which it keeps in `body`. */
extern HllView hll_view_of_hash(HllParams params, uint64_t hash,
								uint8_t body[8]);

/* Calls the visitor for the non-zero registers of a sparse view. */
extern void hll_view_visit(const HllView *view, HllVisitor visitor,
						   void *context);

/* Raises registers to those of a view with the same log2m. */
extern void hll_view_merge_into(const HllView *view, uint8_t *registers);

static inline bool
hll_view_is_sparse(const HllView *view)
{
	return view->encoding == HLL_AS_ENTRIES ||
		   view->encoding == HLL_AS_REDIS_RUNS;
}

static inline uint64_t
hll_view_hash(const HllView *view, size_t position)
{
	return hll_load_be64(view->body + 8 * position);
}

#endif
