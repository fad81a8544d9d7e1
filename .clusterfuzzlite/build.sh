#!/bin/bash -eu
# The services run this in the image of the Dockerfile beside it.
"$SRC/encfuzz/ci/oss-fuzz-build" -DENCFUZZ_CAPSTONE_PREFIX=/opt/capstone
