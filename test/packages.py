"""Each way to install, as a user would. scripts/test-packages runs these."""

import json
import os
from pathlib import Path

import pytest

from harness.postgres import Installation, Server
from harness.process import CHECKOUT, run

DAILY_UNIQUES = """
    CREATE EXTENSION hll;
    CREATE TABLE events AS
    SELECT date '2026-01-01' + i % 2 AS day, i % 1001 AS user_id
    FROM generate_series(1, 10000) i;
    SELECT day, #hll_add_agg(user_id) FROM events GROUP BY day ORDER BY day;
"""


@pytest.fixture
def target(scratch):
    """A server without the extension, from a copy that make can install to."""
    copy = Installation(scratch)
    headers = Path(copy.ask("--includedir-server"))
    link = copy.root / headers.relative_to("/")
    link.parent.mkdir(parents=True)
    link.symlink_to(headers)
    for folder in run(copy.bindir / "pg_config", "--pkglibdir",
                      "--sharedir").splitlines():
        assert Path(folder).is_relative_to(copy.root)
    with Server(copy) as server:
        assert server.psql("SELECT count(*) FROM pg_available_extensions "
                           "WHERE name = 'hll'") == "0"
        yield server


@pytest.fixture
def clone(tmp_path):
    run("git", "clone", "-q", CHECKOUT.as_uri(), tmp_path / "hll")
    return tmp_path / "hll"


def make(server, folder, *arguments):
    path = f"{server.installation.bindir}:{os.environ['PATH']}"
    return run("make", *arguments, cwd=folder, env=server.env | {"PATH": path})


def assert_counts_daily_uniques(server):
    assert server.psql(DAILY_UNIQUES) == "2026-01-01|1001\n2026-01-02|1001"


def test_git_url(target, clone):
    make(target, clone)
    make(target, clone, "install")
    assert_counts_daily_uniques(target)
    assert run("git", "-C", clone, "status", "--porcelain") == ""


def test_pgxn_archive(target, clone, tmp_path):
    meta = json.loads((clone / "META.json").read_text())
    name = f"{meta['name']}-{meta['version']}"
    make(target, clone, "dist")
    run("unzip", clone / f"{name}.zip", "-d", tmp_path)
    source = tmp_path / name
    assert (source / meta["provides"]["hll"]["file"]).exists()

    make(target, source)
    make(target, source, "install")
    count = len(list(CHECKOUT.glob("sql/*.sql")))
    assert f"All {count} tests passed" in make(target, source, "installcheck")
    assert_counts_daily_uniques(target)


def test_debian_package(target, clone):
    run("pg_buildext", "updatecontrol", cwd=clone)
    run("dpkg-buildpackage", "-b", "--no-sign", cwd=clone)
    copy = target.installation
    (package,) = clone.parent.glob(
        f"postgresql-{copy.version}-hll-sketch_*.deb")

    # The copy's root holds usr/, lower down if PostgreSQL was unpacked.
    run("dpkg", "-x", package, copy.libdir.parents[4])
    assert_counts_daily_uniques(target)
