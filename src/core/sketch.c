#include "sketch.h"

/* Real hashes are this small once in 2^33, so two dozen of them are ids. */
#define RAW_ID_LIMIT (UINT64_C(1) << 31)
#define RAW_ID_EVIDENCE 24

#define FEW_HASHES 16
#define HASHES_ON_STACK 256

/* How many registers stay in the set. Short arrays are no larger. */
static size_t
sparse_limit(HllParams params)
{
	size_t count = hll_register_count(params);

	return count <= 128 ? 0 : HLL_MAX(count / 128, 16);
}

static void
replace(HllSketch *sketch, HllSketch with)
{
	with.events |= sketch->events;
	hll_sketch_clear(sketch);
	*sketch = with;
}

void
hll_sketch_clear(HllSketch *sketch)
{
	hll_release(&sketch->allocator, sketch->registers);
	hll_release(&sketch->allocator, sketch->set.words);
	*sketch = hll_sketch_identity(sketch->allocator);
}

uint8_t *
hll_sketch_registers(const HllSketch *sketch, const HllAllocator *allocator)
{
	HllParams params = sketch->shape.params;
	HllSet set = sketch->set;

	if (sketch->registers != NULL)
		return sketch->registers;

	uint8_t *registers =
		hll_allocate_zeroed(allocator, hll_register_count(params));

	if (sketch->shape.kind == HLL_EXACT)
		for (size_t i = 0; i < set.count; i++)
			hll_raise_register(registers, hll_index_of(params, set.words[i]),
							   hll_rank_of(params, set.words[i]));
	else
		for (size_t i = 0; i < set.count; i++)
			hll_raise_register(registers, set.words[i] >> 8,
							   set.words[i] & 0xff);
	return registers;
}

void
hll_sketch_release_registers(const HllSketch *sketch, uint8_t *registers,
							 const HllAllocator *allocator)
{
	if (registers != sketch->registers)
		hll_release(allocator, registers);
}

void
hll_sketch_histogram(const HllSketch *sketch,
					 uint32_t counts[HLL_HISTOGRAM_SIZE])
{
	uint8_t *registers = hll_sketch_registers(sketch, &sketch->allocator);

	memset(counts, 0, HLL_HISTOGRAM_SIZE * sizeof(uint32_t));
	hll_kernels->histogram(counts, registers,
						   hll_register_count(sketch->shape.params));
	hll_sketch_release_registers(sketch, registers, &sketch->allocator);
}

static bool
holds_raw_ids(const HllSet *set)
{
	for (size_t i = 0; i < set->count; i++)
		if (set->words[i] >= RAW_ID_LIMIT)
			return false;
	return set->count >= RAW_ID_EVIDENCE;
}

void
hll_sketch_make_dense(HllSketch *sketch)
{
	if (sketch->registers != NULL)
		return;
	sketch->registers = hll_sketch_registers(sketch, &sketch->allocator);
	sketch->shape.kind = HLL_REGISTERS;
	hll_release(&sketch->allocator, sketch->set.words);
	sketch->set = (HllSet){0};
}

/* Returns false if the set has more than `limit` words, without repeats. */
static bool
make_room(HllSketch *sketch, size_t limit)
{
	hll_set_drop_repeats(&sketch->set, &sketch->allocator);
	if (sketch->set.count > limit)
		return false;
	hll_set_make_room(&sketch->set, limit, &sketch->allocator);
	return true;
}

static bool
raise_register(HllSketch *sketch, size_t index, unsigned value)
{
	if (sketch->registers == NULL)
	{
		size_t limit = sparse_limit(sketch->shape.params);

		if (value == 0)
			return false;
		if (sketch->set.count < sketch->set.capacity ||
			(limit > 0 && make_room(sketch, limit)))
			return hll_set_append(&sketch->set, index << 8 | value);
		hll_sketch_make_dense(sketch);
	}
	return hll_raise_register(sketch->registers, index, value);
}

static bool
raise_by_hash(HllSketch *sketch, uint64_t hash)
{
	HllParams params = sketch->shape.params;

	return raise_register(sketch, hll_index_of(params, hash),
						  hll_rank_of(params, hash));
}

/* Turns an exact sketch into registers with the given parameters. */
static void
leave_exact_stage(HllSketch *sketch, HllParams params)
{
	HllSketch next = {.shape = {params, HLL_REGISTERS},
					  .allocator = sketch->allocator};
	HllSketch relabelled = *sketch;

	relabelled.shape.params = params;
	if (sketch->set.count > sparse_limit(params))
		next.registers = hll_sketch_registers(&relabelled, &sketch->allocator);
	else
		for (size_t i = 0; i < sketch->set.count; i++)
			raise_by_hash(&next, sketch->set.words[i]);
	if (holds_raw_ids(&sketch->set))
		next.events = HLL_EVENT_RAW_IDS;
	replace(sketch, next);
}

void
hll_sketch_settle_hashes(HllSketch *sketch)
{
	HllSet *set = &sketch->set;
	size_t limit = hll_exact_limit(sketch->shape.params);
	bool is_mostly_new = set->sorted < set->count / 2;

	/* Hashes that are about to become registers need no order. */
	if (is_mostly_new && set->count > limit)
		hll_set_drop_repeats(set, &sketch->allocator);
	if (!is_mostly_new || set->count <= limit)
		hll_set_sort(set, &sketch->allocator);
	if (set->count > limit)
		leave_exact_stage(sketch, sketch->shape.params);
	else if (set->count == 0) /* its first merge ran out of memory */
		sketch->shape.kind = HLL_EMPTY;
}

bool
hll_sketch_add_to_set(HllSketch *sketch, uint64_t hash)
{
	if (sketch->shape.kind == HLL_UNDEFINED)
		return false;
	if (sketch->shape.kind == HLL_REGISTERS)
		return raise_by_hash(sketch, hash);

	size_t limit = hll_exact_limit(sketch->shape.params);

	if (limit > 0 && make_room(sketch, limit))
	{
		sketch->shape.kind = HLL_EXACT;
		return hll_set_append(&sketch->set, hash);
	}
	leave_exact_stage(sketch, sketch->shape.params);
	raise_by_hash(sketch, hash);
	return true;
}

static void
merge_hashes(HllSketch *sketch, const uint64_t *sorted, size_t count)
{
	HllSet *set = &sketch->set;

	/* A merge reads the whole set, and makes room for repeats too. */
	bool merge_pays =
		set->count == 0 || (count > FEW_HASHES && set->count <= 2 * count);

	if (sketch->shape.kind == HLL_EXACT && hll_set_is_sorted(set) &&
		merge_pays &&
		set->count + count <= hll_exact_limit(sketch->shape.params))
		hll_set_add_sorted(set, sorted, count, &sketch->allocator);
	else
		for (size_t i = 0; i < count; i++)
			hll_sketch_add(sketch, sorted[i]);
}

/*
 * Lowering log2m hands the index's top bits back to the rank. They decide it
 * alone unless all are zero, when they lengthen it.
 */
static inline unsigned
folded_value(HllParams to, int from_log2m, size_t index, unsigned value)
{
	size_t top_bits = index >> to.log2m;
	unsigned rank = top_bits != 0 ? (unsigned) __builtin_ctzll(top_bits) + 1
								  : value + from_log2m - to.log2m;

	return value == 0 ? 0 : HLL_MIN(rank, hll_register_limit(to));
}

/* Merges an array of registers whose log2m is no lower than the sketch's. */
static void
merge_registers(HllSketch *sketch, const uint8_t *from, HllParams from_params)
{
	HllParams params = sketch->shape.params;
	size_t count = hll_register_count(params);

	hll_sketch_make_dense(sketch);

	uint8_t *registers = sketch->registers;

	if (from_params.log2m == params.log2m &&
		from_params.regwidth <= params.regwidth)
	{
		hll_kernels->merge(registers, from, count);
		return;
	}
	/* Two loops, so that each has one case of the rule and vectorises. */
	for (size_t i = 0; i < count; i++)
		hll_raise_register(registers, i,
						   folded_value(params, from_params.log2m, 0, from[i]));
	for (size_t first = count; first < hll_register_count(from_params);
		 first += count)
	{
		uint8_t rank = folded_value(params, from_params.log2m, first, 1);

		for (size_t i = 0; i < count; i++)
			hll_raise_register(registers, i, from[first + i] != 0 ? rank : 0);
	}
}

typedef struct EntryTarget
{
	HllSketch *sketch;
	int from_log2m;
} EntryTarget;

static void
merge_entry(void *context, size_t index, unsigned value)
{
	const EntryTarget *target = context;
	HllParams params = target->sketch->shape.params;

	raise_register(target->sketch, hll_index_of(params, index),
				   folded_value(params, target->from_log2m, index, value));
}

/* Merges the content of `other` into a sketch that has its final shape. */
static void
merge_content(HllSketch *sketch, const HllSketch *other)
{
	if (other->registers != NULL)
	{
		merge_registers(sketch, other->registers, other->shape.params);
		return;
	}

	const uint64_t *words = other->set.words;
	EntryTarget target = {sketch, other->shape.params.log2m};

	if (other->shape.kind == HLL_EXACT)
		merge_hashes(sketch, words, other->set.count);
	else
		for (size_t i = 0; i < other->set.count; i++)
			merge_entry(&target, words[i] >> 8, words[i] & 0xff);
}

/* Moves the content to a shape that can be derived from it. */
static void
reshape(HllSketch *sketch, HllShape shape)
{
	HllShape old = sketch->shape;
	HllSketch next = {.shape = shape, .allocator = sketch->allocator};

	if (!hll_shape_has_values(old) || !hll_shape_has_values(shape))
		replace(sketch, next);
	else if (old.kind == HLL_EXACT)
	{
		if (shape.kind == HLL_EXACT &&
			sketch->set.count <= hll_exact_limit(shape.params))
			sketch->shape = shape;
		else
			leave_exact_stage(sketch, shape.params);
	}
	else if (shape.params.log2m == old.params.log2m &&
			 shape.params.regwidth >= old.params.regwidth)
		sketch->shape = shape;
	else
	{
		merge_content(&next, sketch);
		replace(sketch, next);
	}
}

/* Gives the sketch the shape of its union with another. */
static inline HllStatus
reshape_for_union(HllSketch *sketch, HllShape other)
{
	if (HLL_LIKELY(hll_params_equal(sketch->shape.params, other.params) &&
				   other.kind != HLL_UNDEFINED &&
				   sketch->shape.kind >= other.kind))
		return HLL_SUCCESS;

	HllShape old = sketch->shape;
	HllShape shape;

	HLL_TRY(hll_shape_union(old, other, &shape));
	if (!hll_shape_equal(shape, old))
	{
		/* Settling may turn the sketch into registers. */
		hll_sketch_settle(sketch);
		HLL_TRY(hll_shape_union(sketch->shape, other, &shape));
		reshape(sketch, shape);
	}
	if (hll_shape_has_values(old) && hll_shape_has_values(other) &&
		old.params.log2m != other.params.log2m)
		sketch->events |= HLL_EVENT_LOWERED_LOG2M;
	return HLL_SUCCESS;
}

HllStatus
hll_sketch_merge(HllSketch *sketch, HllSketch *other)
{
	hll_sketch_settle(other);
	HLL_TRY(reshape_for_union(sketch, other->shape));
	if (hll_shape_has_values(sketch->shape) &&
		hll_shape_has_values(other->shape))
		merge_content(sketch, other);
	sketch->events |= other->events;
	return HLL_SUCCESS;
}

static void
merge_viewed_hashes(HllSketch *sketch, const HllView *view)
{
	uint64_t on_stack[HASHES_ON_STACK];
	uint64_t *hashes = on_stack;
	size_t count = view->count;

	if (count == 0)
		return;
	if (count > HASHES_ON_STACK)
		hashes = hll_allocate(&sketch->allocator, view->size);
	for (size_t i = 0; i < count; i++)
		hashes[i] = hll_view_hash(view, i);
	merge_hashes(sketch, hashes, count);
	if (hashes != on_stack)
		hll_release(&sketch->allocator, hashes);
}

static void
merge_viewed_registers(HllSketch *sketch, const HllView *view)
{
	HllParams ours = sketch->shape.params;
	HllParams theirs = view->shape.params;

	if (!hll_view_is_sparse(view) || view->count > sparse_limit(ours))
		hll_sketch_make_dense(sketch);

	if (sketch->registers != NULL && ours.log2m == theirs.log2m &&
		ours.regwidth == theirs.regwidth)
		hll_view_merge_into(view, sketch->registers);
	else if (hll_view_is_sparse(view))
		hll_view_visit(view, merge_entry, &(EntryTarget){sketch, theirs.log2m});
	else
	{
		uint8_t *registers =
			hll_allocate_zeroed(&sketch->allocator, hll_register_count(theirs));

		hll_view_merge_into(view, registers);
		merge_registers(sketch, registers, theirs);
		hll_release(&sketch->allocator, registers);
	}
}

static void
merge_viewed_content(HllSketch *sketch, const HllView *view)
{
	if (view->shape.kind == HLL_EXACT)
		merge_viewed_hashes(sketch, view);
	else if (view->shape.kind == HLL_REGISTERS)
		merge_viewed_registers(sketch, view);
}

HllStatus
hll_sketch_merge_view(HllSketch *sketch, const HllView *view)
{
	HLL_TRY(reshape_for_union(sketch, view->shape));
	if (hll_shape_has_values(sketch->shape))
		merge_viewed_content(sketch, view);
	return HLL_SUCCESS;
}

void
hll_sketch_load(HllSketch *sketch, const HllView *view,
				const HllAllocator *allocator)
{
	*sketch = hll_sketch_empty(view->shape.params, *allocator);
	sketch->shape.kind = view->shape.kind;
	merge_viewed_content(sketch, view);
	hll_sketch_settle(sketch);
}

HllSketch
hll_sketch_copy(HllSketch *sketch, HllAllocator allocator)
{
	hll_sketch_settle(sketch);

	HllSketch copy = {.shape = sketch->shape, .allocator = allocator};

	hll_sketch_merge(&copy, sketch);
	return copy;
}

static bool
is_saturated(const HllSketch *sketch)
{
	uint32_t counts[HLL_HISTOGRAM_SIZE];

	hll_sketch_histogram(sketch, counts);
	return counts[hll_register_limit(sketch->shape.params)] > 0;
}

HllStatus
hll_sketch_convert(HllSketch *sketch, HllParams params)
{
	HllParams old = sketch->shape.params;

	if (hll_params_fit(old, params))
		return HLL_SUCCESS;
	hll_sketch_settle(sketch);
	if (sketch->shape.kind == HLL_REGISTERS)
	{
		if (old.family == HLL_REDIS)
			return HLL_FAILURE(HLL_RESHAPES_REDIS, 0, params.log2m,
							   params.regwidth);
		if (params.log2m > old.log2m)
			return HLL_FAILURE(HLL_RAISES_LOG2M, 0, old.log2m, params.log2m);
		if (params.regwidth > old.regwidth && is_saturated(sketch))
			return HLL_FAILURE(HLL_WIDENS_SATURATED, 0, old.regwidth,
							   params.regwidth);
	}
	reshape(sketch, (HllShape){params, sketch->shape.kind});
	return HLL_SUCCESS;
}
