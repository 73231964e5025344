"""How the extension installs, and what it declares about its objects."""

import re

import psycopg
import pytest

from harness.process import CHECKOUT
from support import sketch

MEMBERS = """
    SELECT classid, objid FROM pg_depend
    WHERE deptype = 'e'
      AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'hll')
"""
FUNCTIONS = f"""
    pg_proc WHERE ('pg_proc'::regclass, oid) IN ({MEMBERS})
"""
SETTERS = {"hll_set_defaults", "hll_set_max_sparse", "hll_set_output_version"}


def values(db, query):
    return {value for value, in db.rows(query)}


def use_extension_in(db, schema):
    """Use types, casts, operators and classes that are off the path."""
    db.execute(f"""
        CREATE TEMP TABLE daily AS
        SELECT i % 2 AS day, {schema}.hll_add_agg(i)::{schema}.hll(12) AS users
        FROM generate_series(1, 100) i GROUP BY 1;
        CREATE INDEX ON daily (users)""")
    assert db.row(f"""
        SELECT OPERATOR({schema}.#) ({schema}.hll_union_agg(users)
                   OPERATOR({schema}.||) 'a'::text::{schema}.hll_hashval),
               count(DISTINCT users),
               {schema}.hll_count_distinct(ROW(day, {schema}.hll_hash(day)))
        FROM daily""") == (101, 2, 2)
    with pytest.raises(psycopg.Error, match="cannot count a sketch"):
        db.execute(f"SELECT {schema}.hll_add_agg(users) FROM daily")


def test_database_owner_can_install_and_drop(db):
    owner = f"owner_of_{db.info.dbname}"
    db.execute(f"""
        DROP EXTENSION hll;
        CREATE ROLE {owner} NOSUPERUSER;
        ALTER DATABASE {db.info.dbname} OWNER TO {owner};
        SET SESSION AUTHORIZATION {owner};
        CREATE EXTENSION hll""")
    use_extension_in(db, "public")
    db.execute("SET hll.default_log2m = 11; DROP EXTENSION hll CASCADE")


def test_relocates_after_use(db):
    use_extension_in(db, "public")
    db.execute("""
        ALTER TABLE daily RENAME TO earlier;
        CREATE SCHEMA "Moved";
        ALTER EXTENSION hll SET SCHEMA "Moved" """)
    use_extension_in(db, '"Moved"')
    assert db.rows("TABLE earlier EXCEPT TABLE daily") == []


def test_installs_and_works_under_an_empty_search_path(db):
    db.execute("""
        DROP EXTENSION hll;
        CREATE SCHEMA apart;
        SET search_path = '';
        CREATE EXTENSION hll SCHEMA apart""")
    use_extension_in(db, "apart")


def test_every_object_has_a_comment(db):
    comments = db.rows(f"""
        SELECT pg_describe_object(classid, objid, 0), description
        FROM ({MEMBERS}) members
        LEFT JOIN pg_description ON (classoid, objoid) = (classid, objid)""")
    assert len(comments) > 100
    assert [name for name, comment in comments
            if not comment and not name.endswith("[]")] == []


def test_only_setters_are_volatile_or_unsafe_in_parallel(db):
    for condition in "provolatile = 'v'", "proparallel <> 's'":
        assert values(
            db, f"SELECT proname FROM {FUNCTIONS} AND {condition}") == SETTERS


def test_only_functions_that_read_a_default_are_stable(db):
    stable = db.rows(
        f"SELECT proname, pronargs FROM {FUNCTIONS} AND provolatile = 's'")
    assert {function for function in stable
            if not re.search("_(trans|push|final)$", function[0])} == {
        ("hll_typmod_in", 1), *(("hll_empty", count) for count in range(4))}


def test_every_aggregate_can_be_split(db):
    assert values(db, f"""
        SELECT 0 NOT IN (aggcombinefn::oid, aggserialfn, aggdeserialfn)
        FROM pg_aggregate
        WHERE aggfnoid IN (SELECT oid FROM {FUNCTIONS})""") == {True}


def test_operator_classes_are_valid(db):
    assert db.rows(f"""
        SELECT amvalidate(objid) FROM ({MEMBERS}) members
        WHERE classid = 'pg_opclass'::regclass""") == [(True,)] * 4


@pytest.mark.parametrize("name, arguments", [
    ("hll_hash_integer", ["integer", "integer DEFAULT 0"]),
    ("hll_hash_bigint", ["bigint", "integer DEFAULT 0"]),
    ("hll_hash_text", ["text", "integer DEFAULT 0"]),
    ("hll_hash_any", ["anyelement", "integer DEFAULT 0"]),
    ("hll_add_agg", ["hll_hashval", "integer"]),
    ("hll_union_agg", ["hll"]), ("hll_cardinality", ["hll"])])
def test_citus_finds_one_function(db, name, arguments):
    """Citus looks these up by name and argument count alone."""
    assert db.value("""SELECT pg_get_function_arguments(oid) FROM pg_proc
                       WHERE proname = %s AND pronargs = %s""",
                    [name, len(arguments)]) == ", ".join(arguments)


def test_reference_names_everything(db):
    """All but what only types, operators, casts and aggregates call."""
    names = db.rows("""
        SELECT proname FROM pg_proc p
        WHERE proname LIKE 'hll\\_%'
          AND NOT 'internal'::regtype = ANY (proargtypes)
          AND NOT EXISTS (SELECT FROM pg_depend WHERE refobjid = p.oid
                          AND refclassid = 'pg_proc'::regclass)
        UNION SELECT name FROM pg_settings WHERE name LIKE 'hll.%'""")
    page = (CHECKOUT / "docs/reference.md").read_text()
    assert len(names) > 30
    assert [name for (name,) in names
            if f"`{name}(" not in page and f"`{name}`" not in page] == []


@pytest.mark.parametrize("query", [
    "SELECT DISTINCT v FROM t", "TABLE t UNION TABLE t",
    "SELECT v FROM t GROUP BY v",
    "SELECT DISTINCT v FROM t JOIN t u USING (v)"])
@pytest.mark.parametrize("value", [sketch(1, "i * 1000"), "hll_hash(i)"])
def test_both_types_sort_and_hash(db, query, value):
    db.execute(f"""CREATE TABLE t AS SELECT {value} AS v
                   FROM unnest('{{0,1,2,20,20,2,1,0}}'::integer[]) i""")
    for sorts in True, False:
        db.execute(f"""SET enable_sort = {sorts};
                       SET enable_hashagg = {not sorts};
                       SET enable_hashjoin = {not sorts}""")
        assert ("Hash" not in db.plan(query)) == sorts
        assert len(db.rows(query)) == 4
