"""Generated queries give the same bytes with the node and without."""

import random

import pytest

from support import PARALLEL, SERIAL, Connection

NODE = "Custom Scan (HllAggregate)"

# Daylight saving by an hour, by half an hour and at midnight; a skipped day.
ZONES = ("UTC", "America/New_York", "Australia/Lord_Howe", "America/Sao_Paulo",
         "Asia/Kathmandu", "Pacific/Apia", "America/St_Johns", "<+0030>-0:30")

TABLES = """
    CREATE EXTENSION hll;
    CREATE TYPE mood AS ENUM ('sad', 'fine', 'glad');
    SELECT setseed(0.5);
    CREATE TABLE plain AS
    SELECT i,
           nullif((random() * 6)::int - 3, 2)::smallint AS small,
           0 AS dropped,
           (random() * 2500)::int AS many,
           nullif((random() * 9000)::bigint, 7) - 4500 AS id,
           CASE WHEN i % 11 > 0 THEN repeat('k', i % 3 * 70) || i % 5 END tag,
           md5((i % 700)::text)::uuid AS uid,
           nullif(i % 3, 2) = 1 AS flag,
           (ARRAY['sad', 'fine', 'glad'])[1 + i % 3]::mood AS mood,
           (4294967000 + i % 4)::oid AS big_oid,
           moment AS at, moment::timestamp AS local, moment::date AS day,
           CASE WHEN i % 50 = 0 THEN hll_add_many(
               NULL, ARRAY(SELECT generate_series(i, i + i % 3000)))
           WHEN i % 7 > 0 THEN hll_hash(i % 900)::hll END AS sketch
    FROM generate_series(1, 12000) i, LATERAL (SELECT CASE
        WHEN i % 997 = 0 THEN 'infinity'
        WHEN i % 499 = 0 THEN NULL
        WHEN i % 101 = 0 THEN '1700-01-01'::timestamptz + i * interval '1 h'
        ELSE (ARRAY['2011-03-11', '2011-04-01', '2011-10-14', '2011-11-04',
                    '2011-12-28', '2012-02-24'])[1 + i % 6]::timestamptz
             + (random() * 4 * 96)::int * interval '15 min'
             - i % 2 * interval '1 us' END) m(moment);
    ALTER TABLE plain DROP COLUMN dropped, ADD COLUMN added int DEFAULT 5;
    UPDATE plain SET added = i % 4 WHERE i % 9 = 0;
    DELETE FROM plain WHERE i % 13 = 0;

    CREATE TABLE split (LIKE plain) PARTITION BY RANGE (i);
    CREATE TABLE split_1 PARTITION OF split FOR VALUES FROM (0) TO (5000);
    CREATE TABLE split_2 (gone int, LIKE plain);
    ALTER TABLE split_2 DROP COLUMN gone;
    ALTER TABLE split ATTACH PARTITION split_2 DEFAULT;
    INSERT INTO split SELECT * FROM plain;
    CREATE INDEX ON split_1 (many);
    CREATE TABLE names AS SELECT generate_series(-2, 2) AS code;
    ANALYZE
"""

SOURCES = ("plain", "plain", "split", "plain LEFT JOIN names ON code = small",
           "(SELECT * FROM plain UNION ALL SELECT * FROM split) both_tables")
CONDITIONS = "true", "true", "true", "many < 40", "i % 3 = 0", "i < 0 * many"
KEYS = ("small", "many", "id", "tag", "tag::varchar", "tag::bytea", "uid",
        "flag", "mood", "big_oid", "added", "day", "at", "many % 7",
        "at::date", "local::date", "date_trunc('day', at)",
        "date_trunc('HOUR', at)", "date_trunc('minute', at)",
        "date_trunc('week', local)", "date_trunc('hour', local)",
        "date_trunc('month', at)::date", "date_trunc('month', day)",
        "date_trunc('quarter', day::timestamp)", "date_trunc('second', at)",
        "(at + interval '1 hour')::date", "date_trunc('year', at)")
SKETCHES = ("hll_add_agg(hll_hash_bigint(id))", "hll_add_agg(id)",
            "hll_add_agg(hll_hash_integer(many), 11, 5)",
            "hll_add_agg(hll_hash_smallint(small), 4, 1, 0, 0)",
            "hll_add_agg(hll_hash_bigint(id, 42), 10, 6, 16)",
            "hll_add_agg(hll_hash_text(tag || many))",
            "hll_add_agg(hll_hash_boolean(flag), 17)",
            "hll_add_agg(hll_hash_any(uid))", "hll_add_agg(hll_hash(uid), 8)",
            "hll_add_agg(tag::hll_hashval)", "hll_add_agg((small, tag))",
            "hll_count_distinct(i)", "hll_count_distinct(id * 0.5, 6)",
            "hll_count_distinct(at)", "hll_count_distinct('constant')",
            "hll_redis_add_agg(id::text)", "hll_union_agg(sketch)")
COUNTS = "count(*)", "count(id)", "count(tag)"
FILTERS = "", "", "", " FILTER (WHERE flag)", " FILTER (WHERE many < 9)"
HAVINGS = "", "", " HAVING count(*) > 3", " HAVING #hll_add_agg(many) < 9"


@pytest.fixture(scope="module")
def events(server):
    server.psql("CREATE DATABASE node_queries")
    with Connection.open(server, "node_queries") as connection:
        connection.execute(TABLES)
        yield connection
    server.psql("DROP DATABASE node_queries WITH (FORCE)")


def random_query(generator):
    keys = generator.sample(KEYS, generator.choice([0, 1, 1, 1, 2, 3]))
    calls = [call + generator.choice(FILTERS) for call in
             generator.sample(SKETCHES, generator.randint(1, 2))
             + generator.sample(COUNTS, generator.randint(0, 1))]
    columns = [f"({key})::text" for key in keys]
    columns += [f"md5(({call})::text)" for call in calls]
    return (f"SELECT {', '.join(columns)} FROM {generator.choice(SOURCES)} "
            f"WHERE {generator.choice(CONDITIONS)}"
            + (f" GROUP BY {', '.join(keys)}" if keys else "")
            + generator.choice(HAVINGS))


@pytest.mark.parametrize("work_mem", ["64kB", "4MB"])
@pytest.mark.parametrize("workers", [SERIAL, PARALLEL],
                         ids=["serial", "parallel"])
def test_same_results(events, workers, work_mem):
    generator = random.Random(workers + work_mem)
    plans = []
    for _ in range(70):
        query = random_query(generator)
        zone = generator.choice(ZONES)
        events.execute(f"RESET ALL; SET timezone = '{zone}'; SET jit = off; "
                       f"{SERIAL}; SET hll.enable_fast_agg = off")
        wanted = sorted(events.rows(query), key=str)
        events.execute(f"{workers}; SET work_mem = '{work_mem}'; "
                       "SET hll.enable_fast_agg = on")
        plans.append(events.plan(query))
        assert sorted(events.rows(query), key=str) == wanted, (zone, query)

    used = [plan for plan in plans if NODE in plan]
    # The planner may keep its own plan where few rows reach the aggregate.
    assert len(used) > 45
    if workers == PARALLEL:
        assert sum("Finalize" in plan for plan in used) > 12


@pytest.mark.parametrize("zone", ZONES)
def test_calendar_functions_across_clock_changes(events, zone):
    events.execute(f"RESET ALL; SET timezone = '{zone}'; SET jit = off")
    for key in (key for key in KEYS if "date" in key):
        query = (f"SELECT ({key})::text, hll_count_distinct(i) FROM plain "
                 f"GROUP BY {key}")
        events.execute("SET hll.enable_fast_agg = off")
        wanted = sorted(events.rows(query), key=str)
        events.execute("SET hll.enable_fast_agg = on")
        assert NODE in events.plan(query)
        assert sorted(events.rows(query), key=str) == wanted, key
