"""Moving databases between postgresql-hll and this extension."""

import os
import re
import signal
import subprocess
import time

import psycopg
import pytest

from harness.postgres import Installation, Server
from harness.process import CHECKOUT, CommandError, run
from support import Connection

MIGRATE = CHECKOUT / "scripts/migrate"

WAREHOUSE = """
    CREATE TABLE events AS
    SELECT day, i * 7 + day AS id FROM generate_series(0, 4) day,
           generate_series(1, (10 ^ day)::integer) i;
    CREATE TABLE daily (
        day integer PRIMARY KEY, users hll(11,5) DEFAULT hll_empty(),
        untyped hll, coarse hll(8,4,16,0), last hll_hashval);
    CREATE TABLE parts (
        parts hll[], id integer,
        hash hll_hashval GENERATED ALWAYS AS (hll_hash_integer(id)) STORED);
    CREATE INDEX ON daily ((#users));
    CREATE VIEW weekly AS
    SELECT day, hll_union_agg(users) OVER (ORDER BY day ROWS 6 PRECEDING)
                || '77'::hll_hashval AS users FROM daily;
    CREATE MATERIALIZED VIEW total AS
    SELECT hll_add_agg(hll_hash_any(id), 12, 5) FROM events;
    CREATE PROCEDURE load(shift integer) LANGUAGE plpgsql AS $$
    BEGIN
        INSERT INTO daily (day) VALUES (-1) ON CONFLICT DO NOTHING;
        UPDATE daily SET users = users || hll_hash_text(shift::text);
        INSERT INTO daily AS d
        SELECT day, hll_add_agg(hash), hll_add_agg(hash),
               hll_add_agg(hash, 8, 4, 16, 0), hll_hash_integer(shift)
        FROM events, hll_hash_integer(id + shift) hash GROUP BY day
        ON CONFLICT (day) DO UPDATE
        SET users = d.users || excluded.users, last = excluded.last,
            untyped = hll_union(d.untyped, excluded.untyped),
            coarse = d.coarse || excluded.coarse;
    END $$;
    CALL load(0);
    INSERT INTO parts SELECT array_agg(users ORDER BY day), 1 FROM daily;
"""
CONTENT = """SELECT * FROM daily ORDER BY day; TABLE parts; TABLE weekly;
             TABLE total"""


def copy_database(source_server, source, target_server, target):
    target.execute("DROP EXTENSION hll")
    target_server.psql(source_server.client("pg_dump", source.info.dbname),
                       target.info.dbname)


def test_dump_restores_here(incumbent_server, incumbent, server, db):
    def assert_same(query):
        assert server.psql(query, db.info.dbname) == incumbent_server.psql(
            query, incumbent.info.dbname)

    incumbent.execute(WAREHOUSE)
    copy_database(incumbent_server, incumbent, server, db)
    assert_same(CONTENT)
    for shift in 100000, 200000:
        for connection in db, incumbent:
            connection.execute(f"CALL load({shift})")
        assert_same("""
            SELECT day, users, coarse, last, untyped::hll(11,5) FROM daily
            ORDER BY day; TABLE weekly""")


def manual_block(marker):
    page = (CHECKOUT / "docs/migration.md").read_text()
    (block,) = (block for block in re.findall("```pgsql\n(.*?)```", page, re.S)
                if marker in block)
    return block


def test_old_defaults_keep_every_byte(incumbent_server, incumbent, server, db):
    name = db.info.dbname
    db.execute(manual_block("ALTER DATABASE").replace("shop", name))
    incumbent.execute(WAREHOUSE)
    copy_database(incumbent_server, incumbent, server, db)
    job = f"CALL load(100000); {CONTENT}"
    assert server.psql(job, name) == incumbent_server.psql(
        job, incumbent.info.dbname)


def test_dump_restores_there(incumbent_server, incumbent, server, db):
    db.execute(WAREHOUSE)
    db.execute("ALTER TABLE daily ALTER untyped TYPE hll(14,5)")
    copy_database(server, db, incumbent_server, incumbent)
    assert incumbent_server.psql(CONTENT, incumbent.info.dbname) == (
        server.psql(CONTENT, db.info.dbname))
    assert incumbent.value("SELECT #untyped FROM daily WHERE day = 4") == (
        pytest.approx(10000, rel=0.025))


@pytest.fixture(scope="module")
def shared(scratch, incumbent_installation):
    """A server whose database `old` got postgresql-hll before our install."""
    installation = Installation(scratch).install_incumbent()
    with Server(installation) as running:
        running.psql("CREATE ROLE boss; CREATE ROLE clerk")
        running.psql("CREATE DATABASE old")
        running.psql(f"CREATE EXTENSION hll; {WAREHOUSE}", "old")
        running.content = running.psql(CONTENT, "old")
        running.schema = schema(running, "old")
        installation.install_extension("-O0")
        running.env["PATH"] = f"{installation.bindir}:{os.environ['PATH']}"
        yield running


def schema(server, database):
    dump = server.client("pg_dump", "--create", "--schema-only",
                         env=server.env | {"PGDATABASE": database})
    return re.sub(r"(?m)^\\(un)?restrict .*", "", dump)


def connect(server, database):
    return Connection.connect(server.dsn(), dbname=database, autocommit=True)


def library(server, database):
    with connect(server, database) as connection:
        return connection.value(
            "SELECT probin FROM pg_proc WHERE proname = 'hll_out'")


def databases(server):
    return set(server.psql("SELECT datname FROM pg_database").splitlines()) - {
        "old", "postgres", "template0", "template1"}


@pytest.fixture
def shop(shared):
    """The same server, with a database `shop` to move."""
    shared.psql("CREATE DATABASE shop TEMPLATE old")
    yield shared
    for name in databases(shared):
        shared.client("dropdb", "--force", "--", name)


def assert_unmoved(server):
    assert databases(server) == {"shop"}
    assert library(server, "shop") == "$libdir/hll"
    assert server.psql(CONTENT, "shop") == server.content


def assert_moved(server):
    assert databases(server) == {"shop", "kept"}
    assert library(server, "shop") == "$libdir/hll_sketch"
    assert library(server, "kept") == "$libdir/hll"
    for name in "shop", "kept":
        assert server.psql(CONTENT, name) == server.content


def test_install_leaves_old_databases_working(shop):
    assert_unmoved(shop)
    assert schema(shop, "old") == shop.schema
    shop.psql("CALL load(1)", "shop")
    shop.psql("CREATE DATABASE new")
    shop.psql(shop.client("pg_dump", "shop"), "new")
    assert library(shop, "new") == "$libdir/hll_sketch"
    assert shop.psql(CONTENT, "new") == shop.psql(CONTENT, "shop")


def test_migrate(shop):
    run(MIGRATE, "shop", "kept", env=shop.env)
    assert_moved(shop)
    shop.psql("CALL load(1)", "shop")


def test_migrate_keeps_the_databases_properties(shop):
    name = """-d=a "b'; \\ :c $(é)"""
    quoted = '"' + name.replace('"', '""') + '"'
    shop.psql("""
        ALTER DATABASE shop OWNER TO boss;
        ALTER DATABASE shop CONNECTION LIMIT 9;
        COMMENT ON DATABASE shop IS 'a shop';
        REVOKE CONNECT ON DATABASE shop FROM PUBLIC;
        GRANT CONNECT ON DATABASE shop TO clerk WITH GRANT OPTION;
        ALTER DATABASE shop SET hll.default_log2m = 11;
        ALTER DATABASE shop SET default_transaction_read_only = on;
        ALTER ROLE clerk IN DATABASE shop SET search_path = 'a b', public;
        ALTER DATABASE shop RENAME TO """ + quoted)
    before = schema(shop, name)
    run(MIGRATE, name, f"{name} old", env=shop.env)
    assert library(shop, name) == "$libdir/hll_sketch"
    assert library(shop, f"{name} old") == "$libdir/hll"
    assert schema(shop, name) == before


@pytest.mark.parametrize("arguments, message", [
    (["shop"], "usage"), (["shop", "old"], "is taken"),
    (["shop", "k" * 64], "too long"), (["shpo", "kept"], "does not exist"),
    (["postgres", "kept"], "does not use postgresql-hll")])
def test_migrate_refuses(shop, arguments, message):
    with pytest.raises(CommandError, match=message):
        run(MIGRATE, *arguments, env=shop.env)
    assert_unmoved(shop)


def test_migrate_refuses_a_database_in_use(shop):
    with connect(shop, "shop") as client:
        with pytest.raises(CommandError, match="accessed by other users"):
            run(MIGRATE, "shop", "kept", env=shop.env)
        assert client.value("SELECT count(*) FROM daily") == 6
    assert_unmoved(shop)


def test_migrate_undoes_a_failed_restore(shop):
    shop.psql(r"CREATE TABLE bad AS SELECT '\xff'::bytea::hll", "shop")
    with pytest.raises(CommandError, match="invalid hll"):
        run(MIGRATE, "shop", "kept", env=shop.env)
    assert_unmoved(shop)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize("program", ["pg_dump", "pg_restore"])
def test_interrupted_migration(shop, tmp_path, program, stop):
    """A wrapper holds the script still once the program has done its work."""
    done = tmp_path / "done"
    wrapper = tmp_path / program
    wrapper.write_text(f"""#!/bin/sh
        '{shop.installation.bindir / program}' "$@" && touch '{done}' &&
        exec sleep 60""")
    wrapper.chmod(0o755)
    env = shop.env | {"PATH": f"{tmp_path}:{shop.env['PATH']}",
                      "TMPDIR": str(tmp_path)}
    with subprocess.Popen(
            [MIGRATE, "shop", "kept"], env=env, start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
            ) as script:
        try:
            while not done.exists():
                assert script.poll() is None
                time.sleep(0.01)
            with pytest.raises(psycopg.OperationalError, match="not exist"):
                connect(shop, "shop")
        finally:
            os.killpg(script.pid, stop)
    if stop == signal.SIGINT:
        assert_unmoved(shop)
    run(MIGRATE, "shop", "kept", env=shop.env)
    assert_moved(shop)


def test_preloaded_incumbent_is_a_clear_error(shared):
    settings = {"shared_preload_libraries": "hll"}
    with Server(shared.installation, settings) as preloaded:
        with Connection.open(preloaded) as db:
            for _ in range(2):
                with pytest.raises(psycopg.errors.ObjectNotInPrerequisiteState,
                                   match="shared_preload_libraries"):
                    db.execute("CREATE EXTENSION hll")


def test_preloaded_incumbent_after_the_move(shop):
    run(MIGRATE, "shop", "kept", env=shop.env)
    shop.psql("ALTER DATABASE shop SET session_preload_libraries = hll")
    with pytest.raises(CommandError, match="session_preload_libraries"):
        shop.psql("SELECT hll_add_agg(id) FROM events", "shop")
    # Its planner hook fails first where nothing has called our library.
    with pytest.raises(CommandError, match="more than one function named"):
        shop.psql("TABLE events", "shop")
