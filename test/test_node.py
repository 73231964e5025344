"""When the sketching node is chosen, and the server's rules that it keeps."""

import threading

import psycopg
import pytest

from support import PARALLEL, SERIAL, Connection, create_caseless

NODE = "Custom Scan (HllAggregate)"
DAILY = "SELECT day, hll_count_distinct(id) FROM events GROUP BY day"


@pytest.fixture
def events(db):
    db.execute(f"""
        CREATE TABLE events AS
        SELECT i AS id, i % 5 AS day, (i % 5)::text AS tag
        FROM generate_series(1, 5000) i;
        ANALYZE events; {SERIAL}""")
    return db


def another_connection(server, db):
    return Connection.open(server, db.info.dbname)


def node_of(db, query):
    """The node's entry in the output of EXPLAIN ANALYZE."""
    plan = db.value(f"EXPLAIN (ANALYZE, FORMAT JSON) {query}")[0]["Plan"]
    while plan["Node Type"] != "Custom Scan":
        plan = plan["Plans"][0]
    return plan


def test_chosen_in_a_first_query_and_can_be_turned_off(server, events):
    with another_connection(server, events) as fresh:
        assert NODE in fresh.plan(DAILY)
        fresh.execute("SET hll.enable_fast_agg = off")
        assert NODE not in fresh.plan(DAILY)


@pytest.mark.parametrize("query", [
    "SELECT count(*) FROM events",
    "SELECT sum(id), hll_count_distinct(id) FROM events",
    "SELECT hll_count_distinct(DISTINCT id) FROM events",
    "SELECT hll_add_agg(id ORDER BY day) FROM events",
    "SELECT hll_add_agg(random()) FROM events",
    "SELECT hll_add_agg(id) FILTER (WHERE random() < 0.5) FROM events",
    "SELECT hll_add_agg(hll_hash(id), 10 + day) FROM events",
    "SELECT hll_add_agg(id) FROM events GROUP BY ROLLUP (day)",
    "SELECT grouping(day), hll_add_agg(id) FROM events GROUP BY day",
    "SELECT hll_add_agg(id) FROM events GROUP BY day::numeric",
    "SELECT hll_add_agg(id) FROM events GROUP BY day::float8",
    "SELECT hll_add_agg(id) FROM events GROUP BY tag::char(3)",
    "SELECT hll_add_agg(id) FROM events GROUP BY day * interval '1 day'",
    "SELECT hll_add_agg(id) FROM events GROUP BY generate_series(1, day)",
])
def test_other_shapes_get_the_ordinary_plan(events, query):
    assert NODE not in events.plan(query)


def test_keys_equal_in_other_bytes_stay_together(events):
    create_caseless(events)
    events.execute("""
        UPDATE events SET tag = CASE WHEN day < 2 THEN 'a' ELSE 'A' END""")
    assert events.rows("""
        SELECT hll_count_distinct(day) FROM events
        GROUP BY tag COLLATE caseless""") == [(5,)]


def test_columns_that_depend_on_the_key(events):
    events.execute("ALTER TABLE events ADD PRIMARY KEY (id)")
    assert events.rows("SELECT tag, hll_count_distinct(day) FROM events "
                       "WHERE id = 7 GROUP BY id") == [("2", 1)]


def test_filter_guards_its_argument(events):
    query = ("SELECT hll_count_distinct(12 / day) FILTER (WHERE day > 0) "
             "FROM events")
    assert NODE in events.plan(query)
    assert events.value(query) == 4


def test_no_rows(events):
    query = "SELECT #hll_add_agg(id), count(*) FROM events WHERE id < 0"
    for workers in SERIAL, PARALLEL:
        events.execute(workers)
        assert NODE in events.plan(query)
        assert events.rows(query) == [(0, 0)]
        assert events.rows(f"{query} GROUP BY day") == []


@pytest.mark.parametrize("work_mem", ["64kB", "4MB"])
def test_rescans_with_parameters_everywhere(events, work_mem):
    events.execute(f"SET work_mem = '{work_mem}'")
    query = """
        SELECT n, (SELECT sum(c) FROM (
            SELECT hll_count_distinct(id / n) FILTER (WHERE day < n) AS c
            FROM events WHERE id > n GROUP BY id % (n * 300)
            HAVING count(*) > n) t),
            EXISTS (SELECT hll_add_agg(id) FROM events GROUP BY id
                    HAVING count(*) < n)
        FROM generate_series(1, 4) n"""
    assert events.plan(query, "VERBOSE").count(NODE) == 2
    with_node = events.rows(query)
    events.execute("SET hll.enable_fast_agg = off")
    assert with_node == events.rows(query)


def test_scrolling_cursor(events):
    assert NODE in events.plan(f"DECLARE c SCROLL CURSOR FOR {DAILY}")
    with events.transaction():
        events.execute(f"DECLARE c SCROLL CURSOR FOR {DAILY}")
        forward = events.rows("FETCH ALL c")
        assert sorted(forward) == [(day, 1000) for day in range(5)]
        assert events.rows("FETCH BACKWARD ALL c") == forward[::-1]


def test_cached_plan_follows_settings(events):
    events.execute("""
        SET plan_cache_mode = force_generic_plan;
        PREPARE p AS SELECT hll_log2m(hll_add_agg(id + $1)) FROM events""")
    assert NODE in events.plan("EXECUTE p(1)")
    assert events.value("EXECUTE p(1)") == 14
    events.execute("SET hll.default_log2m = 9")
    assert events.value("EXECUTE p(1)") == 9


def test_explain_counts_groups_and_the_childs_rows(events):
    node = node_of(events, DAILY)
    assert node["Group Key"] == ["day"]
    assert (node["Groups"], node["Flushes"], node["Disk Usage"]) == (5, 0, 0)
    assert node["Plans"][0]["Actual Rows"] == 5000


@pytest.mark.parametrize("groups", [200, 50_000], ids=["growing", "many"])
def test_memory_limit(db, groups):
    db.execute(f"{SERIAL}; SET work_mem = '1MB'; SET hash_mem_multiplier = 1")
    node = node_of(db, "SELECT hll_add_agg(i) FROM generate_series(1, 400000) "
                       f"i GROUP BY i % {groups}")
    assert node["Groups"] == groups
    assert node["Flushes"] > 0
    assert 256 < node["Peak Memory Usage"] <= 1024


@pytest.mark.parametrize("function", [
    "hll_add_agg(hll_hashval)", "hll_hash_integer(integer, integer)",
    "date(timestamptz)"])
def test_execute_privileges(events, function):
    query = ("SELECT hll_add_agg(hll_hash_integer(id)) FROM events "
             "GROUP BY to_timestamp(day)::date")
    events.execute("GRANT SELECT ON events TO PUBLIC; SET ROLE pg_monitor")
    assert NODE in events.plan(query)
    events.execute(f"RESET ROLE; REVOKE EXECUTE ON FUNCTION {function} "
                   "FROM PUBLIC; SET ROLE pg_monitor")
    with pytest.raises(psycopg.errors.InsufficientPrivilege,
                       match=function.split("(")[0]):
        events.execute(query)


def test_column_privileges_and_row_security(events):
    events.execute("""
        GRANT SELECT (id, day) ON events TO PUBLIC;
        ALTER TABLE events ENABLE ROW LEVEL SECURITY;
        CREATE POLICY few ON events USING (day < 2 AND id < 4000);
        SET ROLE pg_monitor""")
    assert NODE in events.plan(DAILY)
    assert sorted(events.rows(DAILY)) == [(0, 799), (1, 800)]
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        events.execute("SELECT hll_count_distinct(tag) FROM events")


def test_sees_only_its_snapshot(server, events):
    with another_connection(server, events) as other:
        events.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; "
                       "DELETE FROM events WHERE day = 0")
        other.execute("UPDATE events SET day = 9 WHERE day = 1")
        assert sorted(events.rows(DAILY)) == [(d, 1000) for d in (1, 2, 3, 4)]
        assert {day for day, _ in other.rows(DAILY)} == {0, 2, 3, 4, 9}
        events.execute("ROLLBACK")


@pytest.mark.parametrize("reads_first", [True, False])
def test_serializable_write_skew(server, events, reads_first):
    steps = [DAILY, "UPDATE events SET id = 0 WHERE ctid = '(0,{})'"]
    with another_connection(server, events) as other:
        with pytest.raises(psycopg.errors.SerializationFailure):
            for connection in events, other:
                connection.execute("BEGIN ISOLATION LEVEL SERIALIZABLE")
            for step in steps if reads_first else steps[::-1]:
                events.execute(step.format(50))
                other.execute(step.format(60))
            events.execute("COMMIT")
            other.execute("COMMIT")


def test_cancel(events):
    endless = ("SELECT hll_add_agg(a.id + b.id + c.id) "
               "FROM events a, events b, events c GROUP BY a.id, b.id")
    assert NODE in events.plan(endless)
    threading.Timer(0.3, events.cancel).start()
    with pytest.raises(psycopg.errors.QueryCanceled):
        events.execute(endless)
