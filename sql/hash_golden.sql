-- Stored sketches depend on these hashes. None may ever change.
\pset format unaligned
\pset tuples_only on
\set ECHO none
CREATE TYPE mood AS ENUM ('sad', 'happy');
CREATE TYPE visit AS (page text, seconds integer);
CREATE DOMAIN score AS integer;

SELECT format('SELECT %L, hll_hash(%L::%s)', type || ' ' || value, value, type)
FROM (VALUES
    ('smallint', '1'), ('integer', '1'), ('bigint', '1'), ('score', '1'),
    ('integer', '-1'), ('oid', '4294967295'), ('xid8', '1'), ('pg_lsn', '1/2'),
    ('money', '1.25'), ('boolean', 'true'), ('boolean', 'false'),
    ('"char"', 'a'),
    ('numeric', '1.00'), ('numeric', '1.5'), ('numeric', '-1.5'),
    ('numeric', '9223372036854775808'), ('numeric', '1e-300'),
    ('numeric', '1234567890123456789012.345'), ('numeric', 'NaN'),
    ('numeric', 'Infinity'), ('numeric', '-Infinity'),
    ('real', '1'), ('real', '1.5'), ('float8', '1.5'), ('float8', '1e300'),
    ('float8', 'NaN'), ('float8', '-Infinity'),
    ('text', 'hello'), ('varchar', 'hello'), ('char(9)', 'hello'),
    ('name', 'hello'), ('bytea', 'hello'), ('text', ''),
    ('text', 'héllo, and more than one block'), ('mood', 'happy'),
    ('date', '2020-01-02'), ('date', 'infinity'), ('date', '5000000-01-01'),
    ('timestamp', '2020-01-02'), ('timestamptz', '2020-01-02 03:00+03'),
    ('time', '01:02:03'), ('timetz', '01:02:03+04'),
    ('interval', '1 mon -2 days 3 s'),
    ('uuid', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'),
    ('inet', '10.0.0.1/8'), ('cidr', '2001:db8::/32'),
    ('macaddr', '08:00:2b:01:02:03'), ('macaddr8', '08:00:2b:01:02:03:04:05'),
    ('bit(3)', '101'), ('varbit', '101'), ('tid', '(1,2)'),
    ('jsonb', '{"a": [1.5, null, true, false, "b"]}'), ('jsonb', '1'),
    ('integer[]', '{}'), ('integer[]', '{1,NULL}'), ('text[]', '{{a},{b}}'),
    ('visit', '(home,3)'), ('visit', '(,)'), ('visit[]', '{"(home,3)"}'),
    ('int4range', '[1,5)'), ('int4range', 'empty'), ('numrange', '(,1.5]'),
    ('int4multirange', '{[1,5),[7,9)}'), ('hll_hashval', '42')
) t(type, value) \gexec
\set ECHO all

-- The published values of Murmur3, as postgresql-hll has them.
SELECT hll_hash_integer(0) = '-3485513579396041028',
       hll_hash_integer(1, 123) = '4059737574653261238',
       hll_hash_boolean(true) = '8849112093580131862',
       hll_hash_smallint(1::smallint) = '1967286128051477038',
       hll_hash_bigint(1) = '19144387141682250',
       hll_hash_text('hello') = '-3758069500696749310';

-- Where hll_hash agrees with those.
SELECT hll_hash(true) = hll_hash_any(true),
       hll_hash(u) = hll_hash_any(u),
       hll_hash('\x00ff'::bytea) = hll_hash_any('\x00ff'::bytea),
       hll_hash('hello') = hll_hash_text('hello'),
       hll_hash('happy'::mood) = hll_hash_text('happy'),
       hll_hash(-9223372036854775808.0) = hll_hash_bigint(-9223372036854775808),
       hll_hash(1) <> hll_hash_integer(1)
FROM CAST('a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11' AS uuid) u;

-- A row's hash has no trace of its type.
SELECT hll_hash(('home', 3)) = hll_hash(('home', 3)::visit),
       hll_hash(('home', 3)) = hll_hash(('home'::varchar, 3::bigint)),
       hll_hash(('home', 3)) = hll_hash_any(('home', 3));
SELECT hll_hash_any(('home', 3), 99), hll_hash_any((1, '{}'::json));

-- The casts from text hash it.
SELECT 'hello'::text::hll_hashval, 'hello'::varchar::hll_hashval,
       'hello'::char(9)::hll_hashval;

DROP DOMAIN score;
DROP TYPE mood, visit;
