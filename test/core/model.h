/*
 * A naive sketch to compare ours with. It forgets no hash, and works out its
 * registers and wire bytes from scratch, a bit at a time.
 */
#ifndef TEST_MODEL_H
#define TEST_MODEL_H

#include "support.h"

typedef struct Model
{
	HllShape shape;
	uint64_t *hashes; /* distinct, ascending as signed integers */
	size_t count;
} Model;

extern Model model_of(HllParams params, const uint64_t *hashes, size_t count);

/* Returns false if the families do not mix. */
extern bool model_union(Model a, Model b, Model *result);

/* Returns false if a column with these modifiers refuses the sketch. */
extern bool model_convert(Model model, HllParams column, Model *result);

extern uint8_t *model_registers(Model model);
extern HllBytes model_wire(Model model);

/* The real sketch, filled in random order and with repeats. */
extern HllSketch model_sketch(Model model);

extern bool model_matches(Model model, HllSketch *sketch);

/* Fields of a bit string, in either order. The bits must start as zeros. */
extern void put_bits(uint8_t *bytes, size_t first, int width, uint64_t value,
					 HllBitOrder order);

/* Any valid modifiers of our own family, up to this log2m. */
extern HllParams random_params(int max_log2m);

/* A sketch in any stage. Such sketches often share hashes. */
extern Model random_model(HllParams params);

/* The same with random modifiers, and at times of the Redis family. */
extern Model any_model(int max_log2m);

#endif
