#include "conformance/stand_alone.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "conformance/report_json.h"
#include "tables/hex.h"
#include "tables/text.h"

namespace encfuzz {
namespace {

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

const View* view_of(const Reproduction& reproduction, std::string_view oracle) {
  const auto found = std::ranges::find_if(
      reproduction.views, [&](const View& view) { return view.source.starts_with(oracle); });
  return found == reproduction.views.end() ? nullptr : &*found;
}

// The bytes without any that nobody read.
Encoding shown_bytes(const Reproduction& reproduction) {
  return reproduction.findings.empty() ? reproduction.input.bytes
                                       : reproduction.findings[0].witness().input.bytes;
}

bool has_kind(const Reproduction& reproduction, Kind kind) {
  return std::ranges::count(reproduction.findings, kind, &Finding::kind) > 0;
}

bool is_about_assembly(const Reproduction& reproduction) {
  return std::ranges::any_of(reproduction.findings, [](const Finding& finding) {
    return finding.kind == Kind::reassemble || finding.stage == "assemble";
  });
}

// A feature finding's detail begins `with +a,-b: `.
void add_feature_commands(const Target& target, const std::string& tool,
                          const Reproduction& reproduction, std::vector<std::string>& commands) {
  const auto [switches, rest] = cut(reproduction.findings[0].witness().detail, ": ");
  const View* llvm = view_of(reproduction, "llvm");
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
                                 byte_list(shown_bytes(reproduction), ","), command));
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
      fmt::format("echo {} | {} {} --disassemble", byte_list(shown_bytes(reproduction), ","), tool,
                  llvm_flags(target, false));
  commands.push_back(decode + (has_kind(reproduction, Kind::descriptor) ? " --show-inst" : "") +
                     (has_kind(reproduction, Kind::reencode) ? " --show-encoding" : ""));
  if (is_about_assembly(reproduction)) commands.push_back(decode + " | " + assemble);
}

std::string comment_lines(const Reproduction& reproduction) {
  std::string text;
  for (const Finding& finding : reproduction.findings)
    if (is_fault(finding.grade))
      text +=
          fmt::format("# {}\n", printable(finding.summary + ": " + finding.witness().detail, 400));
  return text;
}

// FileCheck reads {{ and [[ as its own syntax, unless told that the line is literal.
std::string check_line(std::string_view text) {
  return fmt::format("# CHECK{{LITERAL}}: {}\n", text);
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
        fmt::format("cstool {}{} {}", has_kind(reproduction, Kind::effects) ? "-d " : "",
                    shell_quoted(mode), to_hex(shown_bytes(reproduction)));
    if (std::ranges::count(commands, command) == 0) commands.push_back(command);
  }
  return commands;
}

Result<std::string> lit_test(const Target& target, const Reproduction& reproduction) {
  const View* llvm = view_of(reproduction, "llvm");
  if (llvm == nullptr) return bad_input("a lit test needs llvm among the oracles");
  const std::string assemble = fmt::format("llvm-mc {} --show-encoding", llvm_flags(target, true));
  if (!reproduction.input.text.empty())
    return fmt::format(
        "# RUN: sed '/^#/d' %s | not {} 2>&1 | FileCheck %s\n{}# CHECK: error:\n{}\n", assemble,
        comment_lines(reproduction), reproduction.input.text);

  const Encoding bytes = shown_bytes(reproduction);
  const std::string decode = fmt::format("llvm-mc {} --disassemble", llvm_flags(target, false));
  const std::string tail = fmt::format("{}\n", byte_list(bytes, ","));
  const std::string head = comment_lines(reproduction);
  // Text that does not assemble may be mended either way; either way the pipe then succeeds.
  if (!llvm->decoded ||
      (is_about_assembly(reproduction) && reproduction.findings[0].grade == Grade::low))
    return fmt::format(
        "# RUN: {} < %s > %t || test $? -eq 1\n# RUN: {} < %t\n{}"
        "# Passes once the bytes are refused, or give text that assembles.\n{}",
        decode, assemble, head, tail);
  const std::string encoding =
      fmt::format("encoding: [{}]",
                  byte_list(Encoding::of(bytes.bytes().subspan(reproduction.input.lead)), ","));
  if (is_about_assembly(reproduction))
    return fmt::format("# RUN: {} < %s | {} | FileCheck %s\n{}{}{}", decode, assemble, head,
                       check_line(encoding), tail);
  if (has_kind(reproduction, Kind::descriptor))
    return fmt::format(
        "# RUN: {} --show-inst < %s | FileCheck %s\n{}"
        "# Add the operands that the descriptor declares.\n{}{}{}",
        decode, head, check_line(llvm->text), check_line(llvm->opcode), tail);
  return fmt::format("# RUN: {} --show-encoding < %s | FileCheck %s\n{}{}{}{}", decode, head,
                     check_line(llvm->text), check_line(encoding), tail);
}

Result<std::string> cstest_case(const Target& target, const Reproduction& reproduction) {
  const View* llvm = view_of(reproduction, "llvm");
  const std::string options = target.profile.option("capstone.cstest");
  const std::vector<std::string_view> words = split(options, " ");
  if (words.empty() || llvm == nullptr || reproduction.input.bytes.size == 0 ||
      !reproduction.input.text.empty() || reproduction.input.lead > 0)
    return bad_input(
        "a cstest case needs the bytes of one instruction, a target that Capstone "
        "has, and llvm among the oracles");
  const auto quoted = [](std::string_view text) { return dump(Json(text)); };
  std::vector<std::string> modes;
  for (const std::string_view word : std::span(words).subspan(1)) modes.push_back(quoted(word));
  std::string text = comment_lines(reproduction);
  text += fmt::format(
      "test_cases:\n  - input:\n      bytes: [{}]\n      arch: {}\n      options: [{}]\n"
      "    expected:\n",
      byte_list(shown_bytes(reproduction), ", "), quoted(words[0]), fmt::join(modes, ", "));
  if (!llvm->decoded) return text + "      insns: []\n";
  text += fmt::format("      insns:\n        # As LLVM prints it.\n        - asm_text: {}\n",
                      quoted(llvm->text));
  if (has_kind(reproduction, Kind::effects))
    text += fmt::format("          # For `details`, LLVM {}\n", llvm->effects);
  return text;
}

}  // namespace encfuzz
