#include "support.h"

#include <stdlib.h>

#define MAX_BLOCKS 65536
#define JUNK 0xa5

static uint64_t random_state;

static HllBytes blocks[MAX_BLOCKS];
static size_t block_count;
static size_t successes_left;
static jmp_buf *failure_target;

/* SplitMix64. */
uint64_t
scramble(uint64_t word)
{
	word *= UINT64_C(0x9e3779b97f4a7c15);
	word = (word ^ word >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
	word = (word ^ word >> 27) * UINT64_C(0x94d049bb133111eb);
	return word ^ word >> 31;
}

void
random_seed(uint64_t seed)
{
	random_state = scramble(seed);
}

uint64_t
random_word(void)
{
	return scramble(++random_state);
}

size_t
random_below(size_t limit)
{
	return random_word() % limit;
}

static void *
allocate(void *context, size_t size)
{
	(void) context;
	if (failure_target != NULL && successes_left-- == 0)
	{
		jmp_buf *target = failure_target;

		failure_target = NULL;
		longjmp(*target, 1);
	}

	uint8_t *data = malloc(size);

	CHECK(data != NULL && block_count < MAX_BLOCKS);
	blocks[block_count++] = (HllBytes){data, size};
	return memset(data, JUNK, size);
}

static void
release(void *pointer)
{
	size_t after = block_count;

	while (after > 0 && blocks[after - 1].data != pointer)
		after--;
	CHECK(after > 0);
	blocks[after - 1] = blocks[--block_count];
	free(pointer);
}

const HllAllocator heap = {allocate, release, NULL};

size_t
heap_blocks(void)
{
	return block_count;
}

size_t
heap_bytes(void)
{
	size_t total = 0;

	for (size_t i = 0; i < block_count; i++)
		total += blocks[i].size;
	return total;
}

void
heap_release_all(void)
{
	while (block_count > 0)
		free(blocks[--block_count].data);
}

void
heap_fail_after(size_t successes, jmp_buf *target)
{
	successes_left = successes;
	failure_target = target;
}

HllBytes
bytes_copy(const void *data, size_t size)
{
	return (HllBytes){memcpy(hll_allocate(&heap, size), data, size), size};
}

bool
bytes_equal(HllBytes a, HllBytes b)
{
	return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

static HllBytes
without_slack(HllBytes output)
{
	return (HllBytes){
		hll_reallocate(&heap, output.data, output.size, output.size),
		output.size};
}

HllBytes
wire_bytes(HllSketch *sketch)
{
	return without_slack(hll_wire_write(sketch, 0, &heap));
}

HllBytes
stored_bytes(HllSketch *sketch)
{
	return without_slack(hll_stored_write(sketch, 0, &heap));
}

HllView
wire_view(HllBytes wire)
{
	HllView view;

	CHECK_OK(hll_wire_parse(wire.data, wire.size, &view));
	return view;
}

HllSketch
loaded_sketch(const HllView *view)
{
	HllSketch sketch;

	hll_sketch_load(&sketch, view, &heap);
	return sketch;
}

HllView
stored_view(HllBytes stored)
{
	HllView view;

	CHECK_OK(hll_stored_parse(stored.data, stored.size, &view));
	return view;
}

void
use_kernels(size_t choice)
{
	const HllKernels *tables[HLL_MAX_KERNEL_TABLES];
	size_t count = hll_kernels_available(tables);

	hll_kernels = tables[choice % count];
}
