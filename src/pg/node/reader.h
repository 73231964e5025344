/*
 * Reads the child plan's rows in batches, column by column.
 */
#ifndef HLL_NODE_READER_H
#define HLL_NODE_READER_H

#include "pg/compat.h"

#include "access/htup_details.h"
#include "nodes/execnodes.h"

#define HLL_BATCH_ROWS ((int) MaxHeapTuplesPerPage)

typedef struct HllColumn
{
	int position; /* in the child's rows */
	int16 typlen;
	bool typbyval;
	Datum values[HLL_BATCH_ROWS];
	bool nulls[HLL_BATCH_ROWS];
} HllColumn;

typedef struct HllReader
{
	PlanState *child;
	int column_count;
	HllColumn *columns;
	int last_position;
	MemoryContext batch_memory; /* reset for each batch */
	bool is_done;
	TupleTableSlot *unread; /* a row that is fetched, but in no batch yet */
	PlanState *last_scan;	/* the last scan that gave a row */
	bool last_scan_has_pages;
} HllReader;

extern HllReader *hll_reader_create(PlanState *child, List *positions);
extern void hll_reader_restart(HllReader *reader);

/* Fills the columns and returns how many rows they have; 0 at the end. */
extern int hll_reader_next(HllReader *reader);

/* True if the child's latest row came from a page that can be read whole. */
extern bool hll_page_is_readable(HllReader *reader);

/* Fills the columns from that row and the rest of its page. */
extern int hll_page_read(HllReader *reader);

#endif
