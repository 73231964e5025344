"""The overlap functions in SQL: the manual's recipes, and odd sketches."""

import random
import re
from collections import defaultdict

import pytest

from harness.process import CHECKOUT

_, ROLLUP, RETENTION, NEW_AND_LOST, FUNNEL = re.findall(
    r"```sql\n(.*?)```", (CHECKOUT / "docs/overlap.md").read_text(), re.DOTALL)


@pytest.fixture
def buyers(purchases):
    """Each month's exact set of customers. The rollup is in `purchases`."""
    purchases.execute(ROLLUP)
    sets = defaultdict(set)
    for month, customer in purchases.rows(
            "SELECT to_char(day, 'YYYY-MM'), customer FROM purchases"):
        sets[month].add(customer)
    return sets


def test_retention(purchases, buyers):
    rows = purchases.rows(RETENTION)
    assert len(rows) == 18 * 17 / 2
    errors, covered = [], 0
    for month, later, retained, at_least, at_most, _ in rows:
        truth = len(buyers[month] & buyers[later])
        errors.append(abs(retained / truth - 1))
        covered += at_least <= truth <= at_most
    assert sum(errors) / len(rows) < 0.02
    assert max(errors) < 0.08
    assert covered >= 0.9 * len(rows)


def test_new_and_lost(purchases, buyers):
    rows = purchases.rows(NEW_AND_LOST)
    assert [row[0] for row in rows] == sorted(buyers)
    seen, previous = set(), set()
    for month, new, lost in rows:
        current = buyers[month]
        assert new == pytest.approx(len(current - seen), rel=0.025)
        assert lost == pytest.approx(len(previous - current), rel=0.025)
        seen, previous = seen | current, current


def test_funnel(purchases, buyers):
    entered, converted, at_least, at_most = purchases.row(FUNNEL)
    first = buyers["1997-01"]
    truth = len(first & (buyers["1997-02"] | buyers["1997-03"]
                         | buyers["1997-04"]))
    assert entered == pytest.approx(len(first), rel=0.02)
    # The interval is four standard errors wide; allow three.
    assert abs(converted - truth) < 0.75 * (at_most - at_least) < 0.1 * truth


def odd_sketch(rng):
    """Valid wire bytes that hashing would hardly ever produce."""
    log2m, regwidth = rng.choice([4, 5, 9]), rng.choice([1, 3, 6, 8])
    modifiers = bytes([(regwidth - 1) << 5 | log2m, 0x48])
    if rng.random() < 0.3:
        shift = rng.randrange(56)
        hashes = sorted(rng.sample(range(100), rng.randint(1, 60)))
        return b"\x12" + modifiers + b"".join(
            (value << shift).to_bytes(8, "big") for value in hashes)
    values = [rng.randrange(2 ** regwidth) for _ in range(rng.randint(1, 4))]
    bits = "".join(f"{rng.choice(values):0{regwidth}b}"
                   for _ in range(2 ** log2m))
    return b"\x14" + modifiers + int(bits, 2).to_bytes(len(bits) // 8, "big")


def test_any_pair_is_in_range_and_symmetric(db):
    rng = random.Random(1)
    db.execute("CREATE TABLE odd AS SELECT unnest(%s::bytea[])::hll AS sketch",
               [[odd_sketch(rng) for _ in range(120)]])
    rows = db.rows("""
        SELECT hll_cardinality(a), hll_cardinality(b), hll_jaccard(a, b),
               ab.*, ba.*
        FROM odd x (a), odd y (b), hll_overlap(a, b) ab, hll_overlap(b, a) ba
    """)
    assert len(rows) == 120 ** 2
    for row in rows:
        size_a, size_b, jaccard, only_a, only_b, common, lower, upper = row[:8]
        assert row[8:] == (only_b, only_a, common, lower, upper)
        assert 0 <= lower <= common <= upper
        assert common <= min(size_a, size_b)
        assert 0 <= only_a <= size_a
        assert 0 <= jaccard <= 1


def test_reference_values_are_not_corrected(db):
    one_register = b"\x14\xae\x7f\x04" + bytes(12287)
    all_at_ten = b"\x14\xae\x7f" + b"\x28\xa2\x8a" * 4096
    assert db.row("SELECT #%s::bytea::hll, #%s::bytea::hll",
                  [one_register, all_at_ten]) == pytest.approx(
        (1.00002416666, 12102203.1616), rel=1e-11)
