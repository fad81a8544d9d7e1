#include "conformance/report/table_review_wording.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "conformance/compare/definition_lint.h"
#include "conformance/report/notices.h"
#include "conformance/report/phrases.h"
#include "tables/definition.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr size_t kMaxQuoted = 160;

std::string in_backticks(std::string_view text) {
  std::string plain = printable(fmt::to_string(fmt::join(split(text, " \t\n"), " ")), kMaxQuoted);
  std::ranges::replace(plain, '`', '\'');
  return "`" + plain + "`";
}

std::string operand_called(std::string_view name) {
  return parse_integer(name) ? fmt::format("operand {}", name) : printable(name);
}

std::string becomes(std::string_view what, std::string_view before, std::string_view after) {
  if (before.empty()) return fmt::format("{} is now {}", what, in_backticks(after));
  if (after.empty()) return fmt::format("{} is no longer {}", what, in_backticks(before));
  return fmt::format("{} changes from {} to {}", what, in_backticks(before), in_backticks(after));
}

// Of two lists of names.
std::string gains_and_losses(std::string_view what, const TableChange& change) {
  const std::vector<std::string_view> olds = split(change.before, "{}, ");
  const std::vector<std::string_view> news = split(change.after, "{}, ");
  std::vector<std::string> parts;
  for (const auto& [verb, ours, theirs] :
       {std::tuple{"gain", &news, &olds}, std::tuple{"lose", &olds, &news}}) {
    std::vector<std::string_view> only = *ours;
    std::erase_if(only,
                  [&](std::string_view name) { return std::ranges::count(*theirs, name) > 0; });
    if (!only.empty()) parts.push_back(fmt::format("{} {}", verb, printable(some_of(only))));
  }
  return fmt::format("{} {}", what, fmt::join(parts, " and "));
}

std::string summary_of(const TableChange::Part& part) {
  const std::string operand = operand_called(part.operand);
  if (part.after == "set" || part.after == "clear")
    return fmt::format("{} is {} {}", operand, part.after == "set" ? "now" : "no longer",
                       part.property);
  if (part.property != "tie")
    return becomes(fmt::format("the {} of {}", part.property, operand), part.before, part.after);
  if (part.after.empty())
    return fmt::format("{} is no longer tied to {}", operand, operand_called(part.before));
  return fmt::format("{} is now tied to {}{}", operand, operand_called(part.after),
                     part.before.empty() ? "" : ", not to " + operand_called(part.before));
}

// `Convert__Reg1_1__Imm1_2` has the opcode's operands in order, each with its place in the text.
std::string conversion_summary(const TableChange& change) {
  const auto places = [](std::string_view conversion) {
    std::vector<std::string> numbers;
    for (std::string_view rest = cut(conversion, "__").second; !rest.empty();
         rest = cut(rest, "__").second) {
      const std::string_view step = cut(rest, "__").first;
      const auto number = parse_integer(step.substr(step.rfind('_') + 1));
      if (number && !step.starts_with("Tie") && !step.starts_with("imm_"))
        numbers.push_back(std::to_string(*number + 1));
    }
    return numbers;
  };
  const std::vector<std::string> olds = places(change.before);
  const std::vector<std::string> news = places(change.after);
  if (olds == news || !std::ranges::is_permutation(olds, news) || change.after.contains(' '))
    return becomes("the conversion of " + in_backticks(change.part), change.before, change.after);
  return fmt::format("the assembler takes the operands of {} in the order {}; it was {}",
                     in_backticks(change.part), fmt::join(news, " "), fmt::join(olds, " "));
}

std::string encoding_summary(const TableChange& change) {
  const std::string& property = change.property;
  if (property == "fixed bits")
    return fmt::format("{} change{} from {} to {}", bits_named(change.part),
                       parse_integer(change.part) ? "s" : "", change.before, change.after);
  if (property == "forms")
    return fmt::format("the encoding {} is {}", change.before + change.after,
                       change.after.empty() ? "gone" : "new");
  if (change.value)
    return fmt::format("{} in the field of {} stands for {}; it was {}", *change.value,
                       operand_called(change.part), in_backticks(change.after),
                       in_backticks(change.before));
  if (property == "decode") {
    const auto named = [](const std::string& text) {
      return text.empty() ? "nothing" : in_backticks(text);
    };
    return fmt::format("{} decodes as {}; it was {}", change.part, named(change.after),
                       named(change.before));
  }
  if (property != "fields") return "";
  const std::string field = operand_called(change.part);
  if (change.before.empty()) return fmt::format("{} is now in {}", field, bits_named(change.after));
  if (change.after.empty())
    return fmt::format("{} is no longer in {}", field, bits_named(change.before));
  return fmt::format("{} moves from {} to {}", field, bits_named(change.before), change.after);
}

std::string plain_summary(const TableChange& change) {
  const std::string& property = change.property;
  if (std::string summary = encoding_summary(change); !summary.empty()) return summary;
  if (!change.operands.empty()) {
    std::vector<std::string> parts;
    parts.reserve(change.operands.size());
    for (const TableChange::Part& part : change.operands) parts.push_back(summary_of(part));
    return fmt::to_string(fmt::join(parts, "; "));
  }
  if (change.after == "set" || change.after == "clear")
    return fmt::format("{} the flag {}", change.after == "set" ? "gains" : "loses",
                       in_backticks(property));
  if (property == "conversion") return conversion_summary(change);
  if (property == "predicates")
    return becomes("what the assembler needs for " + in_backticks(change.part), change.before,
                   change.after);
  if (property == kMembersField || property == "features" || property == "code-generation hints" ||
      (property.starts_with("implicit") && change.before.starts_with('{') &&
       change.after.starts_with('{')))
    return gains_and_losses("its " + property, change);
  return becomes(lower_case(property) == property ? "its " + property : printable(property),
                 change.before, change.after);
}

std::string omission_text(Uncompared omission, size_t rows) {
  using enum Uncompared;
  const std::string count = counted(rows, "row");
  switch (omission) {
    case descriptors:
      return "descriptors, which need --gen-instr-info or --dump-json on both sides";
    case hidden_operands:
      return fmt::format("the operands or implicit registers of {}, which an excerpt hides", count);
    case early_clobber:
      return "early-clobber constraints, which a side does not record";
    case inferred_flags:
      return "the flags that TableGen infers, such as side effects, which need --gen-instr-info";
    case features:
      return "the features that rows need, which --dump-json and --gen-asm-matcher give";
    case text:
      return "AsmString, patterns, operand types and register numbers, which need --dump-json";
    case matcher:
      return "aliases and the assembler's operand order, which need --gen-asm-matcher on both "
             "sides";
    case encodings:
      return "encodings, which need a decoder, or `Inst` in --dump-json or --gen-emitter, on both "
             "sides";
    case some_encodings:
      return fmt::format("the encodings of {}, for which a side has none", count);
    case record_checks:
      return "a new row's operands with its text and its fields, which needs --dump-json";
    case code:
      return "the back end's C++, and selection patterns outside an instruction's own record";
    case scheduling_numbers:
      return fmt::format("the scheduling classes of {}", count);
    case flag_positions:
      return fmt::format("the bits of TSFlags of {}", count);
    case type_numbers:
      return fmt::format("the operand types of {}", count);
  }
  return "";
}

}  // namespace

std::string summary_of(const TableChange& change) {
  return (change.mode.empty() ? "" : fmt::format("in the mode {}, ", change.mode)) +
         plain_summary(change);
}

std::vector<std::string> not_compared(const TableReview& review) {
  std::vector<std::string> lines;
  for (const auto& [omission, rows] : review.diff.omissions)
    if (omission < Uncompared::scheduling_numbers) lines.push_back(omission_text(omission, rows));
  for (const std::string& name : review.unpaired)
    lines.push_back(fmt::format("the back end {}, which only one side has", printable(name)));
  return lines;
}

std::vector<std::string> remarks_of(const TableReview& review) {
  std::vector<std::string> lines;
  for (const auto& [omission, rows] : review.diff.omissions)
    if (omission >= Uncompared::scheduling_numbers)
      lines.push_back(fmt::format("{} are only renumbered; --renumbering lists them",
                                  omission_text(omission, rows)));
  for (const auto& [side, processor] : review.stand_ins)
    lines.push_back(stand_in_notice(printable(side), processor));
  return lines;
}

std::string flaw_of(const Difference& difference) {
  const std::string& flaw = difference.place.name;
  const std::string subject = printable(difference.actual.datum.text);
  const std::string other = printable(difference.expected.datum.text);
  const std::string sibling = printable(difference.expected.opcode);
  const std::string unlike = sibling.empty() ? "" : ", unlike " + sibling;
  if (flaw == kSizeMisfit)
    return fmt::format("has a `Size` of {} bytes, but {} bits in `Inst`", subject, other);
  if (flaw == kNoField) return fmt::format("has `${}` in no field of `Inst`", subject);
  if (flaw == kNoText) return fmt::format("has `${}` nowhere in its `AsmString`", subject);
  if (flaw == kTextOrder)
    return fmt::format("has `${}` before `${}` in its `AsmString`{}", subject, other,
                       sibling.empty() ? ", and after it among its operands" : unlike);
  if (flaw == kFieldOrder)
    return fmt::format("has `{0}` in the bits where {2} has `{1}`, and `{1}` in those of `{0}`",
                       subject, other, sibling);
  if (flaw == kPatternFlag) return fmt::format("lacks `{}`, which its pattern calls for", subject);
  if (flaw == kSiblingFlag) return fmt::format("lacks `{}`{}", subject, unlike);
  return flaw;
}

}  // namespace encfuzz
