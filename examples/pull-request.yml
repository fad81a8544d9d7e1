# For Capstone or a fork of it: copy this to .github/workflows/, and set the repository variables
# ENCFUZZ_REPOSITORY and ENCFUZZ_COMMIT. For LLVM, build the targets llvm-config and llvm-mc, and write
# llvm: for capstone:.
name: Encodings

on: pull_request

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.ENCFUZZ_REPOSITORY }}
          ref: ${{ vars.ENCFUZZ_COMMIT }}
          path: encfuzz
      - run: encfuzz/ci/install && encfuzz/ci/build -DENCFUZZ_TESTS=OFF -- encfuzz
      # Each build needs its own headers, and so its own checkout.
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
      - uses: actions/checkout@v4
        with:
          path: head
      - run: |
          for side in base head; do
            CC=clang-22 cmake -S "$side" -B "$side/build" -G Ninja -DCMAKE_BUILD_TYPE=Release
            cmake --build "$side/build"
          done
      - run: encfuzz/ci/gate capstone:base/build capstone:head/build
      - if: always()
        run: cat encfuzz-out/diff/diff.md encfuzz-out/since/summary.md >>"$GITHUB_STEP_SUMMARY" || true
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: encfuzz
          path: encfuzz-out
