/*
 * Runs the core's estimators on sketches of random hashes, for simulate.py.
 */
#include <stdlib.h>

#include "core/overlap.h"

#define CONFIDENCE 0.95

/*
 * Past this many values for each register, drawing the registers is faster
 * than adding hashes. That makes the size Poisson, with 3% more variance.
 */
const int most_hashed_load = 32;

typedef struct Single
{
	HllBounds bounds;
	double classic;
} Single;

typedef struct Pair
{
	HllOverlap overlap;
	double size_a;
	double size_b;
	double size_union;
} Pair;

/* What simulate.py calls. It owns the arrays, one entry for each trial. */
extern void start(uint64_t seed);
extern void draw_histograms(int log2m, int regwidth, double size, int trials,
							uint32_t (*counts)[HLL_HISTOGRAM_SIZE]);
extern void estimate_histograms(int log2m, int regwidth, int trials,
								uint32_t (*counts)[HLL_HISTOGRAM_SIZE],
								Single *results);
extern void estimate_pairs(int log2m, int regwidth, int expthresh,
						   const double parts[3], int trials, Pair *results);

static uint64_t random_state;

/* Steele, Lea and Flood's SplitMix64. */
static uint64_t
random_word(void)
{
	uint64_t word = random_state += UINT64_C(0x9e3779b97f4a7c15);

	word = (word ^ word >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
	word = (word ^ word >> 27) * UINT64_C(0x94d049bb133111eb);
	return word ^ word >> 31;
}

static void *
allocate(void *context, size_t size)
{
	void *memory = malloc(size);

	if (memory == NULL)
		abort();
	return memory;
}

static void
check(HllStatus status)
{
	if (status.code != HLL_OK)
		abort();
}

static HllParams
make_params(int log2m, int regwidth, int expthresh)
{
	HllParams params;

	check(hll_params_make(log2m, regwidth, expthresh, 1, &params));
	return params;
}

static HllSketch
random_sketch(HllParams params, double size)
{
	HllSketch sketch =
		hll_sketch_empty(params, (HllAllocator){allocate, free, NULL});
	size_t count = hll_register_count(params);
	double load = size / (double) count;

	if (load <= most_hashed_load)
	{
		for (size_t i = 0; i < (size_t) size; i++)
			hll_sketch_add(&sketch, random_word());
		return sketch;
	}

	/* A register is at most k with probability exp(-load / 2^k). */
	hll_sketch_make_dense(&sketch);
	for (size_t i = 0; i < count; i++)
	{
		double uniform = ldexp((double) (random_word() >> 12) + 0.5, -52);
		double value = ceil(log2(load / -log(uniform)));

		sketch.registers[i] =
			(uint8_t) fmin(fmax(value, 0), hll_last_rank(params) + 1);
	}
	return sketch;
}

static HllBounds
measure(HllSketch *sketch)
{
	uint32_t counts[HLL_HISTOGRAM_SIZE];

	hll_sketch_settle(sketch);
	if (sketch->shape.kind != HLL_REGISTERS)
		return hll_point_bounds(sketch->set.count);
	hll_sketch_histogram(sketch, counts);
	return hll_estimate_bounds(sketch->shape.params, counts, CONFIDENCE);
}

static Pair
random_pair(HllParams params, const double parts[3])
{
	HllOperand a = {.sketch = random_sketch(params, parts[0])};
	HllOperand b = {.sketch = random_sketch(params, parts[1])};
	HllSketch common = random_sketch(params, parts[2]);
	Pair pair;

	check(hll_sketch_merge(&a.sketch, &common));
	check(hll_sketch_merge(&b.sketch, &common));
	a.size = measure(&a.sketch);
	b.size = measure(&b.sketch);
	check(hll_overlap_estimate(&a, &b, CONFIDENCE, &pair.overlap));
	check(hll_sketch_merge(&a.sketch, &b.sketch));
	pair.size_a = a.size.estimate;
	pair.size_b = b.size.estimate;
	pair.size_union = hll_sketch_estimate(&a.sketch, hll_estimate);
	hll_sketch_clear(&a.sketch);
	hll_sketch_clear(&b.sketch);
	hll_sketch_clear(&common);
	return pair;
}

void
start(uint64_t seed)
{
	const HllKernels *tables[HLL_MAX_KERNEL_TABLES];

	hll_kernels = tables[hll_kernels_available(tables) - 1];
	random_state = seed;
}

void
draw_histograms(int log2m, int regwidth, double size, int trials,
				uint32_t (*counts)[HLL_HISTOGRAM_SIZE])
{
	for (int i = 0; i < trials; i++)
	{
		HllSketch sketch = random_sketch(make_params(log2m, regwidth, 0), size);

		hll_sketch_histogram(&sketch, counts[i]);
		hll_sketch_clear(&sketch);
	}
}

void
estimate_histograms(int log2m, int regwidth, int trials,
					uint32_t (*counts)[HLL_HISTOGRAM_SIZE], Single *results)
{
	HllParams params = make_params(log2m, regwidth, 0);

	for (int i = 0; i < trials; i++)
		results[i] =
			(Single){hll_estimate_bounds(params, counts[i], CONFIDENCE),
					 hll_estimate_classic(params, counts[i])};
}

void
estimate_pairs(int log2m, int regwidth, int expthresh, const double parts[3],
			   int trials, Pair *results)
{
	for (int i = 0; i < trials; i++)
		results[i] =
			random_pair(make_params(log2m, regwidth, expthresh), parts);
}
