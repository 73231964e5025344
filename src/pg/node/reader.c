#include "reader.h"

#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/datum.h"
#include "utils/memutils.h"

/* A batch ends early once its copies of values take this much. */
#define MAX_COPIED_BYTES 32768

HllReader *
hll_reader_create(PlanState *child, List *positions)
{
	HllReader *reader = palloc0(sizeof(HllReader));
	ListCell *cell;

	reader->child = child;
	reader->column_count = list_length(positions);
	reader->columns = palloc(reader->column_count * sizeof(HllColumn));
	reader->batch_memory = AllocSetContextCreate(
		CurrentMemoryContext, "hll batch", ALLOCSET_DEFAULT_SIZES);
	foreach(cell, positions)
	{
		HllColumn *column = &reader->columns[foreach_current_index(cell)];
		Form_pg_attribute attribute =
			TupleDescAttr(ExecGetResultType(child), lfirst_int(cell));

		column->position = lfirst_int(cell);
		column->typlen = attribute->attlen;
		column->typbyval = attribute->attbyval;
		reader->last_position = Max(reader->last_position, column->position);
	}
	return reader;
}

void
hll_reader_restart(HllReader *reader)
{
	reader->is_done = false;
	reader->unread = NULL;
}

/* A slot's values last only until the next row, so this copies them. */
static inline size_t
copy_row(HllReader *reader, TupleTableSlot *slot, int row)
{
	size_t copied = 0;

	slot_getsomeattrs(slot, reader->last_position + 1);
	for (int i = 0; i < reader->column_count; i++)
	{
		HllColumn *column = &reader->columns[i];
		Datum value = slot->tts_values[column->position];

		column->nulls[row] = slot->tts_isnull[column->position];
		if (!column->typbyval && !column->nulls[row])
		{
			MemoryContext caller = MemoryContextSwitchTo(reader->batch_memory);

			/* Only values on disk outlast the row behind a pointer. */
			if (column->typlen == -1 &&
				VARATT_IS_EXTERNAL_INDIRECT(DatumGetPointer(value)))
				value = PointerGetDatum(PG_DETOAST_DATUM_COPY(value));
			else
				value = datumCopy(value, false, column->typlen);
			copied += column->typlen > 0
						  ? (size_t) column->typlen
						  : datumGetSize(value, false, column->typlen);
			MemoryContextSwitchTo(caller);
		}
		column->values[row] = value;
	}
	return copied;
}

int
hll_reader_next(HllReader *reader)
{
	size_t copied = 0;
	int count = 0;

	CHECK_FOR_INTERRUPTS();
	MemoryContextReset(reader->batch_memory);
	while (!reader->is_done && count < HLL_BATCH_ROWS &&
		   copied < MAX_COPIED_BYTES)
	{
		TupleTableSlot *slot = reader->unread != NULL
								   ? reader->unread
								   : ExecProcNode(reader->child);

		reader->unread = NULL;
		if (TupIsNull(slot))
			reader->is_done = true;
		else if (reader->child == reader->last_scan
					 ? !reader->last_scan_has_pages
					 : !hll_page_is_readable(reader))
			copied += copy_row(reader, slot, count++);
		else if (count == 0)
			return hll_page_read(reader);
		else
		{
			reader->unread = slot;
			break;
		}
	}
	return count;
}
