CREATE FUNCTION pg_temp.s(low int, high int, log2m int = 14, regwidth int = 6,
                          expthresh bigint = -1, sparseon int = 1) RETURNS hll
RETURN (SELECT hll_add_agg(hll_hash_bigint(i), log2m, regwidth, expthresh, sparseon)
        FROM generate_series(low, high) i);

SELECT opcname, amname, amvalidate(c.oid) FROM pg_opclass c JOIN pg_am a ON a.oid = opcmethod
WHERE opcintype IN ('hll'::regtype, 'hll_hashval'::regtype) ORDER BY 1, 2;

-- Eight sketches, each stored inline once and out of line once if it is large
CREATE TEMP TABLE t (s hll, h hll_hashval);
CREATE TEMP VIEW eight AS
SELECT s, hll_hash(s::text) FROM unnest(ARRAY[
    hll_empty(), hll_empty(11), '\x10ae7f', pg_temp.s(1, 5), pg_temp.s(1, 6), pg_temp.s(1, 2000),
    pg_temp.s(1, 50000), hll_redis_add(NULL, 'a')]) s;
INSERT INTO t SELECT * FROM eight;
ALTER TABLE t ALTER s SET STORAGE MAIN;
INSERT INTO t SELECT s::text::hll, hll_hash FROM eight;

-- Order is that of the wire bytes, and of bigint
SELECT count(*), bool_and((a.s < b.s, a.s <= b.s, a.s = b.s, a.s <> b.s, a.s >= b.s, a.s > b.s)
                          = (x < y, x <= y, x = y, x <> y, x >= y, x > y)) AS sketches,
       bool_and((a.h < b.h, a.h <= b.h, a.h = b.h, a.h <> b.h, a.h >= b.h, a.h > b.h)
                = (i < j, i <= j, i = j, i <> j, i >= j, i > j)) AS hashes
FROM t a, t b, LATERAL (SELECT a.s::bytea, b.s::bytea, a.h::bigint, b.h::bigint) c(x, y, i, j);

CREATE TEMP VIEW counts AS SELECT
    (SELECT count(*) FROM (SELECT DISTINCT s FROM t) d) AS "distinct",
    (SELECT count(*) FROM (SELECT s FROM t UNION SELECT s FROM eight) u) AS "union",
    (SELECT count(*) FROM (SELECT FROM t GROUP BY h) g) AS hash_groups,
    (SELECT count(*) FROM t a JOIN t b USING (s)) AS sketch_join,
    (SELECT count(*) FROM t a JOIN t b USING (h)) AS hash_join;
SET jit = off;
SET enable_nestloop = off;

-- By hashing, then by sorting
SET enable_sort = off;
TABLE counts;
RESET enable_sort;
SET enable_hashagg = off;
SET enable_hashjoin = off;
TABLE counts;

-- Indexes
SET enable_seqscan = off;
CREATE INDEX ON t USING hash (s);
CREATE INDEX ON t USING hash (h);
SELECT count(*) FROM t WHERE s = (SELECT pg_temp.s(1, 50000));
SELECT count(*) FROM t WHERE h = hll_hash('\x11ae7f');
CREATE TEMP TABLE once (s hll UNIQUE, h hll_hashval UNIQUE);
INSERT INTO once SELECT * FROM t WHERE #s < 10 ON CONFLICT DO NOTHING;
SELECT count(*) FROM once WHERE s >= hll_empty();

-- Hash partitions use the seeded hash, whose low half at seed 0 is the plain one
SELECT bool_and(hll_index_hash_extended(s, 0)::bit(32) = hll_index_hash(s)::bit(32)) AS seed_0,
       count(DISTINCT hll_index_hash_extended(s, 1)) AS seed_1
FROM t;
CREATE TEMP TABLE parted (LIKE t) PARTITION BY HASH (s, h);
CREATE TEMP TABLE even PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TEMP TABLE odd PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO parted TABLE t;
SELECT count(DISTINCT (tableoid, s)) FROM parted;
