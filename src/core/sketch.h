/*
 * A sketch in memory: the one form that changes. Its size grows with its
 * content, from a set of hashes to a byte for each register.
 *
 * Adds and merges put off dropping repeated hashes. So an exact sketch's set
 * and kind are final only once it is settled. Whatever in the core depends on
 * them settles it first.
 */
#ifndef HLL_SKETCH_H
#define HLL_SKETCH_H

#include "set.h"
#include "view.h"

/* Things that happened to a sketch which its user should hear of. */
#define HLL_EVENT_LOWERED_LOG2M 1
#define HLL_EVENT_RAW_IDS 2

typedef struct HllSketch
{
	HllShape shape;

	/*
	 * An exact sketch keeps its hashes in `set`. Registers start there too,
	 * as index << 8 | value, until there are enough to be worth the array.
	 */
	uint8_t *registers;
	HllSet set;

	uint8_t events;
	HllAllocator allocator;
} HllSketch;

_Static_assert(sizeof(HllSketch) <= 64, "palloc rounds up to a power of two");

/* An empty sketch. It holds no memory until something is added. */
static inline HllSketch
hll_sketch_empty(HllParams params, HllAllocator allocator)
{
	return (HllSketch){.shape = {params, HLL_EMPTY}, .allocator = allocator};
}

/* The sketch that changes no other in a union, not even an empty one. */
static inline HllSketch
hll_sketch_identity(HllAllocator allocator)
{
	return hll_sketch_empty(HLL_REDIS_PARAMS, allocator);
}

/* These give settled sketches. */
extern void hll_sketch_load(HllSketch *sketch, const HllView *view,
							const HllAllocator *allocator);
extern HllSketch hll_sketch_copy(HllSketch *sketch, HllAllocator allocator);

/* Gives back the sketch's memory and leaves the identity. */
extern void hll_sketch_clear(HllSketch *sketch);

/* Union. `other` is settled, and keeps its content. */
extern HllStatus hll_sketch_merge(HllSketch *sketch, HllSketch *other);
extern HllStatus hll_sketch_merge_view(HllSketch *sketch, const HllView *view);

/* Converts to a column's modifiers, unless that would fake precision. */
extern HllStatus hll_sketch_convert(HllSketch *sketch, HllParams params);

/* Gives a sketch with values its array of registers, exact or not. */
extern void hll_sketch_make_dense(HllSketch *sketch);

extern void hll_sketch_settle_hashes(HllSketch *sketch);

/* Sorts an exact sketch's set, or finds it empty or past its threshold. */
static inline void
hll_sketch_settle(HllSketch *sketch)
{
	if (sketch->shape.kind == HLL_EXACT &&
		(!hll_set_is_sorted(&sketch->set) || sketch->set.count == 0 ||
		 sketch->set.count > hll_exact_limit(sketch->shape.params)))
		hll_sketch_settle_hashes(sketch);
}

/*
 * The registers of any sketch, without changing it: its own array, or a new
 * one from `allocator`. Hand the result to hll_sketch_release_registers().
 */
extern uint8_t *hll_sketch_registers(const HllSketch *sketch,
									 const HllAllocator *allocator);
extern void hll_sketch_release_registers(const HllSketch *sketch,
										 uint8_t *registers,
										 const HllAllocator *allocator);

/* How many registers hold each value. */
extern void hll_sketch_histogram(const HllSketch *sketch,
								 uint32_t counts[HLL_HISTOGRAM_SIZE]);

extern bool hll_sketch_add_to_set(HllSketch *sketch, uint64_t hash);

static inline bool
hll_raise_register(uint8_t *registers, size_t index, unsigned value)
{
	unsigned old = registers[index];

	registers[index] = HLL_MAX(old, value);
	return value > old;
}

/* The same, as an HllVisitor. */
static inline void
hll_raise_in_array(void *registers, size_t index, unsigned value)
{
	hll_raise_register(registers, index, value);
}

/*
 * Adds a hash of the sketch's own family. Returns false only if the sketch is
 * unchanged, and always then if it is dense.
 */
static inline bool
hll_sketch_add(HllSketch *sketch, uint64_t hash)
{
	HllParams params = sketch->shape.params;

	if (HLL_LIKELY(sketch->registers != NULL))
		return hll_raise_register(sketch->registers, hll_index_of(params, hash),
								  hll_rank_of(params, hash));
	return (sketch->shape.kind == HLL_EXACT &&
			hll_set_append(&sketch->set, hash)) ||
		   hll_sketch_add_to_set(sketch, hash);
}

#endif
