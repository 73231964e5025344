"""Statements give what they give on postgresql-hll, or differ as listed."""

import itertools
import random

import psycopg
import pytest

from support import sketch

OLD_DEFAULTS = "SELECT hll_set_defaults(11, 5, -1, 1)"
REFUSED = "refused"

UNDEFINED = r"'\x108b7f'::hll"
SKETCHES = [UNDEFINED, "hll_empty()", sketch(1, 1), sketch(1, 9),
            sketch(1, 10), sketch(1, 100), sketch(1, 160), sketch(1, 161),
            sketch(100, 600), sketch(1, 9000)]
OTHER_SHAPES = [
    "hll_empty(4)", "hll_empty(17, 7)", "hll_empty(10, 1, 8192)",
    "hll_empty(12, 4, 0, 0)", sketch(1, 500, 5, 3),
    sketch(1, 5, 6, 5, 0), sketch(1, 1001, 8, 4, 1024, 0),
    sketch(1, 9000, 14, 6), sketch(1, 900, 17, 5, 4, 1)]


@pytest.fixture
def both(db, incumbent):
    db.execute(OLD_DEFAULTS)
    return db, incumbent


def outcome(connection, query):
    """The rows as text, or REFUSED."""
    try:
        result = connection.execute(query).pgresult
    except psycopg.Error:
        assert not connection.broken, query
        return REFUSED
    return [[result.get_value(row, column) for column in range(result.nfields)]
            for row in range(result.ntuples)]


def assert_same(both, queries):
    ours, theirs = both
    for query in queries:
        expected = outcome(theirs, query)
        assert expected != REFUSED, query
        assert outcome(ours, query) == expected, query


@pytest.mark.parametrize("function", [
    "hll_print", "hll_schema_version", "hll_type", "hll_log2m", "hll_regwidth",
    "hll_expthresh", "hll_sparseon", "hll_send", "hll_hash_any"])
def test_functions_of_one_sketch(both, function):
    assert_same(both, (f"SELECT {function}({s})"
                       for s in SKETCHES + OTHER_SHAPES + ["NULL::hll"]))


def test_functions_of_two_sketches(both):
    assert_same(both, (
        f"""SELECT hll_union(a, b), a || b, hll_eq(a, b), a = b, hll_ne(a, b),
                   a <> b, (SELECT hll_union_agg(s)
                            FROM unnest(ARRAY[a, NULL, b]) s)
            FROM (SELECT {a}, {b}) t(a, b)"""
        for a, b in itertools.product(SKETCHES, repeat=2)))


def test_adding(both):
    assert_same(both, (
        f"""SELECT hll_add(s, h), s || h, h || s, h = h, h <> 1::hll_hashval
            FROM (SELECT {s}, {h}) t(s, h)"""
        for s in SKETCHES + OTHER_SHAPES
        for h in ("hll_hash_bigint(1)", "hll_hash_text('')",
                  "(-1)::hll_hashval", "5000000000::hll_hashval")))


def test_exact_counts(both):
    assert_same(both, (f"SELECT hll_cardinality({s}), #{s}"
                       for s in SKETCHES[:7] + ["NULL::hll"]))


def test_aggregates(both):
    source = """(SELECT i % 7, nullif(i, 5) FROM generate_series(1, 3000) i)
                t(day, id)"""
    assert_same(both, [
        f"""SELECT day, hll_add_agg(hll_hash_integer(id){modifiers})
            FROM {source} GROUP BY ROLLUP (day) ORDER BY day"""
        for modifiers in ("", ", 10", ", 10, 4", ", 10, 4, 512",
                          ", 10, 4, 0, 0")
    ] + [
        f"""SELECT hll_union_agg(hll_add_agg(hll_hash_integer(id)))
                   OVER (ORDER BY day ROWS 2 PRECEDING)
            FROM {source} GROUP BY day ORDER BY day""",
        "SELECT hll_add_agg(NULL::hll_hashval, 9) FROM generate_series(1, 3)"])


def test_settings(both):
    assert_same(both, [
        "SELECT * FROM hll_set_defaults(12, 4, 64, 0)",
        "SELECT hll_empty(), hll_empty(9), hll_add_agg('1')",
        "CREATE TABLE t (a hll, b hll(10), c hll(10, 3), d hll(10, 3, 2))",
        """SELECT format_type(atttypid, atttypmod) FROM pg_attribute
           WHERE attrelid = 't'::regclass ORDER BY attnum""",
        "SELECT o_log2m, o_expthresh FROM hll_set_defaults(11, 5, -1, 1)",
        "SELECT hll_set_output_version(1)", "SELECT hll_set_max_sparse(0)",
        "SELECT hll_set_max_sparse(100)", "SELECT hll_set_max_sparse(-1)",
        "SHOW hll.force_groupagg", "SET hll.force_groupagg = on",
        "SHOW hll.force_groupagg"])


@pytest.mark.parametrize("expression", [
    "hll_set_output_version(2)", "hll_set_max_sparse(-2)",
    "hll_set_defaults(11, 5, 3, 1)", "hll_empty(11, 5, -2)",
    "hll_empty(11, 5, -1, 2)", "1234 || hll_empty()", "hll_empty() || 1234",
    "hll_add(hll_empty(), 1234)", "hll_add_agg(1234, 11)",
    r"hll_cardinality('\xDEADBEEF')", "hll_hash_any('a')",
    "hll_add_agg('a')", "'a'::hll_hashval", "NULL::hll(11, 5, -1, 1, 0)"])
def test_both_refuse(both, expression):
    assert [outcome(c, f"SELECT {expression}") for c in both] == [REFUSED] * 2


@pytest.mark.parametrize("log2m", [4, 5, 6, 7, 11, 14])
def test_classic_cardinality(db, incumbent, log2m):
    """Every branch: linear counting, the raw mean, and the large range."""
    for regwidth, load in itertools.product((3, 4, 5), (0.1, 1, 2.4, 2.7, 9)):
        s = sketch(1, int(load * 2 ** log2m), log2m, regwidth, 0)
        assert db.value(f"SELECT hll_cardinality_classic({s})") == (
            pytest.approx(incumbent.value(f"SELECT #{s}"), rel=1e-12)), s


def test_classic_cardinality_does_not_overflow(db):
    count = db.value(f"SELECT hll_cardinality_classic({sketch(1, 100000)})")
    assert count == pytest.approx(100000, rel=0.025)


def test_typed_hashes(both):
    generator = random.Random(1)
    values = [("boolean", "true"), ("boolean", "false")]
    for name, bits in ("smallint", 15), ("integer", 31), ("bigint", 63):
        values += [(name, number) for number in (
            0, -1, -2 ** bits, 2 ** bits - 1, generator.getrandbits(bits))]
    for size in range(35):
        values += [("bytea", r"\x" + generator.randbytes(size).hex()),
                   ("text", "".join(generator.choices("abé€ ", k=size)))]
    assert_same(both, (
        f"""SELECT hll_hash_{name}(v), hll_hash_{name}(v, seed),
                   hll_hash_any(v), hll_hash_any(v, seed)
            FROM unnest(ARRAY['{value}', NULL]::{name}[]) v,
                 unnest(ARRAY[0, 1, 123, 2147483647, -1, NULL]) seed"""
        for name, value in values))


ANY_VALUES = {
    '"char"': "é", "name": "a name", "oid": "4000000000", "xid": "7",
    "real": "-1.5", "float8": "-0", "numeric": "1.50", "money": "-1.25",
    "char(5)": "ab", "varchar": "ab ", "date": "1999-01-02", "time": "01:02",
    "timetz": "01:02+03", "timestamp": "2020-01-02 03:04",
    "timestamptz": "1970-01-02 03:04+05", "interval": "1 mon -2 days 3 s",
    "uuid": "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", "inet": "10.0.0.1/8",
    "cidr": "2001:db8::/32", "macaddr": "08:00:2b:01:02:03", "bit(3)": "101",
    "varbit": "101010101", "json": '{"a": 1}', "jsonb": '{"a": [1, null]}',
    "point": "(1,2)", "box": "(1,2),(3,4)", "circle": "<(1,2),3>",
    "polygon": "(1,2),(3,4),(0,9)", "tid": "(1,2)", "pg_lsn": "1/2",
    "tsvector": "a b", "int4range": "[1,5)", "integer[]": "{1,NULL,3}",
    "text[]": "{{a},{b}}", "hll_hashval": "-5", "regclass": "pg_class",
    "positive": "5", "moment": "01:02+03"}


def test_hash_any_by_type(both):
    assert_same(both, [
        "CREATE DOMAIN positive AS integer; CREATE DOMAIN moment AS timetz",
        """CREATE TABLE long AS SELECT repeat('ab', 9000) AS compressed,
               string_agg(md5(i::text), '') AS external, 'a'::text AS short
           FROM generate_series(1, 900) i""",
        """SELECT hll_hash_any(compressed), hll_hash_any(external),
                  hll_hash_text(external), hll_hash_any(short) FROM long"""
    ] + [f"""SELECT hll_hash_any('{value}'::{name}, seed)
             FROM unnest(ARRAY[0, 8, 123, -1]) seed"""
         for name, value in ANY_VALUES.items()])


# Calls of the incumbent's signatures, as a template and typed arguments.
HASH = "77", "hll_hashval"
SKETCH = r"\x128b7f000000000000004d", "hll"
MODIFIERS = [("10", "integer"), ("4", "integer"), ("16", "bigint"),
             ("0", "integer")]
SEED = "123", "integer"
CALLS = [
    *[(f"{name}(%s)", [SKETCH]) for name in (
        "hll_cardinality", "hll_union_agg", "hll_print", "hll_schema_version",
        "hll_type", "hll_log2m", "hll_regwidth", "hll_expthresh",
        "hll_sparseon", "#")],
    *[(template, [SKETCH, SKETCH]) for template in (
        "hll_union(%s, %s)", "hll_eq(%s, %s)", "hll_ne(%s, %s)", "%s || %s",
        "%s = %s", "%s <> %s", "coalesce(%s, %s)")],
    *[(template, [HASH, HASH]) for template in (
        "%s = %s", "%s <> %s", "coalesce(%s, %s)", "ARRAY[%s, %s]",
        "%s || %s", "hll_add_agg(CASE WHEN true THEN %s ELSE %s END)")],
    ("hll_add(%s, %s)", [SKETCH, HASH]), ("%s || %s", [SKETCH, HASH]),
    ("%s || %s", [HASH, SKETCH]), ("%s::hll_hashval", [("77", "integer")]),
    ("%s::hll_hashval", [("77", "bigint")]), ("hll_hashval(%s)", [HASH]),
    ("%s::hll", [(SKETCH[0], "bytea")]), ("%s::hll", [(SKETCH[0], "text")]),
    ("%s::hll(11, 5)", [SKETCH]), ("%s::text", [HASH]),
    ("%s || %s", [("a", "text"), ("1", "integer")]),
    ("%s || %s", [("a", "text"), SKETCH]), ("%s || %s", [HASH, ("a", "text")]),
    ("#%s", [("((0,0),(1,1))", "path")]), ("%s < %s", [SEED, SEED]),
    *[(f"hll_empty({', '.join(['%s'] * n)})", MODIFIERS[:n])
      for n in range(1, 5)],
    *[(f"hll_add_agg(%s{', %s' * n})", [HASH] + MODIFIERS[:n])
      for n in range(5)],
    *[(f"hll_hash_{name}(%s{', %s' * n})",
       [("1", "integer" if name == "any" else name), SEED][:n + 1])
      for name in ("boolean", "smallint", "integer", "bigint", "bytea", "text",
                   "any") for n in range(2)]]


def resolve(connection, template, arguments, spellings):
    """The parameter types, result type and value of one spelling of a call."""
    words, parameters = [], []
    for (value, type_name), spelling in zip(arguments, spellings):
        if spelling == "parameter":
            parameters.append(value.encode())
        words.append({"typed": f"'{value}'::{type_name}", "null": "NULL",
                      "literal": f"'{value}'",
                      "parameter": f"${len(parameters)}"}[spelling])
    query = "SELECT " + template % tuple(words)
    libpq = connection.pgconn
    if libpq.prepare(b"", query.encode()).error_message:
        return REFUSED
    shape = libpq.describe_prepared(b"")
    types = [*map(shape.param_type, range(shape.nparams)), shape.ftype(0)]
    result = libpq.exec_prepared(b"", parameters)
    if result.error_message:
        return REFUSED
    return (connection.value("SELECT %s::oid[]::regtype[]::text", [types]),
            result.get_value(0, 0))


def test_untyped_arguments(both):
    """Whatever runs there means the same here, but for the rules on NULL."""
    compared = 0
    for template, arguments in CALLS:
        for spellings in itertools.product(
                ("typed", "literal", "null", "parameter"),
                repeat=len(arguments)):
            if "null" in spellings[1:] and template.startswith("hll_add_agg"):
                continue
            ours, theirs = (resolve(c, template, arguments, spellings)
                            for c in both)
            if theirs == REFUSED:
                continue
            compared += 1
            case = template, arguments, spellings
            assert ours != REFUSED, case
            if "null" in spellings and theirs[0].endswith("hll}"):
                assert ours[0] == theirs[0], case
            else:
                assert ours == theirs, case
    assert compared > 1000


def test_plpgsql_assignment_still_parses_digits(both):
    assert_same(both, [
        """CREATE FUNCTION parsed(digits text) RETURNS hll_hashval
           LANGUAGE plpgsql AS 'BEGIN RETURN digits; END'""",
        "SELECT parsed('77')"])


ONE = r"'\x128b7f000000000000004d'::hll"


@pytest.mark.parametrize("expression, there, here", [
    (f"{ONE} || NULL::hll = {ONE}", None, b"t"),
    (f"hll_add({ONE}, NULL) = {ONE}", None, b"t"),
    ("hll_log2m(hll_add(NULL, '77'))", None, b"14"),
    ("#hll_add_agg('77') FILTER (WHERE false)", None, b"0"),
    ("#hll_union_agg(NULL::hll)", None, b"0"),
    (f"hll_log2m({ONE} || {sketch(1, 2, 12)})", REFUSED, b"11"),
    ("hll_log2m(hll_empty()::hll(12))", REFUSED, b"12"),
    ("'77'::text::hll_hashval = '77'", b"t", b"f"),
    ("hll_log2m(hll_empty(2))", b"2", REFUSED),
    ("hll_empty(11, 0) IS NULL", b"f", REFUSED),
    (r"hll('\x118b7f'::bytea) IS NULL", b"f", REFUSED),
    ("hll_log2m(hll_empty(20, 8, 131072))", REFUSED, b"20"),
    ("hll_add_agg('77', 11, 5, -1, NULL) IS NULL", b"f", REFUSED),
    ("hll_log2m(hll_add_agg('77', m)) FROM unnest('{12,10}'::int[]) m",
     b"12", b"10"),
    (r"'\xff'::bytea::hll IS NULL", b"f", REFUSED),
    ("hll_hash_bigint(1, 8) IS NULL", b"f", REFUSED),
    (rf"hll_type('\x128b41{1 << 40:016x}{2 << 40:016x}')", b"2", b"3"),
    (r"hll_print('\x138b4000050003')::text ~ ' 0:  5 '", b"f", b"t"),
    (f"hll_type({sketch(1, 200)}) FROM hll_set_max_sparse(0)", b"4", b"3"),
    (f"hll_print({sketch(1, 50, 4)})::text ~ ' 0: '", b"f", b"t"),
    ("hll_hash_any('ab'::cstring) = hll_hash_text('ab')", b"f", b"t"),
    (r"""hll_hash_any('01:02:03:04:05:06:07:08'::macaddr8)
         = hll_hash_bytea('\x0102030405060708')""", b"f", b"t")])
def test_listed_differences(both, expression, there, here):
    assert [outcome(c, f"SELECT {expression}") for c in both] == [
        value if value == REFUSED else [[value]] for value in (here, there)]


def test_client_settings_change_nothing_here(both):
    query = """SELECT hll_empty()::text = '\\x118b7f',
                      hll_hash_any('é'::name) = hll_hash_text('é')"""
    for connection in both:
        connection.execute("SET bytea_output = escape")
        connection.execute("SET client_encoding = LATIN1")
    assert [c.row(query) for c in both] == [(True, True), (False, False)]


def test_omitted_modifiers_are_not_immutable_here(both):
    query = """CREATE TABLE t (h hll_hashval, s hll GENERATED ALWAYS
               AS (hll_empty(%s) || h) STORED)"""
    assert [outcome(c, query % "11") for c in both] == [REFUSED, []]
    assert outcome(both[0], query % "11, 5, -1, 1") == []
