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
      - uses: actions/checkout@v4
      - uses: ./.github/actions/prepare
      - run: ci/test

  # The plugins are encfuzz's own oracles, so a change to them is gated as any other's.
  gate:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
      - uses: ./.github/actions/prepare
      - run: ci/install && ci/build -DENCFUZZ_TESTS=OFF -- encfuzz
      - run: base/ci/build -DENCFUZZ_TESTS=OFF -DENCFUZZ_CAPSTONE_PREFIX="$PWD/.deps/capstone" -- plugin-llvm plugin-capstone
      - run: |
          worst=0
          for oracle in llvm capstone; do
            ci/gate "base/build/oracles/$oracle.so" "$oracle" || worst=$?
            cat encfuzz-out/diff/diff.md encfuzz-out/since/summary.md >>"$GITHUB_STEP_SUMMARY" || true
          done
          exit "$worst"

  fuzz:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    permissions:
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/prepare
      - run: ci/install && ci/build -DENCFUZZ_TESTS=OFF
      - run: build/encfuzz check --all --out encfuzz-out/check
      - uses: ./.github/actions/publish
        if: always()
        with:
          name: check
      - uses: actions/cache/restore@v4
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
