#include "conformance/report/upstream_tests.h"

#include <fmt/ranges.h>

#include "conformance/report/json.h"
#include "conformance/report/stand_alone.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

std::string comment_lines(const Reproduction& reproduction) {
  std::string text;
  for (const Finding& finding : reproduction.findings)
    if (is_fault(finding.grade))
      text += fmt::format("# {}\n", printable(finding.words.summary, 400));
  return text;
}

// FileCheck reads {{ and [[ as its own syntax, unless told that the line is literal.
std::string check_line(std::string_view text) {
  return fmt::format("# CHECK{{LITERAL}}: {}\n", text);
}

}  // namespace

Result<std::string> lit_test(const Setup& setup, const Reproduction& reproduction) {
  const Target& target = *setup.target;
  const View* llvm = view_of(setup, reproduction, kLlvm);
  if (llvm == nullptr) return bad_input("a lit test needs llvm among the oracles");
  const std::string assemble = fmt::format("llvm-mc {} --show-encoding", llvm_flags(target, true));
  if (!reproduction.input.text.empty())
    return fmt::format(
        "# RUN: sed '/^#/d' %s | not {} 2>&1 | FileCheck %s\n{}# CHECK: error:\n{}\n", assemble,
        comment_lines(reproduction), reproduction.input.text);

  const Encoding bytes = reproduction.shown_bytes();
  const std::string decode = fmt::format("llvm-mc {} --disassemble", llvm_flags(target, false));
  const std::string tail = fmt::format("{}\n", byte_list(bytes, ","));
  const std::string head = comment_lines(reproduction);
  // Text that does not assemble may be mended either way; either way the pipe then succeeds.
  if (llvm->length == 0 ||
      (reproduction.is_about_assembly() && reproduction.findings[0].grade == Grade::low))
    return fmt::format(
        "# RUN: {} < %s > %t || test $? -eq 1\n# RUN: {} < %t\n{}"
        "# Passes once the bytes are refused, or give text that assembles.\n{}",
        decode, assemble, head, tail);
  const std::string encoding =
      fmt::format("encoding: [{}]",
                  byte_list(Encoding::of(bytes.bytes().subspan(reproduction.input.lead)), ","));
  if (reproduction.is_about_assembly())
    return fmt::format("# RUN: {} < %s | {} | FileCheck %s\n{}{}{}", decode, assemble, head,
                       check_line(encoding), tail);
  if (reproduction.has_kind(Kind::descriptor))
    return fmt::format(
        "# RUN: {} --show-inst < %s | FileCheck %s\n{}"
        "# Add the operands that the descriptor declares.\n{}{}{}",
        decode, head, check_line(llvm->text), check_line(llvm->opcode), tail);
  return fmt::format("# RUN: {} --show-encoding < %s | FileCheck %s\n{}{}{}{}", decode, head,
                     check_line(llvm->text), check_line(encoding), tail);
}

Result<std::string> cstest_case(const Setup& setup, const Reproduction& reproduction) {
  const Target& target = *setup.target;
  const View* llvm = view_of(setup, reproduction, kLlvm);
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
      byte_list(reproduction.shown_bytes(), ", "), quoted(words[0]), fmt::join(modes, ", "));
  if (llvm->length == 0) return text + "      insns: []\n";
  text += fmt::format("      insns:\n        # As LLVM prints it.\n        - asm_text: {}\n",
                      quoted(llvm->text));
  if (reproduction.has_kind(Kind::effects))
    text += fmt::format("          # For `details`, LLVM {}\n", llvm->effects);
  return text;
}

}  // namespace encfuzz
