#include "suite.h"

Test tests[MAX_TESTS];
size_t test_count;
unsigned trial;

unsigned
kernel_table_count(void)
{
	const HllKernels *tables[HLL_MAX_KERNEL_TABLES];

	return hll_kernels_available(tables);
}

void
add_test(Test test)
{
	CHECK(test_count < MAX_TESTS);
	tests[test_count++] = test;
}

void
run_trials(const Test *test)
{
	heap_fail_after(0, NULL);
	for (trial = 0; trial < test->trials; trial++)
	{
		heap_release_all();
		random_seed(trial);
		use_kernels(trial);
		test->run();
	}
}
