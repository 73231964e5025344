"""Real drivers and COPY move sketches and ids, in text and in binary."""

import os
import secrets
import socket

import psycopg
import pytest

from harness.postgres import Server
from harness.process import CHECKOUT, run
from support import Connection, sketch

CLIENTS = CHECKOUT / "test/clients"
FORMATS = pytest.mark.parametrize("form", ["text", "binary"])
SKETCHES = ["hll_empty()", sketch(1, 9), sketch(1, 2000), sketch(1, 30000),
            "hll_redis_add(NULL, 'a')"]


def prepare(db):
    """Make the tables that a client fills, and return a sketch to send."""
    db.execute("CREATE TABLE sketches (s hll(14,6)); CREATE TABLE ids (s hll)")
    return db.value(f"SELECT {sketch(1, 30000)}::bytea")


def assert_filled(db):
    assert db.value(f"SELECT s = {sketch(1, 30000)} FROM sketches")
    assert db.value("""
        SELECT hll_union_agg(s) = hll_add_many(NULL, '{5000000000,7,8,9}'
               ::bigint[]) || hll_hash('ann') || 77::hll_hashval FROM ids""")


@pytest.mark.parametrize("binary", [False, True])
def test_psycopg(db, binary):
    wire = prepare(db)
    value = wire if binary else "\\x" + wire.hex()
    cursor = db.cursor(binary=binary)
    mark = "%b" if binary else "%t"
    cursor.execute(f"INSERT INTO sketches VALUES ({mark})", [value])
    assert cursor.execute("SELECT s FROM sketches").fetchone() == (value,)
    for call, id in [("hll_add(NULL, hll_hash_bigint(?))", 5000000000),
                     ("hll_add(NULL, hll_hash(?::text))", "ann"),
                     ("hll_add_agg(?)", 7), ("hll_add_many(NULL, ?)", [8, 9]),
                     ("hll_add_agg(?::bigint::hll_hashval)", 77)]:
        cursor.execute(f"INSERT INTO ids SELECT {call.replace('?', mark)}",
                       [id])
    assert_filled(db)


@FORMATS
def test_node_postgres(server, db, form):
    wire = prepare(db).hex()
    env = server.env | {"PGDATABASE": db.info.dbname,
                        "NODE_PATH": os.environ["HLL_NODE_PATH"]}
    read = run("node", CLIENTS / "client.js", form, wire, env=env)
    assert read.strip() == wire
    assert_filled(db)


@pytest.fixture(scope="module")
def loopback_server(installation):
    """JDBC speaks only TCP, which other users can reach, so ask a password."""
    rules = installation.root / "loopback_hba.conf"
    rules.write_text("local all all trust\n"
                     "host all client 127.0.0.1/32 scram-sha-256\n")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    with Server(installation, {"listen_addresses": "127.0.0.1", "port": port,
                               "hba_file": str(rules)}) as running:
        password = running.env["PGPASSWORD"] = secrets.token_hex()
        running.psql(f"CREATE USER client PASSWORD '{password}'")
        yield running


@FORMATS
def test_jdbc(loopback_server, form):
    loopback_server.psql(f'CREATE DATABASE "{form}"')
    with Connection.open(loopback_server, form) as db:
        db.execute("CREATE EXTENSION hll")
        wire = prepare(db).hex()
        db.execute("GRANT ALL ON sketches, ids TO client")
        options = "binaryTransfer=false" if form == "text" else db.value(
            """SELECT 'prepareThreshold=-1&binaryTransferEnable='
                      || 'hll'::regtype::oid""")
        url = (f"jdbc:postgresql://127.0.0.1:{loopback_server.port}/{form}"
               f"?{options}")
        read = run("java", "-cp", "/usr/share/java/postgresql.jar",
                   CLIENTS / "Client.java", url, form, wire,
                   env=loopback_server.env)
        assert read.strip() == wire
        assert_filled(db)


def copy_out(db, source, form):
    with db.cursor().copy(f"COPY {source} TO STDOUT (FORMAT {form})") as copy:
        return b"".join(copy)


def copy_in(db, table, form, data):
    with db.cursor().copy(f"COPY {table} FROM STDIN (FORMAT {form})") as copy:
        copy.write(data)


@pytest.fixture
def tables(db):
    """Sketches of each kind in `source`, and an empty `target`."""
    values = ", ".join(f"({s})" for s in SKETCHES + ["NULL"])
    db.execute(f"""CREATE TABLE source (s) AS VALUES {values};
                   CREATE TABLE target (s hll(14,6))""")
    return db


@pytest.mark.parametrize("output", ["hex", "escape"])
@pytest.mark.parametrize("column", ["s", "s::bytea"])
@pytest.mark.parametrize("form", ["text", "csv", "binary"])
def test_copy(tables, form, column, output):
    tables.execute(f"SET bytea_output = {output}")
    data = copy_out(tables, f"(SELECT {column} FROM source)", form)
    copy_in(tables, "target", form, data)
    assert tables.rows("TABLE target") == tables.rows("TABLE source")


@pytest.mark.parametrize("spelling", [
    "upper(s::text)", r"'\x' || upper(encode(s::bytea, 'hex'))",
    r"E' \t' || s::text || E' \r\n'",
    r"regexp_replace(s::text, '(.{64})', E'\\1\n', 'g')"])
@pytest.mark.parametrize("form", ["text", "csv"])
def test_copy_of_untidy_hex(tables, form, spelling):
    data = copy_out(tables, f"(SELECT {spelling} FROM source)", form)
    copy_in(tables, "target", form, data)
    assert tables.rows("TABLE target") == tables.rows("TABLE source")


@pytest.mark.parametrize("form", ["text", "csv", "binary"])
def test_copy_of_hashes(db, form):
    db.execute("""CREATE TABLE source AS
                  SELECT hll_hash(i) FROM generate_series(1, 9) i;
                  CREATE TABLE target (h hll_hashval)""")
    copy_in(db, "target", form, copy_out(db, "source", form))
    assert db.rows("TABLE target") == db.rows("TABLE source")


@pytest.mark.parametrize("value, sqlstates", [
    (r"'\xff'::bytea", {"text": "22P02", "binary": "22P03"}),
    (sketch(1, 9000, 11), {"text": "22023", "binary": "22023"})])
@FORMATS
def test_copy_refuses_what_does_not_fit(tables, form, value, sqlstates):
    data = copy_out(tables, f"(SELECT {value})", form)
    with pytest.raises(psycopg.DataError) as caught:
        copy_in(tables, "target", form, data)
    assert caught.value.sqlstate == sqlstates[form]
