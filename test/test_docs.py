"""The SQL of the README and the manual runs, and prints what they show.

A page's `sql` blocks run in order, in one session on a new database. A `text`
block right after one is its output, as `psql --quiet` prints it: result tables
and notices, without command tags.
"""

import re
import subprocess

import pytest

from harness.process import CHECKOUT

PAGES = sorted(str(path.relative_to(CHECKOUT))
               for pattern in ("README.md", "docs/*.md")
               for path in CHECKOUT.glob(pattern))
EXAMPLE = re.compile(r"^```sql\n((?:(?!```).*\n)*)```$"
                     r"(?:\s*^```text\n((?:(?!```).*\n)*)```$)?", re.MULTILINE)
END = "-- end of example --"


def visible(output):
    """Editors trim the white space that psql leaves at the ends of lines."""
    return "\n".join(line.rstrip() for line in output.splitlines()).strip("\n")


@pytest.mark.parametrize("page", PAGES)
def test_page(server, db, page):
    text = (CHECKOUT / page).read_text()
    examples = list(EXAMPLE.finditer(text))
    assert len(examples) == text.count("```sql\n"), "a block is misplaced"

    psql = subprocess.run(
        [server.installation.bindir / "psql", "-Xq", "-v", "ON_ERROR_STOP=1",
         db.info.dbname], env=server.env, cwd=server.folder, text=True,
        input="".join(f"{example[1]}\\echo {END}\n" for example in examples),
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    *outputs, rest = psql.stdout.split(f"{END}\n")

    for example, output in zip(examples, outputs):
        if example[2] is not None:
            assert visible(output) == visible(example[2]), (
                f"{example[1]}printed\n{output}")
    assert (psql.returncode, rest) == (0, ""), "".join(
        example[1] for example in examples[len(outputs):][:1]) + rest
