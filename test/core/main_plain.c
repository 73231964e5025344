/*
 * Runs every test, and stops at the first failure.
 */
#include <stdio.h>

#include "suite.h"

int
main(void)
{
	const HllKernels *tables[HLL_MAX_KERNEL_TABLES];
	int count = hll_kernels_available(tables);

	for (size_t i = 0; i < test_count; i++)
	{
		fprintf(stderr, "%s\n", tests[i].name);
		run_trials(tests + i);
	}
	printf("%zu passed, with kernels:", test_count);
	for (int i = 0; i < count; i++)
		printf(" %s", tables[i]->name);
	printf("\n");
	return 0;
}
