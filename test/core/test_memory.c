/*
 * What sketches allocate, and what is left when an allocation fails.
 */
#include "suite.h"

#include "core/estimate.h"

/* An operation that ends in the same state if it is cut short and run again. */
typedef void (*Operation)(HllSketch *sketch, HllSketch *other, HllView *view);

static void
add_hashes(HllSketch *sketch, HllSketch *other, HllView *view)
{
	(void) other, (void) view;
	for (uint64_t i = 0; i < 300; i++)
		hll_sketch_add(sketch, scramble(~i));
}

static void
merge_sketch(HllSketch *sketch, HllSketch *other, HllView *view)
{
	(void) view;
	hll_sketch_merge(sketch, other);
}

static void
merge_view(HllSketch *sketch, HllSketch *other, HllView *view)
{
	(void) other;
	hll_sketch_merge_view(sketch, view);
}

static void
convert(HllSketch *sketch, HllSketch *other, HllView *view)
{
	HllParams column = other->shape.params;

	(void) view;
	column.family = HLL_MURMUR3;
	hll_sketch_convert(sketch, column);
}

static void
make_dense(HllSketch *sketch, HllSketch *other, HllView *view)
{
	(void) other, (void) view;
	if (hll_shape_has_values(sketch->shape))
		hll_sketch_make_dense(sketch);
}

static void
read_out(HllSketch *sketch, HllSketch *other, HllView *view)
{
	HllSketch copy = hll_sketch_copy(other, heap);

	hll_sketch_clear(&copy);
	hll_release(&heap, hll_stored_write(sketch, 0, &heap).data);
	hll_release(&heap, hll_wire_write(other, 0, &heap).data);
	hll_release(&heap, hll_wire_from_stored(view, 0, &heap).data);
	hll_sketch_estimate(sketch, hll_estimate);
}

static const Operation operations[] = {add_hashes, merge_sketch, merge_view,
									   convert,	   make_dense,	 read_out};

/* Returns false if the operation needed more than so many allocations. */
static bool
completes(Operation operation, size_t allocations, HllSketch *sketch,
		  HllSketch *other, HllView *view)
{
	jmp_buf out_of_memory;

	if (setjmp(out_of_memory) != 0)
		return false;
	heap_fail_after(allocations, &out_of_memory);
	operation(sketch, other, view);
	heap_fail_after(0, NULL);
	return true;
}

/* Its bytes parse, and are those that the parsed sketch has. */
static void
check_valid(HllSketch *sketch)
{
	HllBytes stored = stored_bytes(sketch);
	HllView view = stored_view(stored);
	HllSketch again = loaded_sketch(&view);

	CHECK(bytes_equal(stored_bytes(&again), stored));
}

TEST(a_failed_allocation_leaves_valid_sketches, 1000)
{
	Operation operation = operations[random_below(LENGTH(operations))];
	Model a = any_model(trial % 7 == 0 ? 13 : 9);
	Model b = random_below(2) ? any_model(10) : random_model(a.shape.params);
	HllSketch expected = model_sketch(a);
	HllSketch source = model_sketch(b);
	HllView view = stored_view(stored_bytes(&source));
	HllBytes b_wire = wire_bytes(&source);
	bool is_complete = false;

	operation(&expected, &source, &view);
	for (size_t allocations = 0; !is_complete; allocations++)
	{
		random_seed(trial);

		HllSketch sketch = model_sketch(a);
		HllSketch other = model_sketch(b);

		is_complete = completes(operation, allocations, &sketch, &other, &view);
		check_valid(&sketch);
		operation(&sketch, &other, &view);
		CHECK(bytes_equal(wire_bytes(&sketch), wire_bytes(&expected)));
		CHECK(bytes_equal(wire_bytes(&other), b_wire));
	}
}

TEST(nothing_is_left_once_sketches_are_cleared, 500)
{
	Model a = any_model(10);
	Model b = any_model(10);
	HllSketch source = model_sketch(b);
	HllView view = stored_view(stored_bytes(&source));
	size_t before = heap_blocks();
	HllSketch sketch = model_sketch(a);
	HllSketch other = model_sketch(b);

	operations[random_below(LENGTH(operations))](&sketch, &other, &view);
	hll_sketch_clear(&sketch);
	hll_sketch_clear(&other);
	CHECK(heap_blocks() == before);
}

TEST(ten_values_take_under_300_bytes, 2)
{
	HllSketch sketch = hll_sketch_empty(
		trial == 0 ? HLL_DEFAULT_PARAMS : HLL_REDIS_PARAMS, heap);

	for (int i = 0; i < 10; i++)
		hll_sketch_add(&sketch, random_word());
	CHECK(sizeof(sketch) + heap_bytes() <= 300);
}
