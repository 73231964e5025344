/*
 * When a bare sequential scan gives the first row of a page, it has already
 * pinned the page, listed the visible rows, and checked them for serialization
 * conflicts. This file takes the rest of that list without a call for each.
 *
 * It reads nothing that the scan would not return. A scan with conditions, row
 * security's among them, or with anything to compute, is never read this way.
 */
#include "reader.h"

#include "access/heapam.h"
#include "access/tableam.h"
#include "executor/instrument.h"
#include "pgstat.h"
#include "storage/bufmgr.h"

static PlanState *
scan_of_latest_row(PlanState *child)
{
	if (IsA(child, AppendState) && ((AppendState *) child)->as_nasyncplans == 0)
		return ((AppendState *) child)
			->appendplans[((AppendState *) child)->as_whichplan];
	return child;
}

static bool
is_bare_heap_scan(PlanState *plan)
{
	ListCell *cell;

	if (!IsA(plan, SeqScanState) || plan->qual != NULL ||
		plan->state->es_epq_active != NULL)
		return false;
	foreach(cell, plan->plan->targetlist)
	{
		Var *column = (Var *) lfirst_node(TargetEntry, cell)->expr;

		if (!IsA(column, Var) || column->varattno <= 0)
			return false;
	}

	TableScanDesc scan = ((ScanState *) plan)->ss_currentScanDesc;

	return scan->rs_rd->rd_tableam == GetHeapamTableAmRoutine() &&
		   (scan->rs_flags & SO_ALLOW_PAGEMODE) != 0 && scan->rs_nkeys == 0;
}

bool
hll_page_is_readable(HllReader *reader)
{
	PlanState *scan = scan_of_latest_row(reader->child);

	if (scan != reader->last_scan)
	{
		reader->last_scan = scan;
		reader->last_scan_has_pages = is_bare_heap_scan(scan);
	}
	return reader->last_scan_has_pages;
}

/* Keeps the scan's statistics as if it had returned these rows itself. */
static void
count_rows(HllReader *reader, Relation relation, int count)
{
	for (int i = 0; i < count; i++)
		pgstat_count_heap_getnext(relation);
	if (reader->child->instrument != NULL)
		InstrUpdateTupleCount(reader->child->instrument, count);
	if (reader->last_scan != reader->child &&
		reader->last_scan->instrument != NULL)
		InstrUpdateTupleCount(reader->last_scan->instrument, count);
}

int
hll_page_read(HllReader *reader)
{
	HeapScanDesc scan =
		(HeapScanDesc) ((ScanState *) reader->last_scan)->ss_currentScanDesc;
	Relation relation = scan->rs_base.rs_rd;
	Page page = BufferGetPage(scan->rs_cbuf);
	const OffsetNumber *offsets = scan->rs_vistuples + scan->rs_cindex;
	int count = (int) (scan->rs_ntuples - scan->rs_cindex);
	HeapTupleHeader rows[HLL_BATCH_ROWS];

	for (int row = 0; row < count; row++)
	{
		rows[row] = (HeapTupleHeader) PageGetItem(
			page, PageGetItemId(page, offsets[row]));
		__builtin_prefetch(rows[row]);
	}
	for (int i = 0; i < reader->column_count; i++)
	{
		HllColumn *column = &reader->columns[i];
		TupleDesc descriptor = RelationGetDescr(relation);
		int number = ((Var *) list_nth_node(TargetEntry,
											reader->last_scan->plan->targetlist,
											column->position)
						  ->expr)
						 ->varattno;
		HeapTupleData tuple = scan->rs_ctup;

		for (int row = 0; row < count; row++)
		{
			tuple.t_data = rows[row];
			column->values[row] =
				heap_getattr(&tuple, number, descriptor, &column->nulls[row]);
		}
	}
	scan->rs_cindex = scan->rs_ntuples - 1;
	count_rows(reader, relation, count - 1);
	return count;
}
