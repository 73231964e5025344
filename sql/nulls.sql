CREATE FUNCTION pg_temp.s(low int, high int, log2m int = 14, regwidth int = 6,
                          expthresh bigint = -1, sparseon int = 1) RETURNS hll
RETURN (SELECT hll_add_agg(hll_hash_bigint(i), log2m, regwidth, expthresh, sparseon)
        FROM generate_series(low, high) i);

\pset null (null)

-- NULL never erases a sketch
SELECT hll_union(s, NULL) = s AS union_right, hll_union(NULL, s) = s AS union_left,
       hll_add(s, NULL) = s AS add, NULL::hll_hashval || s = s AS add_left,
       s || NULL = s AS untyped, hll_add_many(s, NULL::int[]) = s AS no_array,
       hll_add_many(s, '{NULL}'::int[]) = s AS no_element,
       hll_redis_add(s, NULL) = s AS redis
FROM unnest('{0,10,9000}'::int[]) n, pg_temp.s(1, n, 11, 5) s;

-- A hash starts one
SELECT hll_add(NULL, '1'), 1::hll_hashval || NULL::hll AS reversed,
       hll_add_many(NULL, ARRAY[1, NULL, 2]) = pg_temp.s(1, 2) AS add_many;

SELECT hll_union(NULL, NULL), hll_add(NULL, NULL), hll_add_many(NULL, NULL::int[]),
       hll_redis_add(NULL, NULL), hll_cardinality(NULL);

-- No rows count as 0
SELECT hll_add_agg(hll_hash(i)) AS hashes, hll_add_agg(i) AS "values",
       hll_union_agg(hll_hash(i)::hll), hll_count_distinct(i), #hll_redis_add_agg(i::text) AS redis
FROM generate_series(1, 0) i;
SELECT #hll_add_agg(i) FILTER (WHERE false) AS filtered FROM generate_series(1, 3) i;

-- Nor do NULL rows count
SELECT hll_add_agg(NULL::hll_hashval) AS hashes, hll_add_agg(NULL::hll_hashval, 11, 5) AS modifiers,
       hll_union_agg(NULL), hll_count_distinct(NULL::int);
SELECT #hll_add_agg(i) AS add, #hll_union_agg(hll_hash(i)::hll) AS "union", hll_count_distinct(i)
FROM unnest('{NULL,1,NULL,2,NULL}'::int[]) i;

-- An empty batch leaves a rollup as it was, typed or not
CREATE TEMP TABLE rollup (day int PRIMARY KEY, typed hll(11,5), plain hll);
INSERT INTO rollup VALUES (1, pg_temp.s(1, 9000), pg_temp.s(1, 9000, 11, 5));
INSERT INTO rollup AS r SELECT 1, hll_add_agg(i), hll_add_agg(i) FROM generate_series(1, 0) i
ON CONFLICT (day) DO UPDATE SET typed = r.typed || excluded.typed, plain = r.plain || excluded.plain;
UPDATE rollup SET typed = typed || (SELECT typed FROM rollup WHERE day = 2);
SELECT typed = pg_temp.s(1, 9000, 11, 5) AS typed, plain = typed AS plain FROM rollup;
