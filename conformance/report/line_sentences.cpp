// The titles of the kind `assemble`.
#include "conformance/report/sentences.h"
#include "tables/hex.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

class LineComposer {
 public:
  LineComposer(const Difference& difference, const Participants& participants)
      : d_(difference),
        who_(name_for_reader(participants.oracles[d_.oracle])),
        other_(d_.against() == Against::oracle
                   ? name_for_reader(participants.oracles[d_.counterpart])
                   : ""),
        line_(code(d_.expected.text)),
        hex_(to_hex(d_.actual.bytes)),
        made_(d_.actual.text.empty() ? hex_ : fmt::format("{} ({})", hex_, code(d_.actual.text))),
        message_(d_.message.empty() ? "no message" : printable(d_.message)) {}

  Sentence compose() const {
    Sentence sentence = d_.against() == Against::oracle ? between_assemblers()
                        : d_.sort == Sort::mute_refusal || d_.sort == Sort::needless_refusal
                            ? of_refusal()
                            : of_bytes();
    if (d_.allowance == Allowance::warned && d_.against() == Against::itself)
      sentence.title += fmt::format("; it warns: {}", message_);
    return sentence;
  }

 private:
  static std::string place_named(int64_t offset) { return fmt::format(".{:+}", offset); }

  Sentence refusal_due(std::string title) const { return {std::move(title), "refused", made_}; }

  Sentence of_refusal() const {
    if (d_.sort == Sort::mute_refusal)
      return {fmt::format("{} gives neither bytes nor a message for {}", who_, line_),
              "bytes, or an error", "nothing"};
    const std::string piece = code(d_.expected.datum.text);
    return {
        d_.place.type == "dot"
            ? fmt::format(
                  "{} refuses the dot for the current address in {} ({}), but takes a label there",
                  who_, line_, message_)
            : fmt::format(
                  "{} refuses {} ({}), though {} is the manual's synonym for {}, which it takes",
                  who_, line_, message_, piece, code(d_.place.name)),
        to_hex(d_.expected.bytes), "refused: " + message_};
  }

  std::string what_was_lost() const {
    const std::string written = code(d_.expected.datum.text);
    const std::string read = code(d_.actual.datum.text);
    if (d_.relation == Relation::swapped)
      return fmt::format("{} and {} have changed places", written, read);
    if (d_.relation == Relation::missing) return fmt::format("{} is ignored", written);
    if (d_.place.name == "sign") return fmt::format("the minus sign of {} is dropped", written);
    if (d_.place.type == "float") return fmt::format("the float {} is taken for {}", written, read);
    if (d_.place.type == "expression")
      return fmt::format("its expression comes to {}, not {}", d_.expected.datum.number, read);
    return fmt::format("{} is taken for {}", written, read);
  }

  std::string ban() const {
    const std::string& by = d_.place.type;
    const std::string reason = printable(d_.expected.datum.text);
    if (by == "overlap") return "though " + reason;
    if (by == "early-clobber")
      return fmt::format(
          "whose result overlaps another operand, {}, though the descriptor of {} marks the result "
          "as early-clobber",
          reason, d_.opcode);
    if (by == "table")
      return fmt::format("though the table's row {} excludes its bytes, {}", d_.opcode, hex_);
    if (by == "witness") return fmt::format("though {} excludes its bytes, {}", reason, hex_);
    return fmt::format("though the disassembler marks its bytes, {}, as {}", hex_, by);
  }

  Sentence of_bytes() const {
    using enum Sort;
    switch (d_.sort) {
      case lost_symbol:
        return {fmt::format("{} assembles {} with no relocation, though the symbol {} is undefined",
                            who_, line_, code(d_.expected.datum.text)),
                "refused, or a relocation", "accepted, with no relocation"};
      case undecodable:
        return refusal_due(
            fmt::format("{} assembles {} to {}, which does not decode", who_, line_, hex_));
      case missed_label:
        if (!d_.expected.datum.is_number())
          return refusal_due(fmt::format(
              "{} assembles {} to {}, which {}; it should refuse a label that it cannot encode",
              who_, line_, made_,
              d_.actual.text.empty() ? "does not decode" : "is another instruction"));
        return {fmt::format("{} assembles {} to {}, which leads to {} and not to the label at {}; "
                            "it should refuse a label that is {}",
                            who_, line_, made_, place_named(d_.actual.datum.number),
                            place_named(d_.expected.datum.number), d_.place.type),
                "refused, or the target " + place_named(d_.expected.datum.number),
                "the target " + place_named(d_.actual.datum.number)};
      case forbidden:
        return refusal_due(fmt::format("{} accepts {}, {}", who_, line_, ban()));
      case unstable_alias:
        return {fmt::format("{} assembles {} to {}, but {}", who_, line_, made_,
                            d_.expected.bytes.size == 0
                                ? fmt::format("refuses that text ({})", message_)
                                : fmt::format("{} to {}", code(d_.actual.datum.text),
                                              to_hex(d_.expected.bytes))),
                "the same for both texts", made_};
      default:
        return {fmt::format("{} assembles {} as {}: {}", who_, line_, code(d_.actual.text),
                            what_was_lost()),
                "refused, or " + plain(d_.expected.text), plain(d_.actual.text)};
    }
  }

  Sentence between_assemblers() const {
    const std::string theirs = to_hex(d_.expected.bytes);
    if (d_.sort == Sort::line_refusal)
      return {fmt::format("{} refuses {} ({}), which {} assembles to {}{}", who_, line_, message_,
                          other_, theirs,
                          d_.every_encoding ? "; it refuses the opcode's plainest text too" : ""),
              theirs, "refused: " + message_};
    if (d_.sort == Sort::line_acceptance)
      return {fmt::format("{} assembles {} to {}; {} refuses the line ({})", who_, line_, made_,
                          other_, message_),
              "refused: " + message_, made_};
    return {fmt::format("{} assembles {} to {}, where {} gives {} ({})", who_, line_, made_, other_,
                        theirs, code(d_.expected.datum.text)),
            theirs, hex_};
  }

  const Difference& d_;
  std::string who_;
  std::string other_;
  std::string line_;
  std::string hex_;
  std::string made_;
  std::string message_;
};

}  // namespace

Sentence sentence_of_line(const Difference& difference, const Participants& participants) {
  return LineComposer(difference, participants).compose();
}

}  // namespace encfuzz
