"""Runs the benchmarks and prints their tables as Markdown."""

import argparse
import os
import sys

from harness.postgres import Installation, Server
from harness.process import scratch_folder

from . import beside_redis, functions, grouping, rollups, scale
from .arena import SETTINGS, Arena, Side

SECTIONS = {
    "rows": grouping.targets,
    "sketches": rollups.targets,
    "shapes": grouping.other_shapes,
    "exact": grouping.exact_counts,
    "planning": grouping.planning,
    "storage": rollups.storage,
    "counter": rollups.hot_counter,
    "redis": beside_redis.sketches,
    "functions": functions.sketch_functions,
    "values": functions.other_functions,
    "scale": scale.ten_times,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="section",
                        help=f"any of {', '.join(SECTIONS)}; all by default")
    parser.add_argument("--rows", type=int, default=10_000_000,
                        help="rows of events (default: %(default)s)")
    parser.add_argument("--rounds", type=int, default=5,
                        help="least runs of each query (default: %(default)s)")
    options = parser.parse_args()
    for name in set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section {name}")
    if "HLL_INCUMBENT" not in os.environ:
        sys.exit("postgresql-hll is not packaged for this server")

    with (scratch_folder() as scratch,
          Server(Installation(scratch).install_extension(), SETTINGS) as ours,
          Server(Installation(scratch).install_incumbent(), SETTINGS) as old):
        arena = Arena(Side(ours), Side(old), options.rows, options.rounds)
        print(ours.installation.ask("--version"), "with",
              arena.ours.value("SHOW hll.kernels"), "kernels")
        for name in options.sections or SECTIONS:
            SECTIONS[name](arena)


main()
