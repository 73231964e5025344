#include "joint.h"

#include <math.h>

#define BLOCK 256

/* No register is this high, so the table's last row is free. */
#define SPARE_ROW (HLL_RANKS - 1)

/*
 * Counts each pair of values but (0, 0), and returns the highest value. The
 * first loop vectorises. It scatters the empty pairs over the spare row, or in
 * sparse sketches each increment would wait for the one before.
 */
static unsigned
count_pairs(uint32_t *pairs, HllParams params, const uint8_t *a,
			const uint8_t *b)
{
	size_t count = hll_register_count(params);
	uint16_t block = HLL_MIN(count, BLOCK);
	uint8_t top = hll_last_rank(params) + 1;
	uint8_t highest = 0;
	uint16_t cells[BLOCK];

	for (size_t first = 0; first < count; first += block)
	{
		for (uint16_t i = 0; i < block; i++)
		{
			uint8_t u = HLL_MIN(a[first + i], top);
			uint8_t v = HLL_MIN(b[first + i], top);
			uint8_t higher = HLL_MAX(u, v);
			uint16_t cell = u * HLL_RANKS + v;
			uint16_t spare = SPARE_ROW * HLL_RANKS + i % HLL_RANKS;

			cells[i] = cell != 0 ? cell : spare;
			highest = HLL_MAX(highest, higher);
		}
#pragma GCC unroll 8
		for (size_t i = 0; i < block; i++)
			pairs[cells[i]]++;
	}
	return highest;
}

void
hll_joint_count(HllJoint *joint, HllParams params, const uint8_t *a,
				const uint8_t *b)
{
	uint32_t pairs[HLL_RANKS * HLL_RANKS] = {0};

	*joint = (HllJoint){.params = params,
						.highest = count_pairs(pairs, params, a, b),
						.is_disjoint = true};
	for (unsigned i = 0; i < HLL_RANKS; i++)
		pairs[0] += pairs[SPARE_ROW * HLL_RANKS + i];

	for (unsigned high = 0; high <= joint->highest; high++)
	{
		joint->equal[high] = pairs[high * HLL_RANKS + high];
		for (unsigned low = 0; low < high; low++)
		{
			uint32_t a_lower = pairs[low * HLL_RANKS + high];
			uint32_t b_lower = pairs[high * HLL_RANKS + low];

			joint->less[0][low] += a_lower;
			joint->greater[1][high] += a_lower;
			joint->less[1][low] += b_lower;
			joint->greater[0][high] += b_lower;
		}
	}
	for (unsigned value = 0; value <= joint->highest; value++)
	{
		uint32_t lower_of_two =
			joint->less[0][value] + joint->less[1][value] + joint->equal[value];

		if (value > 0 && lower_of_two > 0)
			joint->is_disjoint = false;
		if (value > hll_last_rank(params))
			break;

		double chance = hll_rank_chance(params, value);

		joint->exposure[HLL_COMMON] += chance * lower_of_two;
		for (int i = 0; i < 2; i++)
			joint->exposure[i] +=
				chance * (joint->less[i][value] + joint->equal[value] +
						  joint->greater[i][value]);
	}
	joint->is_saturated = joint->exposure[0] == 0 || joint->exposure[1] == 0;
}

/*
 * Adds `count` registers that one part reached, with or without the help of
 * the common part. Each had the probability `hit`.
 */
static inline void
add_unequal(HllFit *fit, int part, bool with_common, uint32_t count,
			double chance, double hit)
{
	if (count == 0)
		return;

	double rate = chance / hit;
	double slope = count * rate * (1 - hit);
	double curvature = slope * rate;

	fit->value += count * log(hit);
	fit->slope[part] += slope;
	fit->curvature[part][part] += curvature;
	if (with_common)
	{
		fit->slope[HLL_COMMON] += slope;
		fit->curvature[part][HLL_COMMON] += curvature;
		fit->curvature[HLL_COMMON][HLL_COMMON] += curvature;
	}
}

/* Adds pairs that the common part reached, or both of the others. */
static inline void
add_equal(HllFit *fit, uint32_t count, double chance,
		  const double hit[HLL_PARTS])
{
	if (count == 0)
		return;

	double a = hit[HLL_ONLY_A];
	double b = hit[HLL_ONLY_B];
	double x = hit[HLL_COMMON];
	double probability = x + (1 - x) * a * b;
	double scale = chance * (1 - x) / probability;
	double slope[HLL_PARTS] = {scale * (1 - a) * b, scale * (1 - b) * a,
							   scale * (1 - a * b)};

	fit->value += count * log(probability);
	for (int i = 0; i < HLL_PARTS; i++)
	{
		fit->slope[i] += count * slope[i];
		for (int j = i; j < HLL_PARTS; j++)
		{
			double bend = i == HLL_ONLY_A && j == HLL_ONLY_B
							  ? -scale * (1 - a) * (1 - b)
							  : slope[i];

			fit->curvature[i][j] +=
				count * (slope[i] * slope[j] + chance * bend);
		}
	}
}

static void
evaluate(const void *evidence, HllFit *fit)
{
	const HllJoint *joint = evidence;
	double chance = hll_rank_chance(joint->params, joint->highest);

	/* The probability that each part offers a register the current value. */
	double hit[HLL_PARTS];

	for (int i = 0; i < HLL_PARTS; i++)
	{
		hit[i] = -expm1(-fit->size[i] * chance);
		fit->value -= fit->size[i] * joint->exposure[i];
		fit->slope[i] -= joint->exposure[i];
	}
	for (unsigned value = joint->highest; value >= 1; value--)
	{
		for (int i = 0; i < 2; i++)
		{
			add_unequal(fit, i, false, joint->greater[i][value], chance,
						hit[i]);
			add_unequal(fit, i, true, joint->less[i][value], chance,
						hit[i] + (1 - hit[i]) * hit[HLL_COMMON]);
		}
		add_equal(fit, joint->equal[value], chance, hit);

		/* The next value is twice as likely, unless this one is saturation. */
		if (value > hll_last_rank(joint->params))
			continue;
		chance *= 2;
		for (int i = 0; i < HLL_PARTS; i++)
			hit[i] *= 2 - hit[i];
	}
}

/* Starts from inclusion and exclusion, kept away from the edges. */
HllModel
hll_joint_model(const HllJoint *joint, double size_a, double size_b)
{
	uint32_t either[HLL_HISTOGRAM_SIZE] = {0};
	uint32_t wins[2] = {0};
	double size[2] = {size_a, size_b};

	for (unsigned value = 0; value <= joint->highest; value++)
	{
		either[value] = joint->equal[value];
		for (int i = 0; i < 2; i++)
		{
			either[value] += joint->greater[i][value];
			wins[i] += joint->greater[i][value];
		}
	}

	double smaller = fmin(size_a, size_b);
	double common = size_a + size_b - hll_estimate(joint->params, either);
	HllModel model = {.evaluate = evaluate, .evidence = joint};

	common = fmin(fmax(common, smaller / 100), smaller);
	model.start[HLL_COMMON] = common;

	/* A sketch that is nowhere greater shows no values of its own. */
	for (int i = 0; i < 2; i++)
		if (wins[i] > 0)
			model.start[i] =
				fmax(size[i] - common, wins[i] / joint->exposure[i] / 2);
	return model;
}
