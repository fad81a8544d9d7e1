// encfuzz-bench-gate SHARE TARGET...: the rows on which `check` and `diff` miss a regression that
// spoils one of Capstone's answers in SHARE.
#include <fmt/ranges.h>
#include <unistd.h>

#include <thread>

#include "tables/io/text.h"
#include "tests/measures/spoilt_rows.h"

int main(int count, char** arguments) {
  using namespace encfuzz;
  const int64_t share = count < 3 ? 0 : parse_integer(arguments[1]).value_or(0);
  if (share <= 0) {
    fmt::print(stderr, "usage: encfuzz-bench-gate SHARE TARGET...\n");
    return 2;
  }
  std::error_code error;
  const auto folder =
      std::filesystem::temp_directory_path(error) / fmt::format("encfuzz-gate-{}", getpid());
  std::array<std::array<size_t, 3>, kSpoilings.size()> sums{};
  for (const char* target : std::span(arguments + 2, arguments + count)) {
    for (size_t i = 0; i < kSpoilings.size(); ++i) {
      const auto rows = spoil_rows(Installation::beside_program(),
                                   {.target = target, .jobs = std::thread::hardware_concurrency()},
                                   {}, kSpoilings[i], share, folder);
      std::filesystem::remove_all(folder, error);
      if (!rows) {
        fmt::print(stderr, "{}\n", rows.error().message);
        return 3;
      }
      fmt::print("{} {}: of {} rows, check misses {} and diff {}: {} {}\n", target, kSpoilings[i],
                 rows->spoilt, rows->missed_by_check.size(), rows->missed_by_diff.size(),
                 fmt::join(rows->missed_by_check, " "), fmt::join(rows->missed_by_diff, " "));
      std::fflush(stdout);
      sums[i] = {sums[i][0] + rows->spoilt, sums[i][1] + rows->missed_by_check.size(),
                 sums[i][2] + rows->missed_by_diff.size()};
    }
  }
  for (size_t i = 0; i < kSpoilings.size(); ++i)
    fmt::print("all {}: of {} rows, check misses {} and diff {}\n", kSpoilings[i], sums[i][0],
               sums[i][1], sums[i][2]);
  return 0;
}
