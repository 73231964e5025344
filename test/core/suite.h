/*
 * The list of the core's tests. cmocka runs it here, and a plain loop on other
 * CPUs, for which a cross compiler brings no library but libc.
 */
#ifndef TEST_SUITE_H
#define TEST_SUITE_H

#include "model.h"

typedef struct Test
{
	const char *name;
	void (*run)(void);
	unsigned trials; /* each has its own seed, and the next kernel table */
} Test;

/* Defines a test, and adds it to the list before main() starts. */
#define TEST(name, trials) \
	static void name(void); \
	__attribute__((constructor)) static void add_##name(void) \
	{ \
		add_test((Test){#name, name, trials}); \
	} \
	static void name(void)

#define MAX_TESTS 64

extern Test tests[MAX_TESTS];
extern size_t test_count;

/* The number of the running trial, which is also its seed. */
extern unsigned trial;

extern unsigned kernel_table_count(void);
extern void add_test(Test test);
extern void run_trials(const Test *test);

#endif
