/*
 * The sliding window, against merging each frame from scratch.
 */
#include "suite.h"

#include "core/window.h"

#define POOL_SIZE 24

/* Rows are drawn from a pool, so that a long frame is quick to recompute. */
typedef struct Frame
{
	HllWindow *window;
	HllView *pool;
	size_t pool_size; /* which, as a row, stands for NULL */
	size_t *copies;	  /* of each in the frame */
	size_t *rows;
	size_t first;
	size_t end;
} Frame;

static Frame
frame_create(size_t pool_size, size_t max_rows)
{
	return (Frame){
		.window = hll_window_create(heap),
		.pool = hll_allocate(&heap, pool_size * sizeof(HllView)),
		.pool_size = pool_size,
		.copies = hll_allocate_zeroed(&heap, (pool_size + 1) * sizeof(size_t)),
		.rows = hll_allocate(&heap, max_rows * sizeof(size_t))};
}

static HllView
row_of(Model model)
{
	HllSketch sketch = model_sketch(model);
	HllView view = stored_view(stored_bytes(&sketch));

	hll_sketch_clear(&sketch);
	return view;
}

static void
push(Frame *frame, size_t row)
{
	CHECK_OK(hll_window_push(
		frame->window, row < frame->pool_size ? frame->pool + row : NULL));
	frame->rows[frame->end++] = row;
	frame->copies[row]++;
}

static void
pop(Frame *frame)
{
	CHECK_OK(hll_window_pop(frame->window));
	frame->copies[frame->rows[frame->first++]]--;
}

static void
check_frame(const Frame *frame)
{
	HllSketch expected = hll_sketch_identity(heap);
	HllSketch found = hll_sketch_identity(heap);

	for (size_t i = 0; i < frame->pool_size; i++)
		if (frame->copies[i] > 0)
			CHECK_OK(hll_sketch_merge_view(&expected, frame->pool + i));
	CHECK(hll_window_has_rows(frame->window) ==
		  (frame->end - frame->first > frame->copies[frame->pool_size]));
	CHECK_OK(hll_window_merge_into(frame->window, &found));

	HllBytes a = wire_bytes(&expected);
	HllBytes b = wire_bytes(&found);

	CHECK(hll_shape_equal(expected.shape, found.shape) && bytes_equal(a, b));
	hll_release(&heap, a.data);
	hll_release(&heap, b.data);
	hll_sketch_clear(&expected);
	hll_sketch_clear(&found);
}

/* Both ends move by random steps, as those of a RANGE or GROUPS frame do. */
static void
wander(Frame *frame, size_t rows, size_t width)
{
	while (frame->end < rows)
	{
		for (size_t n = random_below(4); n > 0 && frame->end < rows; n--)
			push(frame, random_below(frame->pool_size + 1));
		for (size_t n = random_below(3); n > 0 && frame->first < frame->end;
			 n--)
			pop(frame);
		while (frame->end - frame->first > width)
			pop(frame);
		check_frame(frame);
	}
	while (frame->first < frame->end)
	{
		pop(frame);
		check_frame(frame);
	}
}

TEST(frames_of_mixed_rows_equal_recomputing, 240)
{
	Frame frame = frame_create(POOL_SIZE, 100);
	HllParams usual = trial % 20 == 0 ? HLL_REDIS_PARAMS : random_params(9);
	size_t odd_ones = (size_t[]){0, 2, 6, POOL_SIZE}[random_below(4)];

	for (size_t i = 0; i < POOL_SIZE; i++)
	{
		HllParams params = i < odd_ones ? random_params(10) : usual;

		/* Only an empty sketch mixes with the other family. */
		if (params.family != usual.family)
			frame.pool[i] = row_of(model_of(params, &(uint64_t){0}, 0));
		else
			frame.pool[i] = row_of(random_model(params));
	}
	wander(&frame, 100, 1 + random_below(20));
}

/* As hll_add_agg pushes them, with frames that cross the exact threshold. */
TEST(frames_of_single_hashes_equal_recomputing, 60)
{
	Frame frame = frame_create(200, 400);
	HllParams params = trial % 20 == 0 ? HLL_REDIS_PARAMS : random_params(11);

	for (size_t i = 0; i < frame.pool_size; i++)
		frame.pool[i] =
			hll_view_of_hash(params, scramble(i), hll_allocate(&heap, 8));
	wander(&frame, 400, 1 + random_below(150));
}

/*
 * A megabyte of waiting rows is sealed, so these frames span several segments.
 * The pool is used in order, so that results keep changing as rows leave.
 */
TEST(frames_of_several_segments_equal_recomputing, 6)
{
	size_t rows = 100000;
	size_t width = 40000;
	Frame frame = frame_create(300, rows);
	HllParams usual = {8, 6, trial % 2 ? 12 : HLL_CUTOFF_AUTO, 1, HLL_MURMUR3};

	for (size_t i = 0; i < frame.pool_size; i++)
	{
		uint64_t hashes[3] = {random_word(), random_word(), random_word()};
		bool is_odd = trial >= 2 && i % 140 == 15;

		frame.pool[i] = row_of(is_odd ? random_model(random_params(8))
									  : model_of(usual, hashes, 3));
	}
	if (trial >= 4)
		frame.pool[50] =
			row_of((Model){{usual, HLL_UNDEFINED}, &(uint64_t){0}, 0});

	for (size_t i = 0; i < rows + width; i++)
	{
		if (i < rows)
			push(&frame,
				 i % 9 == 0 ? frame.pool_size : i * frame.pool_size / rows);
		if (i >= width)
			pop(&frame);
		if (i % 331 == 0)
			check_frame(&frame);
	}
	check_frame(&frame);
}

TEST(a_long_frame_of_dense_rows_is_kept_small, 1)
{
	size_t rows = 30000;
	Frame frame = frame_create(100, rows);
	size_t row_bytes = 0;

	for (size_t i = 0; i < frame.pool_size; i++)
	{
		HllSketch sketch = hll_sketch_empty((HllParams){10, 6, 0, 1, 0}, heap);

		for (int j = 0; j < 5000; j++)
			hll_sketch_add(&sketch, random_word());
		frame.pool[i] = stored_view(stored_bytes(&sketch));
	}
	for (size_t i = 0; i < rows; i++)
	{
		push(&frame, i / 7 % frame.pool_size);
		row_bytes += frame.pool[frame.rows[i]].size;
	}
	CHECK(heap_bytes() < row_bytes / 3);
	while (frame.first < rows)
	{
		pop(&frame);
		if (rows - frame.first < 700 && frame.first % 7 == 0)
			check_frame(&frame);
	}
}

TEST(families_mix_only_while_both_are_in_the_frame, 1)
{
	uint8_t body[8];
	HllView ours = hll_view_of_hash(HLL_DEFAULT_PARAMS, UINT64_MAX, body);
	HllView redis = hll_view_of_hash(HLL_REDIS_PARAMS, UINT64_MAX, body);
	HllWindow *window = hll_window_create(heap);
	HllSketch result = hll_sketch_identity(heap);

	CHECK_OK(hll_window_push(window, &ours));
	CHECK(hll_window_push(window, &redis).code == HLL_MIXED_FAMILIES);
	CHECK_OK(hll_window_pop(window));
	CHECK_OK(hll_window_push(window, &redis));
	CHECK_OK(hll_window_merge_into(window, &result));
	CHECK(result.shape.params.family == HLL_REDIS);
}
