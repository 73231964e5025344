"""Helpers that several test files share."""

import psycopg
import pytest

PARALLEL = """
    SET max_parallel_workers_per_gather = 3;
    SET parallel_setup_cost = 0;
    SET parallel_tuple_cost = 0;
    SET min_parallel_table_scan_size = 0
"""
SERIAL = "SET max_parallel_workers_per_gather = 0"


class Connection(psycopg.Connection):
    """An autocommit connection that keeps the server's notices."""

    @classmethod
    def open(cls, server, database="postgres"):
        connection = cls.connect(server.dsn(database), autocommit=True,
                                 prepare_threshold=None)
        connection.notices = []
        connection.add_notice_handler(
            lambda notice: connection.notices.append(notice.message_primary))
        return connection

    def rows(self, query, parameters=None):
        return self.execute(query, parameters).fetchall()

    def row(self, query, parameters=None):
        (only,) = self.rows(query, parameters)
        return only

    def value(self, query, parameters=None):
        (only,) = self.row(query, parameters)
        return only

    def plan(self, query, options="COSTS OFF"):
        lines = self.rows(f"EXPLAIN ({options}) {query}")
        return "\n".join(line for (line,) in lines)


def sketch(low, high, *modifiers):
    """SQL for the sketch of the bigints from low to high."""
    arguments = "".join(f", {modifier}" for modifier in modifiers)
    return (f"(SELECT hll_add_agg(hll_hash_bigint(i){arguments}) "
            f"FROM generate_series({low}, {high}) i)")


def create_caseless(db):
    """Create a nondeterministic collation, or skip the test."""
    try:
        db.execute("""CREATE COLLATION caseless (
            provider = icu, locale = 'und-u-ks-level2', deterministic = false)
        """)
    except psycopg.errors.FeatureNotSupported:
        pytest.skip("the server has no ICU")
