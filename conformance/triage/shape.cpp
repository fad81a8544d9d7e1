#include "conformance/triage/shape.h"

#include "conformance/compare/messages.h"
#include "conformance/observe/tokens.h"
#include "oracle/item.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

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
      return fmt::format("refuses {}'s text: {}", participants.oracles[d.counterpart].product,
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

}  // namespace encfuzz
