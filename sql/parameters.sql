CREATE FUNCTION pg_temp.s(low int, high int, log2m int = 14, regwidth int = 6,
                          expthresh bigint = -1, sparseon int = 1) RETURNS hll
RETURN (SELECT hll_add_agg(hll_hash_bigint(i), log2m, regwidth, expthresh, sparseon)
        FROM generate_series(low, high) i);
CREATE FUNCTION pg_temp.shape(s hll) RETURNS text
RETURN format('%s(%s,%s,%s,%s)',
              ('{undefined,EMPTY,EXPLICIT,SPARSE,FULL}'::text[])[hll_type(s) + 1],
              hll_log2m(s), hll_regwidth(s), (hll_expthresh(s)).specified, hll_sparseon(s));

SELECT pg_temp.s(1, 9000, 11, 5) || pg_temp.s(1, 9000) = pg_temp.s(1, 9000, 11, 5) AS lowered;
\set VERBOSITY terse

-- Beside values, an empty sketch changes nothing, and says nothing
SELECT pg_temp.shape(hll_empty(4, 1, 0, 0) || pg_temp.s(1, n)),
       pg_temp.s(1, n) || hll_empty(20, 8, 16, 0) = pg_temp.s(1, n) AS same
FROM unnest('{10,9000}'::int[]) n;
SELECT pg_temp.shape(hll_empty(12, 6) || hll_empty(14, 5, -1, 0)) AS two_empties;

-- The lower regwidth; sparseon only if both have it
SELECT pg_temp.shape(s), s = pg_temp.s(1, 3000, 14, 3, -1, 0) AS same
FROM hll_union(pg_temp.s(1, 2000, 14, 3), pg_temp.s(1000, 3000, 14, 6, -1, 0)) s;

-- Thresholds
SELECT a, b, pg_temp.shape(pg_temp.s(1, 5, 14, 6, a) || pg_temp.s(6, 10, 14, 6, b))
FROM (VALUES (-1, -1), (16, 16), (16, 256), (256, 8), (-1, 256), (0, -1)) t(a, b);

-- An exact set that outgrows the lower automatic threshold
SELECT pg_temp.shape(s), s = pg_temp.s(1, 1000, 10) AS same
FROM hll_union(pg_temp.s(1, 1000), pg_temp.s(1, 1, 10)) s;

-- One notice for each statement, however many rows and calls earn it
CREATE TEMP TABLE t AS SELECT i, pg_temp.s(1, 3000, 10 + i % 3) AS s FROM generate_series(1, 12) i;
SELECT count(a.s || b.s), count(b.s || a.s) FROM t a, t b;
SELECT hll_log2m(hll_union_agg(s)) FROM t GROUP BY i % 2;
SELECT count(u) FROM (SELECT hll_union_agg(s) OVER (ORDER BY i ROWS 1 PRECEDING) FROM t) w(u);

-- None if the groups agree, or after a cast
SELECT count(u) FROM (SELECT hll_union_agg(s) FROM t GROUP BY i % 3) g(u);
SELECT hll_log2m(hll_union_agg(s::hll(10))) FROM t;
