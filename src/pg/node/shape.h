/*
 * The queries that the node takes, and how their expressions divide between
 * it and its child plan. The child computes every input as a column; the node
 * applies only hash and calendar functions, which it knows to the bit.
 */
#ifndef HLL_NODE_SHAPE_H
#define HLL_NODE_SHAPE_H

#include "pg/aggregates.h"

#include "nodes/pathnodes.h"

#define HLL_NO_COLUMN (-1)

/* An aggregate call that the node can compute. */
typedef struct HllCall
{
	bool is_count; /* count(*) or count(value) */
	HllAggregate aggregate;
	Expr *value;				/* NULL for count(*) */
	FuncExpr *hash_call;		/* the hash function around `value`, if any */
	HllHasherMaker make_hasher; /* NULL if `value` needs no hasher */
	Oid collation;
	NullableDatum modifiers[HLL_MODIFIER_COUNT];
	int modifier_count;
} HllCall;

/* Returns false if the node cannot compute the call exactly. */
extern bool hll_match_call(const Aggref *aggref, HllCall *call);

/*
 * Takes over the hash function around the call's value, if it knows one. The
 * executor must do so only where the planner did: a finished plan has lost the
 * placeholders that mark a hash as computed below an outer join.
 */
extern bool hll_take_hash_call(HllCall *call);

typedef struct HllQuery
{
	List *keys;
	List *aggrefs;
} HllQuery;

/* Returns false if the node cannot compute the target and HAVING exactly. */
extern bool hll_match_query(PlannerInfo *root, PathTarget *target, List *having,
							HllQuery *query);

/* The child's columns, and lists of integers that say what reads which. */
typedef struct HllInputs
{
	List *expressions;
	List *key_columns;
	List *key_steps; /* how many calendar functions the node applies */
	List *value_columns;
	List *value_steps; /* 1 if the node applies the hash function */
	List *filter_columns;
	List *guards; /* the filters that a value's column repeats */
} HllInputs;

extern HllInputs hll_list_inputs(const HllQuery *query, bool with_calendar);

/* True if every column that `node` reads lies within one of `available`. */
extern bool hll_is_computable(Node *node, List *available);

#endif
