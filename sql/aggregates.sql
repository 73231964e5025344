CREATE FUNCTION pg_temp.s(low int, high int, log2m int = 14, regwidth int = 6,
                          expthresh bigint = -1, sparseon int = 1) RETURNS hll
RETURN (SELECT hll_add_agg(hll_hash_bigint(i), log2m, regwidth, expthresh, sparseon)
        FROM generate_series(low, high) i);
CREATE FUNCTION pg_temp.shape(s hll) RETURNS text
RETURN format('%s(%s,%s,%s,%s)',
              ('{undefined,EMPTY,EXPLICIT,SPARSE,FULL}'::text[])[hll_type(s) + 1],
              hll_log2m(s), hll_regwidth(s), (hll_expthresh(s)).specified, hll_sparseon(s));

CREATE TEMP TABLE t AS SELECT i % 5000 AS id, hll_hash_bigint(i % 5000) AS h, i % 3 AS part
FROM generate_series(1, 10000) i;

-- Each number of modifiers
SELECT pg_temp.shape(unnest(sketches))
FROM (SELECT ARRAY[hll_add_agg(h), hll_add_agg(h, 11), hll_add_agg(h, 11, 5),
                   hll_add_agg(h, 11, 5, 8192), hll_add_agg(h, 16, 5, 0, 0)]
      FROM t) a(sketches);

-- Values are hashed as by hll_hash
SELECT hll_add_agg(id) = hll_add_agg(h) AS integer,
       hll_add_agg(id::text) = hll_add_agg(hll_hash_text(id::text)) AS text,
       hll_count_distinct(id) = round(#hll_add_agg(h)) AS count,
       hll_count_distinct(id, 8) = round(#hll_add_agg(h, 8)) AS coarse_count,
       hll_count_distinct(id % 1000) AS exact_count
FROM t;

-- DISTINCT and ORDER BY change nothing
SELECT hll_add_agg(DISTINCT h) = pg_temp.s(0, 4999) AS "distinct",
       hll_add_agg(h ORDER BY id DESC) = pg_temp.s(0, 4999) AS ordered
FROM t;

SELECT hll_union_agg(s) = pg_temp.s(0, 4999) AS "union",
       hll_union_agg(DISTINCT s) = pg_temp.s(0, 4999) AS "distinct"
FROM (SELECT hll_add_agg(h) FROM t GROUP BY id % 70) parts(s);

SELECT part, hll_count_distinct(id), count(DISTINCT id) FROM t WHERE id < 900
GROUP BY ROLLUP (part) ORDER BY part;

-- Modifiers that vary by row merge as sketches do
SELECT hll_add_agg(h, 12 + part, 6 - part) = pg_temp.s(0, 4999, 12, 4) AS lowest FROM t;

SELECT hll_add_agg(h::hll) FROM t;
\echo :SQLSTATE
SELECT hll_add_agg(h, NULL) FROM t;
\echo :SQLSTATE
SELECT hll_count_distinct(id, CASE WHEN id < 10 THEN 14 ELSE 21 END) FROM t;
\echo :SQLSTATE
