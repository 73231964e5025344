#include "matches.h"

#include <math.h>

/* Turns a table of registers, by matches and then value, into groups. */
static void
list_groups(HllMatches *result, HllParams params, const uint32_t *table,
			size_t cells, const HllAllocator *allocator)
{
	size_t used = 0;

	for (size_t cell = 0; cell < cells; cell++)
		used += table[cell] > 0;
	result->groups = hll_allocate(allocator, used * sizeof(HllMatchGroup));
	for (size_t cell = 0; cell < cells; cell++)
	{
		unsigned value = cell % HLL_RANKS;

		if (table[cell] == 0)
			continue;

		HllMatchGroup group = {hll_rank_chance(params, value), cell / HLL_RANKS,
							   table[cell]};

		if (value <= hll_last_rank(params))
			result->exposure += group.chance * group.count;
		if (value > 0)
			result->groups[result->group_count++] = group;
	}
}

HllMatches
hll_matches_count(HllParams params, const uint8_t *registers,
				  const uint64_t *hashes, size_t hash_count,
				  const HllAllocator *allocator)
{
	HllMatches result = {.hash_count = hash_count};
	size_t count = hll_register_count(params);
	unsigned top = hll_last_rank(params) + 1;
	uint32_t *matches =
		hll_allocate_zeroed(allocator, count * sizeof(uint32_t));
	uint32_t most = 0;

	for (size_t i = 0; i < hash_count; i++)
	{
		size_t index = hll_index_of(params, hashes[i]);
		unsigned rank = hll_rank_of(params, hashes[i]);

		result.absent += rank > registers[index];
		matches[index] += rank == registers[index];
		most = HLL_MAX(most, matches[index]);
	}

	size_t cells = ((size_t) most + 1) * HLL_RANKS;
	uint32_t *table = hll_allocate_zeroed(allocator, cells * sizeof(uint32_t));
	uint32_t counts[HLL_HISTOGRAM_SIZE] = {0};

	/* All registers start in the first row, and those with matches move. */
	hll_kernels->histogram(counts, registers, count);
	for (unsigned value = 0; value < HLL_HISTOGRAM_SIZE; value++)
		table[HLL_MIN(value, top)] += counts[value];
	for (size_t i = 0; i < hash_count; i++)
	{
		size_t index = hll_index_of(params, hashes[i]);
		unsigned value = HLL_MIN(registers[index], top);

		table[value]--;
		table[(size_t) matches[index] * HLL_RANKS + value]++;
		matches[index] = 0;
	}
	list_groups(&result, params, table, cells, allocator);
	hll_release(allocator, table);
	hll_release(allocator, matches);
	return result;
}

/* Derivatives are taken in u and b, then carried over to a and x. */
static void
evaluate(const void *evidence, HllFit *fit)
{
	const HllMatches *data = evidence;
	double a = fit->size[HLL_ONLY_A];
	double b = fit->size[HLL_ONLY_B];
	double x = fit->size[HLL_COMMON];
	double total = a + x;
	double n = (double) data->hash_count;
	double u = a / total;
	double slope_u = 0;
	double curvature_uu = 0;
	double curvature_ub = 0;

	fit->value = n * log(total) - total - b * data->exposure;
	fit->slope[HLL_ONLY_B] = -data->exposure;
	if (data->absent > 0)
	{
		fit->value += (double) data->absent * log(u);
		slope_u = (double) data->absent / u;
		curvature_uu = slope_u / u;
	}
	for (size_t i = 0; i < data->group_count; i++)
	{
		HllMatchGroup group = data->groups[i];
		double e = group.matches;
		double hit = -expm1(-b * group.chance);
		double missed = pow(u, e);
		double probability = hit + (1 - hit) * (1 - missed);
		double scale = (1 - hit) / probability;
		double by_u = e >= 1 ? -scale * e * pow(u, e - 1) : 0;
		double bend = e >= 2 ? scale * e * (e - 1) * pow(u, e - 2) : 0;
		double by_b = scale * missed * group.chance;

		fit->value += group.count * log(probability);
		slope_u += group.count * by_u;
		fit->slope[HLL_ONLY_B] += group.count * by_b;
		curvature_uu += group.count * (by_u * by_u + bend);
		curvature_ub += group.count * by_u * (by_b + group.chance);
		fit->curvature[HLL_ONLY_B][HLL_ONLY_B] +=
			group.count * by_b * (by_b + group.chance);
	}

	double u_by_a = x / (total * total);
	double u_by_x = -a / (total * total);
	double shared = n / (total * total);

	fit->slope[HLL_ONLY_A] = n / total - 1 + slope_u * u_by_a;
	fit->slope[HLL_COMMON] = n / total - 1 + slope_u * u_by_x;
	fit->curvature[HLL_ONLY_A][HLL_ONLY_A] =
		shared + u_by_a * (curvature_uu * u_by_a + 2 * slope_u / total);
	fit->curvature[HLL_COMMON][HLL_COMMON] =
		shared + u_by_x * (curvature_uu * u_by_x + 2 * slope_u / total);
	fit->curvature[HLL_ONLY_A][HLL_COMMON] =
		shared + curvature_uu * u_by_a * u_by_x +
		slope_u * (u_by_a + u_by_x) / total;
	fit->curvature[HLL_ONLY_A][HLL_ONLY_B] = curvature_ub * u_by_a;
	fit->curvature[HLL_ONLY_B][HLL_COMMON] = curvature_ub * u_by_x;
}

HllModel
hll_matches_model(const HllMatches *matches, double size_b)
{
	double n = (double) matches->hash_count;

	/* If A and B were disjoint, n * exposure hashes would be absent. */
	double absent = (double) matches->absent;
	double only_a = fmin(absent / matches->exposure, (99 * n + absent) / 100);
	double common = n - only_a;

	return (HllModel){evaluate,
					  matches,
					  {only_a, fmax(size_b - common, size_b / 100), common}};
}
