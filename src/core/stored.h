/*
 * The format in which tables hold sketches. docs/storage.md specifies it.
 *
 * The writer is canonical: equal sketches have equal bytes.
 */
#ifndef HLL_STORED_H
#define HLL_STORED_H

#include "rice.h"
#include "spec.h"

/* How much of a stored sketch hll_stored_summarize() needs at most. */
#define HLL_SUMMARY_SIZE (HLL_HEADER_SIZE + HLL_RICE_MAX_HISTOGRAM_SIZE)

/* What the first bytes of a stored sketch tell. */
typedef struct HllSummary
{
	HllShape shape;
	size_t hash_count;
	bool has_histogram;
	uint32_t counts[HLL_HISTOGRAM_SIZE];
} HllSummary;

extern HllStatus hll_stored_parse(const uint8_t *bytes, size_t size,
								  HllView *view);

/* Reads the header alone. */
extern HllStatus hll_stored_shape(const uint8_t *bytes, size_t size,
								  HllShape *shape);

/* Reads the first `size` bytes of a sketch that has `full_size` in all. */
extern HllStatus hll_stored_summarize(const uint8_t *bytes, size_t size,
									  size_t full_size, HllSummary *summary);

/* The histogram of stored registers whose summary has none. */
extern void hll_stored_histogram(const HllView *view,
								 uint32_t counts[HLL_HISTOGRAM_SIZE],
								 HllAllocator allocator);

/* The result starts with `reserved` bytes for the caller to fill. */
extern HllBytes hll_stored_write(HllSketch *sketch, size_t reserved,
								 const HllAllocator *allocator);

/* The same for a view of wire bytes. Adds what happened to `events`. */
extern HllBytes hll_stored_from_wire(const HllView *wire, uint8_t *events,
									 size_t reserved,
									 const HllAllocator *allocator);

static inline bool
hll_stored_has_room(const HllView *view)
{
	return (view->shape.kind == HLL_EMPTY || view->shape.kind == HLL_EXACT) &&
		   view->count < hll_exact_limit(view->shape.params);
}

/*
 * Adds a hash to a stored sketch that has room, without decoding it. The result
 * has no data if the hash is not new.
 */
extern HllBytes hll_stored_insert(const HllView *view, uint64_t hash,
								  size_t reserved,
								  const HllAllocator *allocator);

#endif
