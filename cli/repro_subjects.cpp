#include "cli/repro_subjects.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "conformance/observe/specification.h"
#include "conformance/report/report_json.h"
#include "conformance/run/saved_input.h"
#include "tables/hex.h"
#include "tables/io/file.h"
#include "tables/io/plain_text.h"
#include "tables/io/text.h"
#include "tables/paste/paste.h"

namespace encfuzz {
namespace {

namespace fs = std::filesystem;

bool is_finding_id(std::string_view text) {
  const auto [kind, hash] = cut(text, "-");
  return !hash.empty() && std::ranges::find(kKindNames, kind) != kKindNames.end();
}

Result<> take_choices(const Installation& installation, const Report& report, const std::string& id,
                      Choices& given) {
  Choices choices = report.choices.value_or(Choices{});
  if (!report.choices)
    std::ranges::transform(report.participants.oracles, std::back_inserter(choices.oracles),
                           &Identity::label);
  if (given.table.empty()) given.table = choices.table;
  if (given.witnesses.empty()) given.witnesses = choices.witnesses;
  if (given.features.empty()) given.features = choices.features;
  if (given.rules.empty()) given.rules = choices.rules;
  if (!given.oracles.empty()) return {};
  given.oracles = choices.oracles;
  if (std::ranges::all_of(choices.oracles,
                          [&](auto& name) { return installation.has_oracle(name); }))
    return {};
  return bad_input(
      "{} was found with a plugin or a program, and encfuzz starts none that a file names; give "
      "the run's own options: {}",
      id, printable(fmt::format("--oracle {}", fmt::join(choices.oracles, " --oracle ")), 1000));
}

// An entry names the series that has the fault, and the one that it was compared with.
Result<std::vector<std::string>> oracles_for(const Installation& installation,
                                             const BaselineEntry& entry) {
  std::map<std::string, std::string> by_series;
  for (const std::string& name : installation.oracle_names())
    if (const auto oracle = installation.identity_of(name))
      by_series.emplace(oracle->series(), name);
  if (!by_series.contains(entry.oracle))
    return bad_input(
        "{} is a fault of {}, which is not among this encfuzz's oracles; give it with "
        "--oracle, after the one that it was compared with",
        entry.id, entry.oracle);
  const std::string own = by_series[entry.oracle];
  if (entry.against.starts_with("table")) return std::vector{own};
  const std::string other =
      by_series.contains(entry.against) ? by_series[entry.against] : std::string(kLlvm);
  // The reference comes first, and only an oracle with opcodes can be one.
  return entry.oracle.starts_with(kLlvm) && !other.starts_with(kLlvm) ? std::vector{own, other}
                                                                      : std::vector{other, own};
}

Result<Provenance> find_in_baselines(const Installation& installation, const std::string& id,
                                     const fs::path& report_file, SetupOptions options) {
  std::vector<fs::path> files{options.baseline.file};
  if (options.baseline.file.empty()) {
    files = files_in(installation.accepted / options.target);
    std::ranges::copy(files_in(installation.corpus / options.target), std::back_inserter(files));
    std::erase_if(files,
                  [](const fs::path& file) { return !file.native().ends_with(".baseline.toml"); });
    std::ranges::sort(files, std::greater{}, &fs::path::filename);  // The later versions first.
  }
  std::optional<Error> lack;
  for (const fs::path& file : files) {
    ENCFUZZ_TRY(content, read_baseline(file));
    for (const BaselineEntry& entry : content.entries) {
      if ((entry.id != id && std::ranges::count(entry.former_ids, id) == 0) ||
          entry.target != options.target)
        continue;
      if (!entry.source.empty() && entry.source != kManualOrigin && options.choices.table.empty() &&
          options.choices.witnesses.empty())
        return bad_input("{} shows only against a specification; give the {} one with --table", id,
                         entry.source);
      const auto oracles = options.choices.oracles.empty() ? oracles_for(installation, entry)
                                                           : options.choices.oracles;
      if (!oracles) lack = oracles.error();
      if (!oracles) continue;
      options.choices.oracles = *oracles;
      return Provenance{
          options, Subject{entry.input, entry.opcode, entry.id, entry.kind}, entry.grouping, {}};
    }
  }
  if (lack) return std::unexpected(*lack);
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
Result<Subject> find_in_file(const fs::path& path, Checker& checker) {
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
  const Triaged& batch = checker.check(cases);
  for (const bool only_new : {true, false})
    for (size_t at = 0; at < batch.size(); ++at)
      if (const auto index = batch[at].index;
          is_fault(batch.judgements[at].grade) && !(only_new && batch.judgements[at].known))
        return Subject{.input = index ? cases[*index].input : batch[at].input,
                       .id = batch.judgements[at].cause->id};
  return Subject{.input = cases[0].input};
}

}  // namespace

Result<Provenance> find_provenance(const Installation& installation,
                                   const ReproArguments& arguments) {
  Provenance provenance{.options = {.target = arguments.target,
                                    .choices = {arguments.oracles,
                                                arguments.witnesses,
                                                arguments.table,
                                                "",
                                                arguments.settings,
                                                arguments.rules,
                                                {},
                                                arguments.features},
                                    .baseline = arguments.baseline}};
  const std::string& first = arguments.input[0];
  if (arguments.text) return provenance;
  if (path_exists(first)) {
    const fs::path folder = is_folder(first) ? fs::path(first) / "" : fs::path(first);
    if (folder.parent_path().filename() != "faults") return provenance;
    if (const auto report = read_report(folder.parent_path().parent_path() / "report.json"))
      ENCFUZZ_CHECK(take_choices(installation, *report, first, provenance.options.choices));
    return provenance;
  }
  if (arguments.input.size() > 1 || !is_finding_id(first)) return provenance;
  const fs::path report_file = report_path(arguments.out, arguments.target);
  if (path_exists(report_file)) {
    ENCFUZZ_TRY(report, read_report(report_file));
    if (const auto found = std::ranges::find(report.findings, first, &Finding::id);
        found != report.findings.end()) {
      if (std::ranges::count(report.answered, first, &Verdict::Answered::finding) > 0)
        return bad_input("{} is about a whole run, and no one input shows it; run `check` again",
                         first);
      ENCFUZZ_CHECK(take_choices(installation, report, first, provenance.options.choices));
      provenance.subject = {found->input(), found->opcode(), first, found->kind()};
      provenance.grouping = report.grouping;
      provenance.run = std::move(report);
      return provenance;
    }
  }
  return find_in_baselines(installation, first, report_file, provenance.options);
}

Result<std::vector<Subject>> find_subjects(const ReproArguments& arguments, Checker& checker) {
  const Target& target = checker.target();
  const std::string text = fmt::to_string(fmt::join(arguments.input, " "));
  if (arguments.text) {
    if (trim(text).empty() || text.size() > ENCFUZZ_MAX_TEXT - 2)
      return bad_input("--text takes from 1 to {} bytes of assembly", ENCFUZZ_MAX_TEXT - 2);
    return std::vector{Subject{.input = {.text = text}}};
  }
  std::vector<fs::path> files;
  for (const std::string& name : arguments.input) {
    if (is_file(name)) files.emplace_back(name);
    std::ranges::copy(files_in(name), std::back_inserter(files));
    if (!files.empty() && !path_exists(name)) return bad_input("{}: no such file", name);
  }
  std::ranges::sort(files);
  std::vector<Subject> subjects;
  for (const fs::path& file : files) {
    ENCFUZZ_TRY(subject, find_in_file(file, checker));
    subjects.push_back(std::move(subject));
  }
  if (!subjects.empty()) return subjects;
  const Result<Subject> subject = find_in_hex(text, target, "");
  if (!subject) return bad_input("no such file or finding, and {}", subject.error().message);
  return std::vector{*subject};
}

}  // namespace encfuzz
