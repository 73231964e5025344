#include "overlap.h"

#include <math.h>

#include "joint.h"
#include "matches.h"

/* What is left of a set, where Infinity less Infinity is nothing. */
static double
without(double size, double part)
{
	return size > part ? size - part : 0;
}

static HllOverlap
from_common(const HllOperand *a, const HllOperand *b, HllBounds common)
{
	return (HllOverlap){without(a->size.estimate, common.estimate),
						without(b->size.estimate, common.estimate), common};
}

/* All that the sizes say. A saturated sketch seems to hold any other. */
static HllBounds
up_to_smaller(const HllOperand *a, const HllOperand *b)
{
	return (HllBounds){0, fmin(a->size.estimate, b->size.estimate),
					   fmin(a->size.upper, b->size.upper)};
}

static HllBounds
common_bounds(const HllModel *model, const HllFit *fit, double confidence,
			  double most)
{
	double deviations = hll_deviations(confidence);
	double margin = hll_collision_margin(deviations);
	double common = fit->size[HLL_COMMON];
	double down = hll_fit_reach(model, fit, HLL_COMMON, deviations, -common);
	double up = hll_fit_reach(model, fit, HLL_COMMON, deviations,
							  without(most, common));

	/*
	 * When one set is nearly inside the other, the doubt is in its few values
	 * outside. The test of the large common part is too coarse to see it.
	 */
	int outside = fit->size[HLL_ONLY_A] <= fit->size[HLL_ONLY_B] ? HLL_ONLY_A
																 : HLL_ONLY_B;

	if (fit->size[outside] < common / 4)
		down =
			fmax(down, hll_fit_reach(model, fit, outside, deviations, common));
	return (HllBounds){without(common, down + margin), common,
					   fmin(common + up + margin, most)};
}

/* The fit, reconciled with the counts that users see for each sketch alone. */
static HllOverlap
from_model(const HllOperand *a, const HllOperand *b, const HllModel *model,
		   double confidence)
{
	HllFit fit = hll_fit(model);
	HllBounds most = up_to_smaller(a, b);
	double common = fit.size[HLL_COMMON];

	if (fit.size[HLL_ONLY_A] == 0 || fit.size[HLL_ONLY_B] == 0)
		common = fmin(fit.size[HLL_ONLY_A] == 0 ? a->size.estimate : INFINITY,
					  fit.size[HLL_ONLY_B] == 0 ? b->size.estimate : INFINITY);
	common = fmin(common, most.estimate);

	HllOverlap result = from_common(a, b, hll_point_bounds(common));

	if (common > 0 && a->sketch.shape.kind != HLL_EXACT)
		result.only_a = fmin(fit.size[HLL_ONLY_A], a->size.estimate);
	if (common > 0)
		result.only_b = fmin(fit.size[HLL_ONLY_B], b->size.estimate);
	if (confidence == HLL_NO_INTERVAL)
		return result;

	HllBounds bounds = common_bounds(model, &fit, confidence, most.upper);

	result.common.lower = fmin(bounds.lower, common);
	result.common.upper = fmax(bounds.upper, common);
	return result;
}

static HllOverlap
of_exact_pair(HllOperand *a, HllOperand *b)
{
	const uint64_t *left = a->sketch.set.words;
	const uint64_t *right = b->sketch.set.words;
	size_t common = 0;

	for (size_t i = 0, j = 0;
		 i < a->sketch.set.count && j < b->sketch.set.count;)
	{
		int64_t u = (int64_t) left[i];
		int64_t v = (int64_t) right[j];

		common += u == v;
		i += u <= v;
		j += v <= u;
	}
	return from_common(a, b, hll_point_bounds((double) common));
}

/* Hashes fit any parameters, so the registers keep their own. */
static HllOverlap
of_exact_and_registers(HllOperand *a, HllOperand *b, double confidence)
{
	const HllAllocator *allocator = &a->sketch.allocator;

	hll_sketch_make_dense(&b->sketch);

	HllMatches matches =
		hll_matches_count(b->sketch.shape.params, b->sketch.registers,
						  a->sketch.set.words, a->sketch.set.count, allocator);
	HllOverlap result = from_common(a, b, hll_point_bounds(0));

	if (matches.absent < matches.hash_count)
	{
		HllModel model = hll_matches_model(&matches, b->size.estimate);

		result = from_model(a, b, &model, confidence);
	}
	hll_release(allocator, matches.groups);
	return result;
}

static HllOverlap
of_register_pair(HllOperand *a, HllOperand *b, double confidence)
{
	HllJoint joint;

	hll_joint_count(&joint, a->sketch.shape.params, a->sketch.registers,
					b->sketch.registers);
	if (joint.is_disjoint)
		return from_common(a, b, hll_point_bounds(0));
	if (joint.is_saturated)
		return from_common(a, b, up_to_smaller(a, b));

	HllModel model =
		hll_joint_model(&joint, a->size.estimate, b->size.estimate);

	return from_model(a, b, &model, confidence);
}

static HllOverlap
swapped(HllOverlap overlap)
{
	return (HllOverlap){overlap.only_b, overlap.only_a, overlap.common};
}

HllStatus
hll_overlap_estimate(HllOperand *a, HllOperand *b, double confidence,
					 HllOverlap *result)
{
	bool a_is_exact = a->sketch.shape.kind == HLL_EXACT;
	bool b_is_exact = b->sketch.shape.kind == HLL_EXACT;
	HllShape shape;

	HLL_TRY(hll_shape_union(a->sketch.shape, b->sketch.shape, &shape));
	if (a->size.estimate == 0 || b->size.estimate == 0)
		*result = from_common(a, b, hll_point_bounds(0));
	else if (isinf(a->size.estimate) || isinf(b->size.estimate))
		*result = from_common(a, b, up_to_smaller(a, b));
	else if (a_is_exact && b_is_exact)
		*result = of_exact_pair(a, b);
	else if (a_is_exact)
		*result = of_exact_and_registers(a, b, confidence);
	else if (b_is_exact)
		*result = swapped(of_exact_and_registers(b, a, confidence));
	else
	{
		HLL_TRY(hll_sketch_convert(&a->sketch, shape.params));
		HLL_TRY(hll_sketch_convert(&b->sketch, shape.params));
		hll_sketch_make_dense(&a->sketch);
		hll_sketch_make_dense(&b->sketch);

		/* One order for each pair, so that even the rounding is symmetric. */
		*result = memcmp(a->sketch.registers, b->sketch.registers,
						 hll_register_count(shape.params)) <= 0
					  ? of_register_pair(a, b, confidence)
					  : swapped(of_register_pair(b, a, confidence));
	}
	return HLL_SUCCESS;
}

double
hll_overlap_jaccard(const HllOverlap *overlap)
{
	double apart = overlap->only_a + overlap->only_b;
	double common = overlap->common.estimate;

	return apart == 0 ? 1 : common / (common + apart);
}
