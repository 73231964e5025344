"""Sketches go to and from a real Redis. REDIS_SERVER picks its binary."""

import random
import re
import subprocess
import sys

import psycopg
import pytest
import redis

from harness.process import CHECKOUT
from harness.redis import Redis

SIZES = 0, 1, 2, 10, 100, 1000, 1500, 1800, 10_000, 100_000, 1_000_000
HEADER_SIZE = 16


@pytest.fixture(scope="module")
def redis_server(scratch):
    with Redis(scratch) as running:
        yield running


@pytest.fixture
def client(redis_server):
    with redis.Redis(unix_socket_path=str(redis_server.socket)) as connection:
        connection.flushall()
        yield connection


def pfadd(client, key, low, high):
    """Adds the numbers from low to high, and returns the key's string."""
    client.pfadd(key)
    client.eval("""for i = tonumber(ARGV[1]), tonumber(ARGV[2]) do
                       redis.call('PFADD', KEYS[1], i) end""",
                1, key, low, high)
    return client.get(key)


def built(low, high):
    return (f"(SELECT hll_redis_add_agg(i::text) "
            f"FROM generate_series({low}, {high}) i)")


def registers(client, string):
    """The registers, as Redis itself reads them."""
    client.set("scratch", string)
    client.execute_command("PFDEBUG", "TODENSE", "scratch")
    return client.get("scratch")[HEADER_SIZE:]


@pytest.mark.parametrize("size", SIZES)
def test_same_sketch(db, client, size):
    theirs = pfadd(client, "theirs", 1, size)
    ours, is_equal, count = db.row(
        f"""SELECT hll_to_redis(s), s = hll_from_redis(%s), round(#s)
            FROM {built(1, size)} t(s)""", [theirs])
    assert registers(client, ours) == registers(client, theirs)
    assert is_equal
    assert count == client.pfcount("theirs")
    assert ours[4] == theirs[4], "one is sparse and the other dense"
    assert len(ours) <= len(theirs)

    client.set("ours", ours)
    assert client.pfcount("ours") == count
    for key in "ours", "theirs":
        pfadd(client, key, size // 2 + 1, min(size, 2000) + 500)
        pfadd(client, key, size + 1, size + 500)
    assert (registers(client, client.get("ours"))
            == registers(client, client.get("theirs")))
    assert client.pfcount("ours") == client.pfcount("theirs") > count


def test_counts_of_many_sizes(db, client):
    added = 0
    for size in sorted({int(1.07 ** power) for power in range(175)}):
        string = pfadd(client, "key", added + 1, size)
        added = size
        assert client.pfcount("key") == db.value(
            "SELECT round(#hll_from_redis(%s))", [string]), size


def test_union_is_pfmerge(db, client):
    strings = {size: pfadd(client, size, size // 3, size)
               for size in SIZES[:-1]}
    for a in strings:
        for b in strings:
            client.delete("both")
            client.pfmerge("both", a, b)
            assert db.value(
                """SELECT hll_from_redis(%s) || hll_from_redis(%s)
                          = hll_from_redis(%s)""",
                [strings[a], strings[b], client.get("both")]), (a, b)
    assert client.pfcount(*strings) == db.value(
        "SELECT round(#hll_union_agg(hll_from_redis(s))) FROM unnest(%s) s",
        [list(strings.values())])


def test_elements_of_any_length_and_content(db, client):
    generator = random.Random(0)
    binary = [generator.randbytes(size) for size in [*range(70), 100_000]]
    for elements in binary, ["", " a ", "é", "日本語", "🙂", "x" * 100_000]:
        client.delete("key")
        client.pfadd("key", *elements)
        kind = "bytea" if elements is binary else "text"
        db.execute(f"CREATE TABLE {kind}s (e {kind})")
        db.execute(f"INSERT INTO {kind}s SELECT unnest(%s::{kind}[])",
                   [elements])
        assert db.row(
            f"""SELECT hll_redis_add_agg(e) = hll_from_redis(%(key)s),
                hll_union_agg(hll_redis_add(NULL, e)) = hll_from_redis(%(key)s)
                FROM {kind}s""", {"key": client.get("key")}) == (True, True)


def test_a_user_seen_on_both_sides_counts_once(db, client):
    string = pfadd(client, "key", 1, 100_000)
    assert db.value(
        f"SELECT round(#(hll_from_redis(%s) || {built(1, 100_000)}))",
        [string]) == client.pfcount("key") == 99_562


def test_sparse_strings_past_the_usual_limit(db, client):
    client.config_set("hll-sparse-max-bytes", 15000)
    string = pfadd(client, "key", 1, 5000)
    client.config_set("hll-sparse-max-bytes", 3000)
    assert string[4] == 1 and len(string) > 3000
    assert db.value(f"SELECT hll_from_redis(%s) = {built(1, 5000)}", [string])


def test_storage_dump_and_restore(server, db, client):
    strings = [pfadd(client, size, 1, size) for size in SIZES[:-1]]
    db.execute("CREATE TABLE t (s hll(14,6))")
    db.execute("INSERT INTO t SELECT unnest(%s)", [strings])
    assert db.value("SELECT max(pg_column_size(s)) FROM t") <= 7000

    dump = server.client("pg_dump", "--table=t", db.info.dbname)
    db.execute("DROP TABLE t")
    server.psql(dump, db.info.dbname)
    restored = db.cursor(binary=True).execute("SELECT s FROM t").fetchall()
    assert ([registers(client, string) for (string,) in restored]
            == [registers(client, string) for string in strings])


def assert_refused(db, value, cause):
    for expression in "hll_from_redis(%s)", "%s::bytea::hll":
        with pytest.raises(psycopg.errors.InvalidBinaryRepresentation,
                           match=rf"at offset \d+: .*{cause}"):
            db.execute(f"SELECT {expression}", [value])


@pytest.mark.parametrize("compression", ["yes", "no"])
def test_dump_output_is_named(db, client, compression):
    client.config_set("rdbcompression", compression)
    for size in SIZES[:-1]:
        pfadd(client, size, 1, size)
        assert_refused(db, client.dump(size), "DUMP")


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_mangled_bytes_are_named(db, client, encoding):
    """Among many small keys, some have runs that still add up."""
    ranges = [(1, size) for size in SIZES[:-1]]
    ranges += [(low, low + low % 3) for low in range(400)]
    for key, (low, high) in enumerate(ranges):
        stale = pfadd(client, key, low, high)
        client.pfcount(key)
        for string in stale, client.get(key):
            db.execute("SELECT hll_from_redis(%s)", [string])
            mangled = string.decode(encoding, "replace").encode()
            if mangled != string:
                assert_refused(db, mangled, "UTF-8")


def archive(redis_server, server, db):
    return subprocess.run(
        [sys.executable, CHECKOUT / "scripts/archive_redis.py",
         f"unix://{redis_server.socket}", server.dsn(db.info.dbname),
         "users:*"], env=server.env, capture_output=True, text=True)


def test_archive_script(redis_server, client, server, db):
    sizes = {"users:2026-01-01": 20_000, "users:o'clock; \\ %s é": 10}
    for key, size in {**sizes, "other": 5}.items():
        pfadd(client, key, 1, size)
    expected = {key: client.pfcount(key) for key in sizes}
    counts = "SELECT key, round(#users) FROM redis_archive"

    for _ in range(2):
        assert archive(redis_server, server, db).returncode == 0
        assert dict(db.rows(counts)) == expected
    page = (CHECKOUT / "docs/redis.md").read_text()
    (monthly,) = re.findall("```pgsql\n(.*?)```", page, re.DOTALL)
    assert db.rows(monthly) == [("2026-01", expected["users:2026-01-01"])]

    # A key that expired and began again adds to its history.
    client.flushall()
    pfadd(client, "users:2026-01-01", 19_000, 21_000)
    client.set("users:string", "hello")
    client.lpush("users:list", 1)
    client.pfadd(b"users:\xff", 1)
    done = archive(redis_server, server, db)
    assert (done.returncode, done.stderr.count("skipped")) == (1, 3)
    assert dict(db.rows(counts)) == {
        **expected,
        "users:2026-01-01": db.value(f"SELECT round(#{built(1, 21_000)})")}
