/*
 * The laws of sketches, against the naive model, across parameters, stages and
 * families.
 */
#include "suite.h"

#include "core/partial.h"

/* Most trials are small, to be many. Some pass the default size. */
static int
max_log2m(void)
{
	return trial % 16 == 0 ? 15 : 9;
}

/* Merges by one of the routes that a query plan can take. */
static HllStatus
merge_somehow(HllSketch *sketch, HllSketch *other)
{
	HllView view;
	HllBytes state;

	switch (random_below(4))
	{
		case 0:
			return hll_sketch_merge(sketch, other);
		case 1:
			view = wire_view(wire_bytes(other));
			return hll_sketch_merge_view(sketch, &view);
		case 2:
			view = stored_view(stored_bytes(other));
			return hll_sketch_merge_view(sketch, &view);
		default:
			state = hll_partial_write(other, 0, &heap);
			return hll_partial_merge(sketch, state.data, state.size);
	}
}

static HllSketch
union_of(HllSketch *a, HllSketch *b)
{
	HllSketch result = hll_sketch_copy(a, heap);

	CHECK_OK(merge_somehow(&result, b));
	return result;
}

static bool
are_stored_alike(HllSketch a, HllSketch b)
{
	return bytes_equal(stored_bytes(&a), stored_bytes(&b));
}

TEST(bytes_depend_only_on_the_set_of_hashes, 1500)
{
	Model model = any_model(max_log2m());
	HllSketch one = model_sketch(model);

	CHECK(model_matches(model, &one));
	CHECK(are_stored_alike(one, model_sketch(model)));
}

TEST(any_split_among_workers_gives_the_same_bytes, 600)
{
	Model model = any_model(max_log2m());
	HllSketch parts[5];
	HllSketch whole = hll_sketch_identity(heap);

	if (model.shape.kind == HLL_UNDEFINED)
		return;
	for (size_t i = 0; i < LENGTH(parts); i++)
		parts[i] = hll_sketch_empty(model.shape.params, heap);
	for (size_t i = 0; i < model.count; i++)
		for (size_t copies = 1 + random_below(2); copies > 0; copies--)
			hll_sketch_add(
				&parts[random_below(1 + random_below(LENGTH(parts)))],
				model.hashes[i]);
	for (size_t i = 0; i < LENGTH(parts); i++)
		CHECK_OK(merge_somehow(&whole, &parts[(trial + i) % LENGTH(parts)]));
	CHECK(model_matches(model, &whole));
	CHECK(are_stored_alike(whole, model_sketch(model)));
}

/* Sketches whose modifiers are the same, differ in one, or are unrelated. */
static Model
companion(Model model)
{
	HllParams params = model.shape.params;
	HllParams other = random_params(max_log2m());

	if (random_below(3) == 0)
		return any_model(max_log2m());
	if (params.family == HLL_MURMUR3 && random_below(2) == 0)
	{
		size_t field = random_below(4);

		params.log2m = field == 0 ? other.log2m : params.log2m;
		params.regwidth = field == 1 ? other.regwidth : params.regwidth;
		params.cutoff = field == 2 ? other.cutoff : params.cutoff;
		params.sparseon = field == 3 ? other.sparseon : params.sparseon;
	}
	return random_model(params);
}

TEST(union_matches_the_model_either_way_round, 2000)
{
	Model a = any_model(max_log2m());
	Model b = companion(a);
	Model both;
	HllSketch x = model_sketch(a);
	HllSketch y = model_sketch(b);

	if (!model_union(a, b, &both))
	{
		CHECK(merge_somehow(&x, &y).code == HLL_MIXED_FAMILIES);
		CHECK(merge_somehow(&y, &x).code == HLL_MIXED_FAMILIES);
		CHECK(model_matches(a, &x) && model_matches(b, &y));
		return;
	}

	HllSketch xy = union_of(&x, &y);
	bool lowers = a.count > 0 && b.count > 0 &&
				  a.shape.params.log2m != b.shape.params.log2m;

	CHECK(model_matches(both, &xy));
	CHECK(((xy.events & HLL_EVENT_LOWERED_LOG2M) != 0) == lowers);
	CHECK(are_stored_alike(xy, union_of(&y, &x)));
}

TEST(union_is_associative_and_idempotent, 1500)
{
	Model a = any_model(max_log2m());
	Model b = companion(a);
	Model c = companion(b);
	Model all;

	if (!model_union(b, c, &all) || !model_union(a, b, &all) ||
		!model_union(all, c, &all))
		return;

	HllSketch x = model_sketch(a);
	HllSketch y = model_sketch(b);
	HllSketch z = model_sketch(c);
	HllSketch xy = union_of(&x, &y);
	HllSketch yz = union_of(&y, &z);
	HllSketch xyz = union_of(&xy, &z);

	CHECK(model_matches(all, &xyz));
	CHECK(are_stored_alike(xyz, union_of(&x, &yz)));
	CHECK(are_stored_alike(xyz, union_of(&xy, &yz)));
	CHECK(are_stored_alike(x, union_of(&x, &x)));
}

TEST(conversion_gives_what_the_new_modifiers_would_have_built, 2000)
{
	Model model = any_model(max_log2m());
	HllParams column = companion(model).shape.params;
	HllSketch sketch = model_sketch(model);
	Model converted;

	column.family = HLL_MURMUR3;

	bool is_allowed = model_convert(model, column, &converted);

	CHECK((hll_sketch_convert(&sketch, column).code == HLL_OK) == is_allowed);
	CHECK(model_matches(converted, &sketch));
}

TEST(an_add_that_reports_no_change_made_none, 300)
{
	Model model = any_model(8);
	HllSketch sketch = model_sketch(model);

	for (int i = 0; i < 8; i++)
	{
		HllBytes before = wire_bytes(&sketch);
		bool is_precise = sketch.registers != NULL;
		bool changed = hll_sketch_add(&sketch, scramble(random_below(60)));
		bool is_same = bytes_equal(before, wire_bytes(&sketch));

		CHECK(changed ? !is_same || !is_precise : is_same);
	}
}

TEST(inserting_into_stored_bytes_equals_adding, 1000)
{
	Model model = any_model(10);
	HllSketch sketch = model_sketch(model);
	HllView view = stored_view(stored_bytes(&sketch));
	bool is_member = model.count > 0 && trial % 3 == 0;
	uint64_t hash =
		is_member ? model.hashes[random_below(model.count)] : random_word();

	if (!hll_stored_has_room(&view))
		return;

	HllBytes inserted = hll_stored_insert(&view, hash, 0, &heap);

	hll_sketch_add(&sketch, hash);
	CHECK(is_member ? inserted.data == NULL
					: bytes_equal(inserted, stored_bytes(&sketch)));
}

TEST(raw_ids_are_noticed_and_hashes_are_not, 2)
{
	HllSketch sketch = hll_sketch_empty(HLL_DEFAULT_PARAMS, heap);

	for (uint64_t id = 1; id <= 2000; id++)
		hll_sketch_add(&sketch, trial == 0 ? id : scramble(id));
	hll_sketch_settle(&sketch);
	CHECK(sketch.events == (trial == 0 ? HLL_EVENT_RAW_IDS : 0));
}

TEST(the_largest_sketches_match_the_model, 3)
{
	HllParams params = {HLL_MAX_LOG2M, 8 - trial, trial == 0 ? 18 : 63, 1,
						HLL_MURMUR3};
	size_t count = (size_t[]){131072, 16384, 400000}[trial];
	uint64_t *hashes = hll_allocate(&heap, 8 * count);

	for (size_t i = 0; i < count; i++)
		hashes[i] = random_word();

	Model model = model_of(params, hashes, count);
	HllSketch sketch = model_sketch(model);
	HllView view = stored_view(stored_bytes(&sketch));

	CHECK(model.shape.kind == (trial == 0 ? HLL_EXACT : HLL_REGISTERS));
	CHECK(
		bytes_equal(hll_wire_from_stored(&view, 0, &heap), model_wire(model)));
}
