"""Rollup tables: the cost of an update, and what a typed column lets in."""

import psycopg
import pytest

from support import sketch

UPSERT = """INSERT INTO counters AS c SELECT 1, hll_add_agg({hash}, 14, 6)
            ON CONFLICT (id) DO UPDATE SET users = """
UPDATE = "UPDATE counters SET users = "
ONE = "(hll_empty(14, 6) || {hash})"
ADDS = [UPDATE + "hll_add(users, {hash})", UPDATE + "users || {hash}",
        UPDATE + "{hash} || users", UPDATE + f"users || {ONE}",
        UPDATE + f"{ONE} || users", UPSERT + "c.users || excluded.users",
        UPSERT + "excluded.users || c.users"]
NO_OPS = [add.format(hash="hll_hash_bigint(7)") for add in ADDS] + [
    UPDATE + "hll_add_many(users, ARRAY[1, 2, 3])",
    UPDATE + "users || NULL::hll", UPDATE + "users || NULL::hll_hashval",
    UPDATE + "users || hll_empty(11)", UPDATE + "users::hll(14,6)",
    UPDATE + "users || users::bytea::hll",
    UPDATE + "users::bytea::hll || users",
    UPDATE + "users || " + sketch(1, 50000)]


def create_counter(db, column, contents):
    """After a checkpoint, so that no later one adds page images to the WAL."""
    db.execute("CHECKPOINT")
    db.execute(f"""
        CREATE TABLE counters (id int PRIMARY KEY, users {column})
            WITH (autovacuum_enabled = off);
        INSERT INTO counters SELECT 1, {contents}""")


def wal_bytes(db, statement):
    """What the statement writes, without other backends' share."""
    (report,) = db.value(f"EXPLAIN (ANALYZE, WAL, FORMAT JSON) {statement}")
    return report["Plan"]["WAL Bytes"]


def toast_chunks(db):
    table = db.value("""SELECT reltoastrelid::regclass::text FROM pg_class
                        WHERE oid = 'counters'::regclass""")
    return db.rows(f"SELECT chunk_id, chunk_seq FROM {table}")


def assert_free(db, statements):
    chunks = toast_chunks(db)
    assert chunks
    for statement in statements:
        written = wal_bytes(db, statement)
        print(written, statement)
        assert 0 < written < 300, statement
        assert toast_chunks(db) == chunks, statement


@pytest.mark.parametrize("column", ["hll", "hll(14,6)"])
@pytest.mark.parametrize("size", [50_000, 1_000_000])
def test_no_op_keeps_the_toast(db, column, size):
    create_counter(db, column, sketch(1, size))
    assert_free(db, NO_OPS)


@pytest.mark.parametrize("size", [1000, 4000])
def test_no_op_on_exact_and_sparse_sketches(db, size):
    create_counter(db, "hll(14,6)", sketch(1, size))
    assert_free(db, NO_OPS[:-1])


def test_no_op_on_a_redis_sketch(db):
    create_counter(db, "hll(14,6)", """hll_redis_add_agg(i::text)
                                       FROM generate_series(1, 50000) i""")
    assert_free(db, [UPDATE + "hll_redis_add(users, '7')",
                     UPDATE + "users || hll_from_redis(hll_to_redis(users))"])


def test_no_bloat(db):
    create_counter(db, "hll(14,6)", sketch(1, 100_000))
    size = """SELECT pg_relation_size(reltoastrelid) FROM pg_class
              WHERE oid = 'counters'::regclass"""
    before = db.value(size)
    for i in range(1, 1001):
        db.execute(f"{UPDATE} users || hll_hash({i})")
    assert db.value(size) == before


def test_real_updates_write_less(db, incumbent):
    for each in db, incumbent:
        create_counter(each, "hll(14,6)", sketch(1, 1_000_000, 14, 6))
    for index, add in enumerate(ADDS):
        # This hash raises one register to 31.
        statement = add.format(hash=f"{2 ** 44 + index}::hll_hashval")
        ours, theirs = (wal_bytes(each, statement) for each in (db, incumbent))
        print(ours, theirs, statement)
        assert 5000 < ours <= 0.6 * theirs, statement


def test_concurrent_updates_lose_nothing(server, db, tmp_path):
    create_counter(db, "hll(14,6)", sketch(1, 1000))
    db.execute("CREATE SEQUENCE ids START 1001")
    script = tmp_path / "upsert.sql"
    script.write_text(UPSERT.format(hash="hll_hash(nextval('ids'))")
                      + "c.users || excluded.users")
    server.client("pgbench", "-n", "-c8", "-t125", "-f", script,
                  db.info.dbname)
    assert db.value(f"SELECT users = {sketch(1, 2000)} FROM counters")


def copy_binary(db, *values):
    with db.cursor().copy("COPY t FROM STDIN (FORMAT binary)") as copy:
        copy.set_types(["bytea"])
        for value in values:
            copy.write_row([value])


def wire(db, *arguments):
    return db.value(f"SELECT {sketch(*arguments)}::bytea")


def test_binary_copy_converts(db):
    db.execute("CREATE TABLE t (s hll(12,5))")
    copy_binary(db, wire(db, 1, 9000), wire(db, 1, 10, 8), None)
    with db.cursor().copy("COPY t TO STDOUT (FORMAT binary)") as copy:
        copy.set_types(["bytea"])
        assert list(copy.rows()) == [
            (wire(db, 1, 9000, 12, 5),), (wire(db, 1, 10, 12, 5),), (None,)]


def test_binary_copy_refuses(db):
    db.execute("CREATE TABLE t (s hll(12,5))")
    redis = db.value("SELECT hll_redis_add(NULL, 'a')::bytea")
    for value, sqlstate, cause in [
            (wire(db, 1, 9000, 11, 5), "22023", "cannot raise"),
            (wire(db, 1, 9000, 12, 2), "22023", "cannot widen"),
            (redis, "22023", "cannot convert a Redis sketch"),
            (wire(db, 1, 9000)[:-1], "22P03", "the body has"),
            (b"\xff", "22P03", "schema version"), (b"", "22P03", "header")]:
        with pytest.raises(psycopg.DataError, match=cause) as caught:
            copy_binary(db, wire(db, 1, 10), value)
        assert caught.value.sqlstate == sqlstate
    assert db.value("SELECT count(*) FROM t") == 0


@pytest.mark.parametrize("placeholder", ["%t", "%b"])
def test_bytea_parameter(db, placeholder):
    db.execute("CREATE TABLE t (s hll(12,5))")
    db.execute(f"INSERT INTO t VALUES ({placeholder})", [wire(db, 1, 9000)])
    assert db.value("SELECT s::bytea FROM t") == wire(db, 1, 9000, 12, 5)
