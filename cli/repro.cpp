// encfuzz repro
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/repro_subjects.h"
#include "cli/terminal.h"
#include "conformance/report/difference_json.h"
#include "conformance/report/emitted.h"
#include "conformance/report/finding_json.h"
#include "conformance/report/notices.h"
#include "conformance/report/report_json.h"
#include "conformance/report/reproduction_text.h"
#include "conformance/report/wording.h"
#include "oracle/process.h"
#include "tables/hex.h"

namespace encfuzz {
namespace {

// Why a finding that was asked for by its id may not show. The oracles being other ones is an
// error.
Result<> explain_absence(const Provenance& provenance, const Choices& choices, bool oracles_given) {
  const std::string& id = provenance.subject->id;
  if (provenance.run) {
    const Finding& finding = *std::ranges::find(provenance.run->findings, id, &Finding::id);
    if (!finding.repeatable)
      return bad_input(
          "{} showed in its run, but not on its input alone: it depends on earlier "
          "inputs or on chance, so repeat the run",
          id);
    // A report without options does not tell a plugin from the oracle of the same name.
    if (!oracles_given && !provenance.run->choices)
      return bad_input("{} does not show with {}; give the --oracle and --table of its run", id,
                       fmt::join(choices.oracles, " and "));
  }
  fmt::print(stderr, "{} does not show with these oracles\n", id);
  return {};
}

// The first fault's, with the reason if it has none. Without a fault, they show each oracle's
// answer.
std::pair<std::vector<std::string>, std::string> commands_of(Reproduction& reproduction,
                                                             Prover& prover) {
  std::vector<std::string> commands;
  if (!reproduction.has_fault()) {
    for (const Shown& shown : prover.show(reproduction.input, reproduction.views))
      commands.push_back(shown.command);
    return {commands, ""};
  }
  prover.add_commands(reproduction.findings[0]);
  const Wording& words = reproduction.findings[0].words;
  return {{words.commands.begin(), words.commands.end() - 1}, words.unproven};
}

Json to_json(const Reproduction& reproduction, const std::vector<std::string>& commands) {
  const Input& input = reproduction.input;
  Json json = {{"bytes", to_hex(input.text.empty() || reproduction.findings.empty()
                                    ? input.bytes
                                    : reproduction.findings[0].input().bytes)}};
  Json rest = to_json(input);
  rest.erase("bytes");
  json.update(rest);
  json["views"] = to_json(reproduction.views);
  json["findings"] = to_json(reproduction.findings);
  if (const auto& least = reproduction.minimised)
    json["minimised"] = least->text.empty() ? to_hex(least->bytes) : least->text;
  if (reproduction.nearest) json["nearest_agreed"] = to_hex(reproduction.nearest->bytes);
  json["commands"] = commands;
  return json;
}

// The rows that have the fault, by the last run or else by the baseline.
std::vector<std::string> opcodes_with(const Finding& fault, const Setup& setup,
                                      const ReproArguments& arguments) {
  if (const auto report = read_report(report_path(arguments.out, arguments.target)))
    if (const auto found = std::ranges::find(report->findings, fault.id, &Finding::id);
        found != report->findings.end())
      return found->opcodes();
  std::vector<std::string> opcodes;
  const auto entry = std::ranges::find(setup.baseline.entries(), fault.id, &BaselineEntry::id);
  for (const Row& row : setup.target->table.rows)
    if (entry != setup.baseline.entries().end() && entry->lists(row.name))
      opcodes.push_back(row.name);
  return opcodes;
}

Result<std::string> write_issue(const ReproArguments& arguments, Checker& checker,
                                Reproduction reproduction, Prover& prover) {
  const Setup& setup = checker.setup;
  if (!reproduction.has_fault()) return issue_text(setup, reproduction, {}, prover);
  if (const Finding first = reproduction.findings[0]; reproduction.minimised) {
    if (Reproduction least = examine(checker, {*reproduction.minimised, first.opcode(), first.id});
        least.has_subject) {
      least.findings[0].condition = first.condition;
      for (Finding& finding : least.findings) word_finding(finding, setup.participants);
      reproduction = std::move(least);
    }
  }
  const Finding& fault = reproduction.findings[0];
  const Difference& difference = fault.example().difference;
  ENCFUZZ_TRY(versions,
              try_versions(setup, fault,
                           difference.sort == Sort::printed_text_refusal ? difference.counterpart
                                                                         : sides_of(fault)[0]));
  return issue_text(setup, reproduction,
                    {opcodes_with(fault, setup, arguments), std::move(versions)}, prover);
}

Result<std::string> render(const ReproArguments& arguments, Checker& checker,
                           Reproduction& reproduction, Prover& prover) {
  const Setup& setup = checker.setup;
  if (arguments.emit == "lit") return lit_test(setup, reproduction, prover);
  if (arguments.emit == "cstest") return cstest_case(setup, reproduction, prover);
  if (arguments.emit == "program") return show_program(setup, reproduction, prover);
  if (!arguments.emit.empty()) return write_issue(arguments, checker, reproduction, prover);
  const auto [commands, unproven] = commands_of(reproduction, prover);
  if (arguments.json) return dump(to_json(reproduction, commands)) + "\n";
  std::string last;
  if (!commands.empty())
    last = fmt::format("\nWithout the plugins:\n  {}\n", fmt::join(commands, "\n  "));
  if (!unproven.empty()) last = fmt::format("\nNo other command shows it: {}.\n", unproven);
  return format_reproduction(*setup.target, reproduction, last);
}

// Only the one finding counts, under any id that this build gives it.
Result<Outcome> test_build(const Provenance& provenance, Checker& checker) {
  if (!provenance.subject) return bad_input("--bisect takes a finding's id");
  Reproduction reproduction = examine(checker, *provenance.subject);
  ENCFUZZ_CHECK(checker.setup.oracles.health());
  if (!reproduction.compared && reproduction.findings.empty())
    return bad_input("no oracle answers for this input");
  bool shows = reproduction.has_subject && reproduction.has_fault();
  if (provenance.run) {
    const Finding& sought =
        *std::ranges::find(provenance.run->findings, provenance.subject->id, &Finding::id);
    if (!sought.repeatable)
      return bad_input("{} is not repeatable, so no one run can clear a build", sought.id);
    for (Finding& finding : reproduction.findings) {
      word_finding(finding, checker.setup.participants);
      shows |= is_fault(finding.grade) && finding.words.shape == sought.words.shape &&
               finding.words.actual == sought.words.actual;
    }
  }
  fmt::print("{} {}\n", provenance.subject->id, shows ? "shows: bad" : "does not show: good");
  return shows ? Outcome::faults : Outcome::clean;
}

Result<Outcome> explain(const Installation& installation, const ReproArguments& arguments) {
  ENCFUZZ_TRY(provenance, find_provenance(installation, arguments));
  ENCFUZZ_TRY(setup, Setup::open(installation, provenance.options));
  Checker checker(setup);
  identify_baseline(checker, false);
  if (provenance.subject && provenance.grouping == grouping_of(setup.rules))
    provenance.subject->kind.reset();
  if (arguments.bisect) return test_build(provenance, checker);
  ENCFUZZ_TRY(subjects, provenance.subject ? std::vector{*provenance.subject}
                                           : find_subjects(arguments, checker));
  ENCFUZZ_TRY(setting, arguments.setting_for(*setup.target));
  for (Subject& subject : subjects) {
    if (setting.is_usual()) continue;
    if (!subject.input.is_plain_bytes())
      return bad_input(
          "--address, --syntax and --before take the bytes of one instruction, outside any block");
    subject.input.setting = setting;
  }
  for (const Absence& absence : setup.oracles.absences)
    fmt::print(stderr, "{}\n", notice_of(absence));

  Prover prover(setup);
  Outcome outcome = Outcome::clean;
  for (const Subject& subject : subjects) {
    Reproduction reproduction = reproduce(checker, subject);
    ENCFUZZ_CHECK(setup.oracles.health());
    for (Finding& finding : reproduction.findings) word_finding(finding, setup.participants);
    if (provenance.subject && !reproduction.has_subject)
      ENCFUZZ_CHECK(explain_absence(provenance, setup.choices, !arguments.oracles.empty()));
    if (!reproduction.compared && reproduction.findings.empty())
      return bad_input("nothing was compared: no oracle answers for this input");
    ENCFUZZ_TRY(text, render(arguments, checker, reproduction, prover));
    fmt::print("{}{}", &subject == subjects.data() || arguments.json ? "" : "\n", text);
    if (std::ranges::any_of(reproduction.findings, is_fault, &Finding::grade))
      outcome = Outcome::faults;
  }
  return outcome;
}

}  // namespace

Result<Outcome> repro_command(const Installation& installation, const ReproArguments& arguments) {
  if (!arguments.bisect) return explain(installation, arguments);
  // git would take an error for a bad commit, and a death for the end of the search.
  Process child = Process::fork([&] {
    const Result<Outcome> outcome = explain(installation, arguments);
    if (!outcome) print_error(outcome.error().message);
    std::fflush(stdout);
    return static_cast<int>(outcome.value_or(Outcome::skip));
  });
  if (!child) return Outcome::skip;
  const int status = child.wait();
  return WIFEXITED(status) && WEXITSTATUS(status) <= 1 ? static_cast<Outcome>(WEXITSTATUS(status))
                                                       : Outcome::skip;
}

}  // namespace encfuzz
