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

\pset format unaligned
\pset tuples_only on

-- Modifiers: the omitted ones are filled in
CREATE TEMP TABLE t (a hll, b hll(12), c hll(4,1), d hll(20,8,131072), e hll(11,5,0,0));
SELECT format_type(atttypid, atttypmod) FROM pg_attribute
WHERE attrelid = 't'::regclass AND attnum > 0 ORDER BY attnum;

-- Bad modifiers, of the type and of functions
SELECT m, pg_temp.outcome('NULL::hll(%s)', m),
       pg_temp.outcome('NULL::hll(%s)', m) = pg_temp.outcome('hll_empty(%s)', m),
       pg_temp.outcome('NULL::hll(%s)', m) = pg_temp.outcome('hll_add_agg(hll_hash(1), %s)', m)
FROM unnest(ARRAY['3', '21', '-1', '270', '2,5', '14,0', '14,9', '14,6,-2', '14,6,3',
                  '14,6,262144', '14,6,-1,2', '14,6,-1,-1']) m;
SELECT pg_temp.outcome('NULL::hll(14,6,-1,1,1)');
SELECT pg_temp.outcome('NULL::hll(fine)');
SELECT pg_temp.outcome('hll_empty(14, 6, 4294967296)');
SELECT hll_empty(20, 5), hll_empty(14, 8), hll_empty(4, 1, 0, 0);

-- Each form comes back as it went in
SELECT v::hll, v::hll::text = v, hll_type(v::hll), #v::hll
FROM unnest(ARRAY['\x10ae7f', '\x11ae7f',
                  '\x12ae7f80000000000000000000000000000001']) v;
SELECT v::hll, v::hll::text = v, hll_type(v::hll)
FROM unnest(ARRAY['\x13ae40', '\x138b4000210043', '\x1464000123456789abcdef']) v;

-- Input is canonicalised: the order of entries, SPARSE or FULL, too many hashes or none
SELECT '\x138b4000430021'::hll, '\x1464400100000000000000'::hll, '\x13640011'::hll,
       '\x12644100000000000000110000000000000022'::hll, '\x12ae7f'::hll;

-- Other spellings, and output that ignores bytea_output
SET bytea_output = escape;
SELECT '  \X11AE7F'::hll, '\x11 ae 7f'::hll, '\021\256\177'::hll;
RESET bytea_output;

-- Malformed values, as text and as bytes
SELECT v, pg_temp.outcome('%L::hll', v), left(pg_temp.outcome('%L::bytea::hll', v), 5)
FROM unnest(ARRAY['\x', '\xff', '\x11ae', '\x01ae7f', '\x21ae7f', '\x15ae7f', '\x11a37f',
                  '\x11b57f', '\x11ae53', '\x11ae7f00', '\x10ae7f00', '\x12ae7f0102',
                  '\x12ae7f00000000000000020000000000000001',
                  '\x12ae7f00000000000000010000000000000001', '\x138b40002100',
                  '\x14640001', '\x1464000123456789abcdef00']) v;
SELECT pg_temp.outcome('%L::hll', '\x1g') ~ '^22... invalid hexadecimal digit';
SELECT pg_temp.outcome('%L::bytea::hll', '\x12ae7f' || repeat('00', 8000000));
SELECT pg_temp.outcome('%L::hll', repeat('0', 32000000));

-- A failed statement stores nothing
INSERT INTO t (a) SELECT v::hll FROM unnest('{\\x11ae7f,\\xff}'::bytea[]) v;
SELECT count(*) FROM t;

-- Hashes read and print as bigint does
SELECT '-9223372036854775808'::hll_hashval, ' 42 '::hll_hashval, hll_hashval_send('258');
SELECT left(pg_temp.outcome('%L::hll_hashval', v), 5)
FROM unnest(ARRAY['', 'alice', '1.5', '9223372036854775808']) v;
