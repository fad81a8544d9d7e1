// A difference with its case's values, as users' rules match it. None of it is ever reworded.
#include "conformance/triage/shape.h"
#include "tables/hex.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

std::string in_quotes(std::string_view text) {
  return "`" + printable(text, ENCFUZZ_MAX_TEXT) + "`";
}

std::string text_or_nothing(const Side& side, bool sized) {
  if (side.length == 0) return "nothing";
  return sized ? fmt::format("{} ({} bytes)", in_quotes(side.text), side.length)
               : in_quotes(side.text);
}

std::string instruction_or_nothing(const Side& side) {
  return side.opcode.empty()
             ? text_or_nothing(side, true)
             : fmt::format("{} {} ({} bytes)", side.opcode, side.operands, side.length);
}

std::string with_features(const Difference& d) {
  return d.features ? fmt::format("with {}: ", d.features->empty() ? "none" : *d.features) : "";
}

std::string message_after(const Difference& d) {
  return d.message.empty() ? "" : ": " + printable(d.message);
}

std::string witness_detail(const Difference& d, const Participants& participants) {
  const bool sized = d.kind() == Kind::length;
  Side expected = d.expected;
  if (expected.text.empty()) expected.text = expected.opcode;
  std::string detail;
  if (d.actual.length == 0 || !d.actual.text.empty())
    detail = text_or_nothing(d.actual, sized) + "; ";
  detail += fmt::format("{} has {}", participants.witnesses[d.counterpart].name,
                        text_or_nothing(expected, sized));
  if (d.sort == Sort::witness_operand) detail += " " + expected.operands;
  if (d.sort == Sort::ignored_field)
    detail += fmt::format(", and bits {} change nothing", expected.datum.text);
  return detail;
}

std::string matcher_detail(const Difference& d) {
  const std::string text = in_quotes(d.expected.text);
  if (d.sort == Sort::match_opcode) return fmt::format("{} gives {}", text, d.actual.datum.text);
  if (d.sort == Sort::match_unchecked) return printable(d.expected.text + " " + d.place.name);
  if (!d.features) return fmt::format("{}: {}", text, printable(d.message));
  const Datum& needs = d.actual.datum;
  return fmt::format("{} needs {}; the row has {}", text,
                     needs.type == Datum::Type::none ? "others"
                     : needs.text.empty()            ? "none"
                                                     : "only " + printable(needs.text),
                     d.features->empty() ? "none" : *d.features);
}

}  // namespace

std::string detail_of(const Difference& d, const Participants& participants) {
  using enum Sort;
  const auto within = [&](Sort first, Sort last) { return d.sort >= first && d.sort <= last; };
  const Side& expected = d.expected;
  const Side& actual = d.actual;
  const std::string again = actual.length > 0 ? in_quotes(actual.text) : "";
  if (d.sort == death)
    return with_features(d) + (expected.text.empty() ? "" : in_quotes(expected.text) + ": ") +
           printable(d.message);
  if (d.sort == foreign_opcode)
    return fmt::format("{} by {}, which is named as on {}", in_quotes(actual.text), actual.opcode,
                       d.place.name);
  if (d.sort == odd_sibling)
    return fmt::format("{} {}, unlike {}", kRelationNames[static_cast<size_t>(d.relation)],
                       d.place.type.empty() ? d.place.name : d.place.type, expected.operands);
  if (d.sort == shared_mnemonic)
    return fmt::format("{}, as {} has", in_quotes(actual.datum.text), expected.opcode);
  if (is_of_row(d.sort))
    return fmt::format(
        "{}; {} has {} {}", actual.datum.text.empty() ? to_hex(d.input.bytes) : actual.datum.text,
        participants.witnesses[d.counterpart].name, expected.opcode, expected.datum.text);
  if (lacked_effect(d.sort)) return in_quotes(actual.text) + " " + actual.operands;
  if (is_of_execution(d.sort)) return in_quotes(expected.text) + message_after(d);
  if (is_of_line(d.sort))
    return actual.bytes.size == 0
               ? fmt::format("{}: {}", in_quotes(expected.text), printable(d.message))
               : fmt::format("{} becomes {} {}", in_quotes(expected.text), to_hex(actual.bytes),
                             again);
  if (d.sort == unmarked) return in_quotes(actual.text);
  if (d.sort == detail_twin || d.sort >= own_syntax_refusal)
    return fmt::format("{}; {}{}", in_quotes(expected.text), in_quotes(actual.text),
                       message_after(d));
  if (d.sort == detail_access || d.sort == unaccessed)
    return in_quotes(actual.text) + " " + actual.operands;
  if (d.sort >= flag)
    return fmt::format("{} has {} for {}", in_quotes(actual.text),
                       actual.datum.text.empty() ? "nothing" : actual.datum.text,
                       expected.datum.text.empty() ? "nothing" : expected.datum.text);
  if (d.sort == fewer_answers)
    return fmt::format("{} where there were {}", actual.datum.text, expected.datum.text);
  if (d.sort == no_text) return fmt::format("it decodes {} bytes, to an empty text", actual.length);
  if (d.sort == list_past_class || within(flow, memory)) return in_quotes(actual.text);
  if (within(misgivings, table_operand))
    return fmt::format("{}; the table has {}", instruction_or_nothing(actual),
                       instruction_or_nothing(expected));
  if (within(refusal, punctuation))
    return fmt::format("{}; {} has {}", text_or_nothing(actual, d.sort == length),
                       participants.oracles[d.counterpart].label,
                       text_or_nothing(expected, d.sort == length));
  if (within(read, no_access)) return in_quotes(actual.text) + " " + actual.operands;
  if (within(declared_count, declared_size))
    return fmt::format("{}{} where {} are declared in {}", actual.datum.text,
                       d.sort == declared_size ? " bytes" : "", expected.datum.text,
                       in_quotes(actual.text));
  if (within(declared_class, declared_tie))
    return fmt::format("operand {} is {} in {}", d.place.operand + 1, actual.datum.text,
                       in_quotes(actual.text));
  if (d.sort == no_such_opcode) return "only the table has it";
  if (d.sort == row_property)
    return fmt::format("{}; the table has {}", actual.datum.text, expected.datum.text);
  if (within(pseudo_property, pseudo_registers))
    return fmt::format("{}: {}; {} has {}", actual.operands, actual.datum.text, expected.opcode,
                       expected.datum.text);
  if (within(unencodable, second_encoding))
    return in_quotes(expected.text) +
           (actual.bytes.size > 0 ? " becomes " + to_hex(actual.bytes) : "") +
           (within(reencoded_opcode, reencoded_operand) ? " " + again : "");
  if (within(table_unencodable, collision))
    return fmt::format("{} {} becomes {}, which the table decodes as {}", expected.opcode,
                       expected.operands, to_hex(actual.bytes),
                       actual.opcode.empty() ? "nothing" : actual.opcode + " " + actual.operands);
  if (d.sort == own_text_refusal || d.sort == printed_text_refusal)
    return fmt::format("{}: {}{}", in_quotes(expected.text), printable(d.message),
                       actual.datum.text.empty() ? "" : ", at " + in_quotes(actual.datum.text));
  if (within(reassembled_refusal, changed_number))
    return fmt::format("{}{} becomes {} {}", in_quotes(expected.text),
                       d.sort == changed_number ? "" : ":", to_hex(actual.bytes), again);
  if (within(decoder_needs_more, assembler_needs_less))
    return with_features(d) + in_quotes(actual.text) + message_after(d);
  if (within(match_needs_more, match_unchecked)) return d.source + ": " + matcher_detail(d);
  if (within(witness_refusal, ignored_field)) return witness_detail(d, participants);
  if (within(vector_refusal, vector_text))
    return fmt::format("{}; {} has {}", text_or_nothing(actual, false), d.source,
                       expected.text.empty() ? "these bytes" : in_quotes(expected.text));
  return d.source + (expected.opcode.empty()
                         ? ""
                         : fmt::format(": beside {} on {}", expected.opcode, expected.datum.text));
}

}  // namespace encfuzz
