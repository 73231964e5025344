/*
 * The hll.default_* settings, which fill the modifiers that a user omits.
 */
#ifndef HLL_SETTINGS_H
#define HLL_SETTINGS_H

#include "compat.h"

#include "core/params.h"

#define HLL_MODIFIER_COUNT 4

extern void hll_define_settings(void);

/* From the first `count` of log2m, regwidth, expthresh and sparseon. */
extern HllParams hll_params_from_modifiers(const int32 *given, int count);

/* The same, from SQL arguments of the types that hll_empty takes. */
extern HllParams hll_params_from_arguments(const NullableDatum *arguments,
										   int count);

static inline HllParams
hll_default_params(void)
{
	return hll_params_from_modifiers(NULL, 0);
}

#endif
