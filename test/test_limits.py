"""Bad and huge input is refused in little memory, and long calls can stop."""

import re
import time
from pathlib import Path

import pytest
from psycopg import errors

from harness.process import run, server_account
from support import sketch

MB = 1 << 20


@pytest.fixture
def cap_memory(db, unsanitized):
    """A function that lets db's backend grow by so many bytes at most."""
    def cap(spare):
        db.execute("SET jit = off; SELECT hll_empty()")
        pid = db.info.backend_pid
        status = Path(f"/proc/{pid}/status").read_text()
        size = 1024 * int(re.search(r"VmSize:\s*(\d+)", status)[1])
        run("prlimit", f"--pid={pid}", f"--as={size + spare}",
            **server_account())
    return cap


def test_the_cap_holds(db, cap_memory):
    cap_memory(16 * MB)
    with pytest.raises(errors.OutOfMemory):
        db.execute("SELECT length(repeat('x', 50000000))")


@pytest.mark.parametrize("wire, message", [
    (b"\x14\xf4\x7f\x01", "header calls for 1048576"),
    (b"\x14\xff\x7f\x01", "log2m must be between"),
    (b"\x13\xff\x7f\x01\x02\x03\x04\x05", "log2m must be between"),
    (b"\x12\xf4\x7e" + bytes(8), "expthresh code"),
    (b"HYLL\x01" + bytes(11) + b"\x7f\xff" * 4, "Redis run")])
def test_a_few_bytes_that_claim_a_huge_sketch(db, cap_memory, wire, message):
    cap_memory(16 * MB)
    with pytest.raises(errors.InvalidBinaryRepresentation, match=message):
        db.execute("SELECT %s::bytea::hll", [wire])


def test_small_sketches_of_the_largest_shape_stay_small(db, cap_memory):
    cap_memory(16 * MB)
    assert db.value("""
        SELECT count(*) FROM (
            SELECT hll_union_agg(users) AS users
            FROM (SELECT i, hll_empty(20, 8, 0, 1) || hll_hash(i) AS users
                  FROM generate_series(1, 100) i) sketches
            GROUP BY i) groups
        WHERE round(#users) = 1""") == 100


def test_a_stored_100_mb_value_is_refused_unread(db, cap_memory):
    db.execute("""CREATE TABLE huge AS
                  SELECT repeat(repeat('x', 1000), 100000)::bytea AS bytes""")
    cap_memory(16 * MB)
    for call in "bytes::hll", "hll_from_redis(bytes)":
        with pytest.raises(errors.ProgramLimitExceeded, match="100000000"):
            db.execute(f"SELECT {call} FROM huge")


def test_100_mb_of_text_is_refused_undecoded(db, cap_memory):
    db.execute("CREATE TABLE huge AS "
               "SELECT repeat(repeat('x', 1000), 100000) AS text")
    # Room for the server's own two copies: the text and its C string.
    cap_memory(216 * MB)
    with pytest.raises(errors.ProgramLimitExceeded):
        db.execute("SELECT text::hll FROM huge")


def test_a_deeply_nested_row_is_refused(db, cap_memory):
    db.execute("""
        CREATE FUNCTION hash_nested(depth integer) RETURNS hll_hashval AS $$
        DECLARE
            nested record := ROW(1);
        BEGIN
            FOR i IN 1..depth LOOP nested := ROW(nested); END LOOP;
            RETURN hll_hash(nested);
        END $$ LANGUAGE plpgsql;
        SET max_stack_depth = '200kB'""")
    cap_memory(64 * MB)
    assert db.value("SELECT hash_nested(10) <> hash_nested(11)")
    with pytest.raises(errors.StatementTooComplex) as refusal:
        db.execute("SELECT hash_nested(5000)")
    assert "at RETURN" in refusal.value.diag.context


ENDLESS = "(SELECT generate_series(1, 10000000000) AS i) endless"
LONG_CALLS = {
    "add": f"SELECT i % 9, hll_add_agg(i) FROM {ENDLESS} GROUP BY 1",
    "count": f"SELECT hll_count_distinct(i) FROM {ENDLESS}",
    "array": f"""SELECT max(#hll_add_many(i::hll,
                                          array_fill(1, ARRAY[5000000])))
                 FROM {ENDLESS}""",
    "union": f"SELECT hll_union_agg(a) FROM large, {ENDLESS}",
    "text": f"""SELECT max(#(a || hll_hash(i))::text::hll)
                FROM large, {ENDLESS}""",
    "overlap": f"""SELECT max(hll_jaccard(a, b || hll_hash(i)))
                   FROM large, {ENDLESS}""",
    "window": f"""SELECT max(#users) FROM (
                      SELECT hll_union_agg(a) OVER (ROWS 30 PRECEDING) AS users
                      FROM large, {ENDLESS}) windows"""}


@pytest.mark.parametrize("name", LONG_CALLS)
def test_long_calls_answer_a_cancel(db, name):
    """The bound is loose, for busy machines. Run with -s for the delays."""
    db.execute(f"""
        CREATE TABLE large AS SELECT {sketch(1, 400000, 20, 8)} AS a,
                                     {sketch(300000, 450000, 20, 8)} AS b;
        SET jit = off;
        SET statement_timeout = 300""")
    start = time.monotonic()
    with pytest.raises(errors.QueryCanceled):
        db.execute(LONG_CALLS[name])
    delay = time.monotonic() - start - 0.3
    print(f"{name}: stopped after {delay * 1000:.0f} ms")
    assert delay < 3


@pytest.mark.parametrize("text, type_name, sqlstate", [
    (r"\xzz", "hll", "22023"), (r"\x11", "hll", "22P02"),
    (r"\xff8b7f", "hll", "22P02"), (r"\x148b7f00", "hll", "22P02"),
    (r"\x48594c4c07", "hll", "22P02"), (r"\x138b7f0021", "hll(14)", "22023"),
    pytest.param("x" * 15 * MB, "hll", "54000", id="too long"),
    ("one", "hll_hashval", "22P02")])
def test_input_errors_are_soft(db, text, type_name, sqlstate):
    if db.info.server_version < 160000:
        pytest.skip("soft errors came with PostgreSQL 16")
    assert db.value("SELECT sql_error_code FROM pg_input_error_info(%s, %s)",
                    [text, type_name]) == sqlstate
