/*
 * The core takes all its memory from an allocator that the caller hands in.
 *
 * allocate() never returns NULL: it jumps out instead. Every function
 * allocates only while each sketch is valid, so a jump leaves them so.
 * Scratch memory may be left behind, for the context to reclaim.
 */
#ifndef HLL_ALLOCATOR_H
#define HLL_ALLOCATOR_H

#include "bytes.h"

typedef struct HllAllocator
{
	void *(*allocate)(void *context, size_t size);
	void (*release)(void *pointer);
	void *context;
} HllAllocator;

/* An allocation that now belongs to the caller. */
typedef struct HllBytes
{
	uint8_t *data;
	size_t size;
} HllBytes;

static inline void *
hll_allocate(const HllAllocator *allocator, size_t size)
{
	return allocator->allocate(allocator->context, size);
}

static inline void *
hll_allocate_zeroed(const HllAllocator *allocator, size_t size)
{
	return memset(hll_allocate(allocator, size), 0, size);
}

static inline void
hll_release(const HllAllocator *allocator, void *pointer)
{
	if (pointer != NULL)
		allocator->release(pointer);
}

/* Moves the first `used` bytes of `old` to a new allocation of `size`. */
static inline void *
hll_reallocate(const HllAllocator *allocator, void *old, size_t used,
			   size_t size)
{
	void *moved = hll_allocate(allocator, size);

	if (old != NULL)
		memcpy(moved, old, used);
	hll_release(allocator, old);
	return moved;
}

#endif
