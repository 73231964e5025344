"""The pg_regress pairs in sql/ and expected/, through make installcheck."""

import pytest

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
