#include "settings.h"

#include "utils/guc.h"

#include "datum.h"

enum
{
	LOG2M,
	REGWIDTH,
	EXPTHRESH,
	SPARSEON
};

static const char *const modifier_names[] = {"log2m", "regwidth", "expthresh",
											 "sparseon"};

static int defaults[HLL_MODIFIER_COUNT];

/* Accepted for postgresql-hll's sake. Nothing depends on them. */
static bool force_groupagg;
static int32 max_sparse = -1;

static int kernels_choice;

static char *
setting_name(int modifier)
{
	return psprintf("hll.default_%s", modifier_names[modifier]);
}

static bool
check_expthresh(int *value, void **extra, GucSource source)
{
	HllParams params;

	GUC_check_errdetail("expthresh must be -1, 0 or a power of two.");
	return hll_params_make(HLL_MIN_LOG2M, HLL_MIN_REGWIDTH, *value, 0, &params)
			   .code == HLL_OK;
}

static void
define_default(int modifier, const char *description, int initial, int least,
			   int greatest)
{
	DefineCustomIntVariable(
		setting_name(modifier), description, NULL, &defaults[modifier], initial,
		least, greatest, PGC_USERSET, 0,
		modifier == EXPTHRESH ? check_expthresh : NULL, NULL, NULL);
}

static void
assign_kernels(int choice, void *extra)
{
	const HllKernels *tables[HLL_MAX_KERNEL_TABLES];

	hll_kernels_available(tables);
	hll_kernels = tables[choice];
}

static void
define_kernels(void)
{
	static struct config_enum_entry options[HLL_MAX_KERNEL_TABLES + 1];
	const HllKernels *tables[HLL_MAX_KERNEL_TABLES];
	int count = hll_kernels_available(tables);

	for (int i = 0; i < count; i++)
		options[i] = (struct config_enum_entry){tables[i]->name, i, false};
	kernels_choice = count - 1;
	DefineCustomEnumVariable(
		"hll.kernels", "Sets the instruction set for work on registers.",
		"Results do not depend on it.", &kernels_choice, kernels_choice,
		options, PGC_USERSET, 0, NULL, assign_kernels, NULL);
}

/* Two libraries with the same symbols and settings cannot share a backend. */
static void
refuse_to_join_postgresql_hll(const char *its_setting)
{
	if (GetConfigOption(its_setting, true, false) != NULL &&
		(GetConfigOptionFlags(its_setting, true) & GUC_CUSTOM_PLACEHOLDER) == 0)
		ereport(
			ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("postgresql-hll's library is loaded in this session"),
			errhint(
				"Remove \"hll\" from shared_preload_libraries and restart the server, or from session_preload_libraries and reconnect."));
}

void
hll_define_settings(void)
{
	HllParams built_in = HLL_DEFAULT_PARAMS;

	refuse_to_join_postgresql_hll("hll.force_groupagg");
	DefineCustomBoolVariable("hll.force_groupagg", "Has no effect.", NULL,
							 &force_groupagg, false, PGC_USERSET, 0, NULL, NULL,
							 NULL);
	define_default(LOG2M, "Sets the log2m that fills an omitted one.",
				   built_in.log2m, HLL_MIN_LOG2M, HLL_MAX_LOG2M);
	define_default(REGWIDTH, "Sets the regwidth that fills an omitted one.",
				   built_in.regwidth, HLL_MIN_REGWIDTH, HLL_MAX_REGWIDTH);
	define_default(EXPTHRESH, "Sets the expthresh that fills an omitted one.",
				   HLL_EXPTHRESH_AUTO, HLL_EXPTHRESH_AUTO, HLL_MAX_EXPTHRESH);
	define_default(SPARSEON, "Sets the sparseon that fills an omitted one.",
				   built_in.sparseon, 0, 1);
	define_kernels();
}

static inline HllParams
checked_params(const int64 modifiers[HLL_MODIFIER_COUNT])
{
	HllParams params;

	hll_check(hll_params_make(modifiers[LOG2M], modifiers[REGWIDTH],
							  modifiers[EXPTHRESH], modifiers[SPARSEON],
							  &params));
	return params;
}

HllParams
hll_params_from_modifiers(const int32 *given, int count)
{
	int64 modifiers[HLL_MODIFIER_COUNT];

	for (int i = 0; i < HLL_MODIFIER_COUNT; i++)
		modifiers[i] = i < count ? given[i] : defaults[i];
	return checked_params(modifiers);
}

static inline int64
modifier_argument(const NullableDatum *arguments, int modifier)
{
	if (arguments[modifier].isnull)
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("%s must not be null", modifier_names[modifier]));
	return modifier == EXPTHRESH ? DatumGetInt64(arguments[modifier].value)
								 : DatumGetInt32(arguments[modifier].value);
}

HllParams
hll_params_from_arguments(const NullableDatum *arguments, int count)
{
	int64 modifiers[HLL_MODIFIER_COUNT];

#pragma GCC unroll 4
	for (int i = 0; i < HLL_MODIFIER_COUNT; i++)
		modifiers[i] =
			i < count ? modifier_argument(arguments, i) : defaults[i];
	return checked_params(modifiers);
}

HLL_FUNCTION(hll_set_defaults)
{
	Datum previous[HLL_MODIFIER_COUNT];

	/* For its errors, which name a bad modifier as every function does. */
	hll_params_from_arguments(fcinfo->args, HLL_MODIFIER_COUNT);
	for (int i = 0; i < HLL_MODIFIER_COUNT; i++)
	{
		previous[i] = Int64GetDatum(defaults[i]);
		SetConfigOption(
			setting_name(i),
			psprintf(INT64_FORMAT, modifier_argument(fcinfo->args, i)),
			PGC_USERSET, PGC_S_SESSION);
	}
	return hll_result_record(fcinfo, previous);
}

HLL_FUNCTION(hll_set_output_version)
{
	if (PG_GETARG_INT32(0) != HLL_SPEC_VERSION)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("output version must be %d, not %d", HLL_SPEC_VERSION,
					   PG_GETARG_INT32(0)));
	PG_RETURN_INT32(HLL_SPEC_VERSION);
}

HLL_FUNCTION(hll_set_max_sparse)
{
	int32 previous = max_sparse;

	if (PG_GETARG_INT32(0) < -1)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("sparse threshold must be -1 or more, not %d",
					   PG_GETARG_INT32(0)));
	max_sparse = PG_GETARG_INT32(0);
	PG_RETURN_INT32(previous);
}
