/*
 * Writes valid inputs for each target into the folder that has its name.
 */
#include <stdio.h>

#include "../core/model.h"
#include "core/partial.h"

#define SEEDS 96

static void
save(const char *target, int number, const void *data, size_t size)
{
	char path[64];

	snprintf(path, sizeof(path), "%s/seed-%d", target, number);

	FILE *file = fopen(path, "wb");

	CHECK(file != NULL);
	CHECK(fwrite(data, 1, size, file) == size);
	CHECK(fclose(file) == 0);
}

static void
save_states(int number, HllSketch *a, HllSketch *b)
{
	HllBytes first = hll_partial_write(a, 2, &heap);
	HllBytes second = hll_partial_write(b, first.size, &heap);

	memcpy(second.data, first.data, first.size);
	second.data[0] = (first.size - 2) >> 8;
	second.data[1] = (first.size - 2) & 0xff;
	save("partial", number, second.data, second.size);
}

int
main(void)
{
	for (int number = 0; number < SEEDS; number++)
	{
		random_seed(number);

		HllParams params = random_params(HLL_MAX_LOG2M);
		int64_t modifiers[] = {params.log2m, params.regwidth,
							   hll_params_expthresh(params), params.sparseon};
		HllSketch a = model_sketch(any_model(number % 8 == 0 ? 14 : 8));
		HllSketch b = model_sketch(any_model(8));
		HllSketch redis = model_sketch(random_model(HLL_REDIS_PARAMS));
		HllBytes wire = wire_bytes(&a);
		HllBytes stored = stored_bytes(&a);
		HllBytes string = wire_bytes(&redis);

		save("wire", number, wire.data, wire.size);
		save("stored", number, stored.data, stored.size);
		save("redis", number, string.data, string.size);
		save("modifiers", number, modifiers, sizeof(modifiers));
		save_states(number, &a, &b);
		heap_release_all();
	}
	return 0;
}
