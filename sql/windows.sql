CREATE FUNCTION pg_temp.s(low int, high int, log2m int = 14, regwidth int = 6,
                          expthresh bigint = -1, sparseon int = 1) RETURNS hll
RETURN (SELECT hll_add_agg(hll_hash_bigint(i), log2m, regwidth, expthresh, sparseon)
        FROM generate_series(low, high) i);
CREATE FUNCTION pg_temp.shape(s hll) RETURNS text
RETURN format('%s(%s,%s,%s,%s)',
              ('{undefined,EMPTY,EXPLICIT,SPARSE,FULL}'::text[])[hll_type(s) + 1],
              hll_log2m(s), hll_regwidth(s), (hll_expthresh(s)).specified, hll_sparseon(s));

\set VERBOSITY terse
CREATE TEMP TABLE visits (n serial, day int, id int);
INSERT INTO visits (day, id)
VALUES (1, 1), (1, 2), (2, 1), (2, NULL), (3, NULL), (3, 3), (7, 3), (8, 4), (8, 5);

SELECT day, id,
       hll_count_distinct(id) OVER (ORDER BY n ROWS 1 PRECEDING) AS "rows",
       #hll_add_agg(id) OVER (ORDER BY day RANGE 1 PRECEDING) AS "range",
       #hll_union_agg(hll_hash(id)::hll) OVER (ORDER BY day GROUPS 1 PRECEDING) AS "groups",
       hll_count_distinct(id) OVER (ORDER BY n) AS running,
       hll_count_distinct(id) OVER (ORDER BY n ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING) AS ahead,
       hll_count_distinct(id) FILTER (WHERE id > 1) OVER (ORDER BY n ROWS 2 PRECEDING) AS filtered,
       round(#hll_redis_add_agg(id::text) OVER (ORDER BY n ROWS 1 PRECEDING)) AS redis
FROM visits ORDER BY n;

-- A frame recovers when a coarse, undefined or dense row has left
SELECT n, pg_temp.shape(s) AS row, pg_temp.shape(hll_union_agg(s) OVER (ORDER BY n ROWS 1 PRECEDING))
FROM unnest(ARRAY[pg_temp.s(1, 5), pg_temp.s(1, 9000, 11, 5), pg_temp.s(1, 6), pg_temp.s(1, 7),
                  '\x10ae7f', pg_temp.s(1, 9000), pg_temp.s(1, 8), hll_empty(10), NULL, NULL])
     WITH ORDINALITY t(s, n);

-- Hash families may follow each other, but not share a frame
CREATE TEMP TABLE families AS
SELECT * FROM unnest(ARRAY[pg_temp.s(1, 5), NULL, hll_redis_add(NULL, 'a')]) WITH ORDINALITY t(s, n);
SELECT round(#hll_union_agg(s) OVER (ORDER BY n ROWS 1 PRECEDING)) FROM families;
SELECT round(#hll_union_agg(s) OVER (ORDER BY n ROWS 2 PRECEDING)) FROM families;

-- Every aggregate slides, and runs in parallel
SELECT proname, count(*), bool_and(aggminvtransfn <> 0) AS slides,
       bool_and(aggcombinefn <> 0 AND proparallel = 's') AS parallel
FROM pg_aggregate JOIN pg_proc p ON p.oid = aggfnoid WHERE proname LIKE 'hll%' GROUP BY 1 ORDER BY 1;
