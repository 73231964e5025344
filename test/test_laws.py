"""The laws of sketches, on random sets and parameters."""

import random

import pytest


def random_modifiers(generator):
    return (generator.choice([4, 7, 10, 11, 14]), generator.randint(1, 8),
            generator.choice([-1, -1, -1, 0, 4, 256]), generator.randint(0, 1))


def random_ids(generator):
    first = generator.randrange(3000)
    size = generator.choice([0, 1, 5, 100, 300, 2000, 20000])
    return first, first + generator.randint(size // 2, size) - 1


@pytest.fixture(params=range(3))
def sketches(db, request):
    """A table of sketches of the ids from low to high."""
    generator = random.Random(request.param)
    db.execute("""
        SET client_min_messages = warning;
        CREATE FUNCTION ids(int, int) RETURNS int[] IMMUTABLE
            RETURN ARRAY(SELECT generate_series($1, $2));
        CREATE TABLE t (low int, high int, empty hll, s hll
            GENERATED ALWAYS AS (hll_add_many(empty, ids(low, high))) STORED)
        """)
    for _ in range(24):
        db.execute("INSERT INTO t VALUES (%s, %s, hll_empty(%s, %s, %s, %s))",
                   random_ids(generator) + random_modifiers(generator))
    return db


def holds(db, law, source):
    """True if there are rows to try, and the law holds for each."""
    return db.value(f"SELECT bool_and(({law}) IS TRUE) FROM {source}")


def test_order_and_repeats_do_not_matter(sketches):
    assert holds(sketches, """s::bytea = (
        SELECT hll_add_agg(hll_hash(i), hll_log2m(s), hll_regwidth(s),
                           (hll_expthresh(s)).specified, hll_sparseon(s)
                           ORDER BY hashint4(i + copy))
        FROM generate_series(low, high) i, generate_series(1, 2) copy)::bytea
        """, "t WHERE low <= high")


def test_union_is_commutative_associative_and_idempotent(sketches):
    sketches.execute("""
        CREATE TABLE u AS SELECT s FROM t
        UNION ALL VALUES ('\\x10ae7f'::hll), ('\\x108b40'), ('\\x12ae7f'),
                         ('\\x13ab7f'), (hll_to_redis(hll_empty())::hll)""")
    assert holds(sketches, "s || s = s", "u")
    assert holds(sketches, "a.s || b.s = b.s || a.s", "u a, u b")
    assert holds(sketches, "a.s || b.s || b.s = a.s || b.s", "u a, u b")
    assert holds(sketches, "(a.s || b.s) || c.s = a.s || (b.s || c.s)",
                 "u a, u b, u c")
    assert holds(sketches, """a.s || b.s = (
        SELECT hll_union_agg(s) FROM (VALUES (a.s), (b.s)) v(s))""",
                 "u a, u b")


def test_union_is_the_sketch_of_both_sets(sketches):
    assert holds(sketches, """u = hll_add_many(
        hll_empty(hll_log2m(u), hll_regwidth(u), (hll_expthresh(u)).specified,
                  hll_sparseon(u)),
        ids(a.low, a.high) || ids(b.low, b.high))""",
                 "t a, t b, hll_union(a.s, b.s) u")


def test_lowering_equals_building_lower(sketches):
    for log2m in 4, 6, 10, 13:
        for regwidth in 1, 3, 5, 8:
            modifiers = f"{log2m}, {regwidth}, 0, 1"
            assert holds(
                sketches,
                f"""s::hll({modifiers})
                    = hll_add_many(hll_empty({modifiers}), ids(low, high))""",
                f"""t WHERE hll_type(s) <= 2 OR hll_log2m(s) >= {log2m}
                                        AND hll_regwidth(s) >= {regwidth}""")


def test_comparison_ignores_storage(sketches):
    sketches.execute("""
        CREATE TABLE u (s hll);
        ALTER TABLE u ALTER s SET STORAGE MAIN;
        INSERT INTO u SELECT s::text::hll FROM t""")
    assert holds(sketches, """
        (t.s = u.s) = (t.s::bytea = u.s::bytea)
        AND (t.s < u.s) = (t.s::bytea < u.s::bytea)
        AND (t.s <> u.s OR hll_index_hash(t.s) = hll_index_hash(u.s))""",
                 "t, u")
