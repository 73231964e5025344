CREATE FUNCTION pg_temp.s(low int, high int, log2m int = 14, regwidth int = 6,
                          expthresh bigint = -1, sparseon int = 1) RETURNS hll
RETURN (SELECT hll_add_agg(hll_hash_bigint(i), log2m, regwidth, expthresh, sparseon)
        FROM generate_series(low, high) i);

SELECT hll_empty(), hll_empty(11), hll_empty(11, 5), hll_empty(11, 5, 16), hll_empty(11, 5, 16, 0);

-- The three ways to add
SELECT hll_add(hll_empty(), '1'), hll_empty() || 1::hll_hashval AS after,
       1::hll_hashval || hll_empty() AS before;

-- Adding, merging and aggregating agree, across each change of form
SELECT n, hll_type(whole),
       pg_temp.s(1, n - 1) || hll_hash_bigint(n) = whole AS add,
       whole || hll_hash_bigint(1) = whole AS add_again,
       hll_union(pg_temp.s(1, n / 2), pg_temp.s(n / 3 + 1, n)) = whole AS "union",
       hll_add_many(pg_temp.s(1, 1), ARRAY(SELECT generate_series(1, n))) = whole AS add_many
FROM unnest('{2,1536,1537,5000,7000,100000}'::int[]) n, pg_temp.s(1, n) whole;

-- Small sets count exactly, and large ones closely
SELECT n, #s = n AS exact, abs(hll_cardinality(s) / greatest(n, 1) - sign(n)) < 0.025 AS close
FROM unnest('{0,1,1536,1537,100000}'::int[]) n, pg_temp.s(1, n) s;

-- Saturated registers
SELECT #'\x140400ffff'::hll AS saturated;

-- Undefined absorbs everything
SELECT u || hll_hash(1) AS add, u || pg_temp.s(1, 9000) AS "union", hll_empty() || u AS empty,
       hll_add_many(u, ARRAY[1]) AS add_many, #u IS NULL AS no_count
FROM CAST('\x10ae7f' AS hll) u;

SELECT a = b AS "=", a <> b AS "<>", hll_eq(a, b), hll_ne(a, b)
FROM pg_temp.s(1, 2) a, (VALUES (pg_temp.s(1, 2)), (pg_temp.s(1, 3)), (pg_temp.s(1, 2, 12))) t(b);

-- Untyped arguments are sketches or hashes, and other types keep their operators
SELECT hll_empty() || '\x118b7f' AS sketch, hll_add_agg('7') AS hash, 'a' || 1 AS text, 5 # 1 AS xor;

-- Indexes and generated columns need immutable functions
CREATE TEMP TABLE t (id int, s hll,
                     users float8 GENERATED ALWAYS AS (#(s || s || hll_hash(id))) STORED);
CREATE INDEX ON t (hll_cardinality(s));
INSERT INTO t VALUES (3, pg_temp.s(1, 2)) RETURNING users;
