"""A throwaway Redis server."""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Optional

from .process import Argument, CommandError

# The package redis-server would start a system service. redis-tools has the
# same program, which is a server when it is called by that name.
DEBIAN_BINARY = "/usr/bin/redis-check-rdb"
START_SECONDS = 30


class Redis:
    """A server that listens on a socket in its own private folder.

    As a context manager it is started, stopped and removed. The binary is the
    one given, or the one that REDIS_SERVER names, or Debian's.
    """

    def __init__(self, scratch: Path, binary: Optional[Argument] = None):
        name = binary or os.environ.get("REDIS_SERVER") or DEBIAN_BINARY
        found = shutil.which(name)
        if found is None:
            raise CommandError(f"there is no Redis server at {name}")
        self.binary = Path(found).absolute()
        self.folder = Path(tempfile.mkdtemp(dir=scratch, prefix="redis-"))
        self.socket = self.folder / "socket"
        self.log = self.folder / "log"

    def __enter__(self) -> "Redis":
        link = self.folder / "redis-server"
        link.symlink_to(self.binary)
        with open(self.log, "w") as log:
            self._process = subprocess.Popen(
                [link, "--port", "0", "--unixsocket", self.socket,
                 "--save", ""], cwd=self.folder, stdin=subprocess.DEVNULL,
                stdout=log, stderr=log)
        try:
            self._wait_until_ready()
        except BaseException:
            self.__exit__()
            raise
        return self

    def _wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while "ready to accept" not in self.log.read_text().lower():
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise CommandError(
                    f"{self.binary} did not start:\n{self.log.read_text()}")
            time.sleep(0.01)

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self.folder)
