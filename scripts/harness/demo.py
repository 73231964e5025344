"""Build a daily-uniques rollup from generated events on a throwaway server."""

import argparse
import signal
import subprocess
import sys

from .postgres import Installation, Server
from .process import CHECKOUT, CommandError, scratch_folder

SETTINGS = {"shared_buffers": "256MB", "work_mem": "32MB", "jit": "off"}


def psql(server: Server, *arguments: str) -> int:
    """Run psql on this terminal."""
    return subprocess.call([server.installation.bindir / "psql", "-X",
                            *arguments], env=server.env)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/demo", description=__doc__)
    parser.add_argument("--events", type=int, default=4_000_000,
                        help="how many to generate (default: %(default)s)")
    parser.add_argument("--psql", action="store_true",
                        help="end in psql on the demo's server")
    options = parser.parse_args()
    if options.events < 1:
        parser.error("--events must be positive")

    print("Building hll and starting a throwaway server.", flush=True)
    with scratch_folder() as scratch, Server(
            Installation(scratch).install_extension(), SETTINGS) as server:
        status = psql(server, "-q", "-v", f"events={options.events}",
                      "-f", str(CHECKOUT / "scripts/demo.sql"))
        if status != 0 or not options.psql:
            return status
        print("The tables are events and daily_uniques. "
              "\\q removes the server.", flush=True)
        # In psql, Ctrl-C cancels a query. It must not end the server.
        signal.signal(signal.SIGINT, lambda *_: None)
        return psql(server)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except CommandError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
