/*
 * What the planner hands the executor. The plan's custom_scan_tlist has the
 * keys and then the aggregates; its custom_private has these lists of integers.
 */
#ifndef HLL_NODE_EXECUTOR_H
#define HLL_NODE_EXECUTOR_H

#include "versions.h"

#define HLL_NODE_NAME "HllAggregate"

typedef enum HllPlanList
{
	HLL_KEY_COLUMNS,
	HLL_KEY_STEPS,
	HLL_VALUE_COLUMNS,
	HLL_VALUE_STEPS,
	HLL_FILTER_COLUMNS,
	HLL_CHILD_POSITIONS /* where in the child's rows each column is */
} HllPlanList;

extern const CustomScanMethods hll_scan_methods;

#endif
