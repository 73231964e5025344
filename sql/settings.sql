CREATE FUNCTION pg_temp.shape(s hll) RETURNS text
RETURN format('%s(%s,%s,%s,%s)',
              ('{undefined,EMPTY,EXPLICIT,SPARSE,FULL}'::text[])[hll_type(s) + 1],
              hll_log2m(s), hll_regwidth(s), (hll_expthresh(s)).specified, hll_sparseon(s));

\set VERBOSITY terse
SELECT hll_empty();
SELECT name, setting, min_val, max_val FROM pg_settings WHERE name LIKE 'hll.default%' ORDER BY 1;

-- hll_set_defaults returns the old values
SELECT * FROM hll_set_defaults(11, 5, 16, 0);
SHOW hll.default_expthresh;

-- They fill omitted modifiers...
SELECT pg_temp.shape(unnest(sketches))
FROM (SELECT ARRAY[hll_empty(), hll_empty(12), hll_empty(12, 4), hll_empty(12, 4, -1),
                   hll_add_agg(1), hll_add_agg(hll_hash(1), 12), hll_union_agg(NULL),
                   hll_hash(1)::hll::hll(12)]) a(sketches);

-- ...and change no immutable function
SELECT pg_temp.shape(unnest(ARRAY[hll_add(NULL, hll_hash(1)), hll_hash(1)::hll, 1::bigint::hll,
                                  hll_add_many(NULL, ARRAY[1]), '\x11ae7f']));
SELECT pronargs, provolatile FROM pg_proc WHERE proname = 'hll_empty' ORDER BY 1;

-- A bad value changes nothing
SELECT hll_set_defaults(12, 6, 3, 1);
\echo :SQLSTATE
\set VERBOSITY sqlstate
SET hll.default_log2m = 21;
SET hll.default_regwidth = 0;
SET hll.default_expthresh = 3;
SET hll.default_sparseon = 2;
\set VERBOSITY terse
SELECT pg_temp.shape(hll_empty());

RESET ALL;
BEGIN;
SET LOCAL hll.default_log2m = 10;
SELECT pg_temp.shape(hll_empty());
COMMIT;
SELECT pg_temp.shape(hll_empty());

-- Accepted, with no effect
SET hll.force_groupagg = on;
SELECT hll_set_max_sparse(0), hll_set_max_sparse(10), hll_set_output_version(1);
SELECT pg_temp.shape(hll_add_agg(i)) FROM generate_series(1, 2000) i;
SELECT hll_set_max_sparse(-2);
SELECT hll_set_output_version(2);
