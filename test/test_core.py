"""The core without a server: its C tests, and a short run of each fuzzer."""

import os
import re

import pytest

from harness.process import CHECKOUT, run

C_TESTS = [name for source in sorted(CHECKOUT.glob("test/core/test_*.c"))
           for name in re.findall(r"^TEST\(\s*(\w+)", source.read_text(),
                                  re.MULTILINE)]


@pytest.fixture(scope="module")
def c_tests():
    run("make", "-C", CHECKOUT / "test", f"-j{os.cpu_count()}")
    return CHECKOUT / "build/sanitized/tests"


@pytest.mark.parametrize("name", C_TESTS)
def test_core(c_tests, name):
    assert f"OK ] {name}\n" in run(c_tests, name, cwd=CHECKOUT)


def test_fuzzers_find_nothing_in_a_seeded_run(tmp_path):
    report = run(CHECKOUT / "scripts/fuzz", "-seed=1", "-runs=5000",
                 env={**os.environ, "FUZZ_FOLDER": str(tmp_path)})
    passed = re.findall(r"^(\w+): 5000 executions, no failure$", report,
                        re.MULTILINE)
    assert sorted(f"fuzz_{name}" for name in passed) == sorted(
        source.stem for source in CHECKOUT.glob("test/fuzz/fuzz_*.c"))
