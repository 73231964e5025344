/*
 * The stored and wire formats: round trips, sizes, damage and fixed bytes.
 */
#include "suite.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/murmur.h"

static void
check_summary(HllBytes stored, Model model)
{
	HllBytes start =
		bytes_copy(stored.data, HLL_MIN(stored.size, HLL_SUMMARY_SIZE));
	HllView view = stored_view(stored);
	uint8_t *registers = model_registers(model);
	HllSummary summary;

	CHECK_OK(
		hll_stored_summarize(start.data, start.size, stored.size, &summary));
	CHECK(hll_shape_equal(summary.shape, model.shape));
	if (model.shape.kind != HLL_REGISTERS)
	{
		CHECK(summary.hash_count == model.count);
		return;
	}
	if (!summary.has_histogram)
		hll_stored_histogram(&view, summary.counts, heap);
	for (size_t i = 0; i < hll_register_count(model.shape.params); i++)
		summary.counts[registers[i]]--;
	for (size_t value = 0; value < HLL_HISTOGRAM_SIZE; value++)
		CHECK(summary.counts[value] == 0);
}

TEST(storage_is_lossless_and_never_larger_than_the_wire, 2000)
{
	Model model = any_model(trial % 8 == 0 ? 15 : 10);
	HllSketch sketch = model_sketch(model);
	HllBytes wire = model_wire(model);
	HllBytes stored = stored_bytes(&sketch);
	HllView from_stored = stored_view(stored);
	HllView from_wire = wire_view(wire);
	HllSketch parsed = loaded_sketch(&from_wire);
	HllView misread;

	CHECK(stored.size <= wire.size);
	CHECK(bytes_equal(hll_wire_from_stored(&from_stored, 0, &heap), wire));
	CHECK(bytes_equal(stored_bytes(&parsed), stored));
	CHECK(bytes_equal(
		hll_stored_from_wire(&from_wire, &parsed.events, 0, &heap), stored));
	CHECK(hll_wire_parse(stored.data, stored.size, &misread).code != HLL_OK);
	CHECK(hll_stored_parse(wire.data, wire.size, &misread).code != HLL_OK);
	check_summary(stored, model);
}

TEST(dense_default_sketches_take_at_most_7000_bytes, 6)
{
	HllSketch sketch = hll_sketch_empty(HLL_DEFAULT_PARAMS, heap);

	for (size_t count = 1; count <= 400000; count++)
	{
		hll_sketch_add(&sketch, random_word());
		if (sketch.shape.kind == HLL_REGISTERS &&
			count % (count < 50000 ? 500 : 10000) == 0)
			CHECK(stored_bytes(&sketch).size <= 7000);
	}
	/* Twice the values raise the registers' distribution by one. */
	for (int doublings = 0; doublings < 20; doublings++)
	{
		for (size_t i = 0; i < 16384; i++)
			sketch.registers[i]++;
		CHECK(stored_bytes(&sketch).size <= 7000);
	}
}

TEST(dense_bodies_cannot_be_cut_or_extended, 300)
{
	HllSketch sketch = model_sketch(any_model(9));
	HllBytes stored = stored_bytes(&sketch);
	HllView view = stored_view(stored);
	uint8_t *longer = hll_allocate_zeroed(&heap, stored.size + 1);

	/* Lists of hashes and entries carry no count: the datum has the size. */
	if (view.encoding == HLL_AS_HASHES || view.encoding == HLL_AS_ENTRIES)
		return;
	memcpy(longer, stored.data, stored.size);
	CHECK(hll_stored_parse(longer, stored.size + 1, &view).code != HLL_OK);
	for (size_t size = 0; size < stored.size; size += 1 + size / 64)
		CHECK(hll_stored_parse(bytes_copy(stored.data, size).data, size, &view)
				  .code != HLL_OK);
}

TEST(every_typmod_is_refused_or_kept, 1)
{
	size_t valid = 0;

	for (unsigned encoded = 0; encoded <= UINT16_MAX; encoded++)
	{
		HllParams params;

		if (hll_params_decode(encoded, &params).code != HLL_OK)
			continue;
		CHECK(hll_params_encode(params) == (encoded & ~HLL_REDIS_BIT));
		valid += (encoded & HLL_REDIS_BIT) == 0;
	}
	/* log2m, regwidth, expthresh, sparseon */
	CHECK(valid == 17 * 8 * 20 * 2);
}

static uint64_t
digest(uint64_t so_far, HllBytes bytes)
{
	return scramble(so_far) ^ hll_murmur3(bytes.data, bytes.size, 0) ^
		   hll_redis_hash(bytes.data, bytes.size);
}

/* The digest changes only with the formats, or with the model's generator. */
TEST(bytes_are_the_same_on_every_cpu, kernel_table_count())
{
	uint64_t all = 0;
	unsigned encodings = 0;

	random_seed(0);
	for (int i = 0; i < 400; i++)
	{
		HllSketch sketch = model_sketch(any_model(14));
		HllBytes stored = stored_bytes(&sketch);

		all = digest(digest(all, stored), wire_bytes(&sketch));
		encodings |= 1U << stored_view(stored).encoding;
		heap_release_all();
	}
	printf("digest of stored and wire bytes, %s kernels: %016" PRIx64 "\n",
		   hll_kernels->name, all);
	CHECK(encodings == 0xff);
	CHECK(all == UINT64_C(0xab79749d8d13a63b));
}
