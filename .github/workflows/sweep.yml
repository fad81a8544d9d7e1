name: Sweep

on:
  workflow_dispatch:
    inputs:
      target:
        description: A target whose instructions fit in 32 bits
        default: aarch64

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3, 4, 5, 6, 7]
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/prepare
      - run: ci/install && ci/build -DENCFUZZ_TESTS=OFF -- encfuzz
      # A fault is the merge's to report.
      - run: build/encfuzz sweep "$TARGET" --shard "$SHARD" || [ $? -eq 1 ]
        env:
          TARGET: ${{ inputs.target }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: encfuzz-out

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:12
    permissions:
      actions: read # For upload-sarif, in a private repository.
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/prepare
      - run: ci/install && ci/build -DENCFUZZ_TESTS=OFF -- encfuzz
      - uses: actions/download-artifact@v8
        with:
          path: shards
      - run: build/encfuzz report shards/* --out encfuzz-out/sweep
      - uses: ./.github/actions/publish
        if: always()
        with:
          name: sweep
          category: sweep-${{ inputs.target }}
