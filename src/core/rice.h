/*
 * The stored format's body for all but the emptiest registers: a histogram,
 * then a Rice code for each register. It comes within 3% of their entropy.
 */
#ifndef HLL_RICE_H
#define HLL_RICE_H

#include "view.h"

#define HLL_RICE_MAX_HISTOGRAM_SIZE (2 + 3 * HLL_RICE_VALUES)

/* The code that a histogram implies. */
typedef struct HllRiceCode
{
	HllEncoding encoding;
	size_t size;					  /* of the whole body */
	uint8_t symbols[HLL_RICE_VALUES]; /* for each register value */
} HllRiceCode;

/* Picks the shorter code. Returns false if neither can hold the registers. */
extern bool hll_rice_choose(HllParams params,
							const uint32_t counts[HLL_HISTOGRAM_SIZE],
							HllRiceCode *code);

/* Needs slack after the body. */
extern void hll_rice_write(uint8_t *body, HllParams params,
						   const uint8_t *registers,
						   const uint32_t counts[HLL_HISTOGRAM_SIZE],
						   const HllRiceCode *code);

/* Reads the histogram alone, so the body may be cut off after it. */
extern HllStatus hll_rice_parse_histogram(HllView *view,
										  uint32_t counts[HLL_RICE_VALUES]);

/* Validates the body of a view that has its params, encoding and bytes. */
extern HllStatus hll_rice_parse(HllView *view);

extern void hll_rice_merge_into(const HllView *view, uint8_t *registers);

#endif
