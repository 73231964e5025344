CREATE FUNCTION pg_temp.outcome(expression text, VARIADIC arguments text[] = '{}')
RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    result text;
BEGIN
    EXECUTE format('SELECT (' || expression || ')::text', VARIADIC arguments) INTO result;
    RETURN result;
EXCEPTION WHEN OTHERS THEN
    RETURN SQLSTATE || ' ' || SQLERRM;
END $$;
CREATE FUNCTION pg_temp.r(low int, high int) RETURNS hll
RETURN (SELECT hll_redis_add_agg(i::text) FROM generate_series(low, high) i);
\pset format unaligned
\pset tuples_only on

-- The strings and counts that Redis gives
SELECT hll_to_redis(hll_empty());
SELECT hll_to_redis(hll_redis_add(NULL, ''));
SELECT hll_redis_add(NULL, 'hello'), hll_redis_add(NULL, 'hello'::bytea);
SELECT hll_redis_add_agg(e), hll_redis_add_agg(e::bytea) FROM unnest('{a,b,NULL,c,a}'::text[]) e;
SELECT n, round(#s), length(hll_to_redis(s)), hll_from_redis(hll_to_redis(s)) = s,
       s::text::hll = s, s::bytea = hll_to_redis(s), pg_temp.r(1, n / 2) || pg_temp.r(n / 3, n) = s
FROM unnest('{100,1000,10000,100000}'::int[]) n, pg_temp.r(1, n) s;

-- The cached count and the unused bytes are ignored, and runs are made canonical
SELECT hll_from_redis('\x48594c4c01010203ffff0000000000003f63bf805bfe') = hll_redis_add(NULL, 'hello');

-- An empty sketch mixes with either family, and two empty ones give ours
SELECT hll_empty(11) || r = r, r || hll_empty(11) = r, hll_redis_add(hll_empty(11), '1') = r,
       e || hll_hash(1) = hll_hash(1)::hll, e || hll_hash(1)::hll = hll_hash(1)::hll,
       e || hll_empty(11) = hll_empty(11), hll_empty(11) || e = hll_empty(11)
FROM pg_temp.r(1, 1) r, pg_temp.r(1, 0) e;

-- Otherwise the families never mix
SELECT pg_temp.r(1, 1) || hll_hash(1);
SELECT e, pg_temp.outcome(e, 'pg_temp.r(1, 1)', 'hll_hash(1)::hll')
FROM unnest(ARRAY['%s || %s', '%2$s || %1$s', 'hll_hash(1) || %s', 'hll_add_many(%s, ARRAY[1])',
                  'hll_redis_add(%2$s, ''a'')',
                  'SELECT hll_union_agg(s) FROM unnest(ARRAY[%s, %s]) s']) e;
SELECT hll_to_redis(hll_hash(1)::hll);
\echo :SQLSTATE

-- Columns
SELECT s::hll(14,6) = s, s::hll(14,6,16,0) = s FROM pg_temp.r(1, 100) s;
SELECT pg_temp.r(1, 100)::hll(12);
SELECT pg_temp.outcome('pg_temp.r(1, 100)::hll(14,5)');

-- Malformed strings
\set sparse '''\\x48594c4c010000000000000000000080'''
\set dense '''\\x48594c4c000000000000000000000080'''
SELECT name, pg_temp.outcome('hll_from_redis(%L)', v) FROM (VALUES
    ('nothing', '\x'), ('our own format', '\x11ae7f'), ('short header', '\x48594c4c01'),
    ('encoding', '\x48594c4c0200000000000000000000807fff'),
    ('no runs', :sparse), ('too few', :sparse || '7ffe'), ('too many', :sparse || '807fff'),
    ('cut run', :sparse || '807f'), ('trailing', :sparse || '7fff00'),
    ('overflow', :sparse || '7ffe' || repeat('7fff', 300000)),
    ('short body', :dense || repeat('00', 12287)), ('long body', :dense || repeat('00', 12289)),
    ('register', :dense || '00000034' || repeat('00', 12284))) t(name, v);
SELECT pg_temp.outcome('%L::hll', :sparse || '7ffe');

-- The output of DUMP, and strings that went through UTF-8
SELECT hll_from_redis('\x001548594c4c01000000000000000000008063ff805bfe0a000123456789abcdef');
SELECT hll_from_redis('\x48594c4c0100000000000000000000efbfbd63efbfbdefbfbd5befbfbd');
