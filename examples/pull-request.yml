# For Capstone or a fork of it: copy this to .github/workflows/, and replace OWNER and COMMIT. For
# LLVM, build the targets llvm-config and llvm-mc, and write llvm: for capstone:.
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
      # Each build needs its own headers, and so its own checkout.
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
      - uses: actions/checkout@v6
        with:
          path: head
      - uses: OWNER/encfuzz@COMMIT
        with:
          build: |
            for side in base head; do
              CC=clang-22 CXX=clang++-22 cmake -S $side -B $side/build -G Ninja -DCMAKE_BUILD_TYPE=Release
              cmake --build $side/build
            done
          base: capstone:base/build
          new: capstone:head/build
