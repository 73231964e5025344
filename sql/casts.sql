CREATE FUNCTION pg_temp.s(low int, high int, log2m int = 14, regwidth int = 6,
                          expthresh bigint = -1, sparseon int = 1) RETURNS hll
RETURN (SELECT hll_add_agg(hll_hash_bigint(i), log2m, regwidth, expthresh, sparseon)
        FROM generate_series(low, high) i);

\set VERBOSITY terse

SELECT castsource::regtype::text AS source, casttarget::regtype::text AS target, castcontext
FROM pg_cast WHERE ARRAY[castsource, casttarget] && '{hll,hll_hashval}'::regtype[]::oid[]
ORDER BY 1, 2;

-- Text is hashed, digits too; an untyped literal is a hash already
SELECT '42'::text::hll_hashval = hll_hash_text('42') AS text,
       '42'::varchar::hll_hashval = hll_hash_text('42') AS varchar,
       '42'::char(5)::hll_hashval = hll_hash_text('42') AS char,
       '42'::hll_hashval AS untyped;

-- Numbers are taken as they are
SELECT (-7)::hll_hashval AS integer, (-5000000000)::hll_hashval AS bigint,
       hll_hash_bigint(1)::bigint AS back;

-- One hash makes a sketch
SELECT 258::bigint::hll, hll_hash_bigint(1)::hll = pg_temp.s(1, 1) AS same;

-- bytea and text are the wire format, at every stage
SELECT n, hll_type(s), length(s::bytea), s::bytea::hll = s AS bytea, s::text::hll = s AS text,
       s::bytea::text = s::text AS alike
FROM unnest('{0,1,1536,1537,100000}'::int[]) n, pg_temp.s(1, n) s;

-- Only bytea casts on assignment
CREATE TEMP TABLE t (s hll, h hll_hashval, b bytea);
INSERT INTO t (s, b) VALUES ('\x11ae7f'::bytea, hll_empty()) RETURNING s, b;
\set VERBOSITY sqlstate
INSERT INTO t (s) VALUES (1::bigint);
INSERT INTO t (s) VALUES (hll_hash(1));
INSERT INTO t (h) VALUES (1);
INSERT INTO t (h) VALUES ('alice'::text);
SELECT hll_add(hll_empty(), 1);
\set VERBOSITY default

-- Raw ids earn one warning
SELECT #hll_add_agg(i::hll_hashval) AS count FROM generate_series(1, 10000) i GROUP BY i % 2;
