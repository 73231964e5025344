/*
 * What happens when the library loads.
 */
#include "settings.h"

#include "utils/guc.h"

#ifdef HLL_HAS_NODE
#include "node/node.h"
#endif

HLL_MODULE_MAGIC;

extern PGDLLEXPORT void _PG_init(void);

void
_PG_init(void)
{
	hll_define_settings();
#ifdef HLL_HAS_NODE
	hll_node_install();
#endif
	MarkGUCPrefixReserved("hll");
}

/*
 * The planner asks this what a transition function costs. It has no answer,
 * but the question loads the library in time for a session's first plan.
 */
HLL_FUNCTION(hll_agg_support)
{
	PG_RETURN_POINTER(NULL);
}
