name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  fuzz:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 300
    permissions:
      actions: read # For upload-sarif, in a private repository.
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/prepare
      - run: ci/install && ci/build -DENCFUZZ_TESTS=OFF
      - uses: actions/cache/restore@v5
        with:
          path: fuzz-corpus
          key: corpus-
          restore-keys: corpus-
      - run: ci/fuzz 10800 -- --out encfuzz-out/fuzz
        env:
          ENCFUZZ_CACHE: fuzz-corpus
      # A night that finds a fault has grown the corpus too.
      - uses: actions/cache/save@v5
        if: always()
        with:
          path: fuzz-corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: ./.github/actions/publish
        if: always()
        with:
          name: fuzz
          category: nightly

  check:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/prepare
      - run: ci/install && ci/build -DENCFUZZ_TESTS=OFF
      # A fault is the merge's to report.
      - run: build/encfuzz check --all --shard "$SHARD" || [ $? -eq 1 ]
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: encfuzz-out

  merge:
    needs: check
    if: ${{ !cancelled() }}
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
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
      - run: build/encfuzz report shards/* --out encfuzz-out/all
      - uses: ./.github/actions/publish
        if: always()
        with:
          name: all

  sanitizers:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/prepare
      - run: ci/install --dev && ci/oss-fuzz-build
        env:
          CC: clang-22
          CXX: clang++-22
          CXXFLAGS: -O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
          OUT: out
      - name: Run each fuzz target for a minute
        run: |
          find out -name 'encfuzz-fuzz-*' ! -name '*.zip' | while read -r program; do
            "$program" -max_total_time=60 --keep-going=faults
          done

  tables:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/prepare
      - run: ci/install && ci/build -DENCFUZZ_TESTS=OFF && ci/lift
