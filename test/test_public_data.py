"""The storage specification's vectors, and a real shop's daily uniques."""

import csv

import pytest

# These turn SPARSE into FULL by another rule, so only their content can match.
BY_CONTENT = {"cumulative_add_sparse_edge",
              "cumulative_union_sparse_promotion",
              "cumulative_union_sparse_full_representation"}


def read_vectors(public_data, name):
    with open(public_data / "vectors" / f"{name}.csv") as file:
        rows = list(csv.reader(file))[1:]
    assert len(rows) > 1
    return rows


def check_step(db, name, expression, arguments, wanted, cardinality):
    text, is_equal, estimate = db.row(
        "SELECT s::text, s = %s::hll, hll_cardinality_classic(s) "
        f"FROM (SELECT {expression}) t(s)", (wanted, *arguments))
    assert is_equal
    assert name in BY_CONTENT or text == wanted.lower()
    assert estimate == pytest.approx(float(cardinality), rel=1e-12)


@pytest.mark.parametrize("kind", ["bigint", "bytea"])
def test_murmur_vectors(db, public_data, kind):
    for seed, value, wanted in read_vectors(public_data, f"murmur_{kind}"):
        assert db.value(f"SELECT hll_hash_{kind}(%s::{kind}, %s::int)::text",
                        (value, seed)) == wanted


@pytest.mark.parametrize("kind", ["edge", "random", "step"])
def test_add_vectors(db, public_data, kind):
    name = f"cumulative_add_sparse_{kind}"
    rows = read_vectors(public_data, name)
    for (_, _, before), (cardinality, raw, after) in zip(rows, rows[1:]):
        check_step(db, name, "%s::hll || %s::hll_hashval", (before, raw),
                   after, cardinality)


@pytest.mark.parametrize("kind", [
    "explicit_explicit", "sparse_full_representation", "sparse_promotion",
    "sparse_sparse"])
def test_union_vectors(db, public_data, kind):
    name = f"cumulative_union_{kind}"
    rows = read_vectors(public_data, name)
    for (*_, before), (_, other, cardinality, after) in zip(rows, rows[1:]):
        check_step(db, name, "%s::hll || %s::hll", (before, other),
                   after, cardinality)


def test_daily_and_monthly_customers(purchases):
    purchases.execute("""
        CREATE TABLE daily AS
        SELECT day, hll_add_agg(hll_hash_bigint(customer)) AS customers,
               count(DISTINCT customer) AS exact
        FROM purchases GROUP BY day""")
    assert purchases.row("""
        SELECT count(*), count(*) FILTER (WHERE #customers = exact)
        FROM daily""") == (546, 546)

    months = purchases.rows("""
        SELECT estimate, exact
        FROM (SELECT date_trunc('month', day) AS month,
                     #hll_union_agg(customers) AS estimate
              FROM daily GROUP BY 1) merged
        JOIN (SELECT date_trunc('month', day) AS month,
                     count(DISTINCT customer) AS exact
              FROM purchases GROUP BY 1) counted USING (month)""")
    assert len(months) == 18
    for estimate, exact in months:
        assert estimate == pytest.approx(exact, rel=0.025)
