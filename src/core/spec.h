/*
 * The hll storage specification, version 1: the wire format of every sketch
 * outside the Redis family. The stored format reuses its bodies.
 */
#ifndef HLL_SPEC_H
#define HLL_SPEC_H

#include "sketch.h"

#define HLL_SPEC_VERSION 1

/* A SPARSE body that lists every register, at the largest modifiers. */
#define HLL_MAX_WIRE_SIZE \
	(HLL_HEADER_SIZE + \
	 ((size_t) (HLL_MAX_LOG2M + HLL_MAX_REGWIDTH) << HLL_MAX_LOG2M) / 8)

extern HllStatus hll_spec_parse(const uint8_t *bytes, size_t size,
								HllView *view);

/* Validates the body of a view that has its params, encoding and bytes. */
extern HllStatus hll_spec_parse_body(HllView *view);

extern void hll_spec_visit_entries(const HllView *view, HllVisitor visitor,
								   void *context);
extern void hll_spec_merge_entries(const HllView *view, uint8_t *registers);

static inline size_t
hll_entry_width(HllParams params)
{
	return (size_t) params.log2m + params.regwidth;
}

/* The type that the wire form has, given how many registers are not zero. */
static inline HllEncoding
hll_spec_encoding(HllShape shape, size_t filled)
{
	if (shape.kind != HLL_REGISTERS)
		return (HllEncoding) shape.kind;
	if (shape.params.sparseon && filled * hll_entry_width(shape.params) <
									 8 * hll_packed_size(shape.params))
		return HLL_AS_ENTRIES;
	return HLL_AS_PACKED;
}

extern size_t hll_spec_body_size(const HllSketch *sketch, HllEncoding encoding,
								 size_t filled);

/*
 * Needs a settled sketch, and slack after the body. `registers` is NULL if the
 * sketch has none.
 */
extern void hll_spec_write_body(uint8_t *body, const HllSketch *sketch,
								const uint8_t *registers, HllEncoding encoding);

/* The result starts with `reserved` bytes for the caller to fill. */
extern HllBytes hll_spec_write(HllSketch *sketch, size_t reserved,
							   const HllAllocator *allocator);

static inline HllKind
hll_encoding_kind(HllEncoding encoding)
{
	return (HllKind) HLL_MIN((int) encoding, (int) HLL_REGISTERS);
}

#endif
