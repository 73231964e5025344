/*
 * Runs the tests whose names match the argument, or all of them. Start it at
 * the top of the checkout.
 */
#include <stdarg.h>
#include <stdlib.h>

#include "suite.h"

#include <cmocka.h>

void
check_failed(const char *what, const char *file, int line)
{
	print_error("trial %u, %s kernels\n", trial, hll_kernels->name);
	_assert_true(false, what, file, line);
	abort();
}

static void
run(void **test)
{
	run_trials(*test);
}

int
main(int argc, char **argv)
{
	struct CMUnitTest list[MAX_TESTS];

	for (size_t i = 0; i < test_count; i++)
		list[i] = (struct CMUnitTest){.name = tests[i].name,
									  .test_func = run,
									  .initial_state = tests + i};
	if (argc > 1)
		cmocka_set_test_filter(argv[1]);
	return _cmocka_run_group_tests("core", list, test_count, NULL, NULL);
}
