/*
 *	| "HYLL" | 0 dense, 1 sparse | 3 unused | cached count: 8 | body |
 *
 * A dense body has 16,384 registers of 6 bits, filling each byte from its low
 * bit. A sparse body covers them in order with runs:
 *
 *	00nnnnnn			n + 1 zeros
 *	01nnnnnn nnnnnnnn	n + 1 zeros
 *	1vvvvvnn			n + 1 registers that hold v + 1
 */
#include "redis.h"

#include "output.h"

#define MAGIC "HYLL"
#define MAGIC_SIZE 4
#define HEADER_SIZE 16
#define ENCODING_OFFSET 4
#define DENSE 0
#define SPARSE 1
#define STALE_COUNT 0x80 /* in the header's last byte */

#define REGISTERS 16384
#define WIDTH 6
#define DENSE_SIZE ((size_t) REGISTERS / 8 * WIDTH)

#define LONG_ZEROS 0x40
#define VALUE 0x80
#define MAX_SHORT_ZEROS 64
#define MAX_VALUE_RUN 4
#define MAX_RUN_VALUE 32

/* DUMP puts a type, lengths and perhaps a compression marker first. */
#define MAX_DUMP_PREFIX 14

typedef struct Run
{
	size_t length;
	unsigned value;
	size_t size;
} Run;

static inline size_t
run_size(uint8_t first)
{
	return first >= LONG_ZEROS && first < VALUE ? 2 : 1;
}

static inline Run
read_run(const uint8_t *bytes)
{
	/* NOLINTNEXTLINE(*.Assign): the writer looks back only at its own runs */
	uint8_t first = bytes[0];

	if (first >= VALUE)
		return (Run){first % 4 + 1, (first - VALUE) / 4 + 1, 1};
	if (first >= LONG_ZEROS)
		return (Run){((size_t) (first - LONG_ZEROS) << 8 | bytes[1]) + 1, 0, 2};
	return (Run){first + 1, 0, 1};
}

HllStatus
hll_redis_parse_runs(HllView *view, size_t offset)
{
	size_t total = 0;
	size_t filled = 0;
	size_t at = 0;

	while (at < view->size)
	{
		if (total == REGISTERS)
			return HLL_FAILURE(HLL_REDIS_TRAILING_BYTES, offset + at,
							   view->size - at, 0);
		if (at + run_size(view->body[at]) > view->size)
			return HLL_FAILURE(HLL_REDIS_CUT_RUN, offset + at, 0, 0);

		Run run = read_run(view->body + at);

		total += run.length;
		if (total > REGISTERS)
			break;
		filled += run.value != 0 ? run.length : 0;
		at += run.size;
	}
	if (total != REGISTERS)
		return HLL_FAILURE(HLL_REDIS_BAD_TOTAL, offset + at, total, REGISTERS);
	view->count = filled;
	view->shape.kind = filled > 0 ? HLL_REGISTERS : HLL_EMPTY;
	return HLL_SUCCESS;
}

static inline __attribute__((always_inline)) void
visit_runs(const HllView *view, HllVisitor visitor, void *context)
{
	size_t index = 0;

	for (size_t at = 0; at < view->size;)
	{
		Run run = read_run(view->body + at);

		for (size_t i = 0; run.value != 0 && i < run.length; i++)
			visitor(context, index + i, run.value);
		index += run.length;
		at += run.size;
	}
}

void
hll_redis_visit_runs(const HllView *view, HllVisitor visitor, void *context)
{
	visit_runs(view, visitor, context);
}

void
hll_redis_merge_runs(const HllView *view, uint8_t *registers)
{
	visit_runs(view, hll_raise_in_array, registers);
}

static HllStatus
parse_dense(HllView *view)
{
	uint8_t registers[REGISTERS];
	uint8_t greatest = 0;

	if (view->size != DENSE_SIZE)
		return HLL_FAILURE(HLL_BAD_SIZE, HEADER_SIZE, view->size, DENSE_SIZE);
	hll_kernels->unpack(registers, view->body, REGISTERS, WIDTH,
						HLL_LOW_BIT_FIRST);
	for (size_t i = 0; i < REGISTERS; i++)
		greatest = HLL_MAX(greatest, registers[i]);
	for (size_t i = 0; greatest > HLL_REDIS_MAX_RANK; i++)
		if (registers[i] > HLL_REDIS_MAX_RANK)
			return HLL_FAILURE(HLL_REDIS_BAD_VALUE, HEADER_SIZE + i * WIDTH / 8,
							   registers[i], HLL_REDIS_MAX_RANK);
	view->count = 0;
	view->shape.kind = greatest > 0 ? HLL_REGISTERS : HLL_EMPTY;
	return HLL_SUCCESS;
}

static bool
has_magic(const uint8_t *bytes, size_t size)
{
	return size >= MAGIC_SIZE && memcmp(bytes, MAGIC, MAGIC_SIZE) == 0;
}

/* Type 0 is a string. Compression leaves the first few bytes as they are. */
static bool
is_dump(const uint8_t *bytes, size_t size)
{
	if (size == 0 || bytes[0] != 0)
		return false;
	for (size_t at = 2; at <= MAX_DUMP_PREFIX && at < size; at++)
		if (has_magic(bytes + at, size - at))
			return true;
	return false;
}

/*
 * Text conversion replaces or re-encodes the bytes above 127, and leaves valid
 * UTF-8. Of real strings only a few tiny ones are, and none that we write.
 */
static bool
went_through_utf8(const uint8_t *bytes, size_t size)
{
	bool has_sequence = false;

	if (size > 3 * (HEADER_SIZE + (size_t) 2 * REGISTERS))
		return false;
	for (size_t at = 0; at < size;)
	{
		uint8_t lead = bytes[at++];

		if (lead < 0x80)
			continue;
		if (lead < 0xc2 || lead > 0xf4)
			return false;
		for (int more = 1 + (lead >= 0xe0) + (lead >= 0xf0); more > 0; more--)
			if (at == size || (bytes[at++] & 0xc0) != 0x80)
				return false;
		has_sequence = true;
	}
	return has_sequence;
}

/*
 * Mangled runs can still add up. But the bytes that conversion writes, C2, C3
 * and EF BF BD, read as three or four adjacent registers of 16 or more, which
 * no set small enough to be sparse has.
 */
static bool
has_unlikely_run(const HllView *view)
{
	if (view->encoding != HLL_AS_REDIS_RUNS)
		return false;
	for (size_t at = 0; at < view->size; at += run_size(view->body[at]))
	{
		Run run = read_run(view->body + at);

		if (run.value >= 16 && run.length >= 3)
			return true;
	}
	return false;
}

bool
hll_redis_recognises(const uint8_t *bytes, size_t size)
{
	return (size > 0 && bytes[0] == MAGIC[0]) || is_dump(bytes, size);
}

static HllStatus
parse_string(const uint8_t *bytes, size_t size, HllView *view)
{
	if (size < HEADER_SIZE)
		return HLL_FAILURE(HLL_CUT_HEADER, size, size, HEADER_SIZE);
	view->shape.params = HLL_REDIS_PARAMS;
	view->body = bytes + HEADER_SIZE;
	view->size = size - HEADER_SIZE;
	switch (bytes[ENCODING_OFFSET])
	{
		case DENSE:
			view->encoding = HLL_AS_REDIS_PACKED;
			return parse_dense(view);
		case SPARSE:
			view->encoding = HLL_AS_REDIS_RUNS;
			return hll_redis_parse_runs(view, HEADER_SIZE);
		default:
			return HLL_FAILURE(HLL_REDIS_BAD_ENCODING, ENCODING_OFFSET,
							   bytes[ENCODING_OFFSET], 0);
	}
}

HllStatus
hll_redis_parse(const uint8_t *bytes, size_t size, HllView *view)
{
	if (!has_magic(bytes, size))
		return HLL_FAILURE(is_dump(bytes, size) ? HLL_REDIS_DUMP
												: HLL_REDIS_BAD_MAGIC,
						   0, 0, 0);

	HllStatus status = parse_string(bytes, size, view);

	if (went_through_utf8(bytes, size) &&
		(status.code != HLL_OK || has_unlikely_run(view)))
		status.code = HLL_REDIS_UTF8;
	return status;
}

static uint8_t *
write_zeros(uint8_t *next, size_t length)
{
	if (length > MAX_SHORT_ZEROS)
		*next++ = LONG_ZEROS | (length - 1) >> 8;
	*next = (length - 1) & 0xff;
	return next + (length > 0);
}

size_t
hll_redis_write_runs(uint8_t *runs, const uint8_t *registers)
{
	uint8_t *next = runs;
	size_t covered = 0;

	if (hll_count_filled(registers, REGISTERS) >
		(size_t) MAX_VALUE_RUN * HLL_REDIS_MAX_RUNS_SIZE)
		return 0;
	for (size_t first = 0; first < REGISTERS; first += HLL_FILLED_BLOCK)
	{
		uint16_t offsets[HLL_FILLED_BLOCK];
		size_t found =
			hll_find_filled(offsets, registers + first, REGISTERS - first);

		for (size_t i = 0; i < found; i++)
		{
			size_t index = first + offsets[i];
			unsigned value = registers[index];

			if (value > MAX_RUN_VALUE || next - runs > HLL_REDIS_MAX_RUNS_SIZE)
				return 0;
			if (index > 0 && registers[index - 1] == value &&
				read_run(next - 1).length < MAX_VALUE_RUN)
				next[-1]++;
			else
			{
				next = write_zeros(next, index - covered);
				*next++ = VALUE | (value - 1) << 2;
			}
			covered = index + 1;
		}
	}
	next = write_zeros(next, REGISTERS - covered);
	return next - runs <= HLL_REDIS_MAX_RUNS_SIZE ? next - runs : 0;
}

HllBytes
hll_redis_write(const HllSketch *sketch, size_t reserved,
				const HllAllocator *allocator)
{
	uint8_t *registers = hll_sketch_registers(sketch, allocator);
	uint8_t runs[HLL_REDIS_MAX_RUNS_SIZE + HLL_KERNEL_SLACK];
	size_t runs_size = hll_redis_write_runs(runs, registers);
	HllBytes result = hll_start_output(
		reserved + HEADER_SIZE + (runs_size > 0 ? runs_size : DENSE_SIZE),
		allocator);
	uint8_t header[HEADER_SIZE] = MAGIC;
	uint8_t *body = result.data + reserved + HEADER_SIZE;

	header[ENCODING_OFFSET] = runs_size > 0 ? SPARSE : DENSE;
	header[HEADER_SIZE - 1] = STALE_COUNT;
	memcpy(result.data + reserved, header, HEADER_SIZE);
	if (runs_size > 0)
		memcpy(body, runs, runs_size);
	else
		hll_kernels->pack(body, registers, REGISTERS, WIDTH, HLL_LOW_BIT_FIRST);
	hll_sketch_release_registers(sketch, registers, allocator);
	return result;
}
