/*
 * Redis's HYLL string: the wire format of the Redis family.
 */
#ifndef HLL_REDIS_H
#define HLL_REDIS_H

#include "sketch.h"

/* Redis turns dense past 3,000 bytes, of which the header takes 16. */
#define HLL_REDIS_MAX_RUNS_SIZE 2984

/* True for a HYLL string, and for what DUMP makes of one. */
extern bool hll_redis_recognises(const uint8_t *bytes, size_t size);

extern HllStatus hll_redis_parse(const uint8_t *bytes, size_t size,
								 HllView *view);

/* Validates a body of runs, which starts `offset` bytes into its value. */
extern HllStatus hll_redis_parse_runs(HllView *view, size_t offset);

extern void hll_redis_visit_runs(const HllView *view, HllVisitor visitor,
								 void *context);
extern void hll_redis_merge_runs(const HllView *view, uint8_t *registers);

/*
 * Writes the shortest runs and returns their size, or 0 if Redis would keep
 * these registers dense. Needs slack after HLL_REDIS_MAX_RUNS_SIZE bytes.
 */
extern size_t hll_redis_write_runs(uint8_t *runs, const uint8_t *registers);

/* The result starts with `reserved` bytes for the caller to fill. */
extern HllBytes hll_redis_write(const HllSketch *sketch, size_t reserved,
								const HllAllocator *allocator);

#endif
