CREATE FUNCTION pg_temp.s(low int, high int, log2m int = 14, regwidth int = 6,
                          expthresh bigint = -1, sparseon int = 1) RETURNS hll
RETURN (SELECT hll_add_agg(hll_hash_bigint(i), log2m, regwidth, expthresh, sparseon)
        FROM generate_series(low, high) i);
CREATE FUNCTION pg_temp.shape(s hll) RETURNS text
RETURN format('%s(%s,%s,%s,%s)',
              ('{undefined,EMPTY,EXPLICIT,SPARSE,FULL}'::text[])[hll_type(s) + 1],
              hll_log2m(s), hll_regwidth(s), (hll_expthresh(s)).specified, hll_sparseon(s));

-- Empty and exact sketches are rebuilt under any modifiers
SELECT n, pg_temp.shape(s::hll(20,8,16,0)),
       s::hll(20,8,16,0) = hll_add_many(hll_empty(20, 8, 16, 0), ARRAY(SELECT generate_series(1, n))) AS same
FROM unnest('{0,16,17}'::int[]) n, pg_temp.s(1, n, 11, 5) s;

-- Registers are lowered, widened or relabelled, and stay registers
SELECT s::hll(11,4) = pg_temp.s(1, 9000, 11, 4) AS lowered,
       s::hll(14,8) = pg_temp.s(1, 9000, 14, 8) AS widened,
       pg_temp.shape(s::hll(14,6,16384,0)) AS relabelled
FROM pg_temp.s(1, 9000) s;
SELECT pg_temp.shape('\x10ae7f'::hll(11,5));

SELECT pg_temp.s(1, 9000, 11)::hll(12);
\echo :SQLSTATE
SELECT pg_temp.s(1, 9000, 11, 2)::hll(11,6);
\echo :SQLSTATE
\set VERBOSITY terse

-- Every route converts...
CREATE DOMAIN pg_temp.coarse AS hll(4,4,0,0);
CREATE TEMP TABLE t (route text PRIMARY KEY, s hll(4,4,0,0) DEFAULT hll_hash_bigint(1)::hll);
\set one '''\\x12ae7f004403b7fb05c44a'''
SELECT :one = pg_temp.s(1, 1) AS is_one;
INSERT INTO t VALUES ('default', DEFAULT), ('literal', :one), ('bytea', :one::bytea),
                     ('update', NULL), ('upsert', hll_empty());
INSERT INTO t SELECT 'select', pg_temp.s(1, 1);
UPDATE t SET s = s || hll_hash_bigint(1) WHERE route = 'update';
INSERT INTO t VALUES ('upsert') ON CONFLICT (route) DO UPDATE SET s = :one;
PREPARE put(hll) AS INSERT INTO t VALUES ('parameter', $1);
EXECUTE put(:one);
COPY t FROM STDIN;
copy	\\x12ae7f004403b7fb05c44a
\.
INSERT INTO t SELECT * FROM json_populate_record(NULL::t, json_build_object('route', 'json', 's', :one));
SELECT s = pg_temp.s(1, 1, 4, 4, 0, 0) AS converted, string_agg(route, ' ' ORDER BY route)
FROM t GROUP BY s;
SELECT :one::pg_temp.coarse = s AS domain, (ARRAY[:one::hll]::hll(4,4,0,0)[])[1] = s AS "array",
       (ROW('row', :one::hll)::t).s = s AS "row"
FROM pg_temp.s(1, 1, 4, 4, 0, 0) s;

-- ...and protects
CREATE TEMP TABLE fine (s hll(14));
INSERT INTO fine VALUES (pg_temp.s(1, 9000));
INSERT INTO fine VALUES ('\x138b400021');
INSERT INTO fine VALUES ('\x138b400021'::bytea);
UPDATE fine SET s = s || pg_temp.s(1, 9000, 11);
COPY fine FROM STDIN;
\\x138b400021
\.
SELECT ARRAY[pg_temp.s(1, 9000, 11)]::hll(14)[];
ALTER TABLE fine ALTER s TYPE hll(15);
SELECT s = pg_temp.s(1, 9000) AS untouched FROM fine;

ALTER TABLE fine ALTER s TYPE hll(12);
SELECT s = pg_temp.s(1, 9000, 12) AS lowered FROM fine;
ALTER TABLE fine ALTER s TYPE hll;
SELECT s = pg_temp.s(1, 9000, 12) AS kept FROM fine;
