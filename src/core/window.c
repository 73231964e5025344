/*
 * A union cannot be subtracted from, but it can be undone. So new rows wait in
 * a buffer, and are then sealed into a segment: merged newest first, with a
 * log of what each one changed. Rows leave oldest first, which is the order in
 * which that log unwinds.
 *
 *	oldest  | front segment | queued segments | waiting rows |  newest
 *	                        '------------- rest -------------'
 *
 * An older row rarely raises what newer ones have set, so a segment of n dense
 * rows keeps about ln(n) changes for each register, and not the rows.
 */
#include "window.h"

/* Waiting rows are sealed when they take this many bytes for each register. */
#define WAITING_BYTES_PER_REGISTER 512
#define MIN_WAITING_BYTES ((size_t) 1 << 20)
#define MAX_WAITING_BYTES ((size_t) 128 << 20)

#define COMPARE_BLOCK 2048

/* A growing array of bytes, used as a stack of one type. */
typedef struct Stack
{
	uint8_t *data;
	size_t size;
	size_t capacity;
} Stack;

/* A waiting row. Its body lies in the window's `bodies`. */
typedef struct Row
{
	uint64_t number;
	HllView view;
} Row;

/* How to take one row back out of a segment. */
typedef struct Step
{
	uint64_t row_number;
	size_t change_count; /* 0 if the row changed the shape: take a snapshot */
} Step;

typedef struct Segment
{
	HllSketch sketch; /* the union of the rows that have not left */
	Stack steps;
	Stack changes;	 /* new hashes, or index << 8 | the register's old value */
	Stack snapshots; /* whole sketches, from before a change of shape */
	uint64_t end;	 /* the number of the row after its last */
	struct Segment *next;
} Segment;

struct HllWindow
{
	HllAllocator allocator;
	uint64_t popped;
	uint64_t pushed;
	uint64_t pushed_to_last_sketch;
	Segment *front;
	Segment *queue;
	Stack rows;
	Stack bodies;
	HllSketch rest;
};

static void
stack_resize(Stack *stack, size_t capacity, const HllAllocator *allocator)
{
	stack->data = hll_reallocate(allocator, stack->data, stack->size, capacity);
	stack->capacity = capacity;
}

/* Returns room for `size` more bytes. */
static inline void *
stack_push(Stack *stack, size_t size, const HllAllocator *allocator)
{
	if (stack->data == NULL || stack->size + size > stack->capacity)
		stack_resize(stack, HLL_MAX(256, (stack->size + size) / 2 * 3),
					 allocator);
	stack->size += size;
	return stack->data + stack->size - size;
}

static inline void *
stack_pop(Stack *stack, size_t size)
{
	stack->size -= size;
	return stack->data + stack->size;
}

static void
log_change(Segment *segment, uint64_t change)
{
	*(uint64_t *) stack_push(&segment->changes, sizeof(change),
							 &segment->sketch.allocator) = change;
}

static void
log_raised_hashes(Segment *segment, const HllView *row)
{
	HllSketch *sketch = &segment->sketch;

	for (size_t i = 0; i < row->count; i++)
	{
		uint64_t hash = hll_view_hash(row, i);
		size_t index = hll_index_of(sketch->shape.params, hash);
		uint8_t old = sketch->registers[index];

		if (hll_sketch_add(sketch, hash))
			log_change(segment, index << 8 | old);
	}
}

static void
log_raised_registers(Segment *segment, const HllView *row)
{
	HllSketch *sketch = &segment->sketch;
	HllSketch folded = {.shape = sketch->shape, .allocator = sketch->allocator};
	size_t count = hll_register_count(sketch->shape.params);

	hll_sketch_make_dense(&folded);
	hll_sketch_merge_view(&folded, row);
	for (size_t first = 0; first < count; first += COMPARE_BLOCK)
	{
		uint16_t offsets[COMPARE_BLOCK];
		size_t found = hll_kernels->find_above(
			offsets, folded.registers + first, sketch->registers + first,
			HLL_MIN(count, COMPARE_BLOCK));
		uint64_t *changes = stack_push(
			&segment->changes, found * sizeof(uint64_t), &sketch->allocator);

		for (size_t i = 0; i < found; i++)
			changes[i] = (first + offsets[i]) << 8 |
						 sketch->registers[first + offsets[i]];
	}
	hll_kernels->merge(sketch->registers, folded.registers, count);
	hll_sketch_clear(&folded);
}

/* Returns false, with nothing done, if the sketch would not stay exact. */
static bool
log_new_hashes(Segment *segment, const HllView *row)
{
	HllSketch *sketch = &segment->sketch;
	size_t start = segment->changes.size;

	for (size_t i = 0; i < row->count; i++)
		if (!hll_set_contains(&sketch->set, hll_view_hash(row, i)))
			log_change(segment, hll_view_hash(row, i));

	size_t count = (segment->changes.size - start) / sizeof(uint64_t);

	if (sketch->set.count + count > hll_exact_limit(sketch->shape.params))
	{
		segment->changes.size = start;
		return false;
	}
	if (count > 0)
		hll_set_add_sorted(&sketch->set,
						   (uint64_t *) (segment->changes.data + start), count,
						   &sketch->allocator);
	return true;
}

/* Merges a row that leaves the shape alone. Returns false if it does not. */
static bool
log_content(Segment *segment, const HllView *row)
{
	HllShape shape = segment->sketch.shape;

	if (!hll_shape_has_values(shape) || !hll_shape_has_values(row->shape))
		return true;
	if (row->shape.params.log2m != shape.params.log2m)
		segment->sketch.events |= HLL_EVENT_LOWERED_LOG2M;
	if (shape.kind == HLL_EXACT)
		return log_new_hashes(segment, row);
	hll_sketch_make_dense(&segment->sketch);
	if (row->shape.kind == HLL_EXACT)
		log_raised_hashes(segment, row);
	else
		log_raised_registers(segment, row);
	return true;
}

static HllStatus
seal_row(Segment *segment, const Row *row)
{
	HllSketch *sketch = &segment->sketch;
	size_t start = segment->changes.size;
	Step step = {row->number, 0};
	HllShape shape;

	HLL_TRY(hll_shape_union(sketch->shape, row->view.shape, &shape));
	if (hll_shape_equal(shape, sketch->shape) &&
		log_content(segment, &row->view))
	{
		step.change_count = (segment->changes.size - start) / sizeof(uint64_t);
		if (step.change_count == 0)
			return HLL_SUCCESS;
	}
	else
	{
		/* A shape only ever falls, so a segment takes few snapshots. */
		HllSketch next = hll_sketch_copy(sketch, sketch->allocator);

		HLL_TRY(hll_sketch_merge_view(&next, &row->view));
		hll_sketch_settle(&next);
		*(HllSketch *) stack_push(&segment->snapshots, sizeof(HllSketch),
								  &sketch->allocator) = *sketch;
		*sketch = next;
	}
	*(Step *) stack_push(&segment->steps, sizeof(Step), &sketch->allocator) =
		step;
	return HLL_SUCCESS;
}

/* Turns the waiting rows into a segment at the end of the queue. */
static HllStatus
seal(HllWindow *window)
{
	Segment *segment = hll_allocate(&window->allocator, sizeof(Segment));
	Segment **link = &window->queue;

	*segment = (Segment){.sketch = hll_sketch_identity(window->allocator),
						 .end = window->pushed};
	while (window->rows.size > 0)
	{
		Row *row = stack_pop(&window->rows, sizeof(Row));

		row->view.body = stack_pop(&window->bodies, row->view.size);
		HLL_TRY(seal_row(segment, row));
	}
	while (*link != NULL)
		link = &(*link)->next;
	*link = segment;
	return HLL_SUCCESS;
}

static void
undo_row(Segment *segment, uint64_t row_number)
{
	HllSketch *sketch = &segment->sketch;

	if (segment->steps.size == 0 ||
		((Step *) (segment->steps.data + segment->steps.size))[-1].row_number !=
			row_number)
		return;

	size_t count =
		((Step *) stack_pop(&segment->steps, sizeof(Step)))->change_count;

	if (count == 0)
	{
		hll_sketch_clear(sketch);
		*sketch =
			*(HllSketch *) stack_pop(&segment->snapshots, sizeof(HllSketch));
		return;
	}

	const uint64_t *changes =
		stack_pop(&segment->changes, count * sizeof(uint64_t));
	uint8_t *registers = sketch->registers;

	if (registers == NULL)
		hll_set_remove_sorted(&sketch->set, changes, count);
	else
		while (count-- > 0)
			registers[changes[count] >> 8] = changes[count] & 0xff;
}

/* Replaces a front segment whose rows have all left. */
static HllStatus
advance(HllWindow *window)
{
	Segment *spent = window->front;

	HLL_TRY(seal(window));
	window->front = window->queue;
	window->queue = window->front->next;
	if (spent != NULL)
	{
		hll_release(&window->allocator, spent->steps.data);
		hll_release(&window->allocator, spent->changes.data);
		hll_release(&window->allocator, spent->snapshots.data);
		hll_release(&window->allocator, spent);
	}

	hll_sketch_clear(&window->rest);
	for (Segment *segment = window->queue; segment != NULL;
		 segment = segment->next)
		HLL_TRY(hll_sketch_merge(&window->rest, &segment->sketch));
	return HLL_SUCCESS;
}

HllWindow *
hll_window_create(HllAllocator allocator)
{
	HllWindow *window = hll_allocate(&allocator, sizeof(HllWindow));

	*window = (HllWindow){.allocator = allocator,
						  .rest = hll_sketch_identity(allocator)};
	return window;
}

HllStatus
hll_window_push(HllWindow *window, const HllView *row)
{
	if (row == NULL)
	{
		window->pushed++;
		return HLL_SUCCESS;
	}

	size_t limit =
		WAITING_BYTES_PER_REGISTER * hll_register_count(row->shape.params);

	HLL_TRY(hll_sketch_merge_view(&window->rest, row));
	memcpy(stack_push(&window->bodies, row->size, &window->allocator),
		   row->body, row->size);
	*(Row *) stack_push(&window->rows, sizeof(Row), &window->allocator) =
		(Row){window->pushed, *row};
	window->pushed_to_last_sketch = ++window->pushed;

	if (window->rows.size + window->bodies.size >
		HLL_MIN(HLL_MAX(limit, MIN_WAITING_BYTES), MAX_WAITING_BYTES))
		return seal(window);
	return HLL_SUCCESS;
}

HllStatus
hll_window_pop(HllWindow *window)
{
	while (window->front == NULL || window->front->end == window->popped)
		HLL_TRY(advance(window));
	undo_row(window->front, window->popped++);
	return HLL_SUCCESS;
}

bool
hll_window_has_rows(const HllWindow *window)
{
	return window->popped < window->pushed_to_last_sketch;
}

HllStatus
hll_window_merge_into(HllWindow *window, HllSketch *sketch)
{
	if (window->front != NULL)
		HLL_TRY(hll_sketch_merge(sketch, &window->front->sketch));
	return hll_sketch_merge(sketch, &window->rest);
}
