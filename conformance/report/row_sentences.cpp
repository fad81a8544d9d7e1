// The titles of what holds for a whole row: against its siblings, other generations and a
// specification.
#include "conformance/report/sentences.h"
#include "tables/hex.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

// As in `lists M0 as read`, or its denial.
std::string claim_of(const Place& place, bool holds) {
  if (place.name.starts_with("implicit"))
    return fmt::format("{} {} as {}", holds ? "lists" : "does not list", printable(place.type),
                       place.name == "implicit defs" ? "written" : "read");
  if (place.name == "tie")
    return holds ? "ties a source to a result" : "ties no source to a result";
  if (place.type == "memory") return holds ? "has a memory flag" : "has no memory flag";
  return fmt::format("{} the flag `{}`", holds ? "has" : "lacks", place.name);
}

Sentence of_odd_sibling(const Difference& d, const std::string& descriptor) {
  const bool has = d.relation == Relation::extra;
  const int64_t others = d.expected.datum.number;
  const int64_t alike = d.actual.datum.number;
  return {fmt::format("{} {}, unlike {}its {} siblings ({}), such as {}", descriptor,
                      claim_of(d.place, has), alike == 0 ? "" : fmt::format("{} of ", others),
                      others + alike, d.source, printable(d.expected.operands)),
          "it agrees with its siblings", "it " + claim_of(d.place, has)};
}

Sentence of_stated_usage(const Difference& d, const std::string& descriptor,
                         const std::string& source, const std::string& stated_row) {
  const std::string stated = printable(d.expected.datum.text);
  const std::string& declared = d.actual.datum.text;
  if (d.place.type == "size")
    return {fmt::format("{} gives its {} the sizes {}, in 32-bit words, but {} has {} for {}",
                        descriptor, d.place.name, declared, source, stated, stated_row),
            stated, declared};
  if (d.place.type == "count") {
    const auto count = [&](const std::string& sizes) {
      return counted(sizes == "none" ? 0 : split(sizes, ",").size(),
                     d.place.name == "results" ? "result" : "source");
    };
    return {fmt::format("{} has {} in registers, but {} has {} for {}{}", descriptor,
                        count(declared), source, count(stated), stated_row,
                        d.place.name == "sources" && d.relation == Relation::missing
                            ? "; if it reads its destination, that needs a tied source"
                            : ""),
            count(stated), count(declared)};
  }
  const bool has = d.relation == Relation::extra;
  const char* what = d.place.name == "implicit defs"                     ? "the results"
                     : d.place.name == "implicit uses"                   ? "the sources"
                     : stated == kMemory || stated == upper_case(stated) ? "the operand"
                                                                         : "the class";
  return {fmt::format("{} {}, but {} has {} `{}` for {}", descriptor, claim_of(d.place, has),
                      source, what, stated, stated_row),
          "it " + claim_of(d.place, !has), "it " + claim_of(d.place, has)};
}

}  // namespace

Sentence sentence_of_row(const Difference& d, const Participants& participants) {
  using enum Sort;
  const std::string who =
      d.of_table ? "The table" : name_for_reader(participants.oracles[d.oracle]);
  const std::string opcode = printable(d.actual.opcode);
  const std::string descriptor = fmt::format("{}'s descriptor of {}", who, opcode);
  const std::string hex = to_hex(d.input.bytes);
  const std::string own = printable(d.actual.datum.text);
  if (d.sort == odd_sibling) return of_odd_sibling(d, descriptor);
  if (d.sort == shared_mnemonic)
    return {fmt::format("{} gives {} the mnemonic `{}`, which belongs to {}; the two have the same "
                        "operands, so they print alike",
                        who, opcode, own, printable(d.expected.opcode)),
            "a mnemonic of its own", own};
  if (d.sort == foreign_opcode) {
    const std::string text = plain(d.actual.text);
    return {fmt::format("{} accepts {} as `{}`, by the encoding of another generation ({}){}", who,
                        hex, text, opcode,
                        d.expected.opcode.empty()
                            ? "; this one has no such opcode"
                            : fmt::format("; this one has {}, as in {}", d.expected.opcode,
                                          to_hex(d.expected.bytes))),
            "refused", text};
  }
  const std::string& source = participants.witnesses[d.counterpart].name;
  const std::string stated_row =
      d.expected.text.empty()
          ? printable(d.expected.opcode)
          : fmt::format("`{}` ({})", printable(d.expected.text), printable(d.expected.opcode));
  switch (d.sort) {
    case stated_usage:
      return of_stated_usage(d, descriptor, source, stated_row);
    case stated_mnemonic:
      return {fmt::format("{} encodes {} as {} and gives it the mnemonic `{}`, but {} has {} there",
                          who, opcode, hex, own, source, stated_row),
              printable(d.expected.text), own};
    case stated_encoding:
      return {fmt::format("{} encodes {} as {}, but {} has {} as {}", who, opcode, hex, source,
                          stated_row, to_hex(d.expected.bytes)),
              to_hex(d.expected.bytes), hex};
    case stated_field:
      return {fmt::format("{} encodes operand {} of {} in {}, but {} has {} of {} in {}", who,
                          d.place.operand + 1, opcode, bits_named(d.actual.datum.text), source,
                          printable(d.place.type), stated_row, bits_named(d.expected.datum.text)),
              bits_named(d.expected.datum.text), bits_named(d.actual.datum.text)};
    default:
      return {
          fmt::format("{} has no opcode for {}, which {} has as {}", who, hex, source, stated_row),
          printable(d.expected.opcode), "no such opcode"};
  }
}

}  // namespace encfuzz
