"""While a sketch is exact, hll_count_distinct equals count(DISTINCT)."""

import itertools
import random

import pytest

from support import PARALLEL, SERIAL, Connection, create_caseless

TYPES = """
    CREATE EXTENSION citext;
    CREATE TYPE mood AS ENUM ('sad', 'Sad', 'sad ', '');
    CREATE TYPE pair AS (a numeric, dropped integer, b text);
    ALTER TYPE pair DROP ATTRIBUTE dropped;
    CREATE DOMAIN amount AS numeric;
    CREATE DOMAIN amounts AS amount[]"""


def spellings(*parts):
    """Every string made of one choice from each list of words."""
    return ["".join(words) for words in itertools.product(
        *(part.split("|") for part in parts))]


def whole_numbers(bits):
    """The extremes, and numbers whose halves fold or cancel."""
    generator = random.Random(bits)
    half = 2 ** (bits // 2)
    numbers = [generator.getrandbits(bits - 1) for _ in range(50)]
    numbers += [a * half + b for a in range(4) for b in range(4)]
    numbers += [2 ** bit for bit in range(bits - 1)] + [2 ** (bits - 1) - 1]
    return [f"{sign}{n}" for n in numbers for sign in "+-"] + [
        f"-{2 ** (bits - 1)}"]


SPECIAL = ["NaN", "Infinity", "-Infinity"]
FLOATS = SPECIAL + ["-NaN"] + spellings(
    "|-", "0|1|1.5|0.1|16777216|16777217|9223372036854775807", "|e-9|e9")
DECIMALS = SPECIAL + spellings(
    "|-", "0|1|10|10000|100000001|9223372036854775807|9223372036854775808|"
    "18446744073709551617", f"|.0|.0001|.00010|.5|.5{'0' * 70}",
    "|e4|e-4|e16|e-300|e300")
WORDS = spellings("| ", "|a|A|ab|ba|é|É|e\u0301|ß|ss|" + "long" * 5, "| |  ")
DAYS = "2000-01-01|2000-01-02|1999-12-31|0044-03-15"
MOMENTS = ["infinity", "-infinity"] + spellings(
    DAYS, " 00:00| 24:00| 01:00| 00:00:00.000001", "+00|+01")
JSON = '1|1.0|-1|"1"|true|false|null|"null"|""|[]|{}|[1]|[[1]]|[1.00]|[[],1]'
NUMBERS = "1|1.0|-1|0|NULL"
RANGES = ["empty"] + spellings("[|(", "|0|1|1.0", ",", "|1|2|2.00", "]|)")

VALUES = {
    "smallint": whole_numbers(16), "integer": whole_numbers(32),
    "bigint": whole_numbers(64), "xid8": ["1", "01", "4294967297"],
    "oid": ["1", "-1", "4294967295"], "boolean": ["t", "yes", "f"],
    "money": ["1", "1.00", "-1", "0.01"], "pg_lsn": spellings("0|1", "/0|/1"),
    "real": FLOATS, "float8": FLOATS, "numeric": DECIMALS, "amount": DECIMALS,
    "text": WORDS, "varchar": WORDS, "char(30)": WORDS, "bpchar": WORDS,
    "name": WORDS, '"char"': WORDS, "citext": WORDS,
    "text COLLATE caseless": WORDS, "bpchar COLLATE caseless": WORDS,
    "name COLLATE caseless": WORDS, 'citext COLLATE "C"': WORDS,
    "text[] COLLATE caseless": spellings("{a|{A|{b", "}|,é}|,É}"),
    "bytea": spellings(r"\x", "|00|0000|01", "|00|ff|FF"),
    "mood": ["sad", "Sad", "sad ", ""],
    "uuid": spellings(*["00000000|0000000a|0000000A"] * 4),
    "date": MOMENTS + ["294276-12-31", "294277-01-01", "5874897-12-31"],
    "timestamp": MOMENTS, "timestamptz": MOMENTS,
    "time": spellings("00|12|24", ":00|:00:00.0"),
    "timetz": spellings("00|01|24", ":00", "+00|-00|+01|-01"),
    "interval": spellings("0|1|-1|12|7116000", " mon ", "0|1|30|-30|360",
                          " days ", "0|24|-24|720", " hours ", "0|1", " us"),
    "inet": spellings("10.0.0.0|10.0.0.1|a00::|::ffff:10.0.0.1", "|/8|/32"),
    "cidr": spellings("10.0.0.0|a00::", "|/8|/32"),
    "macaddr": spellings("00|0a|0A", ":00:00:00:00:", "00|0a"),
    "macaddr8": spellings("00:00:0a:", "|ff:fe:|00:00:", "00:00:", "00|0a"),
    "varbit": spellings("|0|1", "|0|1", "|0|0000000"),
    "bit(2)": spellings("0|1", "0|1"), "tid": spellings("(1|(2", ",1)|,2)"),
    "jsonb": spellings(JSON) + spellings("[", JSON, ",", JSON, "]")
    + spellings('{"a":|{"b":', JSON, ',"a":|,"b":', JSON, "}"),
    "numeric[]": ["{}", "{{1},{0}}", "{{1,0}}", "{{1.0,0}}"]
    + spellings("|[0:1]=|[1:2]=", "{", NUMBERS, ",", NUMBERS, "}"),
    "amounts": spellings("{", NUMBERS, "}"),
    "text[]": spellings("{", '""|a|ab|NULL', ",", '""|b|ab|"NULL"|NULL', "}"),
    "pair": spellings("(", "|0|1|1.0|-1", ",", '|""|1|a', ")"),
    "pair[]": spellings('{NULL|{"(,)"|{"(1,a)"|{"(1.0,a)"', "}|,NULL}"),
    "numrange": RANGES,
    "int4range": spellings("[|(", "|0|1", ",", "|1|2", "]|)"),
    "nummultirange": ["{}"] + spellings(
        "{", "|".join(RANGES), "}|,[2,3)}|,[2.0,3]}"),
    "hll_hashval": ["0", "-0", "1", "4294967296"]}


@pytest.fixture
def typed(db):
    db.execute(TYPES)
    return db


@pytest.mark.parametrize("column", VALUES)
def test_counts_as_count_distinct(typed, column):
    if "caseless" in column:
        create_caseless(typed)
    typed.execute(f"CREATE TABLE t (v {column})")
    with typed.cursor().copy("COPY t FROM STDIN") as copy:
        for value in VALUES[column] * 2 + [None]:
            copy.write_row([value])

    exact, *others = typed.row("""
        SELECT count(DISTINCT v), hll_count_distinct(v), #hll_add_agg(v),
               count(DISTINCT hll_hash(v)) FROM t""")
    assert exact > 1 and others == [exact] * 3
    assert typed.rows("""SELECT v::text FROM t GROUP BY v
                         HAVING count(DISTINCT hll_hash(v)) > 1""") == []
    assert typed.value("""SELECT hll_add_agg(v) = hll_add_agg(hll_hash(v))
                          FROM t""")
    if "[]" not in column and column != "amounts":
        assert typed.value("""SELECT hll_add_many(NULL, array_agg(v))
                                     = hll_add_agg(v) FROM t""")


@pytest.mark.parametrize("expression", [
    "round((random() * 40 - 20)::numeric, (random() * 2)::integer) / 8",
    "(random() * 9)::integer * 10::numeric ^ (random() * 80 - 40)::integer",
    "(random() * 99)::integer / 2 ^ (random() * 9)::integer",
    """make_interval(months => (random() * 4)::integer,
                     days => (random() * 60)::integer - 30,
                     hours => (random() * 4)::integer * 12)""",
    "((random() * 30)::integer, (random() * 30)::integer)"])
def test_random_values(db, expression):
    db.execute("SELECT setseed(0.5)")
    exact, counted = db.row(f"""
        SELECT count(DISTINCT v), hll_count_distinct(v)
        FROM (SELECT {expression} FROM generate_series(1, 1500)) t(v)""")
    assert 100 < exact == counted < 1500


def test_widening_a_column_changes_nothing(db):
    db.execute("""CREATE TABLE t AS
                  SELECT generate_series(-5000, 5000)::smallint AS id""")
    query = "SELECT hll_add_agg(id) FROM t"
    before = db.value(query)
    for name in "integer", "bigint", "numeric(30, 2)", "float8":
        db.execute(f"ALTER TABLE t ALTER id TYPE {name}")
        assert db.value(query) == before, name


@pytest.mark.parametrize("value", [
    "string_agg(md5(i::text), '')", "repeat(max(i)::text, 9000)",
    "string_agg(md5(i::text), '')::citext", "jsonb_agg(md5(i::text))",
    "array_agg(md5(i::text))", "repeat(max(i)::text, 3000)::numeric",
    "(1, string_agg(md5(i::text), ''))::pair"])
def test_toast_changes_nothing(typed, value):
    typed.execute(f"""
        CREATE TABLE t AS SELECT {value} AS v, hll_hash({value}) AS hash
        FROM generate_series(1, 900) i""")
    assert typed.value("SELECT hll_hash(v) = hash FROM t")


def test_rows_hash_alike_in_two_connections(server, db):
    query = "SELECT hll_hash((1, 'a'::text)), hll_hash_any((1, 'a'::text))"
    with Connection.open(server, db.info.dbname) as other:
        other.execute("SELECT ROW(1.5), ROW(true, false)")
        assert other.row(query) == db.row(query)


def test_one_call_site_meets_rows_of_several_layouts(db):
    rows = "(1, 2)", "ROW('a'::text)", "(1.0, 2::bigint)", "(1, 2, 3)"
    cases = " ".join(f"WHEN {i} THEN {row}" for i, row in enumerate(rows))
    assert db.value(f"""SELECT hll_count_distinct(CASE i % 4 {cases} END)
                        FROM generate_series(1, 40) i""") == 3


def test_rows_and_casts_keep_the_collation(db):
    create_caseless(db)
    assert db.row("""
        SELECT hll_count_distinct((v COLLATE "C", 1)),
               hll_count_distinct((v, 1)), count(DISTINCT v::hll_hashval)
        FROM (SELECT unnest('{a,A}'::text[]) COLLATE caseless) t(v)
        """) == (2, 1, 1)


def test_citext_hashes_as_its_lower_case(typed):
    assert typed.value("SELECT hll_hash('HÉ'::citext) = hll_hash_text('hé')")


@pytest.mark.parametrize("value", ["i", "i::text", "(i, i::text)"])
def test_parallel_count(db, value):
    db.execute("CREATE TABLE t AS SELECT generate_series(1, 50000) AS i")
    query = f"SELECT hll_count_distinct({value}) FROM t"
    db.execute(SERIAL)
    serial = db.value(query)
    db.execute(PARALLEL)
    assert "Gather" in db.plan(query)
    assert db.value(query) == serial == pytest.approx(50000, rel=0.025)


@pytest.mark.parametrize("arguments", ["v", "v, 12"])
def test_sliding_count(db, arguments):
    db.execute("""CREATE TABLE t AS SELECT i, nullif(i * i % 37, 1)::text AS v
                  FROM generate_series(1, 200) i""")
    counted = db.rows(f"""
        SELECT hll_count_distinct({arguments})
               OVER (ORDER BY i ROWS BETWEEN 30 PRECEDING AND 1 PRECEDING)
        FROM t ORDER BY i""")
    assert counted == db.rows("""
        SELECT (SELECT count(DISTINCT v) FROM t u
                WHERE u.i BETWEEN t.i - 30 AND t.i - 1) FROM t ORDER BY i""")


def test_add_many_of_odd_arrays(db):
    assert db.row("""
        SELECT #hll_add_many(s, '{{1,2},{NULL,3}}'::integer[]),
               hll_add_many(s, '{}'::text[]) = s,
               hll_add_many(s, NULL::text[]) = s,
               hll_add_many(NULL, NULL::text[]),
               hll_add_many(s, ARRAY(SELECT generate_series(1, 9000)))
               = (SELECT hll_add_agg(i) FROM generate_series(1, 9000) i)
        FROM hll_add(NULL, hll_hash(1)) s""") == (3, True, True, None, True)
