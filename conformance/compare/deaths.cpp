// crash: no oracle dies, hangs or breaks the plugin interface.
#include "conformance/compare/comparison.h"

namespace encfuzz {
namespace {

// What a line has that no printer writes.
std::string novelty_of(std::string_view text, const Profile& profile) {
  const Line line = Line::parse(text, profile.assembly.comment);
  const std::vector<Atom> atoms = atoms_of(line.first, {}, line);
  if (!atoms.empty() && std::string_view("+-*(").contains(atoms.back().text))
    return "unfinished expression";
  if (!line.labels.empty()) return "label";
  for (const Atom& atom : atoms) {
    if (atom.text == kSymbol || atom.text == ".") return "symbol";
    if (atom.type == Atom::Type::huge) return "beyond 64 bits";
  }
  return "";
}

}  // namespace

void compare_deaths(const Observations& seen, size_t oracle, Comparison& out) {
  const Answers& answers = seen.answers[oracle];
  for (size_t i = 0; i < seen.cases.size(); ++i)
    if (answers.decoded[i].status != ENCFUZZ_NOT_CHECKED ||
        (!answers.encoded.empty() && answers.encoded[i].status != ENCFUZZ_NOT_CHECKED))
      out.ran(i, oracle, Kind::crash);
  for (const Death& death : answers.deaths) {
    Difference& difference = out.add(0, oracle, Sort::death);
    difference.index = death.index;
    difference.input = death.input;
    difference.stage = death.item.stage;
    difference.manner = static_cast<uint8_t>(manner_of(death.item));
    difference.message = death.item.message;
    difference.features = death.features;
    difference.expected.text = death.line;
    if (death.trigger != nullptr)
      difference.place.type = field_type(seen.target.table, *death.trigger);
    if (death.item.stage == ENCFUZZ_DECODE && death.item.lead == 0 &&
        seen.target.row_cut_to(bytes_of(death.item)) != kNoRow)
      difference.place.type = kCutShort;
    if (death.index && !seen.cases[*death.index].input.text.empty()) {
      difference.place.type =
          novelty_of(death.line.empty() ? seen.cases[*death.index].input.text : death.line,
                     seen.target.profile);
      if (!difference.place.type.empty() || !death.line.empty())
        difference.edition = kEditionOfLines;
    }
    // Undefined behaviour ends in one signal or another by chance, so that is no part of the cause.
    difference.place.name =
        fmt::format("{} {} {}", kStageNames[difference.stage], kMannerNames[difference.manner],
                    manner_of(death.item) == Manner::broken_answer ? difference.message : "");
    if (death.index) out.ran(*death.index, oracle, Kind::crash);
  }
}

}  // namespace encfuzz
