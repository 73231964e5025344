/*
 * What must hold for the bytes that a parser accepts.
 */
#ifndef FUZZ_CHECKS_H
#define FUZZ_CHECKS_H

#include "../core/support.h"

/* Each target defines this. Its input has no spare byte. */
extern void fuzz(const uint8_t *data, size_t size);

/* The sketch comes back from both formats, with every kernel table. */
extern void check_round_trips(const HllView *view);

/* For bytes that need not be canonical: every use of them is safe. */
extern void check_safe_to_use(HllSketch *sketch);

#endif
