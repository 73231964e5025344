/*
 * What differs between server versions in the planner and the executor.
 */
#ifndef HLL_NODE_VERSIONS_H
#define HLL_NODE_VERSIONS_H

#include "pg/compat.h"

#include "commands/explain.h"
#include "nodes/extensible.h"

#if PG_VERSION_NUM < 150000
#define CUSTOMPATH_SUPPORT_PROJECTION 0 /* it was assumed */
#endif

#if PG_VERSION_NUM < 160000
#define object_aclcheck(catalog, function, role, mode) \
	pg_proc_aclcheck(function, role, mode)
#define hll_translate_to_child(root, node, child, parent) \
	adjust_appendrel_attrs_multilevel(root, node, (child)->relids, \
									  (parent)->relids)
#else
#define hll_translate_to_child adjust_appendrel_attrs_multilevel
#endif

#if PG_VERSION_NUM >= 180000
#include "commands/explain_format.h"
#include "commands/explain_state.h"
#define hll_explained_tables(explain) ((explain)->rtable_size)
#define hll_inherit_disabled_nodes(path, child) \
	((path)->disabled_nodes = (child)->disabled_nodes)
/* The range table also has an entry for the grouping step. */
#define hll_explained_tables(explain) ((explain)->rtable_size)
#else
#define hll_explained_tables(explain) list_length((explain)->rtable)
#define hll_inherit_disabled_nodes(path, child) ((void) 0)
#endif

#endif
