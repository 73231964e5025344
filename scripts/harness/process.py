"""Running programs, and the scratch folder that servers live in."""

import os
import pwd
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Iterator, Union

CHECKOUT = Path(__file__).resolve().parents[2]

Argument = Union[str, Path]


class CommandError(Exception):
    """A program failed. The message has all that it printed."""


def run(*command: Argument, **options: Any) -> str:
    """Run a program and return its standard output."""
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    done = subprocess.run(command, capture_output=True, text=True, **options)
    if done.returncode != 0:
        words = " ".join(map(str, command))
        raise CommandError(f"{words} failed:\n{done.stdout}{done.stderr}")
    return str(done.stdout)


def server_account() -> dict[str, Any]:
    """Options for run(): PostgreSQL refuses to run as root."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def server_folder(parent: Path) -> Path:
    """A new folder that only the servers' account, and root, can enter."""
    folder = Path(tempfile.mkdtemp(dir=parent, prefix=""))
    account = server_account()
    if account:
        os.chown(folder, account["user"], account["group"])
    return folder


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A folder that servers can read, removed on the way out."""
    for stop in signal.SIGTERM, signal.SIGHUP:
        signal.signal(stop, lambda number, _: sys.exit(128 + number))
    os.umask(0o022)
    with tempfile.TemporaryDirectory(prefix="hll-") as name:
        os.chmod(name, 0o755)
        yield Path(name)
