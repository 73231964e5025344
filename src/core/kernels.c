#include "kernels_shared.h"

const HllKernels *hll_kernels = &hll_portable_kernels;

int
hll_kernels_available(const HllKernels *tables[HLL_MAX_KERNEL_TABLES])
{
	int count = 0;

	tables[count++] = &hll_portable_kernels;
#if defined(__x86_64__)
	if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2"))
		return count;
	tables[count++] = &hll_avx2_kernels;
	if (__builtin_cpu_supports("avx512bw") &&
		__builtin_cpu_supports("avx512vbmi") &&
		__builtin_cpu_supports("avx512vbmi2") &&
		__builtin_cpu_supports("avx512vpopcntdq"))
		tables[count++] = &hll_avx512_kernels;
#elif defined(HLL_HAS_NEON)
	tables[count++] = &hll_neon_kernels;
#endif
	return count;
}
