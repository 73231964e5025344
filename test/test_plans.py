"""An aggregate gives the same bytes under any plan, from a small state."""

import re

import psycopg
import pytest

from support import PARALLEL, SERIAL

AGGREGATES = """
    hll_add_agg(id), hll_add_agg(hll_hash(id)), hll_add_agg(hll_hash(id), 11),
    hll_add_agg(hll_hash(id), 9, 3), hll_add_agg(hll_hash(id), 14, 6, 16),
    hll_add_agg(hll_hash(id), 10 + i % 3, 4 + i % 2, 0, i % 2),
    hll_add_agg(id) FILTER (WHERE id = 77), hll_union_agg(one),
    hll_count_distinct(id), hll_count_distinct(id, 10),
    hll_redis_add_agg(id::text), hll_redis_add_agg(int4send(id))"""
GROUPED = f"SELECT bucket, {AGGREGATES} FROM events GROUP BY bucket"
TOTAL = f"SELECT 0, {AGGREGATES} FROM events"

SORTED = "SET enable_hashagg = off"
SPILLING = "SET enable_sort = off; SET work_mem = '64kB'"


@pytest.fixture
def db(db):
    db.execute("SELECT set_config('hll.enable_fast_agg', 'off', false)")
    db.execute("SET jit = off")
    db.execute(SERIAL)
    return db


@pytest.fixture
def events(db):
    """Buckets of every size from one row to half of them."""
    db.execute("""
        CREATE TABLE events AS
        SELECT CASE WHEN i % 8 = 0 THEN i / 8 % 500 + 100
                    ELSE (ln(i) / ln(2))::int END AS bucket,
               i, id, hll_hash(id)::hll AS one
        FROM generate_series(1, 40000) i, nullif(i % 30011, i / 50 * 50) id
        ORDER BY hashint4(i);
        ANALYZE events""")
    return db


def analyzed(db, query):
    return db.plan(query, "ANALYZE, COSTS OFF, TIMING OFF")


@pytest.mark.parametrize("query, settings, evidence", [
    (GROUPED, [SORTED], ["GroupAggregate"]),
    (GROUPED, [SPILLING], ["Disk Usage"]),
    (GROUPED, [PARALLEL], ["Partial", "Workers Launched: [1-9]"]),
    (GROUPED, [PARALLEL, SPILLING],
     ["Partial HashAggregate", "Workers Launched: [1-9]", "Disk Usage"]),
    (TOTAL, [PARALLEL], ["Partial Aggregate", "Workers Launched: [1-9]"]),
], ids=["sorted", "spilling", "parallel", "both", "parallel total"])
def test_same_bytes(events, query, settings, evidence):
    events.execute("SET work_mem = '256MB'")
    assert not re.search("Gather|Sort|Disk", analyzed(events, query))
    expected = sorted(events.rows(query))

    events.execute("RESET work_mem; SET parallel_leader_participation = off")
    events.execute(";".join(settings))
    plan = analyzed(events, query)
    assert all(re.search(pattern, plan) for pattern in evidence), plan
    assert sorted(events.rows(query)) == expected


def test_workers_leave_the_notice_to_the_leader(events):
    events.execute(PARALLEL)
    events.execute("SET parallel_leader_participation = off")
    query = "SELECT hll_add_agg(hll_hash(id), 10 + bucket % 2) FROM events"
    assert "Partial Aggregate" in events.plan(query)
    events.execute(query)
    assert len(events.notices) == 1


def test_workers_do_not_mix_families(events):
    events.execute(PARALLEL)
    query = """SELECT hll_union_agg(CASE WHEN id = 77
        THEN hll_redis_add(NULL, 'a') ELSE one END) FROM events"""
    assert "Partial Aggregate" in events.plan(query)
    with pytest.raises(psycopg.DataError, match="cannot mix"):
        events.execute(query)


def hash_table_bytes(db, aggregate, groups, rows):
    """The backend's growth while a cursor keeps all the groups in memory."""
    used = "SELECT sum(used_bytes) FROM pg_backend_memory_contexts"
    query = f"""SELECT {aggregate}
        FROM (SELECT generate_series(1, {rows})) t(i) GROUP BY i % {groups}"""
    db.execute("SET enable_sort = off; SET work_mem = '256MB'")
    assert "Batches: 1 " in analyzed(db, query)
    with db.transaction():
        before = db.value(used)
        db.execute(f"DECLARE groups CURSOR FOR {query}; FETCH groups")
        return db.value(used) - before


@pytest.mark.parametrize("aggregate", [
    "hll_add_agg(i)", "hll_union_agg(hll_hash(i)::hll)",
    "hll_union_agg(hll_add_many(NULL, ARRAY[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]))",
    "hll_count_distinct(i)", "hll_redis_add_agg(i::text)"])
def test_state_of_ten_values(db, aggregate):
    """The state of count(*) lives in the group's entry, and costs nothing."""
    groups = 10_000
    ours, floor = (hash_table_bytes(db, each, groups, 10 * groups)
                   for each in (aggregate, "count(*)"))
    print(f"{aggregate}: {(ours - floor) / groups:.0f} bytes a group")
    assert 0 < ours - floor <= 300 * groups


def test_many_small_groups(db):
    assert hash_table_bytes(db, "hll_add_agg(i)", 1000, 3000) < 1_000_000
