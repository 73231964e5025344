"""Time and memory at the benchmarks' sizes, and at ten times those."""

import re
from pathlib import Path
from typing import Callable

from .arena import (Arena, Side, duration, print_header, print_row,
                    sketch_table)
from .grouping import BIGINT, ORDINARY, event_rows, grouped, pair_rows
from .rollups import DENSE_ROWS, rolling_union

FACTORS = 1, 10
NODE = "hll.enable_fast_agg = on"


def peak_bytes(side: Side) -> int:
    status = Path(f"/proc/{side.connection.info.backend_pid}/status")
    return 1024 * int(re.findall(r"VmPeak:\s*(\d+)", status.read_text())[0])


def growth(arena: Arena, query: str, *settings: str) -> str:
    """How much a new backend grows, leaving out the JIT's libraries."""
    side = Side(arena.ours.server)
    before = peak_bytes(side)
    side.job(query, "jit = off", *settings)()
    grown = peak_bytes(side) - before
    side.connection.close()
    return f"{grown / 2 ** 20:.1f} MB"


def measure(arena: Arena, work: str, table: str, query: Callable[[str], str],
            *settings: str) -> None:
    cells = []
    for name in (f"{table}_x{factor}" for factor in FACTORS):
        time, = arena.time(arena.ours.job(query(name), *settings), per=(
            arena.ours.value(f"SELECT count(*) FROM {name}")))
        cells += [duration(time), growth(arena, query(name), *settings)]
    print_row(work, *cells)


def ten_times(arena: Arena) -> None:
    for factor in FACTORS:
        rows = factor * arena.rows
        for table, query in (
                ("events", event_rows(rows, f"(i::float8 / {rows})")),
                ("pairs", pair_rows(rows)),
                ("dense", sketch_table(factor * DENSE_ROWS, 100_000))):
            arena.ours.create_table(f"{table}_x{factor}", query)

    print_header("Ten times the size: time for each row, and peak memory",
                 ("Work", "Time", "Memory", "Time at 10x", "Memory at 10x"))
    for work, table, keys in (("S1", "events", "day"), ("S5", "pairs", "few"),
                              ("S6", "pairs", "many")):
        for plan, setting in ("node", NODE), ("ordinary plan", ORDINARY):
            measure(arena, f"{work}, {plan}", table,
                    lambda name: grouped(BIGINT, name, keys), setting)
    measure(arena, "S7", "dense",
            lambda name: f"SELECT hll_union_agg(s) IS NULL FROM {name}")
    measure(arena, "S11 over 365 rows", "dense",
            lambda name: rolling_union(name, 365))
