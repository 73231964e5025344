"""The pg_regress pairs in sql/ and expected/, through make installcheck."""

import shutil

import pytest

from harness.postgres import Installation, Server
from harness.process import CHECKOUT, CommandError

NAMES = sorted(path.stem for path in (CHECKOUT / "sql").glob("*.sql"))


@pytest.mark.parametrize("name", NAMES)
def test_regress(server, name):
    build = server.installation.build
    try:
        server.installation.make("installcheck", f"REGRESS={name}",
                                 env=server.env)
    except CommandError as error:
        results = CHECKOUT / "results"
        results.mkdir(exist_ok=True)
        for output in build.glob(f"results/{name}.out"):
            (results / output.name).write_text(output.read_text())
        diffs = [path.read_text() for path in build.glob("regression.diffs")]
        pytest.fail("".join(diffs) or str(error), pytrace=False)


def test_the_extension_works_without_the_node(server):
    installation = Installation(server.installation.scratch)
    installation.make("clean")
    shutil.rmtree(installation.build / "src/pg/node")
    with Server(installation.install_extension()) as bare:
        assert bare.psql("""
            CREATE EXTENSION hll;
            SELECT hll_count_distinct(i) FROM generate_series(1, 9) i;
            SELECT count(*) FROM pg_settings WHERE name = 'hll.enable_fast_agg'
            """).split() == ["9", "0"]
        installation.make("installcheck", "REGRESS=aggregates windows",
                          env=bare.env)
