/*
 * Times the core alone on 5,000 dense sketches held in memory. Prints, for each
 * table of kernels, its name and the nanoseconds to merge and to write one.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "core/murmur.h"
#include "core/stored.h"

#define SKETCHES 5000
#define VALUES 100000
#define ROUNDS 7

static void *
allocate(void *context, size_t size)
{
	void *memory = malloc(size);

	(void) context;
	if (memory == NULL)
		abort();
	return memory;
}

static const HllAllocator allocator = {allocate, free, NULL};
static HllBytes stored[SKETCHES];

static double
now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double) time.tv_sec * 1e9 + (double) time.tv_nsec;
}

static void
make_sketches(void)
{
	uint64_t id = 0;

	for (int i = 0; i < SKETCHES; i++)
	{
		HllSketch sketch = hll_sketch_empty(HLL_REDIS_PARAMS, allocator);

		for (int value = 0; value < VALUES; value++)
			hll_sketch_add(&sketch, murmur3_avalanche(++id));
		stored[i] = hll_stored_write(&sketch, 0, &allocator);
		hll_sketch_clear(&sketch);
	}
}

static void
merge_all(HllSketch *sketch)
{
	HllView view;

	for (int i = 0; i < SKETCHES; i++)
		if (hll_stored_parse(stored[i].data, stored[i].size, &view).code !=
				HLL_OK ||
			hll_sketch_merge_view(sketch, &view).code != HLL_OK)
			abort();
}

static void
write_often(HllSketch *sketch)
{
	for (int i = 0; i < SKETCHES; i++)
		free(hll_stored_write(sketch, 0, &allocator).data);
}

static int
compare_times(const void *a, const void *b)
{
	return (*(const double *) a > *(const double *) b) -
		   (*(const double *) a < *(const double *) b);
}

static double
median_time(void (*job)(HllSketch *), HllSketch *sketch)
{
	double times[ROUNDS];

	for (int round = 0; round < ROUNDS; round++)
	{
		double start = now();

		job(sketch);
		times[round] = (now() - start) / SKETCHES;
	}
	qsort(times, ROUNDS, sizeof(double), compare_times);
	return times[ROUNDS / 2];
}

int
main(void)
{
	const HllKernels *tables[HLL_MAX_KERNEL_TABLES];
	int count = hll_kernels_available(tables);
	HllSketch sketch = hll_sketch_identity(allocator);

	hll_kernels = tables[count - 1];
	make_sketches();
	for (int i = 0; i < count; i++)
	{
		hll_kernels = tables[i];
		printf("%s %f", hll_kernels->name, median_time(merge_all, &sketch));
		printf(" %f\n", median_time(write_often, &sketch));
	}
	hll_sketch_clear(&sketch);
	return 0;
}
