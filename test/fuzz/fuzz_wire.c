/*
 * Text and binary input, and the cast from bytea.
 */
#include "checks.h"

void
fuzz(const uint8_t *data, size_t size)
{
	HllView view;
	HllStatus status = hll_wire_parse(data, size, &view);

	if (status.code == HLL_OK)
		check_round_trips(&view);
	else
		CHECK(status.offset <= HLL_MAX(size, HLL_HEADER_SIZE));
}
