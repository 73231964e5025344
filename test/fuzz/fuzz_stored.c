/*
 * Stored values, as a damaged table or a binary-coercible cast could give them.
 */
#include "checks.h"

#include "core/estimate.h"

void
fuzz(const uint8_t *data, size_t size)
{
	HllBytes start = bytes_copy(data, HLL_MIN(size, HLL_SUMMARY_SIZE));
	HllSummary summary;
	HllStatus summarized =
		hll_stored_summarize(start.data, start.size, size, &summary);
	HllView view;

	if (summarized.code == HLL_OK && summary.has_histogram)
		CHECK(hll_estimate(summary.shape.params, summary.counts) >= 0);
	if (hll_stored_parse(data, size, &view).code != HLL_OK)
		return;
	CHECK_OK(summarized);
	CHECK(hll_params_equal(summary.shape.params, view.shape.params));

	HllSketch sketch = loaded_sketch(&view);

	if (view.shape.kind == HLL_REGISTERS)
	{
		hll_stored_histogram(&view, summary.counts, heap);
		hll_estimate(view.shape.params, summary.counts);
	}
	hll_wire_from_stored(&view, 0, &heap);

	/* Only a Redis sketch can be stored in a state that its wire form lacks. */
	if (view.shape.params.family == HLL_MURMUR3)
		check_round_trips(&view);
	check_safe_to_use(&sketch);
}
