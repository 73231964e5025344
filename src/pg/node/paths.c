/*
 * Offers the node to the planner. Serially it gives final values. In parallel
 * it gives partial states, under the server's own Gather and Finalize nodes.
 */
#include "executor.h"

#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "optimizer/appendinfo.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/plancat.h"
#include "optimizer/planner.h"
#include "optimizer/prep.h"
#include "optimizer/tlist.h"
#include "utils/guc.h"
#include "utils/selfuncs.h"

#include "calendar.h"
#include "node.h"
#include "shape.h"

/* Of the server's cost for each key and aggregate of each row. */
#define RELATIVE_COST 0.25

/* As in the aggregates' SSPACE. */
#define SMALL_STATE_SIZE 256

static bool enable_fast_agg = true;
static create_upper_paths_hook_type next_hook;

static bool
are_plain_columns(List *targetlist)
{
	ListCell *cell;

	foreach(cell, targetlist)
	{
		Var *column = (Var *) lfirst_node(TargetEntry, cell)->expr;

		if (!IsA(column, Var) || column->varattno <= 0)
			return false;
	}
	return true;
}

/* Where each input lies in the child's rows. Spares a scan its projection. */
static List *
child_positions(PlannerInfo *root, Plan *child)
{
	List *whole_row = NIL;
	List *positions = NIL;
	ListCell *cell;

	if (IsA(child, SeqScan) && child->qual != NIL &&
		are_plain_columns(child->targetlist))
		whole_row = build_physical_tlist(
			root, find_base_rel(root, (int) ((Scan *) child)->scanrelid));
	foreach(cell, child->targetlist)
	{
		TargetEntry *entry = lfirst(cell);

		positions = lappend_int(
			positions, (whole_row != NIL ? ((Var *) entry->expr)->varattno
										 : entry->resno) -
						   1);
	}
	if (whole_row != NIL)
		child->targetlist = whole_row;
	return positions;
}

/* The path's private list has the keys and aggregates, HAVING, and inputs. */
static Plan *
make_plan(PlannerInfo *root, RelOptInfo *rel, CustomPath *path,
		  List *targetlist, List *clauses, List *children)
{
	CustomScan *scan = makeNode(CustomScan);
	ListCell *cell;

	foreach(cell, (List *) linitial(path->custom_private))
		scan->custom_scan_tlist = lappend(
			scan->custom_scan_tlist,
			makeTargetEntry(copyObjectImpl(lfirst(cell)),
							(AttrNumber) (foreach_current_index(cell) + 1),
							NULL, false));
	scan->scan.plan.targetlist = targetlist;
	scan->scan.plan.qual = lsecond(path->custom_private);
	scan->flags = path->flags;
	scan->custom_plans = children;
	scan->custom_private = lappend(list_copy(lthird(path->custom_private)),
								   child_positions(root, linitial(children)));
	scan->methods = &hll_scan_methods;
	return &scan->scan.plan;
}

static const CustomPathMethods path_methods = {.CustomName = HLL_NODE_NAME,
											   .PlanCustomPath = make_plan};

static PathTarget *
make_target(PlannerInfo *root, List *expressions)
{
	PathTarget *target = create_empty_pathtarget();

	target->exprs = expressions;
	return set_pathtarget_cost_width(root, target);
}

static Path *with_columns(PlannerInfo *root, Path *path, List *expressions);

/* Has each partition compute the columns, as the planner does for its own. */
static Path *
partitions_with_columns(PlannerInfo *root, const AppendPath *original,
						List *expressions)
{
	AppendPath *append = makeNode(AppendPath);
	ListCell *cell;

	*append = *original;
	append->path.pathtarget = make_target(root, expressions);
	append->path.pathkeys = NIL; /* its sort columns may be gone */
	append->subpaths = NIL;
	foreach(cell, original->subpaths)
	{
		Path *partition = lfirst(cell);

		if (partition->parent->reloptkind != RELOPT_OTHER_MEMBER_REL)
			return NULL;
		partition = with_columns(root, partition,
								 (List *) hll_translate_to_child(
									 root, (Node *) expressions,
									 partition->parent, original->path.parent));
		if (partition == NULL)
			return NULL;
		append->subpaths = lappend(append->subpaths, partition);
		append->path.parallel_safe &= partition->parallel_safe;
	}
	return &append->path;
}

/* The same rows with these columns, or NULL if the path lacks the makings. */
static Path *
with_columns(PlannerInfo *root, Path *path, List *expressions)
{
	Path *partitions = NULL;

	if (IsA(path, ProjectionPath))
		path = ((ProjectionPath *) path)->subpath;
	if (IsA(path, AppendPath) && path->parent->reloptkind == RELOPT_BASEREL &&
		path->parent->part_scheme != NULL)
		partitions =
			partitions_with_columns(root, (AppendPath *) path, expressions);
	if (partitions != NULL)
		return partitions;
	if (!hll_is_computable((Node *) expressions, path->pathtarget->exprs))
		return NULL;
	return (Path *) create_projection_path(root, path->parent, path,
										   make_target(root, expressions));
}

static double
estimate_groups(PlannerInfo *root, List *keys, double rows)
{
	List *other_keys = NIL;
	double groups = 1;
	ListCell *cell;

	foreach(cell, keys)
	{
		double count = hll_calendar_result_count(root, lfirst(cell));

		if (count < 0)
			other_keys = lappend(other_keys, lfirst(cell));
		else
			groups *= count;
	}
	groups *= estimate_num_groups(root, other_keys, rows, NULL, NULL);
	return clamp_row_est(
		Min(groups, estimate_num_groups(root, keys, rows, NULL, NULL)));
}

static void
set_costs(PlannerInfo *root, Path *path, const Path *child,
		  const HllQuery *query, List *guards, List *having)
{
	int operations = list_length(query->keys) + list_length(query->aggrefs);
	double groups = estimate_groups(root, query->keys, child->rows);
	QualCost having_cost;
	QualCost guard_cost;

	cost_qual_eval(&having_cost, having, root);
	hll_inherit_disabled_nodes(path, child);
	path->rows = clamp_row_est(
		groups * clauselist_selectivity(root, having, 0, JOIN_INNER, NULL));
	path->startup_cost =
		child->total_cost + having_cost.startup +
		RELATIVE_COST * cpu_operator_cost * operations * child->rows;
	/* Asking a filter twice costs less than the node saves on each row. */
	cost_qual_eval(&guard_cost, guards, root);
	path->startup_cost -= guard_cost.per_tuple * child->rows;
	/* Spilled rows are written and read once, at about a word for each part. */
	if (groups * SMALL_STATE_SIZE * list_length(query->aggrefs) >
		(double) get_hash_memory_limit())
		path->startup_cost += 2 * seq_page_cost * child->rows * operations *
							  sizeof(Datum) / BLCKSZ;
	path->total_cost = path->startup_cost +
					   groups * (cpu_tuple_cost + having_cost.per_tuple) +
					   path->rows * path->pathtarget->cost.per_tuple;
}

static Path *
make_path(PlannerInfo *root, RelOptInfo *rel, Path *input,
		  const HllQuery *query, PathTarget *target, List *having)
{
	/* A volatile function could set the time zone between rows of a batch. */
	HllInputs inputs = hll_list_inputs(
		query, !contain_volatile_functions((Node *) root->parse));
	Path *child = with_columns(root, input, inputs.expressions);

	if (child == NULL)
	{
		inputs = hll_list_inputs(query, false);
		child = with_columns(root, input, inputs.expressions);
	}
	if (child == NULL)
		return NULL;

	CustomPath *path = makeNode(CustomPath);

	path->path.pathtype = T_CustomScan;
	path->path.parent = rel;
	path->path.pathtarget = target;
	path->path.parallel_safe = rel->consider_parallel && child->parallel_safe;
	path->path.parallel_workers = child->parallel_workers;
	path->flags = CUSTOMPATH_SUPPORT_PROJECTION;
	path->custom_paths = list_make1(child);
	path->custom_private = list_make3(
		list_concat_copy(query->keys, query->aggrefs), having,
		list_make5(inputs.key_columns, inputs.key_steps, inputs.value_columns,
				   inputs.value_steps, inputs.filter_columns));
	path->methods = &path_methods;
	set_costs(root, &path->path, child, query, inputs.guards, having);
	return &path->path;
}

/* The keys, labelled for the Finalize node to find, and the partial states. */
static PathTarget *
make_partial_target(PlannerInfo *root, const HllQuery *partial)
{
	PathTarget *target = create_empty_pathtarget();
	ListCell *key;
	ListCell *clause;

	forboth(key, partial->keys, clause, root->parse->groupClause)
		add_column_to_pathtarget(
			target, lfirst(key),
			lfirst_node(SortGroupClause, clause)->tleSortGroupRef);
	add_new_columns_to_pathtarget(target, partial->aggrefs);
	return set_pathtarget_cost_width(root, target);
}

static Path *
make_parallel_path(PlannerInfo *root, RelOptInfo *input_rel, RelOptInfo *rel,
				   const HllQuery *query, List *having)
{
	HllQuery partial = {query->keys, copyObjectImpl(query->aggrefs)};
	AggClauseCosts final_costs = {0};
	ListCell *cell;

	foreach(cell, partial.aggrefs)
		mark_partial_aggref(lfirst(cell), AGGSPLIT_INITIAL_SERIAL);

	PathTarget *target = make_partial_target(root, &partial);
	Path *path = make_path(root, rel, linitial(input_rel->partial_pathlist),
						   &partial, target, NIL);

	if (path == NULL || !path->parallel_safe)
		return NULL;

	double rows = path->rows * path->parallel_workers;

	path = (Path *) create_gather_path(root, rel, path, target, NULL, &rows);
	get_agg_clause_costs(root, AGGSPLIT_FINAL_DESERIAL, &final_costs);
	return (Path *) create_agg_path(
		root, rel, path, rel->reltarget,
		query->keys != NIL ? AGG_HASHED : AGG_PLAIN, AGGSPLIT_FINAL_DESERIAL,
		root->parse->groupClause, having, &final_costs,
		estimate_groups(root, query->keys,
						input_rel->cheapest_total_path->rows));
}

static void
add_node_paths(PlannerInfo *root, RelOptInfo *input_rel, RelOptInfo *rel,
			   const GroupPathExtraData *extra)
{
	List *having = (List *) extra->havingQual;
	HllQuery query;

	if (!hll_match_query(root, rel->reltarget, having, &query) ||
		IS_DUMMY_REL(input_rel) || (query.keys != NIL && !enable_hashagg))
		return;

	Path *path = make_path(root, rel, input_rel->cheapest_total_path, &query,
						   rel->reltarget, having);

	if (path != NULL)
		add_path(rel, path);
	if (input_rel->partial_pathlist == NIL ||
		(extra->flags & GROUPING_CAN_PARTIAL_AGG) == 0)
		return;
	path = make_parallel_path(root, input_rel, rel, &query, having);
	if (path != NULL)
		add_path(rel, path);
}

static void
on_upper_paths(PlannerInfo *root, UpperRelationKind stage,
			   RelOptInfo *input_rel, RelOptInfo *rel, void *extra)
{
	if (next_hook != NULL)
		next_hook(root, stage, input_rel, rel, extra);
	/* Other kinds of rel are single partitions, aggregated on their own. */
	if (enable_fast_agg && stage == UPPERREL_GROUP_AGG &&
		root->parse->hasAggs && rel->reloptkind == RELOPT_UPPER_REL)
		add_node_paths(root, input_rel, rel, extra);
}

void
hll_node_install(void)
{
	DefineCustomBoolVariable("hll.enable_fast_agg",
							 "Enables the planner's use of the sketching node.",
							 NULL, &enable_fast_agg, true, PGC_USERSET,
							 GUC_EXPLAIN, NULL, NULL, NULL);
	RegisterCustomScanMethods(&hll_scan_methods);
	next_hook = create_upper_paths_hook;
	create_upper_paths_hook = on_upper_paths;
}
