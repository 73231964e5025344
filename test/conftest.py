"""Servers and connections for the tests."""

import itertools
import os

import psycopg
import pytest

from harness.postgres import Installation, Server
from harness.process import CHECKOUT, scratch_folder
from support import Connection

database_numbers = itertools.count()


def pytest_addoption(parser):
    parser.addoption("--sanitize", action="store_true",
                     help="run the extension under ASan and UBSan")


def pytest_itemcollected(item):
    if {"installation", "incumbent_installation"} & set(item.fixturenames):
        item.add_marker("server")


@pytest.fixture(scope="session")
def scratch():
    with scratch_folder() as folder:
        yield folder


@pytest.fixture(scope="session")
def installation(scratch, pytestconfig):
    if pytestconfig.getoption("sanitize"):
        return Installation(scratch).install_sanitized()
    return Installation(scratch).install_extension("-Werror")


@pytest.fixture(scope="session")
def server(installation):
    with Server(installation) as running:
        yield running
        log = running.log.read_text(errors="replace")
        if "terminated by signal" in log:
            pytest.fail(log[:log.index("terminated by signal") + 500][-8000:])


@pytest.fixture(scope="session")
def incumbent_installation(scratch):
    if "HLL_INCUMBENT" not in os.environ:
        pytest.skip("postgresql-hll is not packaged for this server")
    return Installation(scratch).install_incumbent()


@pytest.fixture(scope="session")
def incumbent_server(incumbent_installation):
    with Server(incumbent_installation) as running:
        yield running


def new_database(server):
    name = f"test_{next(database_numbers)}"
    with psycopg.connect(server.dsn(), autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        with Connection.open(server, name) as connection:
            connection.execute("CREATE EXTENSION hll")
            yield connection
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def db(server):
    """A connection to a new database that has this extension."""
    yield from new_database(server)


@pytest.fixture
def incumbent(incumbent_server):
    """A connection to a new database that has postgresql-hll."""
    yield from new_database(incumbent_server)


@pytest.fixture
def unsanitized(pytestconfig):
    """For tests that measure or cap a backend's memory."""
    if pytestconfig.getoption("sanitize"):
        pytest.skip("ASan has its own use for memory")


@pytest.fixture(scope="session")
def public_data():
    """The folder of public test files, which the project does not carry."""
    folder = CHECKOUT / os.environ.get("HLL_TEST_DATA", "../shared/data")
    if not folder.is_dir():
        pytest.skip("HLL_TEST_DATA does not name a folder")
    return folder


@pytest.fixture
def purchases(db, public_data):
    """A database with the CDNOW shop's purchases(customer, day)."""
    db.execute("CREATE TABLE purchases (customer bigint, day date)")
    lines = (public_data / "CDNOW_master.txt").read_text().splitlines()
    with db.cursor().copy("COPY purchases FROM STDIN") as copy:
        for line in lines[1:]:
            copy.write_row(line.split()[:2])
    return db


def pytest_unconfigure(config):
    """End with one line that scripts can read."""
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter is None:
        return
    passed, failed, errors, skipped = (
        len(reporter.stats.get(outcome, ()))
        for outcome in ("passed", "failed", "error", "skipped"))
    reporter.write_line(f"{passed} passed, {failed + errors} failed"
                        + (f", {skipped} skipped" if skipped else ""))
