"""Prints the manual's tables of accuracy, and draws its plots."""

import argparse
from pathlib import Path

from harness.process import CHECKOUT, scratch_folder

from .error import plot_error, print_error
from .overlap import print_overlap
from .simulate import Simulator
from .space import plot_space


def main() -> None:
    parser = argparse.ArgumentParser("scripts/accuracy", description=__doc__)
    parser.add_argument("--trials", type=int, default=2000,
                        help="random sets of each size (default: %(default)s)")
    parser.add_argument("--plots", type=Path, default=CHECKOUT / "docs/plots",
                        help="folder for the plots (default: docs/plots)")
    options = parser.parse_args()
    if options.trials < 1:
        parser.error("--trials must be at least 1")
    options.plots.mkdir(parents=True, exist_ok=True)

    with scratch_folder() as scratch:
        simulator = Simulator(scratch)
        print_error(simulator, options.trials)
        print()
        print_overlap(simulator, options.trials)
        print()
        plot_error(simulator, options.trials, options.plots / "error.png")
        plot_space(scratch, options.plots / "space.png")


if __name__ == "__main__":
    main()
