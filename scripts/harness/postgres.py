"""Private copies of PostgreSQL, and servers that run from them."""

import os
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any, Mapping, Optional

from .process import (CHECKOUT, Argument, CommandError, run, server_account,
                      server_folder)

SOURCES = "Makefile", "hll.control", "hll--1.0.sql", "src", "sql", "expected"
CFLAGS = ("-O2 -g -fPIC -fno-strict-aliasing -fwrapv -fno-omit-frame-pointer "
          "-Wall -Wmissing-prototypes -Wpointer-arith -Wvla "
          # A server that gcc built has attributes that clang does not know.
          "-Wno-ignored-attributes")


def unwanted(folder: str, names: list[str]) -> set[str]:
    """Any hll already installed, broken links, and what no server reads."""
    patterns = shutil.ignore_patterns(
        "hll*", "bitcode", "man", "doc", "locale", "terminfo", "*.a")
    return patterns(folder, names) | {
        name for name in names if not Path(folder, name).exists()}


class Installation:
    """A copy of the server's folders that extensions can be installed into.

    PostgreSQL finds its files relative to its own binary, so the copy keeps
    the original's layout under a new root.
    """

    def __init__(self, scratch: Path, pg_config: Optional[Argument] = None):
        self.scratch = scratch
        self.root = Path(tempfile.mkdtemp(dir=scratch, prefix="pg-"))
        self.root.chmod(0o755)
        self.pg_config = str(pg_config or os.getenv("PG_CONFIG", "pg_config"))
        self.version = int(self.ask("--version").split()[1].split(".")[0])
        self.bindir = self._copy("--bindir")
        self.sharedir = self._copy("--sharedir")
        self.libdir = self._copy("--pkglibdir")
        self.build = self.root / "build"
        self.server_env: dict[str, str] = {}
        if run(self.bindir / "pg_config", "--sharedir").strip() != str(
                self.sharedir):
            self._relocate()

    def ask(self, option: str) -> str:
        return run(self.pg_config, option).strip()

    def _copy(self, option: str) -> Path:
        original = Path(self.ask(option))
        copy = self.root / original.relative_to("/")
        shutil.copytree(original, copy, dirs_exist_ok=True, ignore=unwanted)
        return copy

    def _relocate(self) -> None:
        """conda's binaries hold absolute paths, padded so they can change."""
        prefix = re.escape(os.fsencode(Path(self.ask("--bindir")).parent))
        root = os.fsencode(self.root)
        padded_path = re.compile(
            b"(%s(?:/bin|/lib|/share)\\0)\\0{%d}" % (prefix, len(root)))
        for name in "postgres", "pg_config":
            program = self.bindir / name
            program.write_bytes(padded_path.sub(
                lambda path: root + path[1], program.read_bytes()))

    def make(self, *arguments: str, **options: Any) -> str:
        """Run make on a copy of the source, to keep the checkout clean."""
        if not self.build.exists():
            self.build.mkdir()
            for name in SOURCES:
                run("cp", "-R", CHECKOUT / name, self.build)
            run("find", self.build, "-name", "*.[od]", "-delete")
            # conda-forge's PostgreSQL 18 includes this, which glibc lacks.
            (self.build / "xlocale.h").write_text("#include <locale.h>\n")
        return run("make", "-sC", self.build, f"-j{os.cpu_count()}",
                   f"PG_CONFIG={self.pg_config}",
                   f"CC={os.environ.get('CC', 'gcc')}", *arguments, **options)

    def install_extension(self, extra_flags: str = "") -> "Installation":
        # The server's own flags may be for another compiler than this one.
        self.make("install", f"DESTDIR={self.root}",
                  f"CFLAGS={CFLAGS} {extra_flags}")
        return self

    def install_sanitized(self) -> "Installation":
        """Install under gcc's ASan and UBSan: a finding aborts the backend."""
        runtime = run("gcc", "-print-file-name=libasan.so").strip()
        # This empty library starts ASan before any other library's
        # constructor can, from inside gettext, where it would deadlock.
        starter = self.root / "start_asan.so"
        run("gcc", "-shared", "-fsanitize=address", "-Wl,-z,initfirst",
            "-xc", os.devnull, "-o", starter)
        self.server_env = {
            "LD_PRELOAD": f"{runtime} {starter}",
            "ASAN_OPTIONS": "abort_on_error=1:detect_leaks=0:"
                            "detect_stack_use_after_return=0",
            "UBSAN_OPTIONS": "abort_on_error=1:print_stacktrace=1"}
        return self.install_extension(
            "-fsanitize=address,undefined -fno-sanitize-recover=all")

    def install_incumbent(self) -> "Installation":
        """Install postgresql-hll from where setup.sh unpacked it."""
        files = Path(os.environ["HLL_INCUMBENT"])
        for library in files.glob("usr/lib/postgresql/*/lib/hll.so"):
            shutil.copy(library, self.libdir)
        for script in files.glob("usr/share/postgresql/*/extension/*"):
            shutil.copy(script, self.sharedir / "extension")
        return self


class Server:
    """A cluster that listens on a socket in its own private folder.

    As a context manager it is created, started, stopped and removed.
    """

    def __init__(self, installation: Installation,
                 settings: Optional[Mapping[str, str]] = None):
        self.installation = installation
        self.settings = {"listen_addresses": "", "fsync": "off",
                         "timezone": "UTC", **(settings or {})}
        self.folder = server_folder(installation.scratch)
        self.data = self.folder / "data"
        self.log = self.folder / "log"
        self.port = self.settings.get("port", "5432")
        self.env = {name: value for name, value in os.environ.items()
                    if not name.startswith(("PG", "LC_", "LANG"))}
        self.env.update(PGHOST=str(self.folder), PGPORT=self.port,
                        PGUSER="postgres", PGDATABASE="postgres",
                        LC_ALL="C.UTF-8")

    def client(self, program: str, *arguments: Argument,
               **options: Any) -> str:
        """Run one of the installation's programs against this server."""
        options.setdefault("env", self.env)
        return run(self.installation.bindir / program, *arguments, **options)

    def as_owner(self, program: str, *arguments: Argument) -> str:
        """The same, for a program that touches the data folder."""
        return self.client(program, *arguments, cwd=self.folder,
                           env=self.env | self.installation.server_env,
                           **server_account())

    def psql(self, script: str, database: str = "postgres") -> str:
        return self.client("psql", "-XAtq", "-v", "ON_ERROR_STOP=1",
                           "-d", database, input=script).strip()

    def dsn(self, database: str = "postgres") -> str:
        return (f"host={self.folder} port={self.port} user=postgres "
                f"dbname={database}")

    def create(self) -> None:
        # pg_upgrade wants both sides alike, and 18 changed the default.
        checksums = ["--no-data-checksums"] * (self.installation.version >= 18)
        self.as_owner("initdb", "-D", self.data, "-U", "postgres", *checksums,
                      "--auth=trust", "--encoding=UTF8", "--no-sync")

    def start(self) -> None:
        settings = self.settings | {
            "unix_socket_directories": str(self.folder)}
        with open(self.data / "postgresql.conf", "a") as file:
            file.writelines(f"{name} = '{value}'\n"
                            for name, value in settings.items())
        try:
            self.as_owner("pg_ctl", "start", "-D", self.data, "-l", self.log)
        except CommandError as error:
            raise CommandError(f"{error}{self.log.read_text()}") from None

    def stop(self, mode: str = "fast") -> None:
        if (self.data / "postmaster.pid").exists():
            self.as_owner("pg_ctl", "stop", "-D", self.data, "-m", mode)

    def __enter__(self) -> "Server":
        try:
            if not self.data.exists():
                self.create()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop("immediate")
        shutil.rmtree(self.folder)
