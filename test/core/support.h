/*
 * What the core's tests and the fuzz targets share: checks, seeded random
 * numbers, and memory that can run out on demand.
 */
#ifndef TEST_SUPPORT_H
#define TEST_SUPPORT_H

#include <setjmp.h>

#include "core/stored.h"
#include "core/wire.h"

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/* Each kind of test program has its own way to fail. */
extern _Noreturn void check_failed(const char *what, const char *file,
								   int line);

#define CHECK(condition) \
	((condition) ? (void) 0 : check_failed(#condition, __FILE__, __LINE__))
#define CHECK_OK(call) CHECK((call).code == HLL_OK)

/* The same seed gives the same numbers on every platform. */
extern void random_seed(uint64_t seed);
extern uint64_t random_word(void);
extern size_t random_below(size_t limit);
extern uint64_t scramble(uint64_t word);

/* Blocks have their exact size, for the sanitizer, and start full of junk. */
extern const HllAllocator heap;
extern size_t heap_blocks(void);
extern size_t heap_bytes(void);
extern void heap_release_all(void);

/* Jumps out of the allocation that follows `successes` more. NULL cancels. */
extern void heap_fail_after(size_t successes, jmp_buf *target);

/* A copy with no spare byte after it. */
extern HllBytes bytes_copy(const void *data, size_t size);
extern bool bytes_equal(HllBytes a, HllBytes b);

/* These return such copies, and fail on bytes that do not parse. */
extern HllBytes wire_bytes(HllSketch *sketch);
extern HllBytes stored_bytes(HllSketch *sketch);
extern HllView wire_view(HllBytes wire);
extern HllSketch loaded_sketch(const HllView *view);
extern HllView stored_view(HllBytes stored);

/* Makes one of this CPU's kernel tables, the choice modulo their number,
 * current. */
extern void use_kernels(size_t choice);

#endif
