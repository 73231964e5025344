name: test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    # The formatter's output differs between its versions.
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        script: [lint, test-cross, test-packages]
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: scripts/${{ matrix.script }}

  test:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        postgres: [14, 15, 16, 17, 18]
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/test-versions ${{ matrix.postgres }}:{gcc,clang}
