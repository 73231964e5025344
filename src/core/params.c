#include "params.h"

HllStatus
hll_params_make(int64_t log2m, int64_t regwidth, int64_t expthresh,
				int64_t sparseon, HllParams *params)
{
	int cutoff = 0;

	if (log2m < HLL_MIN_LOG2M || log2m > HLL_MAX_LOG2M)
		return HLL_FAILURE(HLL_BAD_LOG2M, 1, log2m, 0);
	if (regwidth < HLL_MIN_REGWIDTH || regwidth > HLL_MAX_REGWIDTH)
		return HLL_FAILURE(HLL_BAD_REGWIDTH, 1, regwidth, 0);
	if (sparseon != 0 && sparseon != 1)
		return HLL_FAILURE(HLL_BAD_SPARSEON, 2, sparseon, 0);

	if (expthresh == HLL_EXPTHRESH_AUTO)
		cutoff = HLL_CUTOFF_AUTO;
	else if (expthresh < 0 || expthresh > HLL_MAX_EXPTHRESH ||
			 (expthresh & (expthresh - 1)) != 0)
		return HLL_FAILURE(HLL_BAD_EXPTHRESH, 2, expthresh, 0);
	else if (expthresh > 0)
		cutoff = __builtin_ctzll(expthresh) + 1;

	hll_params_store(
		params, (HllParams){log2m, regwidth, cutoff, sparseon, HLL_MURMUR3});
	return HLL_SUCCESS;
}

bool
hll_params_fit(HllParams params, HllParams column)
{
	/* Redis's string has no room for the other two modifiers. */
	if (params.family == HLL_REDIS)
		return params.log2m == column.log2m &&
			   params.regwidth == column.regwidth;
	return hll_params_equal(params, column);
}

/*
 * The threshold may only ever fall as sketches merge, or union would depend on
 * order. An automatic one falls with log2m, below any fixed one but 0.
 */
static HllParams
lower_params(HllParams a, HllParams b)
{
	bool one_is_automatic =
		(a.cutoff == HLL_CUTOFF_AUTO) != (b.cutoff == HLL_CUTOFF_AUTO);

	return (HllParams){.log2m = HLL_MIN(a.log2m, b.log2m),
					   .regwidth = HLL_MIN(a.regwidth, b.regwidth),
					   .cutoff =
						   one_is_automatic ? 0 : HLL_MIN(a.cutoff, b.cutoff),
					   .sparseon = a.sparseon & b.sparseon,
					   .family = a.family};
}

/* In a union, a sketch of higher precedence hides one of lower entirely. */
static int
precedence(HllShape shape)
{
	if (shape.kind == HLL_UNDEFINED)
		return 3;
	if (hll_shape_has_values(shape))
		return 2;
	return shape.params.family == HLL_MURMUR3 ? 1 : 0;
}

HllStatus
hll_shape_union(HllShape a, HllShape b, HllShape *result)
{
	if (precedence(a) != precedence(b))
		*result = precedence(a) > precedence(b) ? a : b;
	else if (a.params.family != b.params.family)
		return HLL_FAILURE(HLL_MIXED_FAMILIES, 0, 0, 0);
	else
		*result = (HllShape){lower_params(a.params, b.params),
							 HLL_MAX(a.kind, b.kind)};
	return HLL_SUCCESS;
}
