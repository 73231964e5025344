/*
 * The sketching node: a CustomScan that groups and sketches rows in place of
 * the server's Agg node, whose cost for each row dwarfs the sketch's.
 *
 *	shape.c		which queries it takes, and what it needs from their rows
 *	paths.c		offers it to the planner, serial and parallel
 *	executor.c	the node as the server sees it
 *	reader.c	batches of rows from the child plan, with pages.c
 *	batch.c		each row's key and hashes
 *	calendar.c	remembered results of ts::date and date_trunc
 *	grouping.c	from batches to groups, within the memory limit
 *	groups.c	the table of groups
 *	spill.c		groups and rows in temporary files
 */
#ifndef HLL_NODE_H
#define HLL_NODE_H

extern void hll_node_install(void);

#endif
