"""Two servers with the same settings, and interleaved timing on them."""

import statistics
import time
from dataclasses import dataclass
from typing import Any, Callable, Sequence

import psycopg

from harness.postgres import Server

Job = Callable[[], object]

SETTINGS = {"shared_buffers": "4GB", "max_wal_size": "16GB",
            "autovacuum": "off", "checkpoint_timeout": "1h",
            "max_parallel_workers_per_gather": "0"}
LEAST_TIME = 400_000_000  # nanoseconds; quick jobs get more rounds


class Side:
    """A server, and a connection on which sketches default to 14 by 6."""

    def __init__(self, server: Server):
        self.server = server
        self.connection = psycopg.connect(server.dsn(), autocommit=True,
                                          prepare_threshold=None)
        self.run("CREATE EXTENSION IF NOT EXISTS hll")
        self.run("SELECT hll_set_defaults(14, 6, -1, 1)")

    def run(self, script: str) -> None:
        self.connection.execute(script.encode())

    def value(self, query: str) -> Any:
        return self.connection.execute(query.encode()).fetchall()[0][0]

    def job(self, query: str, *settings: str) -> Job:
        """The statements of one string share a transaction, so SETs end."""
        script = "".join(f"SET LOCAL {each}; " for each in settings) + query
        return lambda: self.run(script)

    def create_table(self, name: str, query: str) -> None:
        if self.value(f"SELECT to_regclass('{name}') IS NULL"):
            self.run(f"SELECT setseed(0.5); CREATE TABLE {name} AS {query}")
            self.run(f"VACUUM (ANALYZE, FREEZE) {name}")


@dataclass
class Arena:
    ours: Side
    theirs: Side
    rows: int
    rounds: int

    def create_table(self, name: str, query: str) -> None:
        for side in self.ours, self.theirs:
            side.create_table(name, query)

    def time(self, *jobs: Job, per: float = 1) -> list[float]:
        """Each job's median time in nanoseconds, divided by `per`."""
        times: list[list[int]] = [[] for _ in jobs]
        end = time.perf_counter_ns() + LEAST_TIME
        while len(times[0]) < self.rounds or time.perf_counter_ns() < end:
            for job, own in zip(jobs, times):
                start = time.perf_counter_ns()
                job()
                own.append(time.perf_counter_ns() - start)
        return [statistics.median(own) / per for own in times]

    def compare(self, query: str, per: float) -> list[float]:
        """postgresql-hll's time for a query, then ours."""
        return self.time(self.theirs.job(query), self.ours.job(query), per=per)


def sketch_table(count: int, size: int, modifiers: str = "14, 6") -> str:
    """SQL for rows (n, s) of sketches of `size` values, 40 distinct ones."""
    values = (f"hll_add_agg(hll_hash_bigint(k * 1000000007::bigint + i), "
              f"{modifiers})" if size else f"hll_empty({modifiers})")
    return f"""
        WITH kinds AS MATERIALIZED (
            SELECT k, {values} AS s
            FROM generate_series(0, {39 if size < 500_000 else 7}) k,
                 generate_series(1, {max(size, 1)}) i GROUP BY k)
        SELECT n, s FROM generate_series(1, {count}) n
        JOIN kinds ON k = n % (SELECT count(*) FROM kinds) ORDER BY n"""


def duration(nanoseconds: float) -> str:
    for unit, size in ("s", 1e9), ("ms", 1e6), ("us", 1e3):
        if nanoseconds >= size:
            return f"{nanoseconds / size:.3g} {unit}"
    return f"{nanoseconds:.3g} ns"


def ratio(slower: float, faster: float) -> str:
    times = slower / faster
    return f"{times:.0f}x" if times >= 20 else f"{times:.2f}x"


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_header(title: str, columns: Sequence[str]) -> None:
    print(f"\n### {title}\n")
    print_row(*columns)
    print("|---" * len(columns) + "|")
