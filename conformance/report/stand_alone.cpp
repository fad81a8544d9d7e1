#include "conformance/report/stand_alone.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "conformance/report/sentences.h"
#include "tables/hex.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

void add_feature_commands(const Target& target, const std::string& tool,
                          const std::string& switches, const Reproduction& reproduction,
                          std::vector<std::string>& commands) {
  const std::string bare = target.profile.option("llvm.bare_triple");
  const std::string cpu = target.profile.option("llvm.cpu");
  const std::string features =
      fmt::format("{},{}", target.profile.option("llvm.bare_features"), switches);
  std::string command =
      tool + " " +
      shell_quoted("-triple=" + (bare.empty() ? target.profile.option("llvm.triple") : bare));
  if (!cpu.empty()) command += " " + shell_quoted("-mcpu=" + cpu);
  if (const auto names = split(features, ","); !names.empty())
    command += " " + shell_quoted(fmt::format("-mattr={}", fmt::join(names, ",")));
  if (reproduction.input.bytes.size > 0)
    commands.push_back(fmt::format("echo {} | {} --disassemble",
                                   byte_list(reproduction.shown_bytes(), ","), command));
  if (const std::string text = instruction_text(reproduction.findings[0]); !text.empty())
    commands.push_back(
        fmt::format("printf '%s\\n' {} | {} --show-encoding", shell_quoted(text), command));
}

std::string ptxas_command(const Target& target, const std::string& line) {
  const std::string architecture = target.profile.option("ptxas.arch");
  const std::string source =
      fmt::format(".version {} .target {} .address_size 64 .entry k() {{ {} {} }}",
                  target.profile.option("ptxas.language"), architecture,
                  printable(target.profile.option("ptxas.declarations"), 1000), line);
  return fmt::format("printf '%s\\n' {} | ptxas {} -o /dev/null /dev/stdin", shell_quoted(source),
                     shell_quoted("-arch=" + architecture));
}

void add_llvm_commands(const Target& target, const Identity& oracle,
                       const Reproduction& reproduction, std::vector<std::string>& commands) {
  const std::string tool = "llvm-mc-" + std::string(cut(oracle.version, ".").first);
  if (!reproduction.findings.empty())
    if (const auto& switches = reproduction.findings[0].example().difference.features)
      return add_feature_commands(target, tool, *switches, reproduction, commands);
  const std::string assemble = fmt::format("{} {} --show-encoding", tool, llvm_flags(target, true));
  if (!reproduction.input.text.empty()) {
    commands.push_back(
        fmt::format("printf '%s\\n' {} | {}", shell_quoted(reproduction.input.text), assemble));
    return;
  }
  const std::string decode =
      fmt::format("echo {} | {} {} --disassemble", byte_list(reproduction.shown_bytes(), ","), tool,
                  llvm_flags(target, false));
  commands.push_back(decode + (reproduction.has_kind(Kind::descriptor) ? " --show-inst" : "") +
                     (reproduction.has_kind(Kind::reencode) ? " --show-encoding" : ""));
  if (reproduction.is_about_assembly()) commands.push_back(decode + " | " + assemble);
}

bool takes_part(const Identity& oracle, const Reproduction& reproduction) {
  return reproduction.findings.empty() ||
         std::ranges::any_of(reproduction.findings, [&](const Finding& finding) {
           return finding.reaches.contains(oracle.series()) ||
                  finding.first_reach().against == oracle.series();
         });
}

}  // namespace

std::string shell_quoted(std::string_view text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("+,-./:=_").contains(static_cast<char>(c));
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

std::string byte_list(const Encoding& bytes, std::string_view separator) {
  return fmt::format("{:#04x}", fmt::join(bytes.bytes(), separator));
}

std::string llvm_flags(const Target& target, bool assembling) {
  std::string flags = shell_quoted("-triple=" + target.profile.option("llvm.triple"));
  if (const std::string cpu = target.profile.option("llvm.cpu"); !cpu.empty())
    flags += " " + shell_quoted("-mcpu=" + cpu);
  const std::string features = target.profile.option("llvm.features") + "," +
                               (assembling ? target.profile.option("llvm.assembler_features") : "");
  if (const auto names = split(features, ","); !names.empty())
    flags += " " + shell_quoted(fmt::format("-mattr={}", fmt::join(names, ",")));
  const std::string more = target.profile.option("llvm.flags");
  for (const std::string_view flag : split(more, " ")) flags += " " + shell_quoted(flag);
  return flags;
}

const View* view_of(const Setup& setup, const Reproduction& reproduction, std::string_view family) {
  const std::vector<OracleFacts>& oracles = setup.oracles.facts;
  const auto found = std::ranges::find(oracles, family, &Identity::family);
  return found == oracles.end() ? nullptr : &reproduction.views[1 + (found - oracles.begin())];
}

std::vector<std::string> stand_alone_commands(const Setup& setup,
                                              const Reproduction& reproduction) {
  const Target& target = *setup.target;
  const Input& input = reproduction.input;
  std::vector<std::string> commands;
  if (input.bytes.size == 0 && input.text.empty()) return commands;
  // No tool prints descriptors.
  if (!reproduction.findings.empty() &&
      reproduction.findings[0].example().difference.facts().aspect == Aspect::descriptor)
    return commands;
  for (const OracleFacts& oracle : setup.oracles.facts) {
    if (!oracle.can(input.text.empty() ? ENCFUZZ_DECODE : ENCFUZZ_ASSEMBLE)) continue;
    if (oracle.family == kPtxas) commands.push_back(ptxas_command(target, input.text));
    if (oracle.family == kLlvm) add_llvm_commands(target, oracle, reproduction, commands);
    const std::string mode = target.profile.option("capstone.cstool");
    if (oracle.family != kCapstone || mode.empty() || !input.text.empty() ||
        !takes_part(oracle, reproduction))
      continue;
    const std::string command =
        fmt::format("cstool {}{} {}", reproduction.has_kind(Kind::effects) ? "-d " : "",
                    shell_quoted(mode), to_hex(reproduction.shown_bytes()));
    if (std::ranges::count(commands, command) == 0) commands.push_back(command);
  }
  return commands;
}

std::vector<std::string> commands_for(const Setup& setup, const Finding& finding) {
  const Input& input = finding.input();
  std::vector<std::string> commands =
      stand_alone_commands(setup, {.input = input, .views = finding.views, .findings = {finding}});

  // Only by its id is a case known to be of one row, as those without a decoder need.
  std::string command = "encfuzz repro " + shell_quoted(setup.target->profile.name);
  if (const Difference& example = finding.example().difference;
      example.sort == Sort::fewer_answers && input.bytes.size == 0) {
    command = "encfuzz check " + shell_quoted(setup.target->profile.name);
  } else if (setup.oracles.reference == kNone || (input.bytes.size == 0 && input.text.empty())) {
    command += " " + finding.id;
  } else {
    command +=
        input.text.empty() ? " " + to_hex(input.bytes) : " --text " + shell_quoted(input.text);
  }
  const Choices& choices = setup.choices;
  for (const std::string& oracle : setup.oracles.names)
    command += " " + shell_quoted("--oracle=" + oracle);
  for (const std::string& witness : choices.witnesses)
    command += " " + shell_quoted("--witness=" + witness);
  if (!choices.table.empty()) command += " " + shell_quoted("--table=" + choices.table.string());
  commands.push_back(std::move(command));
  return commands;
}

}  // namespace encfuzz
