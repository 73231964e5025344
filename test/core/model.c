#include "model.h"

#include <stdlib.h>

#define MAX_RANDOM_COUNT 20000

static int
compare_signed(const void *a, const void *b)
{
	int64_t left = *(const int64_t *) a;
	int64_t right = *(const int64_t *) b;

	return (left > right) - (left < right);
}

static size_t
threshold(HllParams params)
{
	size_t hashes_that_fit = ((size_t) params.regwidth << params.log2m) / 64;

	if (params.cutoff == HLL_CUTOFF_AUTO)
		return HLL_MIN(hashes_that_fit, 16383);
	return params.cutoff == 0 ? 0 : (size_t) 1 << (params.cutoff - 1);
}

static Model
settled(Model model)
{
	if (model.shape.kind == HLL_EXACT &&
		model.count > threshold(model.shape.params))
		model.shape.kind = HLL_REGISTERS;
	return model;
}

Model
model_of(HllParams params, const uint64_t *hashes, size_t count)
{
	Model model = {{params, count > 0 ? HLL_EXACT : HLL_EMPTY},
				   (uint64_t *) bytes_copy(hashes, 8 * count).data,
				   0};

	qsort(model.hashes, count, 8, compare_signed);
	for (size_t i = 0; i < count; i++)
		if (i == 0 || model.hashes[i] != model.hashes[model.count - 1])
			model.hashes[model.count++] = model.hashes[i];
	return settled(model);
}

/* True if the union is `a`, whatever the parameters of `b`. */
static bool
hides(HllShape a, HllShape b)
{
	if (a.kind == HLL_UNDEFINED)
		return b.kind != HLL_UNDEFINED;
	if (a.kind == HLL_EMPTY)
		return b.kind == HLL_EMPTY && a.params.family == HLL_MURMUR3 &&
			   b.params.family == HLL_REDIS;
	return b.kind == HLL_EMPTY;
}

bool
model_union(Model a, Model b, Model *result)
{
	HllParams p = a.shape.params;
	HllParams q = b.shape.params;

	if (hides(a.shape, b.shape) || hides(b.shape, a.shape))
	{
		*result = hides(a.shape, b.shape) ? a : b;
		return true;
	}
	if (p.family != q.family)
		return false;

	p.log2m = HLL_MIN(p.log2m, q.log2m);
	p.regwidth = HLL_MIN(p.regwidth, q.regwidth);
	p.sparseon = p.sparseon && q.sparseon;
	if (p.cutoff != HLL_CUTOFF_AUTO && q.cutoff != HLL_CUTOFF_AUTO)
		p.cutoff = HLL_MIN(p.cutoff, q.cutoff);
	else if (p.cutoff != q.cutoff)
		p.cutoff = 0;

	Model both = {
		{p, b.shape.kind == HLL_REGISTERS ? HLL_REGISTERS : a.shape.kind},
		hll_allocate(&heap, 8 * (a.count + b.count)),
		0};

	for (size_t i = 0, j = 0; i < a.count || j < b.count;)
	{
		int order = i == a.count   ? 1
					: j == b.count ? -1
								   : compare_signed(a.hashes + i, b.hashes + j);

		both.hashes[both.count++] = order <= 0 ? a.hashes[i] : b.hashes[j];
		i += order <= 0;
		j += order >= 0;
	}
	*result = settled(both);
	return true;
}

bool
model_convert(Model model, HllParams column, Model *result)
{
	HllParams old = model.shape.params;

	*result = model;
	if (old.family == HLL_REDIS && column.log2m == 14 && column.regwidth == 6)
		return true;
	if (model.shape.kind == HLL_REGISTERS)
	{
		if (old.family == HLL_REDIS || column.log2m > old.log2m)
			return false;
		if (column.regwidth > old.regwidth &&
			memchr(model_registers(model), (1 << old.regwidth) - 1,
				   (size_t) 1 << old.log2m))
			return false;
	}
	model.shape.params = column;
	*result = settled(model);
	return true;
}

uint8_t *
model_registers(Model model)
{
	HllParams params = model.shape.params;
	size_t count = (size_t) 1 << params.log2m;
	uint8_t *registers = hll_allocate_zeroed(&heap, count);

	for (size_t i = 0; i < model.count; i++)
	{
		uint64_t hash = model.hashes[i];
		int rank = 1;

		while (params.log2m + rank <= 64 &&
			   (hash >> (params.log2m + rank - 1) & 1) == 0)
			rank++;
		if (hash < count && params.family != HLL_REDIS)
			rank = 0;
		rank = HLL_MIN(rank, (1 << params.regwidth) - 1);
		if (rank > registers[hash % count])
			registers[hash % count] = rank;
	}
	return registers;
}

void
put_bits(uint8_t *bytes, size_t first, int width, uint64_t value,
		 HllBitOrder order)
{
	for (int i = 0; i < width && value != 0; i++)
	{
		size_t at = first + i;

		if (order == HLL_TOP_BIT_FIRST)
			bytes[at / 8] |= (value >> (width - 1 - i) & 1) << (7 - at % 8);
		else
			bytes[at / 8] |= (value >> i & 1) << at % 8;
	}
}

static HllBytes
redis_wire(const uint8_t *registers)
{
	uint8_t *bytes = hll_allocate_zeroed(&heap, 16 + 16384);
	size_t size = 16;
	bool fits_runs = true;

	memcpy(bytes, "HYLL\1", 5);
	bytes[15] = 0x80;
	for (size_t i = 0, length; i < 16384; i += length)
	{
		unsigned value = registers[i];

		for (length = 1; i + length < 16384 && registers[i + length] == value;
			 length++)
			if (value != 0 && length == 4)
				break;
		fits_runs &= value <= 32;
		if (value != 0)
			bytes[size++] = 0x80 | (value - 1) << 2 | (length - 1);
		else if (length <= 64)
			bytes[size++] = length - 1;
		else
		{
			bytes[size++] = 0x40 | (length - 1) / 256;
			bytes[size++] = (length - 1) % 256;
		}
	}
	if (fits_runs && size <= 3000)
		return (HllBytes){bytes, size};

	bytes[4] = 0;
	memset(bytes + 16, 0, 16384);
	for (size_t i = 0; i < 16384; i++)
		put_bits(bytes + 16, 6 * i, 6, registers[i], HLL_LOW_BIT_FIRST);
	return (HllBytes){bytes, 16 + 12288};
}

typedef struct Bits
{
	uint8_t *bytes;
	size_t count;
} Bits;

static void
append(Bits *bits, int width, uint64_t value)
{
	put_bits(bits->bytes, bits->count, width, value, HLL_TOP_BIT_FIRST);
	bits->count += width;
}

HllBytes
model_wire(Model model)
{
	HllParams params = model.shape.params;
	size_t count = (size_t) 1 << params.log2m;
	uint8_t *registers = model_registers(model);
	size_t filled = 0;
	int type = model.shape.kind;

	if (params.family == HLL_REDIS)
		return redis_wire(registers);

	for (size_t i = 0; i < count; i++)
		filled += registers[i] != 0;
	if (type == HLL_REGISTERS &&
		!(params.sparseon &&
		  filled * (params.log2m + params.regwidth) < count * params.regwidth))
		type = 4;

	Bits bits = {hll_allocate_zeroed(&heap, 3 + count + 8 * model.count), 0};

	append(&bits, 4, 1);
	append(&bits, 4, type);
	append(&bits, 3, params.regwidth - 1);
	append(&bits, 5, params.log2m);
	append(&bits, 2, params.sparseon);
	append(&bits, 6, params.cutoff);
	for (size_t i = 0; type == 2 && i < model.count; i++)
		append(&bits, 64, model.hashes[i]);
	for (size_t i = 0; type >= 3 && i < count; i++)
	{
		if (type == 3 && registers[i] == 0)
			continue;
		if (type == 3)
			append(&bits, params.log2m, i);
		append(&bits, params.regwidth, registers[i]);
	}
	hll_release(&heap, registers);
	return (HllBytes){bits.bytes, (bits.count + 7) / 8};
}

HllSketch
model_sketch(Model model)
{
	HllSketch sketch = hll_sketch_empty(model.shape.params, heap);
	uint64_t *order =
		(uint64_t *) bytes_copy(model.hashes, 8 * model.count).data;

	/* A union or a cast can leave few hashes in registers. */
	if (model.shape.kind != HLL_EXACT &&
		model.count <= threshold(model.shape.params))
		sketch.shape.kind = model.shape.kind;
	for (size_t left = model.count; left > 0; left--)
	{
		size_t at = random_below(left);

		hll_sketch_add(&sketch, order[at]);
		order[at] = order[left - 1];
		if (random_below(4) == 0)
			hll_sketch_add(&sketch, model.hashes[random_below(model.count)]);
	}
	hll_release(&heap, order);
	return sketch;
}

bool
model_matches(Model model, HllSketch *sketch)
{
	return bytes_equal(model_wire(model), wire_bytes(sketch)) &&
		   hll_shape_equal(model.shape, sketch->shape);
}

HllParams
random_params(int max_log2m)
{
	HllParams params = {.family = HLL_MURMUR3};

	params.log2m = HLL_MIN_LOG2M + random_below(max_log2m - HLL_MIN_LOG2M + 1);
	params.regwidth = random_below(2) ? 6 : 1 + random_below(8);
	params.cutoff = random_below(2) ? HLL_CUTOFF_AUTO : random_below(19);
	params.sparseon = random_below(4) > 0;
	return params;
}

typedef enum Style
{
	UNIFORM,
	ANY_RANK, /* reaches ranks that real hashes all but never have */
	CLUSTERED /* shares its top bits, which sorting relies on to differ */
} Style;

/*
 * Hash 0 of each style is 0. No other is below 2^20, because such a hash sets a
 * register under one log2m and none under another.
 */
static uint64_t
numbered_hash(Style style, uint64_t number)
{
	uint64_t hash = scramble(number);

	if (number == 0 || style == UNIFORM)
		return hash;
	if (style == CLUSTERED)
		return hash >> 24 | UINT64_C(1) << 40;
	return (hash >> 60) | (hash | 1) << (4 + number % 60) | UINT64_C(1) << 63;
}

static size_t
random_count(HllParams params)
{
	size_t registers = (size_t) 1 << params.log2m;
	size_t near_threshold = threshold(params) + random_below(3);

	switch (random_below(8))
	{
		case 0:
			return 0;
		case 1:
		case 2:
			return 1 + random_below(40);
		case 3:
			return HLL_MAX(near_threshold, 1) - 1;
		case 4:
			return random_below(threshold(params) + 1);
		case 5:
			return random_below(registers / 8);
		case 6:
			return random_below(registers);
		default:
			return random_below(16 * registers);
	}
}

Model
random_model(HllParams params)
{
	size_t count = random_count(params) % MAX_RANDOM_COUNT;
	size_t first = random_below(2) ? 0 : random_below(2 * count + 1);
	Style style = random_below(2) ? UNIFORM : (Style) random_below(3);
	uint64_t *hashes = hll_allocate(&heap, 8 * count);

	for (size_t i = 0; i < count; i++)
		hashes[i] = numbered_hash(style, first + i);

	Model model = model_of(params, hashes, count);

	if (count == 0 && params.family == HLL_MURMUR3 && random_below(4) == 0)
		model.shape.kind = HLL_UNDEFINED;
	hll_release(&heap, hashes);
	return model;
}

Model
any_model(int max_log2m)
{
	return random_model(random_below(10) == 0 ? HLL_REDIS_PARAMS
											  : random_params(max_log2m));
}
