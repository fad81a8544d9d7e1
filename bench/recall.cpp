// encfuzz-bench-recall FILE [--only-its-opcode]: how many reported faults `check` finds unaided.
// FILE is a TSV with the columns id, target, oracle, bytes, opcode and kinds. With a column
// mention, that regular expression must match the finding's words. Rows without bytes are left out.

#include <regex>
#include <thread>

#include "conformance/report/wording.h"
#include "conformance/run/check_run.h"
#include "conformance/run/setup.h"
#include "tables/hex.h"
#include "tables/io/file.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

using Fault = std::map<std::string, std::string>;  // By column.

Result<std::vector<Fault>> read_faults(const char* path) {
  ENCFUZZ_TRY(text, read_text_file(path));
  const std::vector<std::string_view> lines = split(text, "\r\n");
  std::vector<Fault> faults;
  for (size_t line = 1; line < lines.size(); ++line) {
    Fault& fault = faults.emplace_back();
    std::string_view rest = lines[line];
    for (const std::string_view column : split(lines[0], "\t")) {
      fault[std::string(column)] = cut(rest, "\t").first;
      rest = cut(rest, "\t").second;
    }
    for (const char* column : {"id", "target", "oracle", "opcode", "kinds"})
      if (fault[column].empty()) return bad_input("{}:{}: it has no {}", path, line + 1, column);
  }
  const std::vector<std::string> targets = list_targets(Installation::beside_program().data);
  std::erase_if(faults, [&](Fault& fault) {
    return fault["bytes"].empty() || fault["needs"] == "text" ||
           std::ranges::count(targets, fault["target"]) == 0;
  });
  return faults;
}

// Those of the findings that the reported bytes themselves give.
Result<std::set<std::string>> causes_of(Setup& setup, const Fault& fault) {
  ENCFUZZ_TRY(bytes, parse_hex(fault.at("bytes"), setup.target->table.units));
  Checker checker(setup);
  std::set<std::string> ids;
  for (const Judgement& judgement :
       checker.check_afresh({.bytes = bytes}, fault.at("opcode")).judgements)
    ids.insert(judgement.cause->id);
  return ids;
}

struct Recalled {
  const Finding* finding = nullptr;
  bool same_cause = false;
  bool same_oracle = false;
};

// Against an older version a note counts, since the fault may pass for a change. One with the cause
// of the reported bytes comes first, and then one that the named oracle shows.
Recalled find_fault(const Report& report, const Fault& fault, const std::string& oracle,
                    const std::set<std::string>& causes) {
  Recalled best;
  const std::regex mention(fault.contains("mention") ? fault.at("mention") : "", std::regex::icase);
  const std::vector<std::string_view> wanted = split(fault.at("kinds"), ",");
  for (const Finding& finding : report.findings) {
    const std::vector<std::string_view> kinds = names_of(finding.kinds);
    if ((!fault.at("oracle").contains('-') && !is_fault(finding.grade)) ||
        std::ranges::find_first_of(kinds, wanted) == kinds.end() ||
        !std::regex_search(finding.words.summary + " " + finding.words.detail, mention))
      continue;
    for (const auto& [name, reach] : finding.reaches) {
      const Recalled match{&finding, causes.contains(finding.id), name.starts_with(oracle)};
      if (reach.opcodes.contains(fault.at("opcode")) &&
          (best.finding == nullptr || std::pair(match.same_cause, match.same_oracle) >
                                          std::pair(best.same_cause, best.same_oracle)))
        best = match;
    }
  }
  return best;
}

Result<> measure(const char* path, bool only_its_opcode) {
  ENCFUZZ_TRY(faults, read_faults(path));
  std::map<std::pair<std::string, std::string>, std::vector<Fault>> runs;
  for (const Fault& fault : faults) {
    // No name stands for the default oracles.
    const std::string& oracle = fault.at("oracle");
    runs[{fault.at("target"), oracle.contains('-') ? oracle : ""}].push_back(fault);
  }
  size_t found = 0;
  size_t found_for_cause = 0;
  for (const auto& [key, wanted] : runs) {
    ENCFUZZ_TRY(setup, Setup::open(Installation::beside_program(),
                                   {.target = key.first,
                                    .choices = key.second.empty()
                                                   ? Choices{}
                                                   : Choices{.oracles = {"llvm", key.second}},
                                    .baseline = {.none = true},
                                    .jobs = std::thread::hardware_concurrency()}));
    CheckOptions check;
    for (const Fault& fault : wanted)
      if (only_its_opcode) check.only.push_back(fault.at("opcode"));
    auto report = run_check(setup, check);
    if (report) word_report(setup, *report);
    for (const Fault& fault : wanted) {
      ENCFUZZ_TRY(causes, causes_of(setup, fault));
      const auto [finding, same_cause, same_oracle] =
          report ? find_fault(*report, fault, fault.at("oracle"), causes) : Recalled{};
      std::string outcome = report ? "MISSED" : "NOT CHECKED: " + report.error().message;
      if (finding != nullptr) {
        ++found;
        if (same_cause) ++found_for_cause;
        outcome = fmt::format("{}{}{}: {}", same_cause ? "" : "for another cause, ",
                              same_oracle ? "" : "in another oracle, ", name_of(finding->grade),
                              finding->words.summary);
      }
      fmt::print("{:<32} {}\n", fault.at("id"), outcome);
    }
    std::fflush(stdout);
  }
  fmt::print("{} of {} found, {} of them in a finding that the reported bytes give too\n", found,
             faults.size(), found_for_cause);
  return {};
}

}  // namespace
}  // namespace encfuzz

int main(int count, char** arguments) {
  if (count < 2 || (count > 2 && std::string_view(arguments[2]) != "--only-its-opcode")) {
    fmt::print(stderr, "usage: encfuzz-bench-recall FILE [--only-its-opcode]\n");
    return 2;
  }
  const auto measured = encfuzz::measure(arguments[1], count > 2);
  if (!measured) fmt::print(stderr, "{}\n", measured.error().message);
  return measured ? 0 : 3;
}
