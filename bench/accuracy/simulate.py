"""Trials of the core's estimators on random sets of known size."""

import ctypes
import os
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from harness.process import CHECKOUT, run

Floats = NDArray[np.float64]
Histograms = NDArray[np.uint32]

HISTOGRAM_SIZE = 256
LOGLOG_ALPHA = 0.39701


class Singles(NamedTuple):
    """One entry for each trial. Intervals are at 95%."""

    lower: Floats
    estimate: Floats
    upper: Floats
    classic: Floats
    loglog: Floats


class Pairs(NamedTuple):
    only_a: Floats
    only_b: Floats
    lower: Floats
    common: Floats
    upper: Floats
    size_a: Floats
    size_b: Floats
    size_union: Floats

    @property
    def subtraction(self) -> Floats:
        return self.size_a + self.size_b - self.size_union


def bias(estimates: Floats, truth: float) -> float:
    return float(np.mean(estimates / truth - 1))


def rmse(estimates: Floats, truth: float) -> float:
    return float(np.sqrt(np.mean((estimates / truth - 1) ** 2)))


def coverage(trials: Singles | Pairs, truth: float) -> float:
    return float(np.mean((trials.lower <= truth) & (truth <= trials.upper)))


class Simulator:
    """simulate.c and the core, built in a folder."""

    def __init__(self, folder: Path):
        library = folder / "simulate.so"
        run(os.environ.get("CC", "gcc"), "-O2", "-ftree-vectorize",
            "-ffp-contract=off", "-shared", "-fPIC", "-o", library,
            f"-I{CHECKOUT / 'src'}", Path(__file__).with_suffix(".c"),
            *CHECKOUT.glob("src/core/*.c"), "-lm")
        self.core = ctypes.CDLL(str(library))
        self.most_hashed_load = ctypes.c_int.in_dll(
            self.core, "most_hashed_load").value

    def _seed(self, *case: float) -> np.random.Generator:
        """Seed from the case, so that no result depends on what ran before."""
        random = np.random.default_rng([abs(int(word)) for word in case])
        self.core.start(ctypes.c_uint64(int(random.integers(2 ** 63))))
        return random

    def _histograms(self, size: float, trials: int, log2m: int, regwidth: int,
                    poisson: bool) -> Histograms:
        random = self._seed(size, log2m, regwidth)
        counts = np.zeros((trials, HISTOGRAM_SIZE), np.uint32)
        load = size / 2 ** log2m
        if poisson or load > self.most_hashed_load:
            ranks = np.arange(min(64 - log2m, 2 ** regwidth - 2) + 1)
            chances = np.diff(np.exp(-load / 2.0 ** ranks),
                              prepend=0, append=1)
            counts[:, :len(chances)] = random.multinomial(
                2 ** log2m, chances, trials)
        else:
            self.core.draw_histograms(log2m, regwidth, ctypes.c_double(size),
                                      trials, counts.ctypes)
        return counts

    def singles(self, size: float, trials: int, log2m: int = 14,
                regwidth: int = 6, poisson: bool = False) -> Singles:
        """Sketches with no exact stage.

        With `poisson`, registers are drawn from their distribution even for
        small sets. That is fast and keeps the mean, but adds variance.
        """
        counts = self._histograms(size, trials, log2m, regwidth, poisson)
        results = np.zeros((trials, 4))
        self.core.estimate_histograms(log2m, regwidth, trials, counts.ctypes,
                                      results.ctypes)
        mean = counts @ np.arange(HISTOGRAM_SIZE) / 2 ** log2m
        lower, estimate, upper, classic = results.T
        return Singles(lower, estimate, upper, classic,
                       LOGLOG_ALPHA * 2 ** (log2m + mean))

    def pairs(self, parts: tuple[float, float, float], trials: int,
              log2m: int = 14, regwidth: int = 6, expthresh: int = 0) -> Pairs:
        """Pairs whose parts are: only in A, only in B, and common."""
        self._seed(*parts, log2m, regwidth, expthresh)
        results = np.zeros((trials, len(Pairs._fields)))
        self.core.estimate_pairs(log2m, regwidth, expthresh,
                                 (ctypes.c_double * 3)(*parts), trials,
                                 results.ctypes)
        return Pairs(*results.T)
