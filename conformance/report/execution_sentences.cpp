// The titles and the proofs of what an emulator shows.
#include "conformance/report/sentences.h"
#include "oracle/item.h"
#include "tables/hex.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

Sentence of_emulator(const Difference& d, const Participants& participants) {
  const std::string who = name_for_reader(participants.oracles[d.oracle]);
  const std::string what =
      d.expected.text.empty()
          ? to_hex(d.input.bytes)
          : fmt::format("`{}` ({})", printable(d.expected.text), to_hex(d.input.bytes));
  if (d.sort == Sort::executed_length)
    return {fmt::format("{} runs the first {} bytes of {} as another instruction; it has {}", who,
                        d.actual.length, what, d.expected.length),
            fmt::format("{} bytes, or an illegal instruction", d.expected.length),
            fmt::format("{} bytes", d.actual.length)};
  const bool hung = static_cast<Manner>(d.manner) == Manner::hang;
  return {fmt::format("{} {} when it runs {}{}", who, hung ? "hangs" : "dies", what,
                      hung ? "" : ": " + printable(d.message)),
          "it runs, or the guest gets a signal", printable(d.message)};
}

}  // namespace

Sentence sentence_of_execution(const Example& example, const Participants& participants) {
  using enum SeenEffect::Sort;
  const Difference& difference = example.difference;
  const std::optional<SeenEffect::Sort> seen = lacked_effect(difference.sort);
  if (!seen) return of_emulator(difference, participants);
  const std::string text = code(difference.actual.text);
  const std::string who = name_for_reader(participants.oracles[difference.oracle]);
  const std::string subject =
      difference.against() == Against::table
          ? fmt::format("The table's descriptor of {} ({})", text, difference.opcode)
      : difference.actual.opcode.empty() ? fmt::format("{}'s detail of {}", who, text)
                                         : fmt::format("{}'s descriptor of {}", who, text);
  const std::string& name = difference.expected.datum.text;
  const auto say = [&](const std::string& lack, const std::string& fact, const std::string& due) {
    const std::string& listed = difference.actual.operands;
    // A rule holds that the emulator is the one that is wrong.
    if (example.suspicion.blame == Blame::reference && difference.against() == Against::oracle)
      return Sentence{
          fmt::format("{} rightly {}, but under {} {}", subject, lack,
                      name_for_reader(participants.oracles[difference.counterpart]), fact),
          "it has no such effect", due};
    return Sentence{fmt::format("{} {}, but {}", subject, lack, fact), due,
                    listed.empty() || !is_of_register(*seen) ? "it " + lack : printable(listed)};
  };
  const std::string unread = difference.place.type == "untied"
                                 ? fmt::format("does not tie its source {} to its result", name)
                             : difference.relation == Relation::swapped
                                 ? fmt::format("has {} only as written", name)
                                 : fmt::format("does not list {} as read", name);
  const std::string due_read = name + (difference.place.type == "untied" ? " is tied" : " is read");
  switch (*seen) {
    case read:
      return say(unread, "executing it shows that the outcome depends on " + name, due_read);
    case keep:
      return say(unread, "executing it can keep old bits of " + name, due_read);
    case write:
      return say(difference.relation == Relation::swapped
                     ? fmt::format("has {} only as read", name)
                     : fmt::format("does not list {} as written", name),
                 "executing it changes " + name, name + " is written");
    case load:
      return say("has no load", "executing it reads memory", "it loads");
    case store:
      return say("has no store", "executing it writes memory", "it stores");
    case branch:
      break;
  }
  return say("has no branch", "executing it goes on at another address", "it branches");
}

std::string proof_text(const Difference& difference) {
  if (difference.proof.size() != 4) return "";
  const std::vector<std::string>& proof = difference.proof;
  std::string text =
      fmt::format("{} gives {}", proof[0].empty() ? "any state" : proof[0], proof[1]);
  if (!proof[2].empty()) text += fmt::format("; with {} instead, it gives {}", proof[2], proof[3]);
  return printable(text, text.size());
}

}  // namespace encfuzz
