/*
 * How programs without cmocka fail.
 */
#include <stdio.h>
#include <stdlib.h>

#include "support.h"

void
check_failed(const char *what, const char *file, int line)
{
	fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
	abort();
}
