#include "bench/cost.h"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>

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

Result<Cost> cost_of_command(std::vector<std::string> arguments) {
  std::string program = std::filesystem::canonical("/proc/self/exe").replace_filename("encfuzz");
  std::vector<char*> words = {program.data()};
  words.reserve(arguments.size() + 2);
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);
  rusage usage{};
  ENCFUZZ_TRY(cost, cost_of([&]() -> Result<> {
                const pid_t child = fork();
                if (child == 0) {
                  const int null = open("/dev/null", O_WRONLY);
                  dup2(null, STDOUT_FILENO);
                  dup2(null, STDERR_FILENO);
                  execv(words[0], words.data());
                  _exit(3);
                }
                int status = 0;
                if (wait4(child, &status, 0, &usage) == child && WIFEXITED(status) &&
                    WEXITSTATUS(status) <= 1)
                  return {};
                return bad_setup("encfuzz {} failed", fmt::join(arguments, " "));
              }));
  cost.megabytes = static_cast<double>(usage.ru_maxrss) / 1024;
  return cost;
}

}  // namespace encfuzz
