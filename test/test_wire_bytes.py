"""Random sets give the bytes that postgresql-hll gives."""

import random

import pytest

THRESHOLDS = -1, -1, 0, 1, 2, 16, 256, 8192


def random_case(generator, log2m, regwidth):
    """Modifiers, and a size near one of the points where the form changes."""
    expthresh = generator.choice(THRESHOLDS)
    registers = 2 ** log2m
    edge = generator.choice([
        3, max(expthresh, 0), registers * regwidth // 64,
        registers * regwidth // (log2m + regwidth), registers,
        min(8 * registers, 200_000)])
    size = generator.choice([edge + generator.randint(-1, 2),
                             generator.randint(0, 2 * edge)])
    modifiers = f"{log2m}, {regwidth}, {expthresh}, {generator.randint(0, 1)}"
    return modifiers, max(size, 1)


@pytest.mark.parametrize("log2m", range(4, 18))
def test_same_bytes(db, incumbent, log2m):
    generator = random.Random(log2m)
    for regwidth in list(range(1, 8)) * 4:
        modifiers, size = random_case(generator, log2m, regwidth)
        first = generator.randrange(10 ** 15)
        query = f"""
            SELECT whole::text, (low || high)::text,
                   (whole || hll_hash_text('one more'))::text,
                   hll_type(whole), hll_empty({modifiers})::text
            FROM (SELECT hll_add_agg(h, {modifiers}),
                         hll_add_agg(h, {modifiers}) FILTER (WHERE i % 3 < 2),
                         hll_add_agg(h, {modifiers})
                             FILTER (WHERE i % 3 > 0 OR i = 0)
                  FROM generate_series(0, {size - 1}) i,
                       hll_hash_bigint({first} + i) h) t(whole, low, high)"""
        theirs = incumbent.row(query)
        assert db.row(query) == theirs, (modifiers, size, first)
        assert db.value("SELECT %s::hll::text", theirs[:1]) == theirs[0]
