#include "conformance/triage/shape.h"

#include "conformance/compare/messages.h"
#include "conformance/observe/tokens.h"
#include "oracle/item.h"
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

std::string death_shape(const Difference& d) {
  const auto manner = static_cast<Manner>(d.manner);
  const std::string verb = manner == Manner::hang            ? "hangs"
                           : manner == Manner::abort         ? "aborts"
                           : manner == Manner::broken_answer ? printable(d.message)
                                                             : "crashes";
  return fmt::format("{} in {}", verb, kStageNames[d.stage]);
}

std::string text_shape(const Difference& d) {
  const Datum& expected = d.expected.datum;
  const Datum& actual = d.actual.datum;
  const bool missing = d.relation == Relation::missing;
  if (d.sort == Sort::operand_count)
    return missing ? "prints fewer operands" : "prints more operands";
  if (d.sort == Sort::operand_gap) return "leaves an operand out";
  if (d.sort == Sort::punctuation) return "prints other punctuation";
  if (d.sort == Sort::mnemonic)
    return d.relation == Relation::other
               ? "prints another mnemonic"
               : fmt::format("prints the mnemonic {} `{}`", missing ? "without" : "with an added",
                             d.place.name);
  if (expected.is_number() && actual.is_number())
    return d.relation == Relation::signedness ? "prints a number with the other signedness"
                                              : "prints another number";
  if (expected.is_number()) return "prints a name for a number";
  if (actual.is_number()) return "prints a number for a name";
  return actual.type == Datum::Type::reg ? "prints another register" : "prints another name";
}

std::string access_shape(const Difference& d) {
  const bool written = d.sort == Sort::write;
  if (d.sort == Sort::no_access) return "reports no access at all";
  if (d.relation == Relation::swapped)
    return written ? "has a written register as read" : "has a read register as written";
  return fmt::format("{} a {}", d.relation == Relation::missing ? "misses" : "adds",
                     written ? "write" : "read");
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

std::string stage_of(const Difference& difference, const Participants& participants) {
  using enum Sort;
  const Sort sort = difference.sort;
  if (sort == death) return std::string(kStageNames[difference.stage]);
  if (is_of_execution(sort)) return "execution";
  if (difference.against() == Against::witness)
    return participants.witnesses[difference.counterpart].origin;
  if (is_of_row(sort)) return sort == foreign_opcode ? "generations" : "siblings";
  if (!difference.input.setting.is_usual()) return stage_name(difference.input.setting);
  if (is_of_line(sort)) return "line";
  if (sort == flag) return "flags";
  if (sort == unmarked) return "marking";
  if (is_of_detail(sort)) return "detail";
  if (sort >= overlap) return "lint";
  if (sort >= vector_refusal) return "replay";
  if (sort >= match_needs_more) return "matcher";
  if (sort >= assembler_needs_more) return "features";
  if (sort == printed_text_refusal) return "print";
  if (sort == changed_number) return "operands";
  if (sort == pseudo_property || sort == pseudo_registers) return "pseudo";
  if (sort == flow || sort == memory) return std::string(difference.facts().name);
  const encfuzz_stage operation = difference.facts().operation;
  if (difference.against() == Against::table && operation == ENCFUZZ_DECODE) return "table";
  return std::string(kStageNames[operation]);
}

std::string operand_of(const Difference& difference) {
  const bool whole = difference.sort == Sort::witness_refusal && difference.every_encoding;
  return whole ? "every encoding" : difference.place.type;
}

std::string shape_of(const Difference& d, const Participants& participants) {
  using enum Sort;
  const bool missing = d.relation == Relation::missing;
  const char* another_opcode = d.actual.opcode.empty() ? "another instruction" : "another opcode";
  const char* another_operand = d.place.type.empty() && d.actual.datum.is_number()
                                    ? "another number of operands"
                                    : "another operand";
  switch (d.sort) {
    case death:
      return death_shape(d);
    case no_text:
      return "prints no text for an instruction";
    case fewer_answers:
      return "answers fewer questions than before";
    case list_past_class:
      return "accepts a register list that runs past the end of its class";
    case misgivings:
    case marked_invalid:
      return "has misgivings about an encoding that the table accepts";
    case table_refusal:
      return "refuses an encoding that the table accepts";
    case excluded_accepted:
      return "accepts an encoding that the table's row excludes";
    case undescribed_accepted:
      return "accepts an instruction that the table does not describe";
    case table_length:
      return "gives another length than the table";
    case table_opcode:
      return "gives another opcode than the table";
    case table_operand_count:
      return "gives another number of operands than the table";
    case table_operand:
      return "gives another operand than the table";
    case refusal:
    case witness_refusal:
      return "refuses an instruction";
    case acceptance:
      return "accepts bytes that are refused";
    case assembled_acceptance:
      return "accepts bytes that the reference assembles but does not decode";
    case misread_acceptance:
      return "takes refused bytes for an instruction that has another encoding";
    case length:
      return d.actual.length < d.expected.length ? "reads fewer bytes" : "reads more bytes";
    case mnemonic:
    case operand_count:
    case operand_gap:
    case operand:
    case punctuation:
      return text_shape(d);
    case read:
    case write:
    case no_access:
      return access_shape(d);
    case flow:
      return fmt::format("has {} for {}", d.actual.datum.text, d.expected.datum.text);
    case memory:
      return fmt::format("has {} memory as {}", d.expected.datum.text, d.actual.datum.text);
    case declared_count:
      return fmt::format("decodes {} operands than its descriptor declares",
                         missing ? "fewer" : "more");
    case declared_size:
      return "decodes another size than its descriptor declares";
    case declared_class:
      return "decodes a register outside the operand's class";
    case declared_type:
      return d.actual.datum.is_number() ? "decodes a number for a register operand"
                                        : "decodes a register for an immediate operand";
    case declared_tie:
      return "decodes different values for tied operands";
    case no_such_opcode:
      return "has no such opcode: removed, renamed, or not yet added";
    case row_property:
      return "differs from the table's descriptor in " + d.place.name;
    case pseudo_property:
      return "has a real opcode that differs from its pseudo in " + d.place.name;
    case pseudo_registers:
      return "has a real opcode that lacks its pseudo's " + d.place.name;
    case unencodable:
      return "cannot encode an instruction that it decodes";
    case reencoded_refusal:
      return "encodes what it decoded as bytes that it refuses";
    case reencoded_opcode:
      return fmt::format("encodes what it decoded as {}", another_opcode);
    case reencoded_operand:
      return fmt::format("encodes what it decoded as {}", another_operand);
    case reencoded_length:
      return "encodes more bytes than it then decodes";
    case reencoded_unpredictable:
      return "encodes what it decoded as bytes that it holds unpredictable";
    case lost_bits:
      return "loses bits of a field between decoding and encoding";
    case table_encoding:
      return "encodes the same operands otherwise than the table";
    case second_encoding:
      return "has two encodings for one instruction";
    case table_unencodable:
      return "cannot encode the table's operands";
    case table_reencoded:
      return "encodes the table's operands as another instruction";
    case collision:
      return "has opcodes whose encodings collide, so that the bytes decode as another";
    case own_text_refusal:
      return "refuses its own text: " + printable(without_numbers(d.message));
    case reassembled_refusal:
      return "assembles its own text to bytes that it refuses";
    case reassembled_opcode:
      return fmt::format("assembles its own text to {}", another_opcode);
    case reassembled_operand:
      return fmt::format("assembles its own text to {}", another_operand);
    case second_opcode:
      return "has two opcodes for one text";
    case unprinted_operand:
      return "prints the same text for different values of an operand";
    case changed_number:
      return "silently changes a number that it cannot encode";
    case printed_text_refusal:
      return fmt::format("refuses {}'s text: {}", participants.oracles[d.counterpart].family,
                         complaint_of(d.message));
    case decoder_needs_more:
      return "decodes only with a feature that the table's row does not name";
    case decoder_needs_less:
      return "decodes without a feature that the table's row names";
    case assembler_needs_more:
      return "assembles only with a feature that its decoder does not need";
    case assembler_needs_less:
      return "assembles without a feature that its decoder needs";
    case match_needs_more:
      return "assembles a matcher row only with a feature that it does not name";
    case match_needs_less:
      return "assembles a matcher row without a feature that it names";
    case match_refusal:
      return "refuses the text of a matcher row";
    case match_member_refusal:
      return "refuses a register of a matcher row's class";
    case match_opcode:
      return "picks another opcode than a matcher row";
    case match_unchecked:
      return "is not checked on a matcher row";
    case witness_acceptance:
      return "accepts bytes that the specification lacks";
    case witness_length:
      return "gives another length than the specification";
    case witness_mnemonic:
      return "gives another mnemonic than the specification";
    case witness_operand:
      return "gives another operand than the specification";
    case misplaced_field:
      return "has a field in another operand than the specification";
    case ignored_field:
      return fmt::format("ignores {}a field{}", missing ? "" : "some bits of ",
                         d.place.name.empty() ? "" : ", as the target's table does");
    case vector_refusal:
      return "refuses a vector that its file holds valid";
    case vector_text:
      return "has another instruction than a vector's file";
    case overlap:
      return "has two forms that accept the same encoding";
    case empty_form:
      return "has a form without any encoding";
    case unsound_row:
      return "has a row that " + d.place.name;
    case repeated_match:
      return "has a matcher row with the syntax and the features of an earlier one";
    case unmarked:
      return "does not mark an unpredictable encoding";
    case flag:
      return fmt::format("{} a flag that is {}", missing ? "misses" : "adds", d.place.type);
    case detail_text:
      return fmt::format("has {} {} in its detail",
                         missing                         ? "no"
                         : d.relation == Relation::extra ? "an added"
                                                         : "another",
                         d.place.type);
    case detail_twin:
      return "has one detail for two texts";
    case detail_bytes:
      return fmt::format("misplaces the {} in its detail", d.place.type);
    case detail_shift:
      return "has two shifts for one index in its detail";
    case detail_access:
      return missing ? "has an operand without access" : "has an operand's access in no list";
    case unaccessed:
      return "reports no access to a special register";
    case target:
      return fmt::format("gives a target with other {}", d.place.name);
    case unsteady:
      return fmt::format("gives another {} than usual", d.place.type);
    case own_syntax_refusal:
      return "refuses its own text in another syntax";
    case own_syntax_meaning:
      return "assembles its own text in another syntax to another instruction";
    case syntax_refusal:
      return "prints text in another syntax that the reference refuses";
    case syntax_meaning:
      return "prints another instruction in another syntax";
    case lost_symbol:
      return "encodes an undefined symbol without a relocation";
    case undecodable:
      return "assembles a line to bytes that do not decode";
    case missed_label:
      return "misses a label";
    case other_number:
      return "encodes another number than was written";
    case other_register:
      return "encodes another register than was written";
    case forbidden:
      return "accepts operands that are forbidden";
    case unstable_alias:
      return "assembles an alias to what does not assemble alike";
    case mute_refusal:
      return "refuses a line without a message";
    case needless_refusal:
      return "refuses another spelling of a line that it takes";
    case other_assembly:
      return "assembles a line to another instruction";
    case line_refusal:
      return "refuses a line that is accepted";
    case line_acceptance:
      return "accepts a line that is refused";
    case lacks_read:
    case row_lacks_read:
      return "lacks a read";
    case lacks_keep:
    case row_lacks_keep:
      return "lacks a read of bits that stay";
    case lacks_write:
    case row_lacks_write:
      return "lacks a write";
    case lacks_load:
    case row_lacks_load:
      return "lacks a load";
    case lacks_store:
    case row_lacks_store:
      return "lacks a store";
    case lacks_branch:
    case row_lacks_branch:
      return "lacks a branch";
    case executed_length:
      return "runs another number of bytes";
    case emulator_death:
      return static_cast<Manner>(d.manner) == Manner::hang ? "hangs in execution"
                                                           : "dies in execution";
    case odd_sibling:
      return "differs from its siblings in " + d.place.name;
    case shared_mnemonic:
      return "has the mnemonic and the operands of another opcode";
    case foreign_opcode:
      return "accepts another generation's encoding";
    case stated_usage:
      return "differs from the specification in " + d.place.name;
    case stated_mnemonic:
      return "has another mnemonic than the specification";
    case stated_encoding:
      return "has another encoding than the specification";
    case stated_field:
      return "encodes an operand in other bits than the specification";
    case stated_absence:
      return "has no opcode for a row of the specification";
  }
  return "";
}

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
  if (is_of_execution(d.sort))
    return in_quotes(expected.text) + (d.message.empty() ? "" : ": " + printable(d.message));
  if (is_of_line(d.sort))
    return actual.bytes.size == 0
               ? fmt::format("{}: {}", in_quotes(expected.text), printable(d.message))
               : fmt::format("{} becomes {} {}", in_quotes(expected.text), to_hex(actual.bytes),
                             again);
  if (d.sort == unmarked) return in_quotes(actual.text);
  if (d.sort == detail_twin || d.sort >= own_syntax_refusal)
    return fmt::format("{}; {}{}", in_quotes(expected.text), in_quotes(actual.text),
                       d.message.empty() ? "" : ": " + printable(d.message));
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
    return with_features(d) + in_quotes(actual.text) +
           (d.message.empty() ? "" : ": " + printable(d.message));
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
