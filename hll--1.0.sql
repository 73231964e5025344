\echo Use "CREATE EXTENSION hll" to load this file. \quit

-- The sketch type

CREATE TYPE hll;

CREATE FUNCTION hll_in(cstring, oid, integer) RETURNS hll
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_in(cstring, oid, integer) IS 'I/O';

CREATE FUNCTION hll_out(hll) RETURNS cstring
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_out(hll) IS 'I/O';

CREATE FUNCTION hll_recv(internal, oid, integer) RETURNS hll
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_recv(internal, oid, integer) IS 'I/O';

CREATE FUNCTION hll_send(hll) RETURNS bytea
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_send(hll) IS 'the wire format';

CREATE FUNCTION hll_typmod_in(cstring[]) RETURNS integer
AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_typmod_in(cstring[]) IS 'I/O of modifiers';

CREATE FUNCTION hll_typmod_out(integer) RETURNS cstring
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_typmod_out(integer) IS 'I/O of modifiers';

-- The stored format is already near its entropy, so compression is off.
CREATE TYPE hll (
    INPUT = hll_in, OUTPUT = hll_out, RECEIVE = hll_recv, SEND = hll_send,
    TYPMOD_IN = hll_typmod_in, TYPMOD_OUT = hll_typmod_out,
    INTERNALLENGTH = VARIABLE, STORAGE = external
);
COMMENT ON TYPE hll
IS 'HyperLogLog sketch: hll(log2m, regwidth, expthresh, sparseon)';

-- The hash type

CREATE TYPE hll_hashval;

CREATE FUNCTION hll_hashval_in(cstring) RETURNS hll_hashval
AS 'int8in' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_hashval_in(cstring) IS 'I/O';

CREATE FUNCTION hll_hashval_out(hll_hashval) RETURNS cstring
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_hashval_out(hll_hashval) IS 'I/O';

CREATE FUNCTION hll_hashval_recv(internal) RETURNS hll_hashval
AS 'int8recv' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_hashval_recv(internal) IS 'I/O';

CREATE FUNCTION hll_hashval_send(hll_hashval) RETURNS bytea
AS 'int8send' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_hashval_send(hll_hashval) IS 'I/O';

-- As the preferred type in the category of "any", it keeps an untyped argument
-- of hll_add_agg a hash, as it is in postgresql-hll.
CREATE TYPE hll_hashval (
    INPUT = hll_hashval_in, OUTPUT = hll_hashval_out,
    RECEIVE = hll_hashval_recv, SEND = hll_hashval_send,
    LIKE = bigint, CATEGORY = 'P', PREFERRED = true
);
COMMENT ON TYPE hll_hashval IS '64-bit hash of a value';

-- Casts

CREATE FUNCTION hll(hll, integer, boolean) RETURNS hll
AS 'MODULE_PATHNAME', 'hll_to_typmod' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll(hll, integer, boolean)
IS 'convert to the modifiers of a column';

CREATE CAST (hll AS hll) WITH FUNCTION hll(hll, integer, boolean) AS IMPLICIT;
COMMENT ON CAST (hll AS hll) IS 'convert to other modifiers';

CREATE FUNCTION hll_from_bytea(bytea) RETURNS hll
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_from_bytea(bytea) IS 'read the wire format';

CREATE CAST (bytea AS hll) WITH FUNCTION hll_from_bytea(bytea) AS ASSIGNMENT;
COMMENT ON CAST (bytea AS hll) IS 'read the wire format';

CREATE CAST (hll AS bytea) WITH FUNCTION hll_send(hll) AS ASSIGNMENT;
COMMENT ON CAST (hll AS bytea) IS 'write the wire format';

CREATE FUNCTION hll_from_hashval(hll_hashval) RETURNS hll
AS 'MODULE_PATHNAME', 'hll_from_hash' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_from_hashval(hll_hashval) IS 'sketch of one hash';

CREATE CAST (hll_hashval AS hll) WITH FUNCTION hll_from_hashval(hll_hashval);
COMMENT ON CAST (hll_hashval AS hll) IS 'sketch of one hash';

CREATE FUNCTION hll_from_bigint(bigint) RETURNS hll
AS 'MODULE_PATHNAME', 'hll_from_hash' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_from_bigint(bigint) IS 'sketch of one hash';

CREATE CAST (bigint AS hll) WITH FUNCTION hll_from_bigint(bigint);
COMMENT ON CAST (bigint AS hll) IS 'sketch of one hash';

CREATE FUNCTION hll_hashval(bigint) RETURNS hll_hashval
AS 'int8up' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_hashval(bigint) IS 'take a number as a hash';

CREATE CAST (bigint AS hll_hashval) WITHOUT FUNCTION;
COMMENT ON CAST (bigint AS hll_hashval) IS 'take a number as a hash';

CREATE CAST (hll_hashval AS bigint) WITHOUT FUNCTION;
COMMENT ON CAST (hll_hashval AS bigint) IS 'the hash as a number';

CREATE FUNCTION hll_hashval_int4(integer) RETURNS hll_hashval
AS 'int48' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_hashval_int4(integer) IS 'take a number as a hash';

CREATE CAST (integer AS hll_hashval) WITH FUNCTION hll_hashval_int4(integer);
COMMENT ON CAST (integer AS hll_hashval) IS 'take a number as a hash';

CREATE FUNCTION hll_hashval_text(text) RETURNS hll_hashval
AS 'MODULE_PATHNAME', 'hll_hash' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_hashval_text(text) IS 'hash the text';

CREATE CAST (text AS hll_hashval) WITH FUNCTION hll_hashval_text(text);
COMMENT ON CAST (text AS hll_hashval) IS 'hash the text';

CREATE CAST (varchar AS hll_hashval) WITH FUNCTION hll_hashval_text(text);
COMMENT ON CAST (varchar AS hll_hashval) IS 'hash the text';

CREATE FUNCTION hll_hashval_bpchar(bpchar) RETURNS hll_hashval
AS 'MODULE_PATHNAME', 'hll_hash' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_hashval_bpchar(bpchar)
IS 'hash the text without its padding';

CREATE CAST (bpchar AS hll_hashval) WITH FUNCTION hll_hashval_bpchar(bpchar);
COMMENT ON CAST (bpchar AS hll_hashval) IS 'hash the text without its padding';

-- Hashes

CREATE FUNCTION hll_hash("any") RETURNS hll_hashval
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_hash("any")
IS 'hash of any value, alike for values that are equal';

CREATE FUNCTION hll_hash_boolean(boolean, integer DEFAULT 0) RETURNS hll_hashval
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_hash_boolean(boolean, integer)
IS 'Murmur3 hash of the bytes, with a seed';

CREATE FUNCTION hll_hash_smallint(smallint, integer DEFAULT 0)
RETURNS hll_hashval
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_hash_smallint(smallint, integer)
IS 'Murmur3 hash of the bytes, with a seed';

CREATE FUNCTION hll_hash_integer(integer, integer DEFAULT 0) RETURNS hll_hashval
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_hash_integer(integer, integer)
IS 'Murmur3 hash of the bytes, with a seed';

CREATE FUNCTION hll_hash_bigint(bigint, integer DEFAULT 0) RETURNS hll_hashval
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_hash_bigint(bigint, integer)
IS 'Murmur3 hash of the bytes, with a seed';

CREATE FUNCTION hll_hash_bytea(bytea, integer DEFAULT 0) RETURNS hll_hashval
AS 'MODULE_PATHNAME', 'hll_hash_varlena' LANGUAGE C
IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_hash_bytea(bytea, integer)
IS 'Murmur3 hash of the bytes, with a seed';

CREATE FUNCTION hll_hash_text(text, integer DEFAULT 0) RETURNS hll_hashval
AS 'MODULE_PATHNAME', 'hll_hash_varlena' LANGUAGE C
IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_hash_text(text, integer)
IS 'Murmur3 hash of the bytes, with a seed';

CREATE FUNCTION hll_hash_any(anyelement, integer DEFAULT 0) RETURNS hll_hashval
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_hash_any(anyelement, integer)
IS 'Murmur3 hash of the bytes, with a seed';

-- Making, extending and counting sketches

CREATE FUNCTION hll_empty() RETURNS hll
AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_empty() IS 'empty sketch with the default modifiers';

CREATE FUNCTION hll_empty(integer) RETURNS hll
AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_empty(integer) IS 'empty sketch with the given log2m';

CREATE FUNCTION hll_empty(integer, integer) RETURNS hll
AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_empty(integer, integer)
IS 'empty sketch with the given log2m, regwidth';

CREATE FUNCTION hll_empty(integer, integer, bigint) RETURNS hll
AS 'MODULE_PATHNAME' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_empty(integer, integer, bigint)
IS 'empty sketch with the given log2m, regwidth, expthresh';

CREATE FUNCTION hll_empty(integer, integer, bigint, integer) RETURNS hll
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_empty(integer, integer, bigint, integer)
IS 'empty sketch with the given log2m, regwidth, expthresh, sparseon';

CREATE FUNCTION hll_add(hll, hll_hashval) RETURNS hll
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_add(hll, hll_hashval) IS 'add a hash';

CREATE FUNCTION hll_add_rev(hll_hashval, hll) RETURNS hll
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_add_rev(hll_hashval, hll) IS 'add a hash';

CREATE FUNCTION hll_add_many(hll, anyarray) RETURNS hll
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_add_many(hll, anyarray)
IS 'add every element, hashed as by hll_hash';

CREATE FUNCTION hll_union(hll, hll) RETURNS hll
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_union(hll, hll) IS 'union';

CREATE FUNCTION hll_cardinality(hll) RETURNS double precision
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_cardinality(hll)
IS 'estimated number of distinct values';

CREATE FUNCTION hll_cardinality_classic(hll) RETURNS double precision
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_cardinality_classic(hll)
IS 'estimate by the 2007 formula, as postgresql-hll gives it';

CREATE OPERATOR || (LEFTARG = hll, RIGHTARG = hll, FUNCTION = hll_union);
COMMENT ON OPERATOR || (hll, hll) IS 'union';

CREATE OPERATOR || (LEFTARG = hll, RIGHTARG = hll_hashval, FUNCTION = hll_add);
COMMENT ON OPERATOR || (hll, hll_hashval) IS 'add a hash';

CREATE OPERATOR || (
    LEFTARG = hll_hashval, RIGHTARG = hll, FUNCTION = hll_add_rev
);
COMMENT ON OPERATOR || (hll_hashval, hll) IS 'add a hash';

CREATE OPERATOR # (RIGHTARG = hll, FUNCTION = hll_cardinality);
COMMENT ON OPERATOR # (NONE, hll) IS 'estimated number of distinct values';

-- Error bars and overlap

CREATE FUNCTION hll_bounds(
    hll, confidence double precision DEFAULT 0.95,
    OUT lower double precision, OUT estimate double precision,
    OUT upper double precision
)
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_bounds(hll, double precision)
IS 'estimated number of distinct values, with a confidence interval';

CREATE FUNCTION hll_intersection_cardinality(a hll, b hll)
RETURNS double precision
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_intersection_cardinality(hll, hll)
IS 'estimated number of values in both sketches';

CREATE FUNCTION hll_difference_cardinality(a hll, b hll)
RETURNS double precision
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_difference_cardinality(hll, hll)
IS 'estimated number of values in the first sketch but not the second';

CREATE FUNCTION hll_jaccard(a hll, b hll) RETURNS double precision
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_jaccard(hll, hll)
IS 'estimated size of the intersection over that of the union';

CREATE FUNCTION hll_overlap(
    a hll, b hll, confidence double precision DEFAULT 0.95,
    OUT only_a double precision, OUT only_b double precision,
    OUT common double precision, OUT common_lower double precision,
    OUT common_upper double precision
)
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_overlap(hll, hll, double precision)
IS 'estimated parts of two sketches, with an interval for the common one';

-- Redis

CREATE FUNCTION hll_from_redis(bytea) RETURNS hll
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_from_redis(bytea)
IS 'read the string that GET returns for a PFADD key';

CREATE FUNCTION hll_to_redis(hll) RETURNS bytea
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_to_redis(hll) IS 'write the string that SET accepts';

CREATE FUNCTION hll_redis_add(hll, text) RETURNS hll
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_redis_add(hll, text)
IS 'add an element, hashed as by PFADD';

CREATE FUNCTION hll_redis_add(hll, bytea) RETURNS hll
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_redis_add(hll, bytea)
IS 'add an element, hashed as by PFADD';

-- Describing sketches

CREATE FUNCTION hll_print(hll) RETURNS cstring
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_print(hll)
IS 'modifiers and content, for people to read';

CREATE FUNCTION hll_schema_version(hll) RETURNS integer
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_schema_version(hll) IS 'version of the wire format';

CREATE FUNCTION hll_type(hll) RETURNS integer
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_type(hll)
IS '0 undefined, 1 EMPTY, 2 EXPLICIT, 3 SPARSE or 4 FULL';

CREATE FUNCTION hll_log2m(hll) RETURNS integer
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_log2m(hll) IS 'log2 of the number of registers';

CREATE FUNCTION hll_regwidth(hll) RETURNS integer
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_regwidth(hll) IS 'bits in a register';

CREATE FUNCTION hll_expthresh(hll, OUT specified bigint, OUT effective bigint)
RETURNS record
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_expthresh(hll) IS 'how many values are counted exactly';

CREATE FUNCTION hll_sparseon(hll) RETURNS integer
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_sparseon(hll) IS '1 if the wire format may be SPARSE';

-- Settings

CREATE FUNCTION hll_set_defaults(
    i_log2m integer, i_regwidth integer, i_expthresh bigint,
    i_sparseon integer, OUT o_log2m integer, OUT o_regwidth integer,
    OUT o_expthresh bigint, OUT o_sparseon integer
) RETURNS record
AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE STRICT PARALLEL UNSAFE;
COMMENT ON FUNCTION hll_set_defaults(integer, integer, bigint, integer)
IS 'set the hll.default_* settings and return the old values';

CREATE FUNCTION hll_set_output_version(integer) RETURNS integer
AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE STRICT PARALLEL UNSAFE;
COMMENT ON FUNCTION hll_set_output_version(integer)
IS 'accept version 1, the only one';

CREATE FUNCTION hll_set_max_sparse(integer) RETURNS integer
AS 'MODULE_PATHNAME' LANGUAGE C VOLATILE STRICT PARALLEL UNSAFE;
COMMENT ON FUNCTION hll_set_max_sparse(integer)
IS 'no effect; returns the previous value';

-- Comparing sketches

CREATE FUNCTION hll_eq(hll, hll) RETURNS boolean
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_eq(hll, hll) IS 'equal';

CREATE FUNCTION hll_ne(hll, hll) RETURNS boolean
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_ne(hll, hll) IS 'not equal';

CREATE FUNCTION hll_lt(hll, hll) RETURNS boolean
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_lt(hll, hll) IS 'sorts before';

CREATE FUNCTION hll_le(hll, hll) RETURNS boolean
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_le(hll, hll) IS 'sorts before or equal';

CREATE FUNCTION hll_gt(hll, hll) RETURNS boolean
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_gt(hll, hll) IS 'sorts after';

CREATE FUNCTION hll_ge(hll, hll) RETURNS boolean
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_ge(hll, hll) IS 'sorts after or equal';

CREATE FUNCTION hll_cmp(hll, hll) RETURNS integer
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_cmp(hll, hll) IS 'btree support';

CREATE FUNCTION hll_index_hash(hll) RETURNS integer
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_index_hash(hll) IS 'hash support';

CREATE FUNCTION hll_index_hash_extended(hll, bigint) RETURNS bigint
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_index_hash_extended(hll, bigint) IS 'hash support';

CREATE OPERATOR = (
    LEFTARG = hll, RIGHTARG = hll, FUNCTION = hll_eq,
    COMMUTATOR = =, NEGATOR = <>,
    RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES
);
COMMENT ON OPERATOR = (hll, hll) IS 'equal';

CREATE OPERATOR <> (
    LEFTARG = hll, RIGHTARG = hll, FUNCTION = hll_ne,
    COMMUTATOR = <>, NEGATOR = =,
    RESTRICT = neqsel, JOIN = neqjoinsel
);
COMMENT ON OPERATOR <> (hll, hll) IS 'not equal';

CREATE OPERATOR < (
    LEFTARG = hll, RIGHTARG = hll, FUNCTION = hll_lt,
    COMMUTATOR = >, NEGATOR = >=,
    RESTRICT = scalarltsel, JOIN = scalarltjoinsel
);
COMMENT ON OPERATOR < (hll, hll) IS 'sorts before';

CREATE OPERATOR <= (
    LEFTARG = hll, RIGHTARG = hll, FUNCTION = hll_le,
    COMMUTATOR = >=, NEGATOR = >,
    RESTRICT = scalarlesel, JOIN = scalarlejoinsel
);
COMMENT ON OPERATOR <= (hll, hll) IS 'sorts before or equal';

CREATE OPERATOR > (
    LEFTARG = hll, RIGHTARG = hll, FUNCTION = hll_gt,
    COMMUTATOR = <, NEGATOR = <=,
    RESTRICT = scalargtsel, JOIN = scalargtjoinsel
);
COMMENT ON OPERATOR > (hll, hll) IS 'sorts after';

CREATE OPERATOR >= (
    LEFTARG = hll, RIGHTARG = hll, FUNCTION = hll_ge,
    COMMUTATOR = <=, NEGATOR = <,
    RESTRICT = scalargesel, JOIN = scalargejoinsel
);
COMMENT ON OPERATOR >= (hll, hll) IS 'sorts after or equal';

CREATE OPERATOR CLASS hll_ops DEFAULT FOR TYPE hll USING btree AS
    OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
    FUNCTION 1 hll_cmp(hll, hll);
CREATE OPERATOR CLASS hll_ops DEFAULT FOR TYPE hll USING hash AS
    OPERATOR 1 =,
    FUNCTION 1 hll_index_hash(hll),
    FUNCTION 2 hll_index_hash_extended(hll, bigint);
COMMENT ON OPERATOR CLASS hll_ops USING btree IS 'by content';
COMMENT ON OPERATOR FAMILY hll_ops USING btree IS 'by content';
COMMENT ON OPERATOR CLASS hll_ops USING hash IS 'by content';
COMMENT ON OPERATOR FAMILY hll_ops USING hash IS 'by content';

-- Comparing hashes

CREATE FUNCTION hll_hashval_eq(hll_hashval, hll_hashval) RETURNS boolean
AS 'int8eq' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_hashval_eq(hll_hashval, hll_hashval) IS 'equal';

CREATE FUNCTION hll_hashval_ne(hll_hashval, hll_hashval) RETURNS boolean
AS 'int8ne' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_hashval_ne(hll_hashval, hll_hashval) IS 'not equal';

CREATE FUNCTION hll_hashval_lt(hll_hashval, hll_hashval) RETURNS boolean
AS 'int8lt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_hashval_lt(hll_hashval, hll_hashval) IS 'sorts before';

CREATE FUNCTION hll_hashval_le(hll_hashval, hll_hashval) RETURNS boolean
AS 'int8le' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_hashval_le(hll_hashval, hll_hashval)
IS 'sorts before or equal';

CREATE FUNCTION hll_hashval_gt(hll_hashval, hll_hashval) RETURNS boolean
AS 'int8gt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_hashval_gt(hll_hashval, hll_hashval) IS 'sorts after';

CREATE FUNCTION hll_hashval_ge(hll_hashval, hll_hashval) RETURNS boolean
AS 'int8ge' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_hashval_ge(hll_hashval, hll_hashval)
IS 'sorts after or equal';

CREATE FUNCTION hll_hashval_cmp(hll_hashval, hll_hashval) RETURNS integer
AS 'btint8cmp' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_hashval_cmp(hll_hashval, hll_hashval)
IS 'btree support';

CREATE FUNCTION hll_hashval_index_hash(hll_hashval) RETURNS integer
AS 'hashint8' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_hashval_index_hash(hll_hashval) IS 'hash support';

CREATE FUNCTION hll_hashval_index_hash_extended(hll_hashval, bigint)
RETURNS bigint
AS 'hashint8extended' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_hashval_index_hash_extended(hll_hashval, bigint)
IS 'hash support';

CREATE OPERATOR = (
    LEFTARG = hll_hashval, RIGHTARG = hll_hashval, FUNCTION = hll_hashval_eq,
    COMMUTATOR = =, NEGATOR = <>,
    RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES
);
COMMENT ON OPERATOR = (hll_hashval, hll_hashval) IS 'equal';

CREATE OPERATOR <> (
    LEFTARG = hll_hashval, RIGHTARG = hll_hashval, FUNCTION = hll_hashval_ne,
    COMMUTATOR = <>, NEGATOR = =,
    RESTRICT = neqsel, JOIN = neqjoinsel
);
COMMENT ON OPERATOR <> (hll_hashval, hll_hashval) IS 'not equal';

CREATE OPERATOR < (
    LEFTARG = hll_hashval, RIGHTARG = hll_hashval, FUNCTION = hll_hashval_lt,
    COMMUTATOR = >, NEGATOR = >=,
    RESTRICT = scalarltsel, JOIN = scalarltjoinsel
);
COMMENT ON OPERATOR < (hll_hashval, hll_hashval) IS 'sorts before';

CREATE OPERATOR <= (
    LEFTARG = hll_hashval, RIGHTARG = hll_hashval, FUNCTION = hll_hashval_le,
    COMMUTATOR = >=, NEGATOR = >,
    RESTRICT = scalarlesel, JOIN = scalarlejoinsel
);
COMMENT ON OPERATOR <= (hll_hashval, hll_hashval) IS 'sorts before or equal';

CREATE OPERATOR > (
    LEFTARG = hll_hashval, RIGHTARG = hll_hashval, FUNCTION = hll_hashval_gt,
    COMMUTATOR = <, NEGATOR = <=,
    RESTRICT = scalargtsel, JOIN = scalargtjoinsel
);
COMMENT ON OPERATOR > (hll_hashval, hll_hashval) IS 'sorts after';

CREATE OPERATOR >= (
    LEFTARG = hll_hashval, RIGHTARG = hll_hashval, FUNCTION = hll_hashval_ge,
    COMMUTATOR = <=, NEGATOR = <,
    RESTRICT = scalargesel, JOIN = scalargejoinsel
);
COMMENT ON OPERATOR >= (hll_hashval, hll_hashval) IS 'sorts after or equal';

CREATE OPERATOR CLASS hll_hashval_ops DEFAULT FOR TYPE hll_hashval USING btree AS
    OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
    FUNCTION 1 hll_hashval_cmp(hll_hashval, hll_hashval);
CREATE OPERATOR CLASS hll_hashval_ops DEFAULT FOR TYPE hll_hashval USING hash AS
    OPERATOR 1 =,
    FUNCTION 1 hll_hashval_index_hash(hll_hashval),
    FUNCTION 2 hll_hashval_index_hash_extended(hll_hashval, bigint);
COMMENT ON OPERATOR CLASS hll_hashval_ops USING btree IS 'by content';
COMMENT ON OPERATOR FAMILY hll_hashval_ops USING btree IS 'by content';
COMMENT ON OPERATOR CLASS hll_hashval_ops USING hash IS 'by content';
COMMENT ON OPERATOR FAMILY hll_hashval_ops USING hash IS 'by content';

-- Aggregates

CREATE FUNCTION hll_agg_support(internal) RETURNS internal
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_agg_support(internal) IS 'planner support';

CREATE FUNCTION hll_agg_combine(internal, internal) RETURNS internal
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_agg_combine(internal, internal) IS 'aggregate support';

CREATE FUNCTION hll_agg_serialize(internal) RETURNS bytea
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_agg_serialize(internal) IS 'aggregate support';

CREATE FUNCTION hll_agg_deserialize(bytea, internal) RETURNS internal
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION hll_agg_deserialize(bytea, internal) IS 'aggregate support';

CREATE FUNCTION hll_agg_final(internal) RETURNS hll
AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_agg_final(internal) IS 'aggregate support';

CREATE FUNCTION hll_window_final(internal) RETURNS hll
AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_window_final(internal) IS 'aggregate support';

CREATE FUNCTION hll_count_final(internal) RETURNS bigint
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_count_final(internal) IS 'aggregate support';

CREATE FUNCTION hll_count_window_final(internal) RETURNS bigint
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_count_window_final(internal) IS 'aggregate support';

CREATE FUNCTION hll_redis_final(internal) RETURNS hll
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_redis_final(internal) IS 'aggregate support';

CREATE FUNCTION hll_redis_window_final(internal) RETURNS hll
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_redis_window_final(internal) IS 'aggregate support';

-- A transition function is stable where an hll.default_* setting can fill an
-- omitted modifier. SSPACE is the state of a small group: where groups are many,
-- most are small, and a larger figure would make the planner sort.

CREATE FUNCTION hll_add_trans(internal, hll_hashval) RETURNS internal
AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE SUPPORT hll_agg_support;
COMMENT ON FUNCTION hll_add_trans(internal, hll_hashval) IS 'aggregate support';
CREATE FUNCTION hll_add_push(internal, hll_hashval) RETURNS internal
AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_add_push(internal, hll_hashval) IS 'aggregate support';
CREATE FUNCTION hll_add_pop(internal, hll_hashval) RETURNS internal
AS 'MODULE_PATHNAME', 'hll_window_inverse' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_add_pop(internal, hll_hashval) IS 'aggregate support';
CREATE AGGREGATE hll_add_agg(hll_hashval) (
    STYPE = internal, SSPACE = 256, PARALLEL = SAFE,
    SFUNC = hll_add_trans, FINALFUNC = hll_agg_final,
    COMBINEFUNC = hll_agg_combine,
    SERIALFUNC = hll_agg_serialize, DESERIALFUNC = hll_agg_deserialize,
    MSTYPE = internal, MFINALFUNC = hll_window_final,
    MSFUNC = hll_add_push, MINVFUNC = hll_add_pop
);
COMMENT ON AGGREGATE hll_add_agg(hll_hashval) IS 'sketch of the hashes';

CREATE FUNCTION hll_add_trans(internal, hll_hashval, integer) RETURNS internal
AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE SUPPORT hll_agg_support;
COMMENT ON FUNCTION hll_add_trans(internal, hll_hashval, integer)
IS 'aggregate support';
CREATE FUNCTION hll_add_push(internal, hll_hashval, integer) RETURNS internal
AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_add_push(internal, hll_hashval, integer)
IS 'aggregate support';
CREATE FUNCTION hll_add_pop(internal, hll_hashval, integer) RETURNS internal
AS 'MODULE_PATHNAME', 'hll_window_inverse' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_add_pop(internal, hll_hashval, integer)
IS 'aggregate support';
CREATE AGGREGATE hll_add_agg(hll_hashval, integer) (
    STYPE = internal, SSPACE = 256, PARALLEL = SAFE,
    SFUNC = hll_add_trans, FINALFUNC = hll_agg_final,
    COMBINEFUNC = hll_agg_combine,
    SERIALFUNC = hll_agg_serialize, DESERIALFUNC = hll_agg_deserialize,
    MSTYPE = internal, MFINALFUNC = hll_window_final,
    MSFUNC = hll_add_push, MINVFUNC = hll_add_pop
);
COMMENT ON AGGREGATE hll_add_agg(hll_hashval, integer)
IS 'sketch of the hashes, with the given log2m';

CREATE FUNCTION hll_add_trans(internal, hll_hashval, integer, integer)
RETURNS internal
AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE SUPPORT hll_agg_support;
COMMENT ON FUNCTION hll_add_trans(internal, hll_hashval, integer, integer)
IS 'aggregate support';
CREATE FUNCTION hll_add_push(internal, hll_hashval, integer, integer)
RETURNS internal
AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_add_push(internal, hll_hashval, integer, integer)
IS 'aggregate support';
CREATE FUNCTION hll_add_pop(internal, hll_hashval, integer, integer)
RETURNS internal
AS 'MODULE_PATHNAME', 'hll_window_inverse' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_add_pop(internal, hll_hashval, integer, integer)
IS 'aggregate support';
CREATE AGGREGATE hll_add_agg(hll_hashval, integer, integer) (
    STYPE = internal, SSPACE = 256, PARALLEL = SAFE,
    SFUNC = hll_add_trans, FINALFUNC = hll_agg_final,
    COMBINEFUNC = hll_agg_combine,
    SERIALFUNC = hll_agg_serialize, DESERIALFUNC = hll_agg_deserialize,
    MSTYPE = internal, MFINALFUNC = hll_window_final,
    MSFUNC = hll_add_push, MINVFUNC = hll_add_pop
);
COMMENT ON AGGREGATE hll_add_agg(hll_hashval, integer, integer)
IS 'sketch of the hashes, with the given log2m, regwidth';

CREATE FUNCTION hll_add_trans(internal, hll_hashval, integer, integer, bigint)
RETURNS internal
AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE SUPPORT hll_agg_support;
COMMENT ON FUNCTION hll_add_trans(internal, hll_hashval, integer, integer, bigint)
IS 'aggregate support';
CREATE FUNCTION hll_add_push(internal, hll_hashval, integer, integer, bigint)
RETURNS internal
AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_add_push(internal, hll_hashval, integer, integer, bigint)
IS 'aggregate support';
CREATE FUNCTION hll_add_pop(internal, hll_hashval, integer, integer, bigint)
RETURNS internal
AS 'MODULE_PATHNAME', 'hll_window_inverse' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_add_pop(internal, hll_hashval, integer, integer, bigint)
IS 'aggregate support';
CREATE AGGREGATE hll_add_agg(hll_hashval, integer, integer, bigint) (
    STYPE = internal, SSPACE = 256, PARALLEL = SAFE,
    SFUNC = hll_add_trans, FINALFUNC = hll_agg_final,
    COMBINEFUNC = hll_agg_combine,
    SERIALFUNC = hll_agg_serialize, DESERIALFUNC = hll_agg_deserialize,
    MSTYPE = internal, MFINALFUNC = hll_window_final,
    MSFUNC = hll_add_push, MINVFUNC = hll_add_pop
);
COMMENT ON AGGREGATE hll_add_agg(hll_hashval, integer, integer, bigint)
IS 'sketch of the hashes, with the given log2m, regwidth, expthresh';

CREATE FUNCTION hll_add_trans(
    internal, hll_hashval, integer, integer, bigint, integer
) RETURNS internal
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE SUPPORT hll_agg_support;
COMMENT ON FUNCTION hll_add_trans(internal, hll_hashval, integer, integer, bigint, integer)
IS 'aggregate support';
CREATE FUNCTION hll_add_push(
    internal, hll_hashval, integer, integer, bigint, integer
) RETURNS internal
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_add_push(internal, hll_hashval, integer, integer, bigint, integer)
IS 'aggregate support';
CREATE FUNCTION hll_add_pop(
    internal, hll_hashval, integer, integer, bigint, integer
) RETURNS internal
AS 'MODULE_PATHNAME', 'hll_window_inverse' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_add_pop(internal, hll_hashval, integer, integer, bigint, integer)
IS 'aggregate support';
CREATE AGGREGATE hll_add_agg(hll_hashval, integer, integer, bigint, integer) (
    STYPE = internal, SSPACE = 256, PARALLEL = SAFE,
    SFUNC = hll_add_trans, FINALFUNC = hll_agg_final,
    COMBINEFUNC = hll_agg_combine,
    SERIALFUNC = hll_agg_serialize, DESERIALFUNC = hll_agg_deserialize,
    MSTYPE = internal, MFINALFUNC = hll_window_final,
    MSFUNC = hll_add_push, MINVFUNC = hll_add_pop
);
COMMENT ON AGGREGATE hll_add_agg(hll_hashval, integer, integer, bigint, integer)
IS 'sketch of the hashes, with the given log2m, regwidth, expthresh, sparseon';

CREATE FUNCTION hll_add_value_trans(internal, "any") RETURNS internal
AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE SUPPORT hll_agg_support;
COMMENT ON FUNCTION hll_add_value_trans(internal, "any") IS 'aggregate support';
CREATE FUNCTION hll_add_value_push(internal, "any") RETURNS internal
AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_add_value_push(internal, "any") IS 'aggregate support';
CREATE FUNCTION hll_add_value_pop(internal, "any") RETURNS internal
AS 'MODULE_PATHNAME', 'hll_window_inverse' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_add_value_pop(internal, "any") IS 'aggregate support';
CREATE AGGREGATE hll_add_agg("any") (
    STYPE = internal, SSPACE = 256, PARALLEL = SAFE,
    SFUNC = hll_add_value_trans, FINALFUNC = hll_agg_final,
    COMBINEFUNC = hll_agg_combine,
    SERIALFUNC = hll_agg_serialize, DESERIALFUNC = hll_agg_deserialize,
    MSTYPE = internal, MFINALFUNC = hll_window_final,
    MSFUNC = hll_add_value_push, MINVFUNC = hll_add_value_pop
);
COMMENT ON AGGREGATE hll_add_agg("any")
IS 'sketch of the values, hashed as by hll_hash';

CREATE FUNCTION hll_union_trans(internal, hll) RETURNS internal
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE SUPPORT hll_agg_support;
COMMENT ON FUNCTION hll_union_trans(internal, hll) IS 'aggregate support';
CREATE FUNCTION hll_union_push(internal, hll) RETURNS internal
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_union_push(internal, hll) IS 'aggregate support';
CREATE FUNCTION hll_union_pop(internal, hll) RETURNS internal
AS 'MODULE_PATHNAME', 'hll_window_inverse' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_union_pop(internal, hll) IS 'aggregate support';
CREATE AGGREGATE hll_union_agg(hll) (
    STYPE = internal, SSPACE = 256, PARALLEL = SAFE,
    SFUNC = hll_union_trans, FINALFUNC = hll_agg_final,
    COMBINEFUNC = hll_agg_combine,
    SERIALFUNC = hll_agg_serialize, DESERIALFUNC = hll_agg_deserialize,
    MSTYPE = internal, MFINALFUNC = hll_window_final,
    MSFUNC = hll_union_push, MINVFUNC = hll_union_pop
);
COMMENT ON AGGREGATE hll_union_agg(hll) IS 'union of the sketches';

CREATE FUNCTION hll_count_trans(internal, "any") RETURNS internal
AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE SUPPORT hll_agg_support;
COMMENT ON FUNCTION hll_count_trans(internal, "any") IS 'aggregate support';
CREATE FUNCTION hll_count_push(internal, "any") RETURNS internal
AS 'MODULE_PATHNAME' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_count_push(internal, "any") IS 'aggregate support';
CREATE FUNCTION hll_count_pop(internal, "any") RETURNS internal
AS 'MODULE_PATHNAME', 'hll_window_inverse' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_count_pop(internal, "any") IS 'aggregate support';
CREATE AGGREGATE hll_count_distinct("any") (
    STYPE = internal, SSPACE = 256, PARALLEL = SAFE,
    SFUNC = hll_count_trans, FINALFUNC = hll_count_final,
    COMBINEFUNC = hll_agg_combine,
    SERIALFUNC = hll_agg_serialize, DESERIALFUNC = hll_agg_deserialize,
    MSTYPE = internal, MFINALFUNC = hll_count_window_final,
    MSFUNC = hll_count_push, MINVFUNC = hll_count_pop
);
COMMENT ON AGGREGATE hll_count_distinct("any")
IS 'approximate count(DISTINCT value)';

CREATE FUNCTION hll_count_trans(internal, "any", integer) RETURNS internal
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE SUPPORT hll_agg_support;
COMMENT ON FUNCTION hll_count_trans(internal, "any", integer)
IS 'aggregate support';
CREATE FUNCTION hll_count_push(internal, "any", integer) RETURNS internal
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_count_push(internal, "any", integer)
IS 'aggregate support';
CREATE FUNCTION hll_count_pop(internal, "any", integer) RETURNS internal
AS 'MODULE_PATHNAME', 'hll_window_inverse' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_count_pop(internal, "any", integer)
IS 'aggregate support';
CREATE AGGREGATE hll_count_distinct("any", integer) (
    STYPE = internal, SSPACE = 256, PARALLEL = SAFE,
    SFUNC = hll_count_trans, FINALFUNC = hll_count_final,
    COMBINEFUNC = hll_agg_combine,
    SERIALFUNC = hll_agg_serialize, DESERIALFUNC = hll_agg_deserialize,
    MSTYPE = internal, MFINALFUNC = hll_count_window_final,
    MSFUNC = hll_count_push, MINVFUNC = hll_count_pop
);
COMMENT ON AGGREGATE hll_count_distinct("any", integer)
IS 'approximate count(DISTINCT value), with the given log2m';

CREATE FUNCTION hll_redis_trans(internal, text) RETURNS internal
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE SUPPORT hll_agg_support;
COMMENT ON FUNCTION hll_redis_trans(internal, text) IS 'aggregate support';
CREATE FUNCTION hll_redis_push(internal, text) RETURNS internal
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_redis_push(internal, text) IS 'aggregate support';
CREATE FUNCTION hll_redis_pop(internal, text) RETURNS internal
AS 'MODULE_PATHNAME', 'hll_window_inverse' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_redis_pop(internal, text) IS 'aggregate support';
CREATE AGGREGATE hll_redis_add_agg(text) (
    STYPE = internal, SSPACE = 256, PARALLEL = SAFE,
    SFUNC = hll_redis_trans, FINALFUNC = hll_redis_final,
    COMBINEFUNC = hll_agg_combine,
    SERIALFUNC = hll_agg_serialize, DESERIALFUNC = hll_agg_deserialize,
    MSTYPE = internal, MFINALFUNC = hll_redis_window_final,
    MSFUNC = hll_redis_push, MINVFUNC = hll_redis_pop
);
COMMENT ON AGGREGATE hll_redis_add_agg(text)
IS 'sketch of the elements, hashed as by PFADD';

CREATE FUNCTION hll_redis_trans(internal, bytea) RETURNS internal
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE SUPPORT hll_agg_support;
COMMENT ON FUNCTION hll_redis_trans(internal, bytea) IS 'aggregate support';
CREATE FUNCTION hll_redis_push(internal, bytea) RETURNS internal
AS 'MODULE_PATHNAME' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_redis_push(internal, bytea) IS 'aggregate support';
CREATE FUNCTION hll_redis_pop(internal, bytea) RETURNS internal
AS 'MODULE_PATHNAME', 'hll_window_inverse' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION hll_redis_pop(internal, bytea) IS 'aggregate support';
CREATE AGGREGATE hll_redis_add_agg(bytea) (
    STYPE = internal, SSPACE = 256, PARALLEL = SAFE,
    SFUNC = hll_redis_trans, FINALFUNC = hll_redis_final,
    COMBINEFUNC = hll_agg_combine,
    SERIALFUNC = hll_agg_serialize, DESERIALFUNC = hll_agg_deserialize,
    MSTYPE = internal, MFINALFUNC = hll_redis_window_final,
    MSFUNC = hll_redis_push, MINVFUNC = hll_redis_pop
);
COMMENT ON AGGREGATE hll_redis_add_agg(bytea)
IS 'sketch of the elements, hashed as by PFADD';
