// Shares numbered pieces of work among threads.
#pragma once

#include <atomic>
#include <cstddef>
#include <thread>
#include <vector>

namespace encfuzz {

// Calls `work(job, index)` once for each index below `count`. Job 0 is the calling thread.
template <typename Work>
void parallel_for(size_t jobs, size_t count, const Work& work) {
  std::atomic<size_t> next = 0;
  const auto drain = [&](size_t job) {
    for (size_t index = next++; index < count; index = next++) work(job, index);
  };
  std::vector<std::jthread> threads;
  for (size_t job = 1; job < jobs && job < count; ++job) threads.emplace_back(drain, job);
  drain(0);
}

}  // namespace encfuzz
