// A bug report, and the program that goes with one.
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "conformance/report/emitted.h"
#include "conformance/report/escape.h"
#include "conformance/report/phrases.h"
#include "conformance/report/reproduction_text.h"
#include "conformance/report/show_program.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr size_t kMaxListedOpcodes = 50;

bool needs_program(const Shown& shown) { return shown.step.tool == Step::Tool::program; }

std::string session_of(const Setup& setup, const Shown& shown) {
  return fmt::format("$ {}\n{}\n",
                     needs_program(shown) ? show_recipe(setup.target->profile,
                                                        setup.oracles[shown.oracle], shown.step)
                                          : shown.command,
                     shown.output);
}

std::string reproducer_section(const Setup& setup, const Finding& fault, Prover& prover) {
  const Result<std::vector<Shown>> proof = prover.prove(fault);
  if (!proof)
    return fmt::format("No command shows it without encfuzz: {}.\n\n{}",
                       markdown_escaped(proof.error().message),
                       fenced(repro_command_of(setup, fault) + "\n"));
  std::string sessions;
  std::string programs;
  std::set<std::string> products;
  for (const Shown& shown : *proof) {
    // The other side's program would double the report, and the expected value says as much.
    if (needs_program(shown) && shown.oracle != proof->front().oracle) continue;
    sessions += session_of(setup, shown);
    const std::string& product = setup.oracles[shown.oracle].product;
    if (needs_program(shown) && products.insert(product).second)
      programs += fmt::format(
          "\n<details><summary>{}</summary>\n\n{}\n</details>\n", show_file_name(product),
          fenced(*show_source(setup.target->profile, setup.oracles[shown.oracle])));
  }
  return fenced(sessions) + programs;
}

std::string opcodes_section(const Finding& fault, std::span<const std::string> opcodes) {
  if (opcodes.empty())
    return fmt::format("{}. Others were not looked for.\n", markdown_escaped(fault.opcode()));
  return markdown_escaped(fmt::format(
             "{}: {}{}", counted(opcodes.size(), "opcode"),
             fmt::join(opcodes.first(std::min(opcodes.size(), kMaxListedOpcodes)), ", "),
             opcodes.size() > kMaxListedOpcodes ? " and more" : "")) +
         "\n";
}

std::string version_line(const VersionTrial& trial) {
  std::string outcome = "has the fault";
  if (!trial.view) {
    outcome = "not checked, since it lacks this target";
  } else if (!trial.has_fault) {
    outcome = "does not have it";
    if (trial.view->status == kStatusNames[ENCFUZZ_REFUSED]) outcome += ", and refuses these bytes";
    if (!trial.view->text.empty()) outcome += fmt::format(", and prints `{}`", trial.view->text);
  }
  return fmt::format("- {}: {}\n", markdown_escaped(trial.name), markdown_title(outcome));
}

// Within a comment of C or C++, a backslash at the end would take in the next line.
std::string commented(std::string_view text) {
  std::string lines;
  for (const std::string_view line : split(text, "\n"))
    lines += fmt::format("// {}{}\n", printable(line, 2000), line.ends_with('\\') ? " ." : "");
  return lines;
}

}  // namespace

Result<std::string> show_program(const Setup& setup, const Reproduction& reproduction,
                                 Prover& prover) {
  if (!reproduction.has_fault())
    return bad_input("there is no fault for a program to show; see `encfuzz program`");
  const Finding& fault = reproduction.findings[0];
  const size_t oracle = sides_of(fault)[0];
  const Result<Shown> shown = prover.prove_by_program(fault, oracle);
  if (!shown) return bad_input("no program shows this fault: {}", shown.error().message);
  ENCFUZZ_TRY(source, show_source(setup.target->profile, setup.oracles[oracle]));
  return commented(fmt::format("{}\nExpected: {}\nWith {} {}, saved as {}:\n{}",
                               fault.words.summary, fault.words.expected,
                               setup.oracles[oracle].product, setup.oracles[oracle].full_version(),
                               show_file_name(setup.oracles[oracle].product),
                               session_of(setup, *shown))) +
         "\n" + source;
}

std::string issue_text(const Setup& setup, const Reproduction& reproduction, const Spread& spread,
                       Prover& prover) {
  const Target& target = *setup.target;
  if (!reproduction.has_fault())
    return fmt::format("# {}: no fault\n\n{}", target.profile.name,
                       fenced(format_reproduction(target, reproduction, {})));
  const Finding& fault = reproduction.findings[0];
  const Wording& words = fault.words;
  std::string text = fmt::format("# {}: {}\n\n", target.profile.name,
                                 markdown_title(fault.rule.empty() ? words.summary : fault.rule));
  if (!fault.rule.empty()) text += markdown_title(words.summary) + "\n\n";
  text += fenced(fmt::format("Input:    {}\nExpected: {}\nActual:   {}\n{}",
                             format_input(fault.input()), words.expected, words.actual,
                             words.condition.empty() ? "" : "When:     " + words.condition + "\n"));
  text += "\n## To reproduce\n\n" + reproducer_section(setup, fault, prover);
  text += fmt::format(
      "\n## Evidence\n\nSuspect: {}{}\n",
      markdown_escaped(fmt::to_string(fmt::join(words.suspects, " or "))),
      markdown_title(words.evidence == fault.reason ? "." : "; " + words.evidence + "."));
  if (!words.proof.empty()) text += "\nUnder QEMU:\n\n" + fenced(words.proof + "\n");
  if (!fault.reason.empty()) text += markdown_title(fault.reason) + "\n";
  if (fault.input().text.empty() && fault.input().bytes.size > 0)
    text +=
        "\n" + fenced(format_diagram(target, fault.input()) + "\n" + format_views(reproduction));
  if (!fault.input().text.empty()) text += "\n" + fenced(format_assemblies(reproduction));
  text +=
      "\n## Affected opcodes\n\n" + opcodes_section(fault, spread.opcodes) + "\n## Versions\n\n";
  for (const VersionTrial& trial : spread.versions) text += version_line(trial);
  return text + fmt::format("\nFound with encfuzz, as {}.\n", markdown_escaped(fault.id));
}

}  // namespace encfuzz
