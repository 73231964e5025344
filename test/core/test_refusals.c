/*
 * Each kind of bad input gets the status that names its cause.
 */
#include "suite.h"

typedef HllStatus (*Parser)(const uint8_t *bytes, size_t size, HllView *view);

/* The input is `start`, filled up with zeros to `size` if that is larger. */
typedef struct Refusal
{
	HllCode code;
	const char *start;
	size_t start_size;
	size_t size;
} Refusal;

#define REFUSAL(code, start, size) \
	{ \
		code, start, sizeof(start) - 1, size \
	}

#define HYLL(encoding) "HYLL" encoding "\0\0\0\0\0\0\0\0\0\0\0"

static void
check_refusals(Parser parse, const Refusal *refusals, size_t count)
{
	for (const Refusal *each = refusals; each < refusals + count; each++)
	{
		size_t size = HLL_MAX(each->size, each->start_size);
		uint8_t *bytes = hll_allocate_zeroed(&heap, size);
		HllView view;

		memcpy(bytes, each->start, each->start_size);
		CHECK(parse(bytes, size, &view).code == each->code);
	}
}

TEST(bad_wire_bytes_are_refused, kernel_table_count())
{
	static const Refusal refusals[] = {
		REFUSAL(HLL_CUT_HEADER, "", 0),
		REFUSAL(HLL_CUT_HEADER, "\x11\xae", 0),
		REFUSAL(HLL_BAD_VERSION, "\x21\xae\x7f", 0),
		REFUSAL(HLL_BAD_TYPE, "\x15\xae\x7f", 0),
		REFUSAL(HLL_BAD_LOG2M, "\x11\xa3\x7f", 0),
		REFUSAL(HLL_BAD_LOG2M, "\x11\xb5\x7f", 0),
		REFUSAL(HLL_BAD_CUTOFF, "\x11\xae\x53", 0),
		REFUSAL(HLL_BAD_SIZE, "\x11\xae\x7f", 4),
		REFUSAL(HLL_BAD_SIZE, "\x14\xb4\x7f", 0),
		REFUSAL(HLL_CUT_HASH, "\x12\xae\x7f", 3 + 7),
		REFUSAL(HLL_UNSORTED_HASHES, "\x12\xae\x7f", 3 + 16),
		REFUSAL(HLL_TOO_LONG, "\x12\xae\x7f", 3 + 8 * 131073),
		REFUSAL(HLL_TOO_LONG, "\x13\xa4\x7f", 3 + 21),
		REFUSAL(HLL_BAD_PADDING, "\x13\xae\x7f\x00\x00\x11", 0),
		REFUSAL(HLL_BAD_PADDING, "\x13\xae\x7f\x00\x00\x10\x00", 0),
		REFUSAL(HLL_REDIS_BAD_MAGIC, "HELLO", 20),
		REFUSAL(HLL_CUT_HEADER, "HYLL", 15),
		REFUSAL(HLL_REDIS_BAD_ENCODING, HYLL("\2"), 0),
		REFUSAL(HLL_BAD_SIZE, HYLL("\0"), 16 + 12287),
		REFUSAL(HLL_REDIS_BAD_VALUE, HYLL("\0") "\x34", 16 + 12288),
		REFUSAL(HLL_REDIS_CUT_RUN, HYLL("\1") "\x7f", 0),
		REFUSAL(HLL_REDIS_BAD_TOTAL, HYLL("\1") "\x7f\xfe", 0),
		REFUSAL(HLL_REDIS_BAD_TOTAL, HYLL("\1") "\x7f\xfe\x81", 0),
		REFUSAL(HLL_REDIS_TRAILING_BYTES, HYLL("\1") "\x7f\xff\x00", 0),
		REFUSAL(HLL_REDIS_DUMP, "\x00\x12" HYLL("\1") "\x7f\xff", 30),
		REFUSAL(HLL_REDIS_UTF8, HYLL("\1") "\x7f\xc3\xbf", 0),
	};

	check_refusals(hll_wire_parse, refusals, LENGTH(refusals));
}

/* The Rice bodies are near one of 64 registers that all hold 5. */
TEST(bad_stored_bytes_are_refused, kernel_table_count())
{
	static const Refusal refusals[] = {
		REFUSAL(HLL_OK, "\xa6\xa6\x7f\5\5\x40\xff\xff\xff\xff\xff\xff\xff\xff",
				0),
		REFUSAL(HLL_BAD_RICE_CODE,
				"\xa6\xa6\x7f\5\5\x40\xff\xff\xff\xff\xff\xff\xff\x7f", 0),
		REFUSAL(HLL_BAD_RICE_CODE, "\xa6\xa6\x7f\5\5\x40\xff", 0),
		REFUSAL(HLL_BAD_HISTOGRAM, "\xa6\xa6\x7f\5\5\x3f", 14),
		REFUSAL(HLL_BAD_HISTOGRAM, "\xa6\xa6\x7f\5\4\x40", 14),
		REFUSAL(HLL_BAD_HISTOGRAM, "\xa6\xa6\x7f\5\5\xc0\x80\x80\x00", 17),
		REFUSAL(HLL_BAD_HISTOGRAM, "\xa6\x26\x7f\5\5\x40", 14),
		REFUSAL(HLL_BAD_HISTOGRAM, "\xa6\xa5\x7f\5\5\x20\xff\xff\xff\xff", 0),
		REFUSAL(HLL_CUT_HEADER, "\xa1\xae", 0),
		REFUSAL(HLL_BAD_VERSION, "\xb1\xae\x7f", 0),
		REFUSAL(HLL_BAD_TYPE, "\xa8\xae\xc0", 3 + 12288),
		REFUSAL(HLL_BAD_TYPE, "\xa5\xae\x40\x7f\xff", 0),
		REFUSAL(HLL_BAD_TYPE, "\xa2\xae\xc0", 3 + 8),
		REFUSAL(HLL_BAD_TYPE, "\xa1\xad\xc0", 0),
	};

	check_refusals(hll_stored_parse, refusals, LENGTH(refusals));
}

TEST(modifiers_out_of_range_are_refused, 1)
{
	static const int64_t cases[][5] = {
		{HLL_OK, 4, 1, 0, 0},
		{HLL_OK, 20, 8, 131072, 1},
		{HLL_BAD_LOG2M, 3, 6, -1, 1},
		{HLL_BAD_LOG2M, 21, 6, -1, 1},
		{HLL_BAD_LOG2M, 256 + 14, 6, -1, 1},
		{HLL_BAD_REGWIDTH, 14, 0, -1, 1},
		{HLL_BAD_REGWIDTH, 14, 9, -1, 1},
		{HLL_BAD_EXPTHRESH, 14, 6, -2, 1},
		{HLL_BAD_EXPTHRESH, 14, 6, 3, 1},
		{HLL_BAD_EXPTHRESH, 14, 6, 262144, 1},
		{HLL_BAD_EXPTHRESH, 14, 6, INT64_MIN, 1},
		{HLL_BAD_SPARSEON, 14, 6, -1, 2},
	};
	HllParams params;

	for (size_t i = 0; i < LENGTH(cases); i++)
		CHECK(hll_params_make(cases[i][1], cases[i][2], cases[i][3],
							  cases[i][4], &params)
				  .code == cases[i][0]);
}
