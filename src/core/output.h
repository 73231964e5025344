/*
 * What the writers of all three formats share.
 */
#ifndef HLL_OUTPUT_H
#define HLL_OUTPUT_H

#include "allocator.h"
#include "view.h"

#define HLL_FILLED_BLOCK 2048

/* Room for `size` bytes, and the slack that kernels need after them. */
static inline HllBytes
hll_start_output(size_t size, const HllAllocator *allocator)
{
	return (HllBytes){hll_allocate(allocator, size + HLL_KERNEL_SLACK), size};
}

/* Room for a body after `reserved` bytes and a header, which this writes. */
static inline HllBytes
hll_start_sketch(unsigned first_byte, HllParams params, size_t body_size,
				 size_t reserved, const HllAllocator *allocator)
{
	uint16_t encoded = hll_params_encode(params);
	HllBytes result =
		hll_start_output(reserved + HLL_HEADER_SIZE + body_size, allocator);

	result.data[reserved] = first_byte;
	result.data[reserved + 1] = encoded >> 8;
	result.data[reserved + 2] = encoded & 0xff;
	return result;
}

/* A view's body as it is, under the header of another format. */
static inline HllBytes
hll_copy_view(unsigned version, const HllView *view, size_t reserved,
			  const HllAllocator *allocator)
{
	HllBytes result =
		hll_start_sketch(version << 4 | view->encoding, view->shape.params,
						 view->size, reserved, allocator);

	memcpy(result.data + reserved + HLL_HEADER_SIZE, view->body, view->size);
	return result;
}

/* Lists the non-zero registers among the next block of the `left` ones. */
static inline size_t
hll_find_filled(uint16_t offsets[HLL_FILLED_BLOCK], const uint8_t *registers,
				size_t left)
{
	static const uint8_t zeros[HLL_FILLED_BLOCK];

	return hll_kernels->find_above(offsets, registers, zeros,
								   HLL_MIN(left, HLL_FILLED_BLOCK));
}

/* How many registers are not zero. 16 divides the count. */
static inline size_t
hll_count_filled(const uint8_t *registers, size_t count)
{
	size_t block = HLL_MIN(count, HLL_FILLED_BLOCK);
	size_t zeros = 0;

	/* Byte-wide tallies vectorise on any CPU, and a block cannot fill one. */
	for (size_t first = 0; first < count; first += block)
	{
		uint8_t tallies[16] = {0};

		for (size_t i = first; i < first + block; i += 16)
			for (size_t lane = 0; lane < 16; lane++)
				tallies[lane] += registers[i + lane] == 0;
		for (size_t lane = 0; lane < 16; lane++)
			zeros += tallies[lane];
	}
	return count - zeros;
}

#endif
