-- Types that cannot be hashed by equality.
SELECT hll_hash('{}'::json);
\echo :LAST_ERROR_SQLSTATE
SELECT hll_count_distinct(point(1, 2));
SELECT hll_hash(ARRAY['a'::tsvector]);
SELECT hll_hash((1, '{}'::json));
SELECT hll_add_agg(hll_empty());
SELECT hll_add_many(hll_empty(), ARRAY[hll_empty()]);
CREATE TYPE pattern_range AS RANGE (
    SUBTYPE = text, SUBTYPE_OPCLASS = text_pattern_ops
);
SELECT hll_hash(pattern_range('a', 'b'));
DROP TYPE pattern_range;

-- A seed equal to the length is an error for integers.
SELECT #hll_add_agg(hll_hash_bigint(i, 8)) FROM generate_series(1, 200000) i;
\echo :LAST_ERROR_SQLSTATE
\set VERBOSITY terse
SELECT hll_hash_integer(1, 4);
SELECT hll_hash_smallint(1::smallint, 2);
SELECT hll_hash_any(1::bigint, 8);
SELECT hll_hash_any(1, 4);
SELECT hll_hash_any(1::smallint, 2);

-- For other types it is one warning a statement, as a negative seed is.
SELECT count(hll_hash_text(i::text, 3)) FROM generate_series(1, 2000) i;
SELECT count(hll_hash_bytea(int4send(i), 4)) FROM generate_series(1, 9) i;
SELECT count(hll_hash_any(i::float8, 8)) FROM generate_series(1, 9) i;
SELECT count(hll_hash_integer(i, -1)) FROM generate_series(1, 9) i;

-- Every other seed is silent, and counts well.
SELECT seed, abs((#hll_add_agg(hll_hash_bigint(i, seed))) / 20000 - 1) < 0.025 AS good
FROM unnest('{0,1,4,7,9}'::integer[]) seed, generate_series(1, 20000) i
GROUP BY seed ORDER BY seed;
SELECT abs((#hll_add_agg(hll_hash_text(lpad(i::text, 9), 9))) / 20000 - 1) < 0.025 AS good
FROM generate_series(1, 20000) i;

-- Raw ids draw one warning a statement, by any route into registers.
\set VERBOSITY default
SELECT #hll_add_agg(i::hll_hashval) AS count FROM generate_series(1, 10000) i;
\set VERBOSITY terse
SELECT hll_count_distinct(i::hll_hashval) FROM generate_series(1, 10000) i;
CREATE TABLE raw AS
SELECT hll_add_agg(i::hll_hashval) AS s
FROM generate_series(1, 3072) i GROUP BY i % 2;
SELECT #s AS count FROM raw;
SELECT hll_type(s || 9999::hll_hashval) FROM raw;
SELECT hll_type(hll_union_agg(s)) FROM raw;
SELECT hll_type(s::hll(11)) FROM raw;
DROP TABLE raw;

-- Real hashes, and a handful of small ones, draw none.
SELECT hll_type(hll_add_agg(i)) FROM generate_series(1, 2000) i;
SELECT hll_type(hll_add_agg(i::hll_hashval, 14, 6, 4)) FROM generate_series(1, 9) i;
