name: Pull request

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/prepare
      - run: ci/test

  # The plugins are encfuzz's own oracles, so a change to them is gated as any other's.
  gate:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        oracle: [llvm, capstone]
    env:
      ORACLE: ${{ matrix.oracle }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
      - uses: ./
        with:
          build: base/ci/build -DENCFUZZ_TESTS=OFF -DENCFUZZ_CAPSTONE_PREFIX="$PWD/.deps/capstone" -- "plugin-$ORACLE"
          base: base/build/oracles/${{ matrix.oracle }}.so
          new: ${{ matrix.oracle }}
          artifact: gate-${{ matrix.oracle }}

  fuzz:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    permissions:
      actions: read # For upload-sarif, in a private repository.
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/prepare
      - run: ci/install && ci/build -DENCFUZZ_TESTS=OFF
      - run: build/encfuzz check --all --out encfuzz-out/check
      - uses: ./.github/actions/publish
        if: always()
        with:
          name: check
      - uses: actions/cache/restore@v5
        with:
          path: fuzz-corpus
          key: corpus-
          restore-keys: corpus-
      - run: ci/fuzz 300 -- --out encfuzz-out/fuzz
        env:
          ENCFUZZ_CACHE: fuzz-corpus
      - uses: ./.github/actions/publish
        if: always()
        with:
          name: fuzz
