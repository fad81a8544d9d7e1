# It runs whatever ptxas is on the PATH, and so needs nothing of CUDA to build.
encfuzz_add_plugin(ptxas oracles plugin.cpp)
