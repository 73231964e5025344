/*
 * The node as the server sees it: start, next row, rescan, end and EXPLAIN.
 */
#include "executor.h"

#include "catalog/objectaccess.h"
#include "catalog/pg_aggregate.h"
#include "catalog/pg_proc.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/ruleutils.h"
#include "utils/syscache.h"

#include "calendar.h"
#include "core/partial.h"
#include "grouping.h"

typedef struct NodeState
{
	CustomScanState scan;
	HllGrouping *grouping;
	bool is_partial;
} NodeState;

static void
check_execute(Oid function, Oid role, ObjectType kind)
{
	AclResult result =
		object_aclcheck(ProcedureRelationId, function, role, ACL_EXECUTE);

	if (result != ACLCHECK_OK)
		aclcheck_error(result, kind, get_func_name(function));
	InvokeFunctionExecuteHook(function);
}

/* The user must be allowed the aggregate, and its owner its functions. */
static void
check_aggregate(Oid aggregate, bool is_partial)
{
	HeapTuple procedure =
		SearchSysCacheCopy1(PROCOID, ObjectIdGetDatum(aggregate));
	HeapTuple definition =
		SearchSysCacheCopy1(AGGFNOID, ObjectIdGetDatum(aggregate));

	if (!HeapTupleIsValid(procedure) || !HeapTupleIsValid(definition))
		elog(ERROR, "cache lookup failed for aggregate %u", aggregate);

	Oid owner = ((Form_pg_proc) GETSTRUCT(procedure))->proowner;
	Form_pg_aggregate functions = (Form_pg_aggregate) GETSTRUCT(definition);
	Oid last = is_partial ? functions->aggserialfn : functions->aggfinalfn;

	check_execute(aggregate, GetUserId(), OBJECT_AGGREGATE);
	check_execute(functions->aggtransfn, owner, OBJECT_FUNCTION);
	if (OidIsValid(last))
		check_execute(last, owner, OBJECT_FUNCTION);
}

static Expr *
scan_expression(const CustomScan *plan, int position)
{
	return list_nth_node(TargetEntry, plan->custom_scan_tlist, position)->expr;
}

static int
plan_integer(const CustomScan *plan, HllPlanList list, int position)
{
	return list_nth_int(list_nth(plan->custom_private, list), position);
}

static HllColumn *
input_column(const CustomScan *plan, HllReader *reader, HllPlanList list,
			 int position)
{
	int column = plan_integer(plan, list, position);

	return column == HLL_NO_COLUMN ? NULL : &reader->columns[column];
}

static void
set_up_key(const CustomScan *plan, HllGrouping *grouping, int position)
{
	HllKey *key = &grouping->keys[position];
	Expr *expression = scan_expression(plan, position);

	key->column =
		input_column(plan, grouping->reader, HLL_KEY_COLUMNS, position);
	get_typlenbyval(exprType((Node *) expression), &key->typlen,
					&key->typbyval);
	for (int steps = plan_integer(plan, HLL_KEY_STEPS, position); steps > 0;
		 steps--)
	{
		check_execute(((FuncExpr *) expression)->funcid, GetUserId(),
					  OBJECT_FUNCTION);
		key->calendars =
			lcons(hll_calendar_create((FuncExpr *) expression), key->calendars);
		expression = hll_calendar_argument(expression);
	}
}

static void
set_up_aggregator(const CustomScan *plan, NodeState *state, int position)
{
	HllGrouping *grouping = state->grouping;
	HllAggregator *aggregator = &grouping->aggregators[position];
	Aggref *aggref = castNode(
		Aggref, scan_expression(plan, grouping->groups.key_count + position));

	if (!hll_match_call(aggref, &aggregator->call))
		elog(ERROR, "aggregate %u has changed since it was planned",
			 aggref->aggfnoid);
	aggregator->value =
		input_column(plan, grouping->reader, HLL_VALUE_COLUMNS, position);
	aggregator->filter =
		input_column(plan, grouping->reader, HLL_FILTER_COLUMNS, position);
	state->is_partial = DO_AGGSPLIT_SKIPFINAL(aggref->aggsplit);
	check_aggregate(aggref->aggfnoid, state->is_partial);
	if (plan_integer(plan, HLL_VALUE_STEPS, position) > 0 &&
		hll_take_hash_call(&aggregator->call))
		check_execute(aggregator->call.hash_call->funcid, GetUserId(),
					  OBJECT_FUNCTION);
}

static void
begin(CustomScanState *node, EState *estate, int flags)
{
	NodeState *state = (NodeState *) node;
	const CustomScan *plan = (CustomScan *) node->ss.ps.plan;
	int key_count =
		list_length(list_nth(plan->custom_private, HLL_KEY_COLUMNS));
	int aggregator_count = list_length(plan->custom_scan_tlist) - key_count;
	PlanState *child =
		ExecInitNode(linitial(plan->custom_plans), estate,
					 flags & ~(EXEC_FLAG_BACKWARD | EXEC_FLAG_MARK));
	HllReader *reader = hll_reader_create(
		child, list_nth(plan->custom_private, HLL_CHILD_POSITIONS));

	node->custom_ps = list_make1(child);
	state->grouping = hll_grouping_create(reader, key_count, aggregator_count);
	for (int i = 0; i < key_count; i++)
		set_up_key(plan, state->grouping, i);
	for (int i = 0; i < aggregator_count; i++)
		set_up_aggregator(plan, state, i);
}

static Datum
key_datum(const HllKey *key, HllKeyPart part)
{
	if (part.size < 0 || key->typlen > 0)
		return part.value;
	return PointerGetDatum(
		cstring_to_text_with_len(DatumGetPointer(part.value), (int) part.size));
}

static NullableDatum
cell_datum(const HllCall *call, HllCell *cell, bool is_partial)
{
	HllSketch *sketch = cell->count > 0 ? &cell->sketch : NULL;
	HllAllocator allocator = hll_allocator();

	if (call->is_count)
		return (NullableDatum){Int64GetDatum(cell->count), false};
	if (!is_partial)
		return (NullableDatum){hll_aggregate_result(call->aggregate, sketch),
							   false};
	if (sketch == NULL)
		return (NullableDatum){0, true};
	return (NullableDatum){
		hll_varlena_datum(hll_partial_write(sketch, VARHDRSZ, &allocator)),
		false};
}

static void
store_group(NodeState *state, HllKeyPart *group, TupleTableSlot *slot)
{
	const HllGrouping *grouping = state->grouping;
	HllCell *cells = hll_group_cells(&grouping->groups, group);
	int column = 0;

	for (; column < grouping->groups.key_count; column++)
	{
		slot->tts_values[column] =
			key_datum(&grouping->keys[column], group[column]);
		slot->tts_isnull[column] = group[column].size == HLL_PART_NULL;
	}
	for (int i = 0; i < grouping->groups.cell_count; i++, column++)
	{
		NullableDatum result = cell_datum(&grouping->aggregators[i].call,
										  &cells[i], state->is_partial);

		slot->tts_values[column] = result.value;
		slot->tts_isnull[column] = result.isnull;
	}
	ExecStoreVirtualTuple(slot);
}

/* Not ExecScan(), which takes a recheck of a locked row to be its business. */
static TupleTableSlot *
next_row(CustomScanState *node)
{
	NodeState *state = (NodeState *) node;
	PlanState *plan = &node->ss.ps;
	ExprContext *context = plan->ps_ExprContext;
	TupleTableSlot *slot = node->ss.ss_ScanTupleSlot;
	HllKeyPart *group;

	while ((group = hll_grouping_next(state->grouping)) != NULL)
	{
		CHECK_FOR_INTERRUPTS();
		ResetExprContext(context);

		MemoryContext caller =
			MemoryContextSwitchTo(context->ecxt_per_tuple_memory);

		store_group(state, group, ExecClearTuple(slot));
		MemoryContextSwitchTo(caller);
		context->ecxt_scantuple = slot;
		if (ExecQual(plan->qual, context))
			return plan->ps_ProjInfo != NULL ? ExecProject(plan->ps_ProjInfo)
											 : slot;
		InstrCountFiltered1(plan, 1);
	}
	return NULL;
}

static void
rescan(CustomScanState *node)
{
	PlanState *child = linitial(node->custom_ps);

	hll_grouping_restart(((NodeState *) node)->grouping);
	if (node->ss.ps.chgParam != NULL)
		UpdateChangedParamSet(child, node->ss.ps.chgParam);
	/* With changed parameters, the child rescans when it is next read. */
	if (child->chgParam == NULL)
		ExecReScan(child);
}

static void
end(CustomScanState *node)
{
	hll_spill_clear(&((NodeState *) node)->grouping->spill);
	ExecEndNode(linitial(node->custom_ps));
}

static void
explain_keys(const CustomScan *plan, int key_count, List *ancestors,
			 ExplainState *explain)
{
	List *context = set_deparse_context_plan(
		explain->deparse_cxt, (Plan *) &plan->scan.plan, ancestors);
	List *keys = NIL;

	for (int i = 0; i < key_count; i++)
		keys = lappend(
			keys, deparse_expression((Node *) scan_expression(plan, i), context,
									 explain->verbose ||
										 hll_explained_tables(explain) > 1,
									 false));
	if (keys != NIL)
		ExplainPropertyList("Group Key", keys, explain);
}

/* The figures are this process's: in a parallel plan, the leader's. */
static void
explain_node(CustomScanState *node, List *ancestors, ExplainState *explain)
{
	const HllGrouping *grouping = ((NodeState *) node)->grouping;
	const HllStatistics *statistics = &grouping->statistics;

	explain_keys((CustomScan *) node->ss.ps.plan, grouping->groups.key_count,
				 ancestors, explain);
	if (!explain->analyze)
		return;
	ExplainPropertyInteger("Groups", NULL, statistics->groups, explain);
	ExplainPropertyInteger("Peak Memory Usage", "kB",
						   (statistics->peak_memory + 1023) / 1024, explain);
	ExplainPropertyInteger("Flushes", NULL, statistics->flushes, explain);
	ExplainPropertyInteger("Disk Usage", "kB",
						   (statistics->disk_bytes + 1023) / 1024, explain);
}

static const CustomExecMethods exec_methods = {
	.CustomName = HLL_NODE_NAME,
	.BeginCustomScan = begin,
	.ExecCustomScan = next_row,
	.EndCustomScan = end,
	.ReScanCustomScan = rescan,
	.ExplainCustomScan = explain_node,
};

static Node *
create_state(CustomScan *plan)
{
	NodeState *state =
		(NodeState *) newNode(sizeof(NodeState), T_CustomScanState);

	state->scan.methods = &exec_methods;
	return (Node *) state;
}

const CustomScanMethods hll_scan_methods = {
	.CustomName = HLL_NODE_NAME, .CreateCustomScanState = create_state};
