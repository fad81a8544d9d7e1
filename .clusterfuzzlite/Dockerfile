# The image in which ClusterFuzzLite builds the fuzz targets. ci/oss-fuzz-project makes OSS-Fuzz's from it.

# OSS-Fuzz compares project.yaml with the first stage's tag, so this empty stage repeats the last one's.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04

# The oracles that the baselines are of. With any other LLVM, every known fault would be a crash.
FROM debian:12 AS oracles
COPY --from=mambaorg/micromamba:latest /bin/micromamba /usr/local/bin/
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates llvm-22-dev
RUN micromamba create -y -p /opt/capstone --override-channels -c conda-forge libcapstone=5

# The default image is Ubuntu 20.04, whose libstdc++ has no <expected>.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
# Debian's llvm-config needs libz3.
RUN apt-get update && apt-get install -y --no-install-recommends \
    libcli11-dev libelf-dev libfmt-dev libicu-dev liblzma-dev libpugixml-dev libsimdjson-dev \
    libstdc++-13-dev \
    libtomlplusplus-dev libyaml-dev libz3-4 libzstd-dev ninja-build nlohmann-json3-dev zip zlib1g-dev
COPY --from=oracles /usr/lib/llvm-22 /usr/lib/llvm-22
COPY --from=oracles /usr/include/llvm-22 /usr/include/llvm-22
COPY --from=oracles /usr/include/llvm-c-22 /usr/include/llvm-c-22
COPY --from=oracles /opt/capstone /opt/capstone
RUN ln -s /usr/lib/llvm-22/bin/llvm-config /usr/bin/llvm-config-22

COPY . $SRC/encfuzz
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/encfuzz
