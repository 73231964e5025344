/*
 * Modifiers as users write them, four 64-bit numbers, and as a typmod or a
 * header holds them, in two bytes.
 */
#include "checks.h"

static void
check_valid(HllParams params)
{
	HllParams again;

	CHECK_OK(hll_params_decode(hll_params_encode(params), &again));
	CHECK(hll_params_equal(again, params));
	CHECK_OK(hll_params_make(params.log2m, params.regwidth,
							 hll_params_expthresh(params), params.sparseon,
							 &again));
	CHECK(hll_params_equal(again, params));
	CHECK(hll_exact_limit(params) <= HLL_MAX_EXPTHRESH);
	CHECK(hll_index_of(params, UINT64_MAX) < (size_t) 1 << HLL_MAX_LOG2M);
	CHECK(hll_rank_of(params, UINT64_C(1) << 63) <= hll_register_limit(params));
}

void
fuzz(const uint8_t *data, size_t size)
{
	int64_t given[4];
	HllParams params;

	if (size >= 2 &&
		hll_params_decode(data[0] << 8 | data[1], &params).code == HLL_OK)
		check_valid(params);
	if (size < sizeof(given))
		return;
	memcpy(given, data, sizeof(given));
	if (hll_params_make(given[0], given[1], given[2], given[3], &params).code !=
		HLL_OK)
		return;
	CHECK(params.log2m == given[0] && params.regwidth == given[1] &&
		  hll_params_expthresh(params) == given[2] &&
		  params.sparseon == given[3]);
	check_valid(params);
}
