"""The error of the intersection, beside figures from elsewhere."""

from typing import NamedTuple

from .simulate import Simulator, coverage, rmse


class Case(NamedTuple):
    log2m: int
    parts: tuple[int, int, int]
    expected_rmse: float


# At log2m 20, from Otmar Ertl, "New cardinality estimation algorithms for
# HyperLogLog sketches" (2017). At 14, from another simulation of its formulas.
CASES = [
    Case(20, (3_857, 3_224, 87), 0.02339),
    Case(20, (17_149, 2_540, 1_530), 0.002999),
    Case(20, (32_092, 4_054, 272), 0.02466),
    Case(20, (93_072, 52_782, 358), 0.09491),
    Case(20, (184_928, 117_006, 27_370), 0.00361),
    Case(14, (10_000, 10_000, 10_000), 0.00978),
    Case(14, (100_000, 100_000, 10_000), 0.0560),
    Case(14, (100_000, 1_000, 1_000), 0.0710),
    Case(14, (100_000, 100_000, 2_000), 0.210),
]


def print_overlap(simulator: Simulator, trials: int) -> None:
    print("| log2m | Only A | Only B | Common | Subtraction | `hll_overlap` "
          "| Expected | Coverage |\n" + "|--:" * 8 + "|")
    for log2m, parts, expected in CASES:
        pairs = simulator.pairs(parts, trials, log2m)
        common = parts[2]
        print(f"| {log2m} | {parts[0]:,} | {parts[1]:,} | {common:,} "
              f"| {rmse(pairs.subtraction, common):.2%} "
              f"| {rmse(pairs.common, common):.2%} | {expected:.2%} "
              f"| {coverage(pairs, common):.1%} |")
