// The titles of differences in an oracle's detail, and in its answers in other settings.
#include "conformance/report/sentences.h"
#include "tables/hex.h"

namespace encfuzz {
namespace {

struct Parts {
  Parts(const Difference& d, const Participants& participants)
      : who(name_for_reader(participants.oracles[d.oracle])),
        other(d.against() == Against::oracle ? name_for_reader(participants.oracles[d.counterpart])
                                             : ""),
        hex(to_hex(d.input.without_lead())),
        expected(plain(d.expected.text)),
        actual(plain(d.actual.text)),
        want(plain(d.expected.datum.text)),
        got(plain(d.actual.datum.text)),
        setting(setting_phrase(d.input.setting)) {}

  std::string who;
  std::string other;
  std::string hex;
  std::string expected;  // The texts.
  std::string actual;
  std::string want;  // The data.
  std::string got;
  std::string setting;
};

Sentence of_detail_text(const Difference& d, const Parts& p) {
  const std::string& part = d.place.type;
  const std::string subject = fmt::format("{}'s detail of `{}`{}", p.who, p.actual, p.setting);
  const bool missing = d.relation == Relation::missing;
  if (part == "memory operand")
    return {fmt::format("{} has {} as a register operand, though the text has it as an address",
                        subject, p.want),
            "a memory operand", "a register operand"};
  if (d.relation == Relation::swapped)
    return {fmt::format("{} has the register {} after {}, though the text has it before", subject,
                        p.want, p.got),
            p.want + " first", p.got + " first"};
  if (part == "write-back" || part == "post-index" || part == "subtraction") {
    const std::string claim = part == "subtraction" ? "subtraction of " + p.want : part;
    return {fmt::format("{} has {} {}, though the text has {}", subject, missing ? "no" : "a",
                        claim, missing ? "one" : "none"),
            missing ? claim : "no " + claim, missing ? "no " + claim : claim};
  }
  if (d.place.name.starts_with("of another role"))
    return {
        fmt::format("{} has {} as its {}, though the text has {}", subject, p.got, part, p.want),
        p.want, p.got};
  if (missing) return {fmt::format("{} lacks the {} {}", subject, part, p.want), p.want, "nothing"};
  if (d.relation == Relation::extra)
    return {fmt::format("{} has one {} more than the text: {}", subject, part, p.got), "nothing",
            p.got};
  return {
      fmt::format("{} has the wrong {}: {}, where the text has {}", subject, part, p.got, p.want),
      p.want, p.got};
}

Sentence of_detail(const Difference& d, const Parts& p) {
  const std::string subject = fmt::format("{}'s detail of `{}`{}", p.who, p.actual, p.setting);
  const bool missing = d.relation == Relation::missing;
  switch (d.sort) {
    case Sort::flag: {
      const std::string flags = missing ? p.want : p.got;
      const std::string listed = flags + " " + d.place.type;
      const std::string unlisted = flags + " not " + d.place.type;
      return {fmt::format("{} {} the flag{} {} as {} by `{}`, but {} {}", p.who,
                          missing ? "does not list" : "lists", flags.contains(' ') ? "s" : "",
                          flags, d.place.type, p.actual, p.other, missing ? "does" : "does not"),
              missing ? listed : unlisted, missing ? unlisted : listed};
    }
    case Sort::detail_twin:
      return {fmt::format("{} is the very same as that of `{}` ({})", subject, p.expected,
                          to_hex(d.expected.bytes)),
              "two details", "one detail"};
    case Sort::detail_bytes:
      if (d.relation == Relation::extra)
        return {fmt::format("{} has the prefix {}, which is not in {}", subject, p.got, p.hex),
                "no such prefix", p.got};
      return {fmt::format("{} gives the {}'s size and place as {}, but there {} does not hold {}",
                          subject, d.place.type, p.got, p.hex, p.want),
              "the bytes of " + p.want, p.got};
    case Sort::detail_shift:
      return {
          fmt::format("{} has two shifts for the index: mem.lshift is {}, but shift.value is {}",
                      subject, p.got, p.want),
          p.want, p.got};
    case Sort::detail_access:
      if (missing)
        return {fmt::format("{} gives the operand {} no access, though by its lists it {}", subject,
                            p.want, d.actual.operands),
                p.want + " accessed", "no access"};
      return {fmt::format("{} has the operand {} as {}, though by its lists it {}", subject, p.want,
                          p.got, d.actual.operands),
              p.want + " " + p.got, d.actual.operands};
    case Sort::unaccessed:
      return {fmt::format("{} lists no access to {}: by its lists, `{}` {}", p.who, p.want,
                          p.actual, d.actual.operands),
              p.want + " accessed", d.actual.operands};
    default:
      return of_detail_text(d, p);
  }
}

Sentence of_setting(const Difference& d, const Parts& p) {
  const std::string made = to_hex(d.actual.bytes);
  const std::string message = printable(d.message);
  switch (d.sort) {
    case Sort::target:
      return {fmt::format("{} prints {}{} as `{}`, but its target there is {}", p.who, p.hex,
                          p.setting, p.actual, p.want),
              p.want, p.got};
    case Sort::unsteady:
      if (d.place.type == "text")
        return {fmt::format("{} prints {}{} as `{}`, but otherwise as `{}`", p.who, p.hex,
                            p.setting, p.got, p.want),
                p.want, p.got};
      if (d.place.type == "detail" && d.input.setting.before.size > 0)
        return {fmt::format("{}'s detail of `{}` has \"{}\" when {} was decoded into the same "
                            "structure before, and otherwise \"{}\"",
                            p.who, p.expected, p.got, to_hex(d.input.setting.before), p.want),
                p.want, p.got};
      return {fmt::format("{} gives `{}`{} the {} \"{}\", but otherwise \"{}\"", p.who, p.expected,
                          p.setting, d.place.type, p.got, p.want),
              p.want, p.got};
    case Sort::own_syntax_refusal:
      return {fmt::format("{} prints {}{} as `{}`, but its assembler refuses that text ({})", p.who,
                          p.hex, p.setting, p.expected, message),
              p.hex, "refused: " + message};
    case Sort::own_syntax_meaning:
      return {fmt::format("{} prints {} (`{}`){} as `{}`, but assembles that to {}, which {}",
                          p.who, p.hex, p.want, p.setting, p.expected, made,
                          p.actual.empty() ? "it cannot decode" : "is `" + p.actual + "`"),
              p.hex, made};
    case Sort::syntax_refusal:
      return {
          fmt::format("{} prints {}{} as `{}`, which {}'s assembler refuses ({}); {} prints `{}`",
                      p.who, p.hex, p.setting, p.actual, p.other, message, p.other, p.expected),
          p.expected, p.actual};
    default:
      return {fmt::format("{} prints {}{} as `{}`, which assembles to {}; {} prints `{}`", p.who,
                          p.hex, p.setting, p.actual, made, p.other, p.expected),
              p.expected, p.actual};
  }
}

}  // namespace

Sentence sentence_of_further_answer(const Difference& difference,
                                    const Participants& participants) {
  const Parts parts(difference, participants);
  if (difference.sort != Sort::unmarked)
    return is_of_detail(difference.sort) ? of_detail(difference, parts)
                                         : of_setting(difference, parts);
  return {fmt::format("{} decodes {} as an ordinary `{}`, which {} marks as unpredictable",
                      parts.who, parts.hex, parts.actual, parts.other),
          "unpredictable, or refused", "valid"};
}

}  // namespace encfuzz
