// encfuzz repro
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/commands.h"
#include "conformance/report/report_json.h"
#include "conformance/repro/reproduction_text.h"
#include "conformance/repro/saved_input.h"
#include "conformance/repro/stand_alone.h"
#include "conformance/repro/upstream_tests.h"
#include "tables/file.h"
#include "tables/hex.h"
#include "tables/paste/paste.h"
#include "tables/plain_text.h"
#include "tables/text.h"

namespace encfuzz {
namespace {

namespace fs = std::filesystem;

struct Subject {
  Input input;
  std::string opcode;
  std::string id;
};

bool is_finding_id(std::string_view text) {
  const auto [kind, hash] = cut(text, "-");
  return !hash.empty() && std::ranges::find(kKindNames, kind) != kKindNames.end();
}

// From the last run if it has the id, or else from a baseline.
Result<Subject> find_by_id(const std::string& id, const fs::path& report_file,
                           const Baseline& baseline) {
  if (std::error_code error; fs::exists(report_file, error)) {
    ENCFUZZ_TRY(report, read_report(report_file));
    if (const auto found = std::ranges::find(report.findings, id, &Finding::id);
        found != report.findings.end())
      return Subject{found->witness().input, found->witness().opcode, id};
  }
  if (const auto found = std::ranges::find(baseline.entries(), id, &BaselineEntry::id);
      found != baseline.entries().end())
    return Subject{found->input, found->opcode, id};
  return bad_input("no finding {} in {} or in the baselines; name the run's folder with --out",
                   printable(id, 60), report_file.string());
}

Result<Subject> find_in_hex(std::string_view text, const Target& target, std::string_view place) {
  ENCFUZZ_TRY(pasted, read_pasted(text, notation_of(target.profile, target.table)));
  if (const std::string reading = describe_reading(pasted, target.decoder); !reading.empty())
    fmt::print(stderr, "{}{}\n", place, reading);
  return Subject{.input = target.input_of(pasted.bytes)};
}

bool is_typed(std::string_view text) {
  for (Character each; !text.empty(); text.remove_prefix(each.size)) {
    each = first_character(text);
    if (!each.printable && text[0] != '\n' && text[0] != '\t') return false;
  }
  return true;
}

// A few instructions are printable as they are. Any other text that is not hex is a mistake in it.
bool is_printable_instruction(std::string_view data, const Target& target) {
  const Instruction instruction =
      target.decoder.decode(encoding_of({.payload = std::string(data)}));
  return instruction.valid() && instruction.length == data.size() && !data.contains("0x");
}

// A file holds hex, or what libFuzzer saved. Of several cases, the one that counts is the first
// with a new fault, or else with any fault.
Result<Subject> find_in_file(const fs::path& path, Checker& checker, const Baseline& baseline) {
  ENCFUZZ_TRY(data, read_file(path));
  const Target& target = checker.target();
  if (const std::string text = plain_text(path, data).value_or("");
      !text.empty() && is_typed(text)) {
    const Result<Subject> subject = find_in_hex(text, target, path.string() + ": ");
    if (subject) return subject;
    if (!is_printable_instruction(data, target))
      return bad_input("{}: {}", path.string(), subject.error().message);
  }
  if (!data.starts_with(kSavedInputMagic) && data.size() > kMaxBytes)
    return bad_input(
        "{}: neither hex, nor one encoding's bytes, nor an input that a fuzz target saved",
        path.string());
  const std::vector<Case> cases = cases_of(checker, parse_records(data));
  if (cases.empty())
    return bad_input("{}: holds no case for {}", path.string(), target.profile.name);
  if (!data.starts_with(kSavedInputMagic))
    fmt::print(stderr, "{}: read as raw bytes: {}\n", path.string(), to_hex(cases[0].input.bytes));
  const Batch& batch = checker.check(cases);
  for (const bool only_new : {true, false})
    for (const Mismatch& mismatch : batch.mismatches)
      if (is_fault(mismatch.grade) && !(only_new && baseline.knows(batch, mismatch)))
        return Subject{cases[mismatch.index].input, "", finding_id(batch, mismatch)};
  return Subject{.input = cases[0].input};
}

Result<std::vector<Subject>> find_subjects(const ReproArguments& arguments, Checker& checker,
                                           const Baseline& baseline) {
  const Target& target = checker.target();
  const std::string text = fmt::to_string(fmt::join(arguments.input, " "));
  if (arguments.text)
    return std::vector{Subject{.input = {.text = printable(text, ENCFUZZ_MAX_TEXT - 2)}}};
  std::error_code error;
  std::vector<fs::path> files;
  for (const std::string& name : arguments.input) {
    if (fs::is_regular_file(name, error)) files.emplace_back(name);
    std::ranges::copy(files_in(name), std::back_inserter(files));
    if (!files.empty() && !fs::exists(name, error)) return bad_input("{}: no such file", name);
  }
  std::ranges::sort(files);
  std::vector<Subject> subjects;
  for (const fs::path& file : files) {
    ENCFUZZ_TRY(subject, find_in_file(file, checker, baseline));
    subjects.push_back(std::move(subject));
  }
  if (!subjects.empty()) return subjects;
  if (is_finding_id(text)) {
    ENCFUZZ_TRY(subject,
                find_by_id(text, report_path(arguments.out, target.profile.name), baseline));
    return std::vector{subject};
  }
  const Result<Subject> subject = find_in_hex(text, target, "");
  if (!subject) return bad_input("no such file or finding, and {}", subject.error().message);
  return std::vector{*subject};
}

Json to_json(const Reproduction& reproduction, const std::vector<std::string>& commands) {
  const Input& input = reproduction.input;
  Json json = {{"bytes", to_hex(input.text.empty() || reproduction.findings.empty()
                                    ? input.bytes
                                    : reproduction.findings[0].witness().input.bytes)}};
  if (input.lead > 0) json["lead"] = input.lead;
  if (!input.text.empty()) json["text"] = input.text;
  json["views"] = to_json(reproduction.views);
  json["findings"] = to_json(reproduction.findings);
  if (reproduction.minimised) json["minimised"] = to_hex(reproduction.minimised->bytes);
  if (reproduction.nearest) json["nearest_agreed"] = to_hex(reproduction.nearest->bytes);
  json["commands"] = commands;
  return json;
}

Result<std::string> render(const ReproArguments& arguments, const Target& target,
                           const Panel& panel, const Reproduction& reproduction) {
  const std::vector<std::string> commands = stand_alone_commands(target, panel, reproduction);
  if (arguments.json) return dump(to_json(reproduction, commands)) + "\n";
  if (arguments.emit == "lit") return lit_test(target, reproduction);
  if (arguments.emit == "cstest") return cstest_case(target, reproduction);
  if (arguments.emit == "markdown") return format_bug_report(target, panel, reproduction, commands);
  return format_reproduction(target, reproduction, commands);
}

}  // namespace

Result<Outcome> repro_command(const Installation& installation, const ReproArguments& arguments) {
  ENCFUZZ_TRY(setup,
              Setup::open(installation, {arguments.target, arguments.table, arguments.oracles,
                                         arguments.baseline, arguments.witnesses}));
  auto& [target, panel, baseline] = setup;
  Checker checker(*target, panel, 0);
  baseline.identify_regrouped(checker);
  ENCFUZZ_TRY(subjects, find_subjects(arguments, checker, baseline));
  for (const std::string& absence : panel.absences) fmt::print(stderr, "{}\n", absence);

  Outcome outcome = Outcome::clean;
  for (const Subject& subject : subjects) {
    const Reproduction reproduction = reproduce(
        checker, baseline, subject.input, target->table.row_index.find(subject.opcode), subject.id);
    ENCFUZZ_CHECK(panel.health());
    ENCFUZZ_TRY(text, render(arguments, *target, panel, reproduction));
    fmt::print("{}{}", &subject == subjects.data() || arguments.json ? "" : "\n", text);
    if (std::ranges::any_of(reproduction.findings, is_fault, &Finding::grade))
      outcome = Outcome::faults;
  }
  return outcome;
}

}  // namespace encfuzz
