"""A sliding frame gives the bytes that recomputing it gives."""

import math
import random
import re
from pathlib import Path

import pytest

from support import Connection

FRAMES = [
    "n ROWS CURRENT ROW", "n ROWS 1 PRECEDING", "n ROWS 17 PRECEDING",
    "n ROWS BETWEEN 9 PRECEDING AND 4 PRECEDING",
    "n ROWS BETWEEN 2 FOLLOWING AND 7 FOLLOWING",
    "n ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING",
    "day RANGE 6 PRECEDING",
    "day DESC RANGE BETWEEN 3 PRECEDING AND 2 FOLLOWING",
    "day GROUPS 2 PRECEDING", "day GROUPS BETWEEN 1 FOLLOWING AND 4 FOLLOWING"]
AGGREGATES = [
    "hll_union_agg(mixed)", "hll_union_agg(uniform)", "hll_union_agg(redis)",
    "hll_add_agg(id)", "hll_add_agg(hll_hash(id))",
    "hll_add_agg(hll_hash(id), log2m)", "hll_add_agg(hll_hash(id), 4, width)",
    "hll_add_agg(hll_hash(id), 14, 6, 4)",
    "hll_add_agg(hll_hash(id), log2m, width, threshold, sparse)",
    "hll_count_distinct(id)", "hll_count_distinct(id, log2m)",
    "hll_redis_add_agg(id::text)", "hll_redis_add_agg(int4send(id))"]


def fill(db, generator):
    def usually(value, *others):
        return value if generator.random() < 0.9 else generator.choice(others)

    db.execute("""CREATE TABLE seeds (
        n serial, day int, id int, size int, log2m int, width int,
        threshold int, sparse int, undefined boolean)""")
    day = 0
    for _ in range(120):
        day += generator.choice([0, 0, 1, 1, 1, 5])
        db.execute(
            "INSERT INTO seeds VALUES (DEFAULT" + ", %s" * 8 + ")",
            (day, usually(generator.randrange(40), None),
             usually(generator.choice([0, 3, 3, 40, 40, 150]), 900, 9000),
             usually(12, 4, 10, 14), usually(6, 2, 5, 8),
             usually(-1, -1, 0, 64), usually(1, 0), generator.random() < 0.02))
    db.execute("""
        CREATE TABLE t AS
        SELECT seeds.*,
               CASE WHEN undefined THEN '\\x10ae7f' WHEN id IS NOT NULL THEN
                    hll_add_many(hll_empty(log2m, width, threshold, sparse),
                                 ids) END AS mixed,
               hll_add_many(hll_empty(12), ids) AS uniform,
               (SELECT hll_redis_add_agg(i::text) FROM unnest(ids) i) AS redis
        FROM seeds, LATERAL (SELECT ARRAY(
            SELECT 50 * id + generate_series(1, size))) a(ids)""")


def assert_slides_right(db, aggregates, window, condition="true"):
    """The server recomputes each frame if the filter is volatile."""
    def results(condition):
        calls = ", ".join(
            f"md5(({aggregate} FILTER (WHERE {condition}) OVER w)::text)"
            for aggregate in aggregates)
        return db.rows(f"""SELECT n, {calls} FROM t WINDOW w AS ({window})
                           ORDER BY n""")

    assert results(condition) == results(f"{condition} AND random() < 2")


@pytest.mark.parametrize("frame", FRAMES)
def test_equals_recomputing(db, frame):
    fill(db, random.Random(frame))
    assert_slides_right(db, AGGREGATES, f"ORDER BY {frame}")
    assert_slides_right(db, AGGREGATES,
                        f"PARTITION BY n / 70 ORDER BY {frame}", "id % 3 > 0")


def test_only_a_volatile_filter_recomputes(db):
    """Without this, the other tests might compare one method with itself."""
    db.execute("""CREATE FUNCTION noisy(i int) RETURNS int STABLE
        LANGUAGE plpgsql AS $$ BEGIN RAISE NOTICE 'read'; RETURN i; END $$""")

    def rows_read(condition):
        db.notices.clear()
        db.execute(f"""SELECT hll_add_agg(noisy(i)) FILTER (WHERE {condition})
                              OVER (ROWS 9 PRECEDING)
                       FROM generate_series(1, 100) i""")
        return len(db.notices)

    assert rows_read("true") <= 200
    assert rows_read("true AND random() < 2") > 900


def test_frame_of_several_segments(db):
    """Here rows outgrow the buffer that they wait in, three times a frame."""
    db.execute("""
        CREATE TABLE t AS
        SELECT n, hll_add_many(
            hll_empty(CASE n WHEN 700 THEN 10 ELSE 11 END, 6, 512),
            ARRAY(SELECT 90 * n + generate_series(1, 400 + n % 120))) AS s
        FROM generate_series(1, 2500) n""")
    assert db.row("""
        SELECT count(*), bool_and(slid = (
            SELECT hll_union_agg(s) FROM t WHERE n BETWEEN w.n - 900 AND w.n))
        FROM (SELECT n, hll_union_agg(s) OVER (ORDER BY n ROWS 900 PRECEDING)
              FROM t) w(n, slid)
        WHERE n % 25 = 0""") == (100, True)


def peak_bytes(connection):
    status = Path(f"/proc/{connection.info.backend_pid}/status").read_text()
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", status)[1])


def dense_sketches(count):
    """Wire bytes of unrelated sets of a million values, at log2m 14.

    Each byte of noise picks a register value, by that value's probability.
    """
    values = bytes(math.ceil(math.log2(-61 / math.log((byte + 0.5) / 256)))
                   for byte in range(256))
    generator = random.Random(0)
    for _ in range(count):
        yield b"\x14\xee\x7f" + generator.randbytes(16384).translate(values)


def test_memory_of_a_wide_frame(server, db, unsanitized):
    """The 50,000 rows of this frame take about 300 MB."""
    db.execute("CREATE TABLE pool (n int PRIMARY KEY, s hll(14,6))")
    with db.cursor().copy("COPY pool FROM STDIN (FORMAT binary)") as copy:
        copy.set_types(["int4", "bytea"])
        for row in enumerate(dense_sketches(2000)):
            copy.write_row(row)
    assert db.value("SELECT avg(pg_column_size(s)) FROM pool") > 5800
    expected = db.value("SELECT hll_union_agg(s) FROM pool")

    with Connection.open(server, db.info.dbname) as fresh:
        # The server rereads a frame for each row once its buffer spills.
        fresh.execute("SET work_mem = '16MB'; SET statement_timeout = '5min'")
        fresh.execute("SET jit = off; SELECT hll_union_agg(s) FROM pool")
        before = peak_bytes(fresh)
        assert expected == fresh.value("""
            SELECT hll_union_agg(s) OVER (ROWS 49999 PRECEDING)
            FROM generate_series(1, 55000) i,
                 LATERAL (SELECT s FROM pool WHERE n = i % 2000 OFFSET 0) p
            OFFSET 54999""")
        growth = peak_bytes(fresh) - before
    print(f"the backend grew by {growth / 1e6:.0f} MB")
    assert growth < 100e6
