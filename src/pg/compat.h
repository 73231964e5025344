/*
 * The server's basic headers, and what differs between its versions.
 */
#ifndef HLL_COMPAT_H
#define HLL_COMPAT_H

#include "postgres.h"

/* The library hides its symbols, so that calls within it are direct. */
#if PG_VERSION_NUM < 160000
#undef PGDLLEXPORT
#define PGDLLEXPORT __attribute__((visibility("default")))
#endif

#include "fmgr.h"
#include "nodes/nodes.h"

#if PG_VERSION_NUM < 140000
#error "hll needs PostgreSQL 14 or later"
#endif

#if SIZEOF_VOID_P < 8
#error "hll needs a 64-bit server"
#endif

#if PG_VERSION_NUM < 150000
#define MarkGUCPrefixReserved EmitWarningsOnPlaceholders
#endif

#if PG_VERSION_NUM >= 160000
#include "nodes/miscnodes.h"
#include "varatt.h"
#else
/* Before 16 every input error is hard. */
#define errsave(context, ...) \
	((void) (context), (void) ({ ereport(ERROR, __VA_ARGS__); }))
#define DirectInputFunctionCallSafe(function, text, ioparam, typmod, context, \
									result) \
	(*(result) = DirectFunctionCall1(function, CStringGetDatum(text)), true)
#endif

#if PG_VERSION_NUM >= 180000
#define HLL_MODULE_MAGIC PG_MODULE_MAGIC_EXT(.name = "hll", .version = "1.0")
#else
#define HLL_MODULE_MAGIC PG_MODULE_MAGIC
#endif

/* Starts the definition of a function that SQL calls. */
#define HLL_FUNCTION(name) \
	extern PGDLLEXPORT Datum name(PG_FUNCTION_ARGS); \
	PG_FUNCTION_INFO_V1(name); \
	Datum name(PG_FUNCTION_ARGS)

#endif
