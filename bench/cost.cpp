#include "bench/cost.h"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>

#include "oracle/process.h"

namespace encfuzz {
namespace {

double seconds(const timeval& time) {
  return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_usec) / 1e6);
}

Cost spent_so_far() {
  rusage own{};
  rusage workers{};
  getrusage(RUSAGE_SELF, &own);
  getrusage(RUSAGE_CHILDREN, &workers);
  return {
      seconds(own.ru_utime) + seconds(own.ru_stime), seconds(workers.ru_utime),
      seconds(workers.ru_stime),
      std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count()};
}

}  // namespace

Cost& Cost::operator+=(const Cost& other) {
  own += other.own;
  workers_user += other.workers_user;
  workers_system += other.workers_system;
  wall += other.wall;
  return *this;
}

Result<Cost> cost_of(const std::function<Result<>()>& work) {
  const Cost before = spent_so_far();
  ENCFUZZ_CHECK(work());
  const Cost after = spent_so_far();
  return Cost{after.own - before.own, after.workers_user - before.workers_user,
              after.workers_system - before.workers_system, after.wall - before.wall};
}

Result<Cost> cost_of_command(std::vector<std::string> arguments,
                             const std::filesystem::path& output) {
  if (const auto own = std::filesystem::canonical("/proc/self/exe").replace_filename(arguments[0]);
      exists(own))
    arguments[0] = own;
  const OwnedFd file(open(output.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0644));
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  rusage usage{};
  ENCFUZZ_TRY(cost, cost_of([&]() -> Result<> {
                Process child = Process::spawn(
                    arguments, {{file.get(), STDOUT_FILENO}, {file.get(), STDERR_FILENO}});
                const int status = child ? child.wait(&usage) : -1;
                while (wait(nullptr) > 0) {
                }
                if (WIFEXITED(status) && WEXITSTATUS(status) <= 1) return {};
                return bad_setup("{} failed", fmt::join(arguments, " "));
              }));
  cost.megabytes = static_cast<double>(usage.ru_maxrss) / 1024;
  return cost;
}

}  // namespace encfuzz
