// All that the table, the oracles and the witnesses said about a batch of cases.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "conformance/observe/atoms.h"
#include "conformance/observe/case.h"
#include "conformance/observe/oracles.h"
#include "conformance/observe/standing.h"
#include "oracle/qemu/execution.h"

namespace encfuzz {

class Specification;

// Whom a run asks. Threads share it.
struct Sources {
  const Target& target;
  Oracles& oracles;
  std::span<const std::shared_ptr<const Specification>> witnesses;
  bool only_witnesses = false;  // The oracles are compared with nothing else.
  // They are two builds, which are compared with each other. No answer is followed up.
  bool only_builds = false;
  SettingChoice settings = {};
};

// What an encoder or an assembler answered.
struct Reply {
  bool is_valid() const { return status == ENCFUZZ_VALID; }
  bool is_refusal() const { return status == ENCFUZZ_REFUSED; }
  bool is_final() const { return is_valid() && !relocated; }

  uint8_t status = ENCFUZZ_NOT_CHECKED;
  bool warned = false;     // Then `message` has the warning.
  bool relocated = false;  // A linker has to complete the bytes.
  uint16_t column = 0;
  uint32_t opcode = 0;
  Encoding bytes;
  std::string text;  // The line, where it is not simply that of the case's decode.
  std::string message;
};

// Bytes that an oracle made, and what it then read in them.
struct RoundTrip : Reply {
  const Item* again = nullptr;  // Null if they are the case's own, or there are none.
};

// An oracle's text through the reference's assembler.
struct CrossTrip : RoundTrip {
  const Item* own = nullptr;  // What the oracle itself reads in those bytes.
  Encoding control;           // What it makes of the reference's own text. Only beside `again`.
};

// The first instruction of some bytes, by an oracle's decoder or else by the table and its printer.
struct ReadBack {
  uint8_t status = ENCFUZZ_NOT_CHECKED;
  uint8_t length = 0;
  std::string text;
  uint32_t opcode = kNone;  // This and the operands are the oracle's own.
  Operands operands;
  Instruction ours;
};

// With semicolons between them.
std::string text_of(std::span<const ReadBack> instructions);

// A text that is nearly a case's.
struct LineTwin {
  enum class Sort : uint8_t {
    value,    // It has another number or register,
    symbol,   // an undefined symbol for a word or an address,
    label,    // a label for a dot that was refused, or a further one for a label,
    synonym,  // or the usual mnemonic.
    printed,  // It is what the case's bytes decode to, where that has another mnemonic or it was
              // warned of.
  };

  Sort sort = Sort::value;
  size_t atom = 0;
  Atom instead;
  std::string text;
  Reply reply = {};
  const Profile::Synonyms* synonyms = nullptr;
};

// What followed an assembler's answer to a case of text.
struct LineTrial {
  const LineTwin* twin(LineTwin::Sort sort) const {
    const auto found = std::ranges::find(twins, sort, &LineTwin::sort);
    return found == twins.end() ? nullptr : &*found;
  }

  size_t index = 0;
  Line line;
  RowId row = kNoRow;                       // That the assembler says it chose.
  std::vector<Atom> written = {};           // Of its first instruction.
  std::vector<ReadBack> instructions = {};  // Of the bytes. The last may be none.
  std::vector<Atom> read = {};              // Of them all.
  std::vector<LineTwin> twins = {};
  std::vector<ReadBack> reassembled = {};  // Of the printed twin's bytes, if those are others.
  std::vector<ReadBack> by_printer = {};   // Of the bytes, if the run's printer assembles others.
};

// A row's plain encoding and its text: with the row's features, and then without each in turn.
struct FeatureTrial {
  struct Step {
    std::string switches;
    bool same_opcode = false;
    uint8_t decoded = ENCFUZZ_NOT_CHECKED;
    Reply assembled;
  };

  size_t index = 0;  // Of the case.
  std::vector<std::string> varied;
  std::vector<Step> steps;
  bool assembles = false;  // With all of the target's features.
};

// The texts of one matcher row through the assembler.
struct MatchTrial {
  enum class Outcome : uint8_t {
    other_mode,       // The row is for another mode or processor.
    unknown_feature,  // To the profile or to the oracle.
    no_text,          // Its operands could not be built.
    picked,           // The assembler picks the row's opcode with the row's features.
    picked_with_more,
    never_picked,
  };

  size_t index = 0;
  const Match* match = nullptr;
  Outcome outcome = Outcome::other_mode;
  bool answered = true;  // Every question about its features was.
  std::string text;
  std::string switches;
  std::string unknown;                 // The predicate that the profile lacks.
  std::optional<std::string> needs;    // The features that the assembler says the text takes.
  std::vector<std::string> spared;     // The conditions without which it is picked all the same.
  std::vector<Reply> refused_members;  // Texts with another register of an operand's class.
  Reply instead;                       // Where it is never picked.
  bool shadowed = false;               // Another matcher row has that text too.

  // Where the text is an alias: its bytes, their text, and what that comes to in turn.
  Encoding bytes;
  ReadBack printed;
  Reply again;
  std::string printed_again;
};

// Operand sets of a row without encodings, through one oracle's printer and this one's assembler.
struct PrintTrial {
  size_t index = 0;
  size_t printer = 0;
  bool has_codes = false;  // The printer did not survive some number.
  std::vector<Reply> lines;
};

// A case's instruction in another setting.
struct SettingTrial {
  size_t index = 0;
  Setting setting;
  bool only_shown = false;  // It joins several settings, each of which has its own trial.
};

// One oracle's answer to that.
struct SettingAnswer {
  const Item* item = nullptr;  // Null if it was not asked. The case's own decode if it is the same.
  Facts facts;
  RoundTrip trip;  // Of a syntax: the text through an assembler, and back in the usual syntax.
};

// Another value of one of a case's fields, for which the oracle gives the very same detail.
struct Twin {
  size_t index = 0;
  const Field* field = nullptr;
  Encoding bytes;
  std::string text;
};

struct Death {
  Item item;
  std::optional<size_t> index;  // Of the case, if the question was about one.
  Input input;                  // Otherwise the question itself.
  std::string line;             // What was being assembled, if the input does not show it.
  std::optional<std::string> features;
  const Field* trigger = nullptr;  // The field whose value brings it, if one does.
};

// A case under an emulator.
struct Executed : Execution {
  size_t index = 0;
  RowId row = kNoRow;
  Encoding bytes;
  const Item* decoded = nullptr;  // The reference's, if that is clean. Only then are there effects.
  bool has_legal_neighbour = false;  // It is of no row and illegal, and the nearest row runs.
};

// As in `reads X5 NZCV, writes NZCV, loads`.
std::string effects_text(const Machine& machine, const Execution& execution);

struct Answers {
  std::span<const Item> decoded;  // This and the next three by case, or empty if never asked.
  std::vector<RoundTrip> encoded;
  // Of its own text, or of a case's. An oracle that does not decode prints the bytes again.
  std::vector<RoundTrip> assembled;
  std::vector<CrossTrip> crossed;
  std::vector<FeatureTrial> features;
  std::vector<MatchTrial> matches;
  std::vector<PrintTrial> prints;
  std::vector<LineTrial> lines;  // In the order of their cases.
  std::vector<Death> deaths;
  std::span<const Detail> details;   // By case, or empty.
  std::vector<SettingAnswer> tried;  // By trial.
  std::vector<Twin> twins;
  std::vector<Executed> executions;  // In the order of their cases.
  // Only of two builds: what `print` gave, by case and by operand set.
  std::map<std::pair<size_t, unsigned>, Reply> printed;

  // These are kept from batch to batch, and found out when they first matter.
  std::optional<bool> has_any_text;
  std::optional<bool> explains_refusals;
  std::map<RowId, bool> lacks_row;  // Its assembler refuses the row's plain text.
  std::optional<RegisterNames> register_names;
  std::vector<std::optional<bool>> refuses_row;  // By row: every encoding that was tried.
};

struct WitnessAnswers {
  std::vector<Instruction> decoded;                  // By case.
  std::vector<std::map<RowId, Standing>> standings;  // By oracle; kept from batch to batch.
};

struct Observations : Sources {
  const Item& decoded(size_t oracle, size_t index) const { return answers[oracle].decoded[index]; }
  Facts facts(size_t oracle, size_t index) const {
    const std::span<const Detail> details = answers[oracle].details;
    return details.empty() || !is_decoded(decoded(oracle, index)) ? Facts()
                                                                  : facts_in(details[index]);
  }
  // Null if that oracle did not run the case.
  const Executed* executed(size_t oracle, size_t index) const {
    const std::vector<Executed>& all = answers[oracle].executions;
    const auto found = std::ranges::lower_bound(all, index, {}, &Executed::index);
    return found != all.end() && found->index == index ? &*found : nullptr;
  }
  bool has_effects() const { return scope == Scope::everything && oracles.size() > 1; }
  // Who reads the bytes that the oracle assembles. There must be a printer.
  const OracleFacts& reader_of(size_t oracle) const {
    return oracles[oracles[oracle].gives_text() ? oracle : oracles.printer()];
  }
  bool in_block(size_t index) const { return cases[index].input.lead > 0; }

  // The instruction that the oracle decoded, with the lead before it.
  Encoding consumed(size_t oracle, size_t index) const {
    const Input& input = cases[index].input;
    return Encoding::of(input.bytes.word, input.lead + decoded(oracle, index).length);
  }

  // The most that anyone reads, or 0 if nobody takes the bytes for an instruction.
  unsigned longest_reading(size_t index) const {
    unsigned length = ours[index].valid() ? ours[index].length : 0;
    for (size_t oracle = 0; oracle < oracles.size(); ++oracle)
      if (const Item& item = decoded(oracle, index); is_decoded(item))
        length = std::max<unsigned>(length, item.length);
    return length;
  }

  // By the table, or in a block by the reference.
  bool is_instruction(size_t index) const {
    if (!in_block(index)) return ours[index].valid();
    return oracles.reference != kNone && is_valid(decoded(oracles.reference, index));
  }

  // The row that the case stands for as a whole, or kNoRow.
  RowId whole_row_of(size_t index) const {
    if (!cases[index].whole_row) return kNoRow;
    return ours[index].valid() ? ours[index].row : cases[index].row;
  }

  // The table's row for the case, or else the reference's.
  RowId row_of(size_t index) const {
    if (ours[index].valid() || oracles.reference == kNone) return ours[index].row;
    const Item& item = decoded(oracles.reference, index);
    return is_decoded(item) ? oracles[oracles.reference].row_of_opcode[item.opcode] : kNoRow;
  }

  Scope scope = Scope::everything;
  std::span<const Case> cases;
  std::vector<Instruction> ours;  // By the table, which does not model blocks.
  std::vector<Answers> answers;   // By oracle.
  std::vector<WitnessAnswers> witnessed;
  std::vector<SettingTrial> trials = {};  // In the order of their cases.
  std::deque<Item> kept = {};             // What the round trips and the trials point to.
  std::deque<std::vector<Fact>> kept_facts = {};
};

inline bool has_text(const Item& item) {
  return item.text[0] > ' ' || item.text[std::strspn(item.text, " \t\r\n")] != '\0';
}

}  // namespace encfuzz
