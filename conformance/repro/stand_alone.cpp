#include "conformance/repro/stand_alone.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "tables/hex.h"
#include "tables/text.h"

namespace encfuzz {
namespace {

// A feature finding's detail begins `with +a,-b: `.
void add_feature_commands(const Target& target, const std::string& tool,
                          const Reproduction& reproduction, std::vector<std::string>& commands) {
  const auto [switches, rest] = cut(reproduction.findings[0].witness().detail, ": ");
  const View* llvm = reproduction.view_of("llvm");
  if (!switches.starts_with("with ") || llvm == nullptr) return;
  const std::string bare = target.profile.option("llvm.bare_triple");
  const std::string cpu = target.profile.option("llvm.cpu");
  const std::string features = fmt::format("{},{}", target.profile.option("llvm.bare_features"),
                                           switches == "with none" ? "" : switches.substr(5));
  std::string command =
      tool + " " +
      shell_quoted("-triple=" + (bare.empty() ? target.profile.option("llvm.triple") : bare));
  if (!cpu.empty()) command += " " + shell_quoted("-mcpu=" + cpu);
  if (const auto names = split(features, ","); !names.empty())
    command += " " + shell_quoted(fmt::format("-mattr={}", fmt::join(names, ",")));
  commands.push_back(fmt::format("echo {} | {} --disassemble",
                                 byte_list(reproduction.shown_bytes(), ","), command));
  commands.push_back(
      fmt::format("printf '%s\\n' {} | {} --show-encoding", shell_quoted(llvm->text), command));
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

void add_llvm_commands(const Target& target, const Party& party, const Reproduction& reproduction,
                       std::vector<std::string>& commands) {
  const std::string tool = "llvm-mc-" + std::string(cut(party.version, ".").first);
  if (!reproduction.findings.empty() && reproduction.findings[0].kind == Kind::feature)
    return add_feature_commands(target, tool, reproduction, commands);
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

}  // namespace

std::string shell_quoted(std::string_view text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("+,-./=_").contains(static_cast<char>(c));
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

std::vector<std::string> stand_alone_commands(const Target& target, const Panel& panel,
                                              const Reproduction& reproduction) {
  std::vector<std::string> commands;
  if (reproduction.input.bytes.size == 0 && reproduction.input.text.empty()) return commands;
  // No tool prints descriptors.
  if (!reproduction.findings.empty() && reproduction.findings[0].stage == "pseudo") return commands;
  for (const Party& party : panel.parties) {
    const Oracle& oracle = *panel.oracles[0][&party - panel.parties.data()];
    if (!oracle.can(reproduction.input.text.empty() ? ENCFUZZ_DECODE : ENCFUZZ_ASSEMBLE)) continue;
    if (party.name == "ptxas") commands.push_back(ptxas_command(target, reproduction.input.text));
    if (party.name == "llvm") add_llvm_commands(target, party, reproduction, commands);
    const std::string mode = target.profile.option("capstone.cstool");
    if (party.name != "capstone" || mode.empty() || !reproduction.input.text.empty()) continue;
    const std::string command =
        fmt::format("cstool {}{} {}", reproduction.has_kind(Kind::effects) ? "-d " : "",
                    shell_quoted(mode), to_hex(reproduction.shown_bytes()));
    if (std::ranges::count(commands, command) == 0) commands.push_back(command);
  }
  return commands;
}

}  // namespace encfuzz
