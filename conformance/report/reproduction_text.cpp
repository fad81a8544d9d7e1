#include "conformance/report/reproduction_text.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "conformance/report/phrases.h"
#include "conformance/report/wording.h"
#include "oracle/item.h"
#include "tables/format/table_writer.h"
#include "tables/format/value_text.h"
#include "tables/hex.h"
#include "tables/io/text.h"
#include "tables/scheme.h"

namespace encfuzz {
namespace {

constexpr std::string_view kLabels = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMN";

std::string field_line(const Table& table, const Layout& layout, size_t index, char label,
                       const Word& word) {
  const Field& field = layout.fields[index];
  const Type& type = table.types[field.type];
  const uint64_t raw = field.bits.get(word);
  const BitField shown = bits_in_manual(table, layout, field);
  Operands values;
  const bool allowed = type.decode(raw, layout.literal(word), values) &&
                       std::ranges::all_of(layout.guards, [&](const Guard& guard) {
                         return (guard.bits.mask() & ~field.bits.mask()).any() ||
                                table.sets[guard.set].values.contains(guard.bits.get(word));
                       });
  return fmt::format("  {}  {:<10} {:<14} bits {} = {}: {}{}\n", label,
                     field.name.empty() ? fmt::format("operand {}", index + 1) : field.name,
                     type.name, format_bits(shown, table.units, layout.size), shown.get(word),
                     fmt::join(format_operands(values, table.registers), " "),
                     allowed ? "" : " (the row excludes it)");
}

}  // namespace

std::string format_diagram(const Target& target, const Input& input) {
  const Table& table = target.table;
  Encoding bytes = Encoding::of(input.bytes.bytes().subspan(input.lead));
  const Instruction ours = target.decoder.decode(bytes);
  auto [row, form] = target.nearest_form(bytes.word, ours.row);
  std::string parts;
  if (table.scheme != nullptr) {
    parts = fmt::format("Parts: {}\n", table.scheme->describe(bytes));
    bytes = {kMaxBytes, table.unpack(bytes).value_or(Word{})};
  }
  if (ours.valid()) std::tie(row, form) = std::pair{ours.row, &table.form_of(ours)};
  if (form == nullptr || table.layout_of(*form).size > bytes.size)
    return parts + "No row has these fixed bits.\n";

  const Layout& layout = table.layout_of(*form);
  const Word ignored = table.ignored_bits(*form);
  std::string labels(size_t{8} * layout.size, '?');
  std::string legend;
  for (size_t i = 0, used = 0; i < layout.fields.size(); ++i) {
    const auto positions = layout.fields[i].bits.positions();
    if (positions.empty()) continue;
    const char label = labels[positions[0]] == '?' ? kLabels[used++] : labels[positions[0]];
    for (const uint8_t position : positions)
      if (labels[position] == '?') labels[position] = label;
    legend += field_line(table, layout, i, label, bytes.word);
  }
  std::string digits;
  std::string letters;
  for (unsigned bit = layout.size * 8; bit-- > 0;) {
    const unsigned at = table.units.place(bit, layout.size);
    char label = ignored.bit(at) ? '-' : labels[at];
    if (form->mask.bit(at)) label = form->should_be.bit(at) ? '~' : '=';
    if (!letters.empty() && letters.back() != label) {
      digits += ' ';
      letters += ' ';
    }
    digits += bytes.word.bit(at) ? '1' : '0';
    letters += label;
  }
  return parts +
         fmt::format(
             "{}{}, bit {} first (= fixed, ~ should be, - ignored, ? guarded)\n  {}\n  {}\n{}",
             ours.valid() ? "" : "Nearest to ", table.rows[row].name, (layout.size * 8) - 1, digits,
             letters, legend);
}

namespace {

// Carets under the piece of the view's text that a fault is about.
std::string mark_difference(const Reproduction& reproduction, const View& view) {
  for (const Finding& finding : reproduction.findings)
    if (const std::string_view piece = differing_piece(finding, view);
        is_fault(finding.grade) && !piece.empty())
      return std::string(piece.data() - view.text.data(), ' ') + std::string(piece.size(), '^');
  return "";
}

bool is_faulted(const Reproduction& reproduction, const View& view, Kind kind) {
  return std::ranges::any_of(reproduction.findings, [&](const Finding& finding) {
    return (finding.kinds & bit_of(kind)) != 0 && is_fault(finding.grade) &&
           std::ranges::count(finding.words.suspects, view.source) > 0;
  });
}

std::string format_explanation(const Finding& finding) {
  const Wording& words = finding.words;
  const bool fault = is_fault(finding.grade);
  std::string text =
      fmt::format("{} {} ({}{}): {}\n    Expected: {}\n    Actual:   {}\n",
                  fault ? "Fault" : "Note", finding.id, name_of(finding.grade),
                  finding.known ? ", known" : "", words.summary, words.expected, words.actual);
  if (!words.condition.empty()) text += fmt::format("    When {}\n", words.condition);
  if (!words.proof.empty()) text += fmt::format("    Proof:    {}\n", words.proof);
  if (!finding.reason.empty()) text += fmt::format("    {}\n", finding.reason);
  if (fault)
    text += fmt::format("    Suspect: {}{}\n", fmt::join(words.suspects, ", "),
                        words.evidence == finding.reason ? "" : "; " + words.evidence);
  if (!finding.verdict.empty())
    text += fmt::format(
        "    Verdict: {}{}\n", finding.verdict,
        finding.comment.empty() || finding.comment == finding.reason ? "" : ". " + finding.comment);
  return text;
}

}  // namespace

std::string format_assemblies(const Reproduction& reproduction) {
  std::string text;
  for (const View& view : reproduction.views) {
    if (view.status == kStatusNames[ENCFUZZ_NOT_CHECKED]) continue;
    const bool faulted =
        std::ranges::any_of(std::array{Kind::crash, Kind::reassemble, Kind::assemble},
                            [&](Kind kind) { return is_faulted(reproduction, view, kind); });
    text += fmt::format("{} {:<11} {:<9} ", faulted ? '>' : ' ', view.source, view.status);
    for (const std::string& part : {view.bytes, view.text, view.message})
      if (!part.empty()) text += part + "  ";
    text.erase(text.find_last_not_of(' ') + 1).append("\n");
  }
  return text;
}

std::string format_views(const Reproduction& reproduction) {
  const bool has_detail = std::ranges::any_of(reproduction.findings, [](const Finding& finding) {
    const Difference& difference = finding.example().difference;
    return is_of_detail(difference.sort) || difference.place.type == "detail";
  });
  std::string text;
  for (const View& view : reproduction.views) {
    const auto mark = [&](std::initializer_list<Kind> kinds) {
      return std::ranges::any_of(kinds,
                                 [&](Kind kind) { return is_faulted(reproduction, view, kind); })
                 ? '>'
                 : ' ';
    };
    const std::string opcode = fmt::format("{} {}", view.opcode, fmt::join(view.operands, " "));
    const std::string& main = view.text.empty() ? opcode : view.text;
    const std::string head = fmt::format(
        "{} {:<11} {:<15} {:<9} ", mark({Kind::crash, Kind::length, Kind::validity, Kind::decode}),
        view.source, view.status, view.length > 0 ? fmt::format("{} bytes", view.length) : "");
    text += head + (view.length > 0 ? main : view.message);
    text.erase(text.find_last_not_of(' ') + 1).append("\n");
    const std::string indent(head.size() - 1, ' ');
    if (const std::string carets = mark_difference(reproduction, view);
        !carets.empty() && is_faulted(reproduction, view, Kind::decode))
      text += fmt::format(" {}{}\n", indent, carets);
    if (!view.text.empty() && !view.opcode.empty())
      text += fmt::format("{}{}{}\n", mark({Kind::descriptor, Kind::reencode}), indent, opcode);
    if (!view.effects.empty())
      text += fmt::format("{}{}{}\n", mark({Kind::effects, Kind::execution}), indent, view.effects);
    if (has_detail)
      for (const std::string& line : view.detail)
        text += fmt::format("{}{}{}\n", mark({Kind::detail}), indent, line);
  }
  return text;
}

std::string format_input(const Input& input) {
  if (!input.text.empty()) return "text " + code(input.text);
  return fmt::format("bytes {} in memory order{}{}", to_hex(input.bytes),
                     setting_phrase(input.setting),
                     input.lead > 0 ? fmt::format(", of which {} open a block", input.lead) : "");
}

std::string format_reproduction(const Target& target, const Reproduction& reproduction,
                                std::string_view commands) {
  std::string text =
      fmt::format("{}: {}\n\n", target.profile.name, format_input(reproduction.input));
  if (reproduction.input.text.empty() && reproduction.input.bytes.size > 0)
    text += format_diagram(target, reproduction.input) + "\n" + format_views(reproduction) + "\n";
  if (!reproduction.input.text.empty()) text += format_assemblies(reproduction) + "\n";
  for (const Finding& finding : reproduction.findings) text += format_explanation(finding);
  if (!reproduction.has_fault()) text += "No fault.\n";
  if (reproduction.minimised && !reproduction.input.text.empty()) {
    text += fmt::format("\nMinimised:  {}\n", plain(reproduction.minimised->text));
  } else if (reproduction.minimised) {
    text += fmt::format("\nMinimised:  {}\n", to_hex(reproduction.minimised->bytes));
    text += reproduction.nearest
                ? fmt::format("All agree on:  {}  {}\n", to_hex(reproduction.nearest->bytes),
                              reproduction.nearest_text)
                : "No encoding within two bits is free of faults.\n";
  }
  return text.append(commands);
}

}  // namespace encfuzz
