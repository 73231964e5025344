/*
 * The loops over whole arrays of registers, in one table for each kind of CPU.
 *
 * Registers are bytes here. No kernel assumes alignment or touches a byte
 * beyond those that its contract names, and all tables give the same results.
 */
#ifndef HLL_KERNELS_H
#define HLL_KERNELS_H

#include "bytes.h"

#define HLL_HISTOGRAM_SIZE 256

/* Bytes past the end of its output that a kernel so marked may overwrite. */
#define HLL_KERNEL_SLACK 64

/* Rice-coded registers lie below 64, and take at most 32 distinct values. */
#define HLL_RICE_VALUES 64
#define HLL_RICE_SYMBOLS 32

typedef enum HllBitOrder
{
	HLL_TOP_BIT_FIRST, /* the storage specification's */
	HLL_LOW_BIT_FIRST  /* Redis's */
} HllBitOrder;

typedef struct HllKernels
{
	const char *name;

	/* Raises each register to its counterpart in `from`. */
	void (*merge)(uint8_t *registers, const uint8_t *from, size_t count);

	/* Between bytes and fields of `width` bits. 8 divides the count. */
	void (*pack)(uint8_t *packed, const uint8_t *registers, size_t count,
				 int width, HllBitOrder order);
	void (*unpack)(uint8_t *registers, const uint8_t *packed, size_t count,
				   int width, HllBitOrder order);

	/* Adds to counts[v] the number of registers that hold v. */
	void (*histogram)(uint32_t *counts, const uint8_t *registers, size_t count);

	/*
	 * Lists the registers above their `floor`, of up to 65,536. It may
	 * overwrite `count` indexes.
	 */
	size_t (*find_above)(uint16_t *indexes, const uint8_t *registers,
						 const uint8_t *floor, size_t count);

	size_t (*count_ones)(const uint8_t *bits, size_t size);

	/* Lists the position of each 1 bit, modulo 256. Needs slack. */
	size_t (*find_ones)(uint8_t *positions, const uint8_t *bits, size_t size);

	/*
	 * Raises each register to values[symbol % 32]. The symbol is the number
	 * of zeros between positions[i - 1] and positions[i], followed by bit i of
	 * `low_bits` unless that is NULL. 64 divides the count.
	 */
	void (*merge_symbols)(uint8_t *registers, const uint8_t *positions,
						  const uint8_t *low_bits,
						  const uint8_t values[HLL_RICE_SYMBOLS], size_t count);

	/* The reverse of the last two. `unary` needs slack. */
	void (*write_symbols)(uint8_t *unary, uint8_t *low_bits,
						  const uint8_t *registers,
						  const uint8_t symbols[HLL_RICE_VALUES], size_t count);
} HllKernels;

/* The table in use: the portable one until the caller picks another. */
extern const HllKernels *hll_kernels;

#define HLL_MAX_KERNEL_TABLES 3

/* Lists the tables that this CPU can run, from portable to fastest. */
extern int
hll_kernels_available(const HllKernels *tables[HLL_MAX_KERNEL_TABLES]);

#endif
