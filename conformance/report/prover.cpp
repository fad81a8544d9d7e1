#include "conformance/report/prover.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "conformance/report/sentences.h"
#include "conformance/report/show_program.h"
#include "conformance/report/tool_output.h"
#include "oracle/ptxas/addresses.h"
#include "tables/hex.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr size_t kMaxOutputLines = 40;

std::string printing_command(const std::string& text) {
  std::string command = "printf '%s\\n'";
  for (const std::string_view line : split(text, "\n"))
    command += " " + shell_quoted(std::string(line));
  return command;
}

std::string llvm_mc_command(const std::string& tool, const Step& step) {
  std::string command =
      step.text.empty() ? "echo " + byte_list(step.bytes, ",") : printing_command(step.text);
  for (const std::string& options : step.stages)
    command += fmt::format(" | {} {}", shell_quoted(tool), options);
  return command;
}

std::string gas_command(const Profile& profile, const std::string& text) {
  Command words = {profile.option("gas.program")};
  for (const std::string_view flag : split(profile.option("gas.flags"), " "))
    words.emplace_back(flag);
  return fmt::format("{} | {} -aln -o /dev/null", printing_command(text), shell_words(words));
}

std::string ptxas_command(const Profile& profile, const std::string& line) {
  const std::string architecture = profile.option("ptxas.arch");
  const std::string source =
      fmt::format(".target {} .address_size 64 .entry k() {{ {} {} }}", architecture,
                  printable(profile.option("ptxas.declarations"), 1000),
                  with_real_addresses(line, profile.option("ptxas.address")));
  // An older language may lack the instruction.
  return fmt::format(
      "printf '.version %s %s\\n' \"$(ptxas --list-version | tail -n 1)\" {} | ptxas {} -o "
      "/dev/null /dev/stdin",
      shell_quoted(source), shell_quoted("-arch=" + architecture));
}

std::string output_of(const Step& step, const Transcript& ran) {
  // The trace of a crash has addresses and paths of this machine.
  if (step.sign == Step::Sign::death)
    return ran.status == Transcript::kTimedOut ? "(it hangs)" : "(it crashes)";
  if (step.is_chance) return "";
  std::vector<std::string> lines;
  for (const std::string& line : lines_of(ran))
    if (line != "^" && line != ".text" && !line.starts_with(".intel_syntax") &&
        lines.size() < kMaxOutputLines)
      lines.push_back(printable(line, 2 * ENCFUZZ_MAX_TEXT));
  return fmt::to_string(fmt::join(lines, "\n"));
}

}  // namespace

Prover::Prover(const Setup& setup) : setup_(setup) {
  for (size_t oracle = 0; oracle < setup.oracles.size(); ++oracle)
    tools_.emplace_back(setup.installation, setup.oracles[oracle], setup.name_of(oracle));
}

Result<Shown> Prover::take(size_t oracle, const Step& step) {
  const Profile& profile = setup_.target->profile;
  Shown shown{.step = step, .oracle = oracle};
  StockTool tool{"ptxas", ""};
  std::string script;
  if (step.tool == Step::Tool::program) {
    const std::string& product = setup_.oracles[oracle].product;
    ENCFUZZ_TRY(source, show_source(profile, setup_.oracles[oracle]));
    ENCFUZZ_TRY(program, tools_[oracle].program(source));
    tool.name = "a stand-alone program";
    script = shell_words(joined({{program}, show_arguments(profile, product, step)}));
    shown.command = show_command(profile, setup_.name_of(oracle), step);
  } else if (step.tool == Step::Tool::ptxas) {
    script = shown.command = ptxas_command(profile, step.text);
  } else if (step.tool == Step::Tool::exec) {
    tool.name = "the program by itself";
    script = shown.command = fmt::format("{} | ENCFUZZ_TARGET={} sh -c {}",
                                         printing_command(step.text), shell_quoted(profile.name),
                                         shell_quoted(setup_.oracles.configs[oracle].command));
  } else if (step.tool == Step::Tool::gas) {
    tool.name = profile.option("gas.program");
    script = shown.command = gas_command(profile, step.text);
  } else {
    ENCFUZZ_TRY(found,
                tools_[oracle].stock(step.tool == Step::Tool::cstool ? "cstool" : "llvm-mc"));
    tool = std::move(found);
    script = shown.command =
        step.tool == Step::Tool::cstool
            ? shell_words({tool.name, profile.option("capstone.cstool"), to_hex(step.bytes)})
            : llvm_mc_command(tool.name, step);
  }
  if (step.dumps) {
    ENCFUZZ_TRY(dumper, tools_[oracle].stock("llvm-objdump"));
    script = shown.command += fmt::format(" | {} -s -r -j .text -", shell_quoted(dumper.name));
  }
  ENCFUZZ_TRY(ran, run_script(script, tool.folder));
  if (!step.shows(ran) || (ran.died() && step.sign != Step::Sign::death))
    return bad_input("{} does not give {}'s answer", tool.name, setup_.oracles[oracle].label);
  shown.output = output_of(step, ran);
  shown.transcript = std::move(ran);
  return shown;
}

Result<std::vector<Shown>> Prover::take_first(size_t oracle, std::span<const Demonstration> ways) {
  std::vector<std::string> reasons;
  for (const Demonstration& way : ways) {
    std::vector<Shown> all;
    bool failed = false;
    for (const Step& step : way) {
      Result<Shown> shown = take(oracle, step);
      if (shown) all.push_back(std::move(*shown));
      if (shown || !step.is_key) continue;
      failed = true;
      if (std::ranges::count(reasons, shown.error().message) == 0)
        reasons.push_back(shown.error().message);
    }
    if (!failed) return all;
  }
  if (ways.empty()) return bad_input("encfuzz knows no tool of {}", setup_.oracles[oracle].product);
  return bad_input("{}", fmt::join(reasons, ", and "));
}

Result<std::vector<Shown>> Prover::prove(const Finding& finding, size_t first) {
  const Difference& difference = finding.example().difference;
  if (finding.words.aspect.empty())
    return bad_input("its shard is of a release that kept too little of it");
  if (difference.sort == Sort::fewer_answers) return bad_input("it is about a whole run");
  if (difference.of_table) return bad_input("it is between two files");
  if (!finding.repeatable || finding.views.empty())
    return bad_input("its input alone does not show it");
  if (difference.facts().aspect != Aspect::descriptor && difference.input.text.empty() &&
      (difference.expected.text.empty() || is_of_row(difference.sort)) &&
      !setup_.oracles[difference.oracle].can(ENCFUZZ_DECODE) &&
      !setup_.oracles[difference.oracle].is_program())
    return bad_input("no tool takes an opcode with its operands, and this target has no decoder");
  std::vector<size_t> sides = sides_of(finding);
  if (sides.back() == first) std::ranges::reverse(sides);
  ENCFUZZ_TRY(all, take_first(sides[0], demonstrations_of(setup_, sides[0], finding)));
  if (sides.size() == 1) return all;
  for (Shown& shown : take_first(sides[1], demonstrations_of(setup_, sides[1], finding))
                          .value_or(std::vector<Shown>{})) {
    shown.step.is_key = false;
    all.push_back(std::move(shown));
  }
  return all;
}

Result<Shown> Prover::prove_by_program(const Finding& finding, size_t oracle) {
  Result<Shown> shown = bad_input("the oracle's own tool does; try --emit issue");
  for (const Demonstration& way : demonstrations_of(setup_, oracle, finding))
    if (!shown && way.back().tool == Step::Tool::program) shown = take(oracle, way.back());
  return shown;
}

std::vector<Shown> Prover::show(const Input& input, std::span<const View> views) {
  std::vector<Shown> all;
  for (size_t oracle = 0; oracle < setup_.oracles.size(); ++oracle)
    if (auto shown =
            take_first(oracle, demonstrations_of(setup_, oracle, input, views[1 + oracle])))
      std::ranges::move(*shown, std::back_inserter(all));
  return all;
}

void Prover::add_commands(Finding& finding) {
  Wording& words = finding.words;
  words.commands = words.outputs = {};
  if (is_fault(finding.grade)) {
    const Result<std::vector<Shown>> proof = prove(finding);
    words.unproven = proof ? "" : proof.error().message;
    for (const Shown& shown : proof.value_or(std::vector<Shown>{})) {
      words.commands.push_back(shown.command);
      words.outputs.push_back(shown.output);
    }
  }
  words.commands.push_back(repro_command_of(setup_, finding));
}

std::string repro_command_of(const Setup& setup, const Finding& finding) {
  const Input& input = finding.input();
  Command words = {"encfuzz", "repro", setup.target->profile.name};
  if (finding.example().difference.sort == Sort::fewer_answers && input.bytes.size == 0) {
    words[1] = "check";
  } else if (setup.oracles.reference == kNone || (input.bytes.size == 0 && input.text.empty())) {
    // Only by its id is a case known to be of one row, as those without a decoder need.
    words.push_back(finding.id);
  } else if (input.text.empty()) {
    words = joined({words, {to_hex(input.bytes)}, setting_options(input.setting)});
  } else {
    words.insert(words.end(), {"--text", input.text});
  }
  const Choices& choices = setup.choices;
  for (const std::string& oracle : setup.oracles.names) words.push_back("--oracle=" + oracle);
  for (const std::string& witness : choices.witnesses) words.push_back("--witness=" + witness);
  if (!choices.table.empty()) words.push_back("--table=" + choices.table.string());
  if (!choices.features.empty()) words.push_back("--features=" + choices.features);
  for (const std::string& file : choices.rules) words.push_back("--rules=" + file);
  return shell_words(words);
}

}  // namespace encfuzz
