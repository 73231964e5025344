"""Aggregates over rows: the ordinary plan, the node and the floor."""

import psycopg

from .arena import Arena, duration, print_header, print_row, ratio

ORDINARY = "hll.enable_fast_agg = off"
PARALLEL = "max_parallel_workers_per_gather = 1"
LARGE_MEMORY = "work_mem = '256MB'"
BIGINT = "hll_add_agg(hll_hash_bigint(id))"
UUID = "hll_add_agg(hll_hash_any(uid))"
TEXT = "hll_add_agg(hll_hash_text(name))"
COLUMNS = ("Work", "postgresql-hll", "Floor", "Ordinary plan", "Of floor",
           "Lead", "Node", "Lead")


def event_rows(rows: int, position: str) -> str:
    """Thirty days of events, of three users for every ten rows."""
    return f"""
        SELECT ts::date AS day, ts, id FROM (
            SELECT '2026-03-01'::timestamptz + interval '30 days' * {position},
                   (random() * {rows} * 0.3)::bigint
            FROM generate_series(0, {rows - 1}) i) t(ts, id)"""


def pair_rows(rows: int) -> str:
    """A fifth as many rows, in `few` groups of 2,000 and `many` of 20."""
    return f"""
        SELECT (random() * {rows // 10_000})::int AS few,
               (random() * {rows // 100})::int AS many, i::bigint AS id
        FROM generate_series(1, {rows // 5}) i"""


def create_tables(arena: Arena) -> None:
    rows = arena.rows
    arena.create_table("events", event_rows(rows, f"(i::float8 / {rows})"))
    arena.create_table("visits", """
        SELECT day, md5(id::text)::uuid AS uid, 'user-' || id AS name,
               'c' || id % 20 AS country FROM events""")
    arena.create_table("pairs", pair_rows(rows))


def grouped(call: str, table: str, keys: str) -> str:
    group_by = f" GROUP BY {keys}" if keys else ""
    return f"SELECT count(s) FROM (SELECT {call} s FROM {table}{group_by}) t"


def measure(arena: Arena, work: str, table: str, keys: str, call: str,
            *settings: str) -> None:
    query = grouped(call, table, keys)
    column = call.split("(")[-1].split(")")[0]
    theirs, floor, ordinary, node = arena.time(
        arena.theirs.job(query, *settings),
        arena.ours.job(grouped(f"count({column})", table, keys), *settings),
        arena.ours.job(query, ORDINARY, *settings),
        arena.ours.job(query, *settings),
        per=arena.ours.value(f"SELECT count(*) FROM {table.split()[0]}"))
    print_row(work, duration(theirs), duration(floor), duration(ordinary),
              ratio(ordinary, floor), ratio(theirs, ordinary),
              duration(node), ratio(theirs, node))


def targets(arena: Arena) -> None:
    create_tables(arena)
    print_header("Aggregating rows: time for each row", COLUMNS)
    measure(arena, "S1 daily uniques", "events", "day", BIGINT)
    measure(arena, "S2 on `ts::date`", "events", "ts::date", BIGINT)
    measure(arena, "S2 on `date_trunc`", "events", "date_trunc('day', ts)",
            BIGINT)
    measure(arena, "S3 no GROUP BY, bigint", "events", "", BIGINT)
    measure(arena, "S4 no GROUP BY, uuid", "visits", "", UUID)
    measure(arena, "S5 groups of 2,000", "pairs", "few", BIGINT)
    measure(arena, "S6 groups of 20", "pairs", "many", BIGINT)
    measure(arena, "S6 at work_mem 256MB", "pairs", "many", BIGINT,
            LARGE_MEMORY)


def other_shapes(arena: Arena) -> None:
    create_tables(arena)
    arena.create_table("shuffled", event_rows(arena.rows // 5, "random()"))
    for side in arena.ours, arena.theirs:
        side.run("""
            CREATE TABLE parted (LIKE shuffled) PARTITION BY RANGE (ts);
            CREATE TABLE early PARTITION OF parted
                FOR VALUES FROM (MINVALUE) TO ('2026-03-16');
            CREATE TABLE late PARTITION OF parted DEFAULT;
            INSERT INTO parted SELECT * FROM shuffled""")
        side.run("VACUUM (ANALYZE, FREEZE) parted")
    # postgresql-hll's defaults do not reach its parallel workers.
    explicit = "hll_add_agg(hll_hash_bigint(id), 14, 6)"

    print_header("Other shapes: time for each row", COLUMNS)
    measure(arena, "S1 in parallel", "events", "day", explicit, PARALLEL)
    measure(arena, "S2 in parallel", "events", "ts::date", explicit, PARALLEL)
    measure(arena, "S6 in parallel", "pairs", "many", explicit, PARALLEL)
    measure(arena, "daily, uuid ids", "visits", "day", UUID)
    measure(arena, "daily, text ids", "visits", "day", TEXT)
    measure(arena, "by day and country", "visits", "day, country", TEXT)
    measure(arena, "daily, rows in any order", "shuffled", "day", BIGINT)
    measure(arena, "daily, with WHERE", "shuffled WHERE id > 9", "day", BIGINT)
    measure(arena, "hourly, on partitions", "parted", "date_trunc('hour', ts)",
            BIGINT)
    measure(arena, "a group for each row", "pairs", "id", BIGINT)


def exact_counts(arena: Arena) -> None:
    create_tables(arena)
    print_header("Beside count(DISTINCT): time for each row", (
        "Values", "count(DISTINCT)", "Typed hash, ordinary plan",
        "hll_count_distinct, ordinary plan", "Lead", "Node", "Lead"))
    for work, table, keys, column, typed in (
            ("bigint", "events", "", "id", BIGINT),
            ("text", "visits", "", "name", TEXT),
            ("uuid", "visits", "", "uid", UUID),
            ("S6 groups of 20", "pairs", "many", "id", BIGINT)):
        query = grouped(f"hll_count_distinct({column})", table, keys)
        exact, by_hash, ordinary, node = arena.time(
            arena.ours.job(grouped(f"count(DISTINCT {column})", table, keys)),
            arena.ours.job(grouped(typed, table, keys), ORDINARY),
            arena.ours.job(query, ORDINARY), arena.ours.job(query),
            per=arena.ours.value(f"SELECT count(*) FROM {table}"))
        print_row(work, duration(exact), duration(by_hash), duration(ordinary),
                  ratio(exact, ordinary), duration(node), ratio(exact, node))


def planning(arena: Arena) -> None:
    arena.ours.create_table("small", "SELECT 1 AS key, 1 AS id")
    loop = """DO $$ BEGIN FOR i IN 1..20000 LOOP
        EXECUTE 'EXPLAIN SELECT count(*), sum(id) FROM small GROUP BY key';
        END LOOP; END $$"""
    print_header("Planning a query that uses no sketch",
                 ("Library not loaded", "Loaded"))
    with psycopg.connect(arena.ours.server.dsn(), autocommit=True) as fresh:
        print_row(*map(duration, arena.time(
            lambda: fresh.execute(loop.encode()), arena.ours.job(loop),
            per=20000)))
