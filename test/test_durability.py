"""Sketches survive a crash, replication, a dump and a major upgrade."""

import itertools
import os
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from harness.postgres import Installation, Server
from harness.process import CommandError
from support import Connection, sketch

TABLE = """
    CREATE TABLE sketches (
        name text, users hll, typed hll(12,5), hash hll_hashval,
        estimate float8 GENERATED ALWAYS AS (hll_cardinality(users)) STORED);
    CREATE INDEX ON sketches USING hash (users);
    CREATE INDEX ON sketches (hash);
"""
ROWS = rf"""
    INSERT INTO sketches (name, users) VALUES
        ('null', NULL), ('undefined', '\x108b7f'), ('empty', hll_empty()),
        ('exact', {sketch(1, 100)}), ('sparse', {sketch(1, 2000)}),
        ('dense', {sketch(1, 100000)}), ('large', {sketch(1, 90000, 18, 8)}),
        ('redis', (SELECT hll_redis_add_agg(i::text)
                   FROM generate_series(1, 9000) i));
    UPDATE sketches SET hash = hll_hash(name), typed = users
    WHERE name <> 'redis';
"""
VIEWS = """
    CREATE MATERIALIZED VIEW total AS
    SELECT hll_union_agg(typed) FROM sketches WHERE name <> 'undefined';
    CREATE VIEW overloads AS
    SELECT hll_add_agg(name) AS of_values, hll_add_agg(hash) AS of_hashes,
           hll_add_agg('1') AS of_literal, hll_add_agg('1'::text) AS of_text,
           hll_count_distinct(name)
    FROM sketches;
"""
CONTENT = "SELECT * FROM sketches ORDER BY name;"
EVERYTHING = CONTENT + """
    TABLE total;
    TABLE overloads;
    SET enable_seqscan = off;
    SELECT name FROM sketches WHERE users = hll_empty();
    SELECT name FROM sketches WHERE hash = hll_hash('dense');
"""
EXTENSION = "CREATE EXTENSION hll;"
CHANGES = f"""
    UPDATE sketches SET users = users || {sketch(-5000, -1)}
    WHERE name IN ('null', 'exact', 'dense');
    UPDATE sketches SET name = 'renamed' WHERE name = 'large';
    DELETE FROM sketches WHERE name IN ('sparse', 'undefined');
"""


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)


def wait_for_copy(original, copy, query):
    expected = original.psql(query)
    assert "dense" in expected
    wait_until(lambda: copy.psql(query) == expected)


def upsert_until_disconnected(server, batches, committed):
    with Connection.open(server) as db:
        with pytest.raises(psycopg.OperationalError):
            for batch in batches:
                db.execute("""
                    WITH logged AS (INSERT INTO log VALUES (%s) RETURNING *)
                    INSERT INTO rollup
                    SELECT day, users FROM logged, sketch_of(batch)
                    ON CONFLICT (day)
                    DO UPDATE SET users = rollup.users || excluded.users
                """, [batch])
                committed.append(batch)


def test_crash_during_concurrent_upserts_loses_nothing(installation):
    with Server(installation) as server, ThreadPoolExecutor(4) as pool:
        server.psql(EXTENSION + """
            CREATE TABLE log (batch integer);
            CREATE TABLE rollup (day integer PRIMARY KEY, users hll(14,6));
            CREATE FUNCTION sketch_of(batch integer, OUT day integer,
                                      OUT users hll) LANGUAGE sql
            AS 'SELECT batch % 3, hll_add_agg(batch * 100 + i)
                FROM generate_series(0, 99) i'""")
        committed = []
        writers = [pool.submit(upsert_until_disconnected, server,
                               itertools.count(first, 4), committed)
                   for first in range(4)]
        try:
            wait_until(lambda: len(committed) > 400)
        finally:
            server.stop("immediate")
        for writer in writers:
            writer.result()
        server.start()

        assert "automatic recovery in progress" in server.log.read_text()
        with Connection.open(server) as db:
            assert set(committed) <= {batch for batch, in db.rows("TABLE log")}
            assert db.rows("TABLE rollup ORDER BY day") == db.rows("""
                SELECT day, hll_union_agg(users) FROM log, sketch_of(batch)
                GROUP BY day ORDER BY day""")


def test_physical_replication(installation):
    with Server(installation) as primary:
        primary.psql(EXTENSION + TABLE + ROWS + VIEWS)
        standby = Server(installation)
        standby.as_owner("pg_basebackup", "-d", primary.dsn(), "-D",
                         standby.data, "-R", "--checkpoint=fast", "--no-sync")
        with standby:
            primary.psql(CHANGES)
            wait_for_copy(primary, standby, EVERYTHING)
            assert standby.psql("SELECT pg_is_in_recovery()") == "t"


@pytest.fixture(scope="module")
def publisher(installation):
    with Server(installation, {"wal_level": "logical"}) as running:
        running.psql(EXTENSION)
        yield running


@pytest.fixture(scope="module")
def subscriber(installation):
    with Server(installation,
                {"wal_retrieve_retry_interval": "50ms"}) as running:
        running.psql(EXTENSION)
        yield running


@pytest.mark.parametrize("binary", ["false", "true"])
@pytest.mark.parametrize("identity", ["ADD PRIMARY KEY (name)",
                                      "REPLICA IDENTITY FULL"])
def test_logical_replication(publisher, subscriber, identity, binary):
    # With FULL, PostgreSQL 18 refuses an unpublished generated column, and
    # misses the rows that have a NULL, of any type, under a hash index.
    table = f"""{TABLE}
        ALTER TABLE sketches DROP estimate;
        DROP INDEX sketches_users_idx;
        ALTER TABLE sketches {identity};"""
    publisher.psql(f"{table}{ROWS} CREATE PUBLICATION p FOR TABLE sketches")
    subscriber.psql(f"""{table}
        CREATE SUBSCRIPTION s CONNECTION '{publisher.dsn()}' PUBLICATION p
        WITH (binary = {binary})""")
    try:
        wait_for_copy(publisher, subscriber, CONTENT)
        publisher.psql(CHANGES)
        wait_for_copy(publisher, subscriber, CONTENT)
    finally:
        subscriber.psql("DROP SUBSCRIPTION s; DROP TABLE sketches")
        publisher.psql("DROP PUBLICATION p; DROP TABLE sketches")


@pytest.mark.parametrize("options", ["--format=plain", "--inserts",
                                     "--format=custom"])
def test_dump_and_restore(server, db, tmp_path, options):
    original, restored = db.info.dbname, f"{db.info.dbname}_restored"
    db.execute(TABLE + ROWS + VIEWS)
    dump = tmp_path / "dump"
    server.client("pg_dump", options, "-f", dump, original)
    server.psql(f"CREATE DATABASE {restored}")
    if options == "--format=custom":
        server.client("pg_restore", "--exit-on-error", "-d", restored, dump)
    else:
        server.psql(dump.read_text(), restored)
    assert (server.psql(EVERYTHING, restored)
            == server.psql(EVERYTHING, original))
    server.psql(f"DROP DATABASE {restored}")


def upgrade(old, new):
    try:
        new.as_owner("pg_upgrade",
                     "-b", old.installation.bindir, "-d", old.data,
                     "-B", new.installation.bindir, "-D", new.data,
                     *["--no-sync"] * (new.installation.version >= 15))
    except CommandError as error:
        logs = [path.read_text()[-1000:]
                for path in new.folder.rglob("pg_upgrade_dump_*.log")]
        pytest.fail("\n".join([str(error), *logs]), pytrace=False)


def test_pg_upgrade(installation, scratch):
    """From the version that HLL_OLD_PG_CONFIG names, or else from this one."""
    source = installation
    pg_config = os.getenv("HLL_OLD_PG_CONFIG", installation.pg_config)
    if pg_config != installation.pg_config:
        source = Installation(scratch, pg_config).install_extension()
    if source.version > installation.version:
        pytest.skip("HLL_OLD_PG_CONFIG names a newer server")

    with Server(source) as old:
        old.psql(EXTENSION + TABLE + ROWS + VIEWS)
        expected = old.psql(EVERYTHING)
        old.stop()
        new = Server(installation)
        new.create()
        upgrade(old, new)
    with new:
        assert new.psql(EVERYTHING) == expected
        new.psql("REFRESH MATERIALIZED VIEW total")
        assert new.psql(EVERYTHING) == expected
