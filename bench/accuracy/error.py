"""Bias, error and coverage of the count against set size."""

from pathlib import Path

import numpy as np

from . import plot
from .simulate import Simulator, bias, coverage, rmse


def plot_error(simulator: Simulator, trials: int, path: Path) -> None:
    """At log2m 14 and regwidth 5, where postgresql-hll can count too."""
    sizes = np.unique(np.round(np.concatenate([
        np.geomspace(1e2, 1e9, 43), np.linspace(36e3, 60e3, 13),
        [exact_limit(14, 5), exact_limit(14, 5) + 1]])))
    runs = [simulator.singles(size, trials, 14, 5) for size in sizes]
    left, right = plot.panels("bias, %", "root mean square error, %")
    for axes, measure in (left, bias), (right, rmse):
        for field, label, style in (
                ("estimate", "hll_cardinality", plot.OURS),
                ("classic", "classic harmonic mean", plot.CLASSIC),
                ("loglog", "LogLog's plain mean", plot.THIRD)):
            percent = 100 * np.array([measure(getattr(run, field), size)
                                      for run, size in zip(runs, sizes)])
            if field != "loglog":
                percent[sizes <= exact_limit(14, 5)] = 0
            axes.plot(sizes, percent, label=label, **style)
    right.axhline(104 / 128, label="1.04 / √m", linestyle="--", **plot.GUIDE)
    left.set_ylim(-0.5, 3)
    right.set_ylim(-0.05, 3)
    right.legend(frameon=False, fontsize="small")
    plot.save(left, path)


def exact_limit(log2m: int, regwidth: int = 6) -> int:
    """The most values that a sketch counts exactly, at expthresh -1."""
    return min((regwidth << log2m) // 64, 16383)


def print_error(simulator: Simulator, trials: int) -> None:
    """One row for each even log2m, over sizes from m to 10^17."""
    print("| log2m | Exact up to | Error, large sets | Worst bias "
          "| Coverage, large sets |\n" + "|--:" * 5 + "|")
    for log2m in range(4, 21, 2):
        runs = {size: simulator.singles(size, trials, log2m, poisson=True)
                for size in np.geomspace(2 ** log2m, 1e17, 25)}
        worst = max(abs(bias(run.estimate, size))
                    for size, run in runs.items())
        large = [(size, run) for size, run in runs.items()
                 if size > 1000 << log2m]
        error = np.mean([rmse(run.estimate, size) for size, run in large])
        covered = np.mean([coverage(run, size) for size, run in large])
        print(f"| {log2m} | {exact_limit(log2m):,} | {error:.2%} "
              f"| {worst:.3%} | {covered:.1%} |")
