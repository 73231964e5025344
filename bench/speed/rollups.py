"""Work on stored sketches: merging, counting, updating and comparing."""

import os
import re
import statistics

from .arena import (Arena, Side, duration, print_header, print_row, ratio,
                    sketch_table)

DENSE_ROWS = 5000
TINY_ROWS = 500_000
CLIENTS = 8
UPDATES = 1000  # by each client


def create_dense(arena: Arena) -> None:
    arena.create_table("dense", sketch_table(DENSE_ROWS, 100_000))


def rolling_union(table: str, width: int) -> str:
    return f"""
        SELECT count(u) FROM (
            SELECT hll_union_agg(s) OVER (
                ORDER BY n ROWS {width - 1} PRECEDING) u FROM {table}) t"""


def measure(arena: Arena, work: str, query: str, rows: int) -> None:
    theirs, ours = arena.compare(query, rows)
    print_row(work, duration(theirs), duration(ours), ratio(theirs, ours))


def targets(arena: Arena) -> None:
    create_dense(arena)
    arena.create_table("tiny", f"""
        SELECT i / 5 % 1000 AS key, hll_add_agg(hll_hash_bigint(i % 25000)) s
        FROM generate_series(0, {5 * TINY_ROWS - 1}) i GROUP BY i / 5""")
    arena.create_table("two", """
        SELECT a.s AS a, b.s AS b FROM dense a JOIN dense b ON b.n = a.n + 1
        """)
    arena.create_table("days", "SELECT * FROM dense WHERE n <= 730")
    # Each shares half of its users with the next.
    arena.create_table("cohorts", """
        SELECT hll_add_agg(hll_hash_bigint(k * 50000 + i)) AS s
        FROM generate_series(1, 30) k, generate_series(1, 100000) i
        GROUP BY k""")

    print_header("Stored sketches: time for each",
                 ("Work", "postgresql-hll", "hll", "Lead"))
    measure(arena, "S7 `hll_union_agg`, dense",
            "SELECT hll_union_agg(s) IS NULL FROM dense", DENSE_ROWS)
    measure(arena, "S8 `hll_union_agg` by group, tiny", "SELECT count(u) FROM "
            "(SELECT hll_union_agg(s) u FROM tiny GROUP BY key) t", TINY_ROWS)
    measure(arena, "S9 `hll_cardinality`, dense",
            "SELECT count(#s) FROM dense", DENSE_ROWS)
    measure(arena, "S10 `hll_add`, dense",
            "SELECT count(s || hll_hash_integer(n)) FROM dense", DENSE_ROWS)
    measure(arena, "S10 `hll_add` that raises a register",
            "SELECT count(s || (n + (1::bigint << 44))::hll_hashval) "
            "FROM dense", DENSE_ROWS)
    measure(arena, "S10 `hll_union`, dense", "SELECT count(a || b) FROM two",
            DENSE_ROWS)
    for width in 30, 365:
        measure(arena, f"S11 rolling union over {width} rows",
                rolling_union("days", width), 730)
    theirs, ours = (side.value("SELECT pg_table_size('dense')") / DENSE_ROWS
                    for side in (arena.theirs, arena.ours))
    print_row("S12 table bytes, dense", f"{theirs:,.0f}", f"{ours:,.0f}",
              ratio(theirs, ours))

    theirs, ours = arena.time(
        arena.theirs.job("SELECT count((#a) + (#b) - (#(a || b))) FROM two"),
        arena.ours.job("SELECT count(hll_overlap(a, b)) FROM two"),
        per=DENSE_ROWS)
    print_row("`hll_overlap`, against three counts", duration(theirs),
              duration(ours), ratio(theirs, ours))

    matrix = "SELECT count({}) FROM cohorts a, cohorts b"
    theirs, ours = arena.time(
        arena.theirs.job(matrix.format("(#a.s) + (#b.s) - (#(a.s || b.s))")),
        arena.ours.job(matrix.format("hll_overlap(a.s, b.s)")))
    print_row("a whole 30 by 30 retention matrix", duration(theirs),
              duration(ours), ratio(theirs, ours))


def storage(arena: Arena) -> None:
    create_dense(arena)
    ours = arena.ours
    ours.run("""
        CREATE TABLE inline (LIKE dense);
        ALTER TABLE inline ALTER s SET STORAGE MAIN;
        INSERT INTO inline SELECT n, s::bytea::hll FROM dense""")
    ours.run("VACUUM (ANALYZE, FREEZE) inline")
    print_header("Column storage: for each dense sketch",
                 ("Storage", "Merge", "Count", "Table bytes"))
    for name, table in ("EXTERNAL (the default)", "dense"), ("MAIN", "inline"):
        times = arena.time(
            ours.job(f"SELECT hll_union_agg(s) IS NULL FROM {table}"),
            ours.job(f"SELECT count(#s) FROM {table}"), per=DENSE_ROWS)
        size = ours.value(f"SELECT pg_table_size('{table}')") / DENSE_ROWS
        print_row(name, *map(duration, times), f"{size:,.0f}")


def update_rate(side: Side, change: str) -> float:
    """Updates of one row a second. Each has its own :id, from a million up."""
    report = side.server.client(
        "pgbench", "-n", "-M", "prepared", f"-c{CLIENTS}", "-j2",
        f"-t{UPDATES}", "-Dstep=0", "-f-", input=f"""
        \\set id {10 ** 6} + 1 + :step * {CLIENTS} + :client_id
        \\set step :step + 1
        UPDATE counter SET {change} WHERE key = 1
        """)
    return float(re.findall(r"tps = ([\d.]+)", report)[-1])


def counter_rate(side: Side) -> float:
    """Fails unless the final sketch is the one that a single pass builds."""
    whole = ("(SELECT hll_add_agg(hll_hash_bigint(i), 14, 6) "
             "FROM generate_series(1, {}) i)")
    side.run(f"""
        DROP TABLE IF EXISTS counter;
        CREATE TABLE counter (key int PRIMARY KEY, id bigint, s hll(14, 6));
        INSERT INTO counter VALUES (1, 0, {whole.format(10 ** 6)})""")
    rate = update_rate(side, "s = s || hll_hash_bigint(:id)")
    last = 10 ** 6 + CLIENTS * UPDATES
    if not side.value(f"SELECT s = {whole.format(last)} FROM counter"):
        raise AssertionError("the hot counter lost a value")
    return rate


def hot_counter(arena: Arena) -> None:
    print_header(f"One counter, {CLIENTS} clients: updates a second",
                 ("`synchronous_commit`", "postgresql-hll", "hll", "Lead",
                  "A plain bigint"))
    for commit in "on", "off":
        for side in arena.theirs, arena.ours:
            side.run("ALTER SYSTEM SET fsync = on")
            side.run(f"ALTER SYSTEM SET synchronous_commit = {commit}")
            side.run("SELECT pg_reload_conf()")
            side.run("CHECKPOINT")
        # Writes left over from loading would compete for the disk.
        os.sync()
        rounds = [(counter_rate(arena.theirs), counter_rate(arena.ours),
                   update_rate(arena.ours, "id = :id")) for _ in range(3)]
        theirs, ours, floor = (statistics.median(rates)
                               for rates in zip(*rounds))
        print_row(commit, f"{theirs:,.0f}", f"{ours:,.0f}",
                  ratio(ours, theirs), f"{floor:,.0f}")
    for side in arena.theirs, arena.ours:
        side.run("ALTER SYSTEM RESET ALL")
        side.run("SELECT pg_reload_conf()")
