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
