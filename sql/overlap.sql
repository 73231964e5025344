CREATE FUNCTION s(lo bigint, hi bigint, log2m int = 14, regwidth int = 6,
                  expthresh bigint = -1) RETURNS hll
RETURN (SELECT hll_add_agg(hll_hash_bigint(i), log2m, regwidth, expthresh)
        FROM generate_series(lo, hi) i);

-- Within 2.5% at regwidth 6
SELECT round(#s(1, 100000)) AS estimate;

-- No bias where the classic estimator changes formula
SELECT round(avg(#sketch) / 420 - 100) AS percent_off,
       round(avg(hll_cardinality_classic(sketch)) / 420 - 100) AS classic
FROM generate_series(1, 20) n, s(n * 42000 + 1, n * 42000 + 42000, 14, 5) sketch;

-- Bounds have no width while a sketch is exact
SELECT name, round(lower) AS lower, round(estimate) AS estimate,
       round(upper) AS upper, estimate = #sketch AS is_cardinality
FROM (VALUES ('empty', hll_empty()), ('exact', s(1, 1536)),
             ('just past exact', s(1, 1537)), ('large', s(1, 100000)),
             ('16 registers', s(1, 1000, 4)), ('saturated', s(1, 1000, 4, 1)),
             ('undefined', '\x108b7f'), ('null', NULL)) v (name, sketch),
     hll_bounds(sketch);

SELECT confidence, round(lower) AS lower, round(upper) AS upper
FROM unnest('{1e-300, 0.5, 0.99, 0.9999999999999999}'::float8[]) confidence,
     hll_bounds(s(1, 100000), confidence);

SELECT hll_bounds(hll_empty(), 0);
SELECT hll_bounds(hll_empty(), 1);
SELECT hll_bounds(hll_empty(), 'NaN');
SELECT hll_overlap(hll_empty(), hll_empty(), confidence => 95);
\echo :LAST_ERROR_SQLSTATE

CREATE TABLE pairs (name text, a hll, b hll);
INSERT INTO pairs VALUES
    ('both empty', hll_empty(), hll_empty(10)),
    ('one empty', s(1, 5000), hll_empty()),
    ('both exact', s(1, 1000), s(701, 1200, 13)),
    ('one exact', s(1, 1000), s(501, 10000)),
    ('exact inside', s(1, 1000), s(1, 10000)),
    ('exact outside', s(1, 1000), s(1001, 10000)),
    ('half', s(1, 20000), s(10001, 30000)),
    ('identical', s(1, 20000), s(1, 20000)),
    ('nested', s(1, 5000), s(1, 20000)),
    ('disjoint', s(1, 100000), s(100001, 200000)),
    ('no register shared', s(1, 10, 14, 6, 0), s(11, 20, 14, 6, 0)),
    ('mixed parameters', s(1, 20000, 11, 5), s(10001, 30000)),
    ('cannot tell', s(1, 20, 8, 6, 0), s(21, 200000, 8)),
    ('one saturated', s(1, 1000, 4, 1), s(1, 5000)),
    ('both saturated', s(1, 1000, 4, 1), s(2001, 3000, 4, 1)),
    ('undefined', s(1, 10), '\x108b7f'),
    ('null', s(1, 10), NULL);
INSERT INTO pairs
SELECT 'redis', hll_redis_add_agg(i::text) FILTER (WHERE i <= 20000),
       hll_redis_add_agg(i::text) FILTER (WHERE i > 10000)
FROM generate_series(1, 30000) i;

SELECT name, round(only_a) AS only_a, round(only_b) AS only_b,
       round(common) AS common, round(common_lower) AS lower,
       round(common_upper) AS upper,
       round(hll_jaccard(a, b)::numeric, 2) AS jaccard
FROM pairs, hll_overlap(a, b);

-- The functions agree to the bit, in either order
SELECT count(*) AS pairs,
       count(*) FILTER (
           WHERE common = hll_intersection_cardinality(b, a)
             AND only_a = hll_difference_cardinality(a, b)
             AND only_b = hll_difference_cardinality(b, a)
             AND hll_jaccard(a, b) = hll_jaccard(b, a)) AS agree
FROM pairs, hll_overlap(a, b) WHERE common IS NOT NULL;

-- Disjoint sets: subtraction goes negative, and the fit does not
SELECT min((#a) + (#b) - (#(a || b))) < 0 AS subtraction_is_negative,
       min(common) AS least_common, min(common_upper) > 0 AS has_bounds,
       count(*) FILTER (WHERE common_lower = 0) AS bounds_hold_zero
FROM generate_series(200000, 1200000, 200000) n, s(n + 1, n + 100000) a,
     s(n + 100001, n + 200000) b, hll_overlap(a, b);

-- Hash families do not mix, but an empty sketch has none
\set VERBOSITY sqlstate
SELECT hll_jaccard(a, s(1, 10)) FROM pairs WHERE name = 'redis';
SELECT hll_jaccard(a, hll_empty()) FROM pairs WHERE name = 'redis';

DROP TABLE pairs;
DROP FUNCTION s;
