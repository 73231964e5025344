/*
 * The union of a queue of rows, at a cost for each row that does not depend on
 * how many are queued.
 */
#ifndef HLL_WINDOW_H
#define HLL_WINDOW_H

#include "sketch.h"

typedef struct HllWindow HllWindow;

/* A window has no destructor: it goes with the allocator's context. */
extern HllWindow *hll_window_create(HllAllocator allocator);

/* Queues a copy of the row. NULL takes a place and adds nothing. */
extern HllStatus hll_window_push(HllWindow *window, const HllView *row);

/* Drops the oldest row, of at least one. */
extern HllStatus hll_window_pop(HllWindow *window);

/* False if the window holds no rows, or only NULLs. */
extern bool hll_window_has_rows(const HllWindow *window);

/* Merges every queued row into the sketch. */
extern HllStatus hll_window_merge_into(HllWindow *window, HllSketch *sketch);

#endif
