#include "shape.h"

#include "access/htup_details.h"
#include "catalog/pg_aggregate.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "calendar.h"
#include "pg/symbols.h"

static const struct
{
	PGFunction transition;
	PGFunction final;
} aggregate_functions[] = {
	[HLL_ADD_HASH] = {hll_add_trans, hll_agg_final},
	[HLL_ADD_VALUE] = {hll_add_value_trans, hll_agg_final},
	[HLL_COUNT_VALUE] = {hll_count_trans, hll_count_final},
	[HLL_ADD_REDIS] = {hll_redis_trans, hll_redis_final},
	[HLL_UNION] = {hll_union_trans, hll_agg_final},
};

static bool
identify_aggregate(Oid function, HllAggregate *aggregate)
{
	if (function < FirstNormalObjectId)
		return false;

	HeapTuple tuple = SearchSysCache1(AGGFNOID, ObjectIdGetDatum(function));

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for aggregate %u", function);

	Oid transition = ((Form_pg_aggregate) GETSTRUCT(tuple))->aggtransfn;
	Oid final = ((Form_pg_aggregate) GETSTRUCT(tuple))->aggfinalfn;

	ReleaseSysCache(tuple);

	PGFunction address = hll_function_address(transition);

	for (size_t i = 0; i < lengthof(aggregate_functions); i++)
	{
		*aggregate = (HllAggregate) i;
		if (address == aggregate_functions[i].transition)
			return hll_function_address(final) == aggregate_functions[i].final;
	}
	return false;
}

static bool
is_constant(const void *node)
{
	return IsA(node, Const) && !((const Const *) node)->constisnull;
}

/* Bad modifiers are left to the ordinary plan, which knows when to object. */
static bool
match_modifiers(const Aggref *aggref, HllCall *call)
{
	int64 values[HLL_MODIFIER_COUNT] = {HLL_MIN_LOG2M, HLL_MIN_REGWIDTH, 0, 0};
	HllParams params;

	call->modifier_count = list_length(aggref->args) - 1;
	if (call->modifier_count > HLL_MODIFIER_COUNT)
		return false;
	for (int i = 0; i < call->modifier_count; i++)
	{
		const Const *given =
			(Const *) list_nth_node(TargetEntry, aggref->args, i + 1)->expr;

		if (!is_constant(given))
			return false;
		call->modifiers[i] = (NullableDatum){given->constvalue, false};
		values[i] = given->constlen == sizeof(int64)
						? DatumGetInt64(given->constvalue)
						: DatumGetInt32(given->constvalue);
	}
	return hll_params_make(values[0], values[1], values[2], values[3], &params)
			   .code == HLL_OK;
}

static HllHasherMaker
hasher_maker(const FuncExpr *function)
{
	static const PGFunction of_bytes[] = {hll_hash_boolean, hll_hash_smallint,
										  hll_hash_integer, hll_hash_bigint,
										  hll_hash_varlena, hll_hash_any};
	PGFunction address = hll_function_address(function->funcid);

	if (address == hll_hash)
		return hll_hasher_by_equality;
	for (size_t i = 0; i < lengthof(of_bytes); i++)
	{
		if (address != of_bytes[i])
			continue;

		const Const *seed = lsecond(function->args);

		return is_constant(seed) && DatumGetInt32(seed->constvalue) == 0
				   ? hll_hasher_of_bytes
				   : NULL;
	}
	return NULL;
}

bool
hll_match_call(const Aggref *aggref, HllCall *call)
{
	*call = (HllCall){.collation = aggref->inputcollid};
	if (aggref->aggdistinct != NIL || aggref->aggorder != NIL ||
		aggref->aggkind != AGGKIND_NORMAL)
		return false;
	if (aggref->args != NIL)
		call->value = linitial_node(TargetEntry, aggref->args)->expr;
	call->is_count =
		aggref->aggfnoid == F_COUNT_ || aggref->aggfnoid == F_COUNT_ANY;
	if (call->is_count)
		return true;
	if (call->value == NULL ||
		!identify_aggregate(aggref->aggfnoid, &call->aggregate) ||
		!match_modifiers(aggref, call))
		return false;

	if (call->aggregate == HLL_ADD_VALUE || call->aggregate == HLL_COUNT_VALUE)
		call->make_hasher = hll_hasher_by_equality;
	return true;
}

bool
hll_take_hash_call(HllCall *call)
{
	if (call->is_count || call->aggregate != HLL_ADD_HASH ||
		call->value == NULL || !IsA(call->value, FuncExpr))
		return false;

	FuncExpr *function = (FuncExpr *) call->value;

	call->make_hasher = hasher_maker(function);
	if (call->make_hasher == NULL)
		return false;
	call->hash_call = function;
	call->value = linitial(function->args);
	call->collation = function->inputcollid;
	return true;
}

/* True if the key's equality is that of its bytes. */
static bool
is_plain_key(const SortGroupClause *clause, Node *key)
{
	switch (get_opcode(clause->eqop))
	{
		case F_BOOLEQ:
		case F_CHAREQ:
		case F_INT2EQ:
		case F_INT4EQ:
		case F_INT8EQ:
		case F_OIDEQ:
		case F_ENUM_EQ:
		case F_DATE_EQ:
		case F_TIME_EQ:
		case F_TIMESTAMP_EQ:
		case F_TIMESTAMPTZ_EQ:
		case F_UUID_EQ:
		case F_BYTEAEQ:
			return true;
		case F_TEXTEQ:
			return OidIsValid(exprCollation(key)) &&
				   get_collation_isdeterministic(exprCollation(key));
		default:
			return false;
	}
}

static bool
reads_other_columns(Node *node, void *available)
{
	if (node == NULL || list_member(available, node))
		return false;
	if (IsA(node, Var) || IsA(node, PlaceHolderVar) || IsA(node, Aggref) ||
		IsA(node, GroupingFunc))
		return true;
	return expression_tree_walker(node, reads_other_columns, available);
}

bool
hll_is_computable(Node *node, List *available)
{
	return !reads_other_columns(node, available);
}

/* EXPLAIN can name a record column's fields only at the column's own scan. */
static bool
reads_record_column(Node *node, void *unused)
{
	if (node == NULL)
		return false;
	if (IsA(node, Var))
		return ((Var *) node)->vartype == RECORDOID;
	return expression_tree_walker(node, reads_record_column, unused);
}

static bool
match_aggregates(Node *outputs, HllQuery *query)
{
	bool has_ours = false;
	ListCell *cell;

	foreach(cell, pull_var_clause(outputs, PVC_INCLUDE_AGGREGATES |
											   PVC_RECURSE_WINDOWFUNCS |
											   PVC_INCLUDE_PLACEHOLDERS))
	{
		HllCall call;

		if (!IsA(lfirst(cell), Aggref))
			continue;
		if (!hll_match_call(lfirst(cell), &call))
			return false;
		has_ours |= !call.is_count;
		query->aggrefs = list_append_unique(query->aggrefs, lfirst(cell));
	}
	return has_ours;
}

bool
hll_match_query(PlannerInfo *root, PathTarget *target, List *having,
				HllQuery *query)
{
	Query *parse = root->parse;
	Node *outputs = (Node *) list_make2(target->exprs, having);
	ListCell *cell;

	*query = (HllQuery){NIL, NIL};
	if (parse->groupingSets != NIL || parse->hasTargetSRFs ||
		!match_aggregates(outputs, query))
		return false;
	foreach(cell, parse->groupClause)
	{
		Node *key =
			get_sortgroupclause_expr(lfirst(cell), root->processed_tlist);

		if (!is_plain_key(lfirst(cell), key))
			return false;
		query->keys = lappend(query->keys, key);
	}

	List *computed = list_concat_copy(query->keys, query->aggrefs);

	return !contain_volatile_functions((Node *) computed) &&
		   !contain_subplans((Node *) computed) &&
		   !reads_record_column((Node *) computed, NULL) &&
		   hll_is_computable(outputs, computed);
}

static Expr *
without_relabelling(Expr *expression)
{
	while (IsA(expression, RelabelType))
		expression = ((RelabelType *) expression)->arg;
	return expression;
}

static int
input_column(HllInputs *inputs, Expr *expression)
{
	ListCell *cell;

	if (expression == NULL)
		return HLL_NO_COLUMN;
	expression = without_relabelling(expression);
	foreach(cell, inputs->expressions)
	{
		if (equal(lfirst(cell), expression))
			return foreach_current_index(cell);
	}
	inputs->expressions = lappend(inputs->expressions, expression);
	return list_length(inputs->expressions) - 1;
}

/* A FILTER must keep the value from being computed, since that may fail. */
static Expr *
guarded(HllInputs *inputs, Expr *value, Expr *filter)
{
	if (value == NULL || filter == NULL || IsA(without_relabelling(value), Var))
		return value;

	CaseWhen *when = makeNode(CaseWhen);
	CaseExpr *guard = makeNode(CaseExpr);

	inputs->guards = lappend(inputs->guards, filter);
	when->expr = filter;
	when->result = value;
	guard->casetype = exprType((Node *) value);
	guard->casecollid = exprCollation((Node *) value);
	guard->args = list_make1(when);
	guard->defresult =
		(Expr *) makeNullConst(guard->casetype, -1, guard->casecollid);
	return (Expr *) guard;
}

HllInputs
hll_list_inputs(const HllQuery *query, bool with_calendar)
{
	HllInputs inputs = {0};
	ListCell *cell;

	foreach(cell, query->keys)
	{
		Expr *key = lfirst(cell);
		int steps = 0;

		for (; with_calendar && hll_calendar_argument(key) != NULL; steps++)
			key = hll_calendar_argument(key);
		inputs.key_columns =
			lappend_int(inputs.key_columns, input_column(&inputs, key));
		inputs.key_steps = lappend_int(inputs.key_steps, steps);
	}
	foreach(cell, query->aggrefs)
	{
		Expr *filter = lfirst_node(Aggref, cell)->aggfilter;
		HllCall call;

		hll_match_call(lfirst(cell), &call);
		inputs.value_steps =
			lappend_int(inputs.value_steps, hll_take_hash_call(&call));
		inputs.value_columns = lappend_int(
			inputs.value_columns,
			input_column(&inputs, guarded(&inputs, call.value, filter)));
		inputs.filter_columns =
			lappend_int(inputs.filter_columns, input_column(&inputs, filter));
	}
	return inputs;
}
