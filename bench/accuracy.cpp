// encfuzz-bench-accuracy [TARGET...]: each table against LLVM on a million generated and a million
// random encodings, as a Markdown table.
#include <algorithm>

#include "tests/measures/agreement.h"

namespace encfuzz {
namespace {

constexpr uint64_t kWords = 1000000;
constexpr uint64_t kSeed = 2026;  // Any but the lifter's.

double percent(uint64_t part, uint64_t whole) {
  return whole == 0 ? 0 : 100.0 * static_cast<double>(part) / static_cast<double>(whole);
}

Result<> print_target(const Installation& installation, const std::string& name) {
  ENCFUZZ_TRY(target, Target::load(installation, name));
  ENCFUZZ_TRY(oracles, Oracles::open(installation, *target, {.names = {"llvm"}}));
  std::string line = fmt::format("| {} | {} | {} |", name, target->table.rows.size(),
                                 std::ranges::count_if(target->table.rows, &Row::partial));
  for (const Source source : {Source::generated, Source::random}) {
    const Agreement result = measure_agreement(*target, oracles, source, kWords, kSeed);
    line += fmt::format(" {:.3f} | {:.3f} ({:.2f}) |", percent(result.decoded, result.clean),
                        percent(result.encoded + result.synonyms, result.clean),
                        percent(result.synonyms, result.clean));
    if (source == Source::random) line += fmt::format(" {} |", result.others_accepted);
  }
  fmt::print("{}\n", line);
  return oracles.health();
}

}  // namespace
}  // namespace encfuzz

int main(int count, char** arguments) {
  const auto installation = encfuzz::Installation::beside_program();
  fmt::print(
      "| Target | Rows | Partial | Generated: decoded | encoded (synonyms) | Random: decoded | "
      "encoded (synonyms) | Wrongly accepted |\n|---|--:|--:|--:|--:|--:|--:|--:|\n");
  for (const std::string& name : count > 1
                                     ? std::vector<std::string>(arguments + 1, arguments + count)
                                     : encfuzz::list_targets(installation.data)) {
    if (const auto done = encfuzz::print_target(installation, name); !done) {
      fmt::print(stderr, "{}\n", done.error().message);
      return 3;
    }
  }
  return 0;
}
