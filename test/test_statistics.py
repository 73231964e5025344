"""A quick, seeded part of the accuracy study. It needs no server."""

import numpy as np
import pytest

from accuracy.overlap import CASES
from accuracy.simulate import Simulator, bias, coverage, rmse


@pytest.fixture(scope="module")
def simulator(tmp_path_factory):
    return Simulator(tmp_path_factory.mktemp("simulator"))


@pytest.mark.parametrize("log2m", range(4, 21))
def test_bias_is_under_a_fifth_of_the_error(simulator, log2m):
    m = 2 ** log2m
    for size in m, 2.5 * m, 5 * m, 100 * m, 1e9, 1e15, 1e17:
        run = simulator.singles(size, 1000, log2m, poisson=log2m > 8)
        assert abs(bias(run.estimate, size)) < rmse(run.estimate, size) / 5


@pytest.mark.parametrize("log2m", range(4, 21))
def test_no_step_after_the_exact_stage(simulator, log2m):
    size = min(2 ** log2m * 6 // 64, 16383) + 1
    run = simulator.singles(size, 600, log2m)
    assert abs(bias(run.estimate, size)) < rmse(run.estimate, size) / 5


@pytest.mark.parametrize("log2m, regwidth, size", [
    *((14, 6, size) for size in (1537, 5000, 16000, 42000, 1e6, 1e15)),
    *((11, 5, size) for size in (161, 1000, 5000, 20000, 1e9, 1e12)),
    (4, 6, 16), (4, 6, 1e6), (6, 6, 64), (6, 6, 1e6), (20, 6, 1e15),
    (10, 1, 500), (10, 1, 3000), (10, 3, 200000)])
def test_bounds_cover_95_percent(simulator, log2m, regwidth, size):
    run = simulator.singles(size, 3000, log2m, regwidth)
    assert 0.93 <= coverage(run, size) <= 0.97


def test_bounds_allow_for_rare_collisions(simulator):
    for size in 1, 10, 40, 60, 100, 200, 400:
        assert coverage(simulator.singles(size, 2000), size) >= 0.93, size


@pytest.mark.parametrize("case", CASES, ids=lambda case: str(case.parts))
def test_overlap_error(simulator, case):
    run = simulator.pairs(case.parts, 300, case.log2m)
    common = case.parts[2]
    assert rmse(run.common, common) <= 1.15 * case.expected_rmse
    assert 0.91 <= coverage(run, common) <= 0.99


@pytest.mark.parametrize("expthresh", [0, -1])
@pytest.mark.parametrize("parts", [
    (0, 0, 2000), (0, 10000, 100), (2, 100000, 150), (10, 100000, 150),
    (100, 10000, 0), (50, 50, 2), (5, 1e9, 5), (1e15, 1e15, 1e14)], ids=str)
def test_overlap_bounds_hold_at_the_edges(simulator, parts, expthresh):
    run = simulator.pairs(parts, 500, 11, 6, expthresh)
    assert coverage(run, parts[2]) >= 0.92


def test_an_exact_sketch_lowers_the_error(simulator):
    registers, hashes = (
        rmse(simulator.pairs((100, 1000, 1400), 300, 14, 6, limit).common,
             1400) for limit in (0, -1))
    assert hashes < 0.6 * registers


@pytest.mark.parametrize("log2m", [4, 7, 11])
@pytest.mark.parametrize("regwidth", [1, 2, 6])
def test_overlap_is_always_in_range(simulator, log2m, regwidth):
    random = np.random.default_rng(log2m * regwidth)
    sizes = [0, 1, 3, 20, 150, 1000, 1e5, 1e12, 1e19]
    for _ in range(150):
        parts = tuple(random.choice(sizes, 3))
        run = simulator.pairs(parts, 3, log2m, regwidth,
                              int(random.choice([0, -1, 256])))
        assert np.all(
            (0 <= run.lower) & (run.lower <= run.common)
            & (run.common <= run.upper)
            & (run.common <= np.minimum(run.size_a, run.size_b))
            & (0 <= run.only_a) & (run.only_a <= run.size_a)
            & (0 <= run.only_b) & (run.only_b <= run.size_b)), parts
