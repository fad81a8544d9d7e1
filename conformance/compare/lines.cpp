// assemble: a line is refused with a message, or its bytes are the instruction that was written.
#include <algorithm>

#include "conformance/compare/comparison.h"
#include "conformance/compare/messages.h"
#include "conformance/observe/branch_targets.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr int64_t kCoarsestStep = 8;  // Between two targets of a branch.

class LineCase {
 public:
  LineCase(const Observations& seen, size_t oracle, const LineTrial& trial, Comparison& out)
      : seen_(seen),
        target_(seen.target),
        oracle_(oracle),
        trial_(trial),
        reply_(seen.answers[oracle].assembled[trial.index]),
        out_(out) {}

  // False if the answer could not be judged.
  bool run() {
    if (reply_.is_refusal()) {
      compare_refusal();
      return true;
    }
    if (reply_.relocated) return true;
    if (trial_.instructions.empty()) return false;
    if (const Encoding* prefix = written_prefix()) {
      compare_prefix(*prefix);
      return true;
    }
    // What stands in for a symbol may be chance, so nothing else can be said of such bytes.
    const RowId meant = row_with_label();
    if (meant == kNoRow && has_lost_symbol()) return true;
    const ReadBack& last = trial_.instructions.back();
    if (std::ranges::any_of(trial_.instructions,
                            [&](const ReadBack& each) { return is_misread(each); }))
      return false;
    const bool is_refused = last.status == ENCFUZZ_REFUSED;
    if (last.length == 0 && !is_refused) return false;
    if (is_refused ? !trial_.line.labels.empty()
                   : meant != kNoRow && trial_.instructions.size() == 1 && !trial_.read.empty() &&
                         trial_.read[0].stem() != trial_.written[0].stem()) {
      Difference& difference = add(Sort::missed_label);
      difference.place.type = "another instruction";
      if (meant != kNoRow) difference.opcode = target_.table.rows[meant].name;
      return true;
    }
    if (is_refused) {
      add_undecodable();
      return true;
    }
    if (has_missed_label() || trial_.line.instructions != 1) return true;
    if (!compare_line_values(seen_, oracle_, trial_, out_) &&
        !compare_with_constraints(seen_, oracle_, trial_, out_))
      compare_alias();
    return true;
  }

 private:
  Difference& add(Sort sort) { return add_line(seen_, oracle_, trial_, sort, out_); }

  // A decode that the table contradicts says nothing of the assembler, and has its own finding.
  bool is_misread(const ReadBack& read) const {
    if (!read.ours.valid()) return false;
    if (read.status != ENCFUZZ_VALID) return true;
    const OracleFacts& reader = seen_.reader_of(oracle_);
    if (!reader.is_origin || read.opcode == kNone || target_.table.rows[read.ours.row].partial)
      return false;
    const auto operands = reader.own_operands(read.ours.operands);
    return reader.row_of_opcode[read.opcode] != read.ours.row ||
           (operands && !same_operands(*operands, read.operands));
  }

  bool is_synonym_of(const LineTwin& twin) const {
    if (twin.sort != LineTwin::Sort::synonym || !twin.reply.is_final()) return false;
    const RowId row = target_.decoder.decode(twin.reply.bytes).row;
    return row != kNoRow && allows(twin.synonyms->opcodes, target_.table.rows[row].name);
  }

  void compare_refusal() {
    if (reply_.message.empty() && seen_.answers[oracle_].explains_refusals == true) {
      add(Sort::mute_refusal);
      return;
    }
    for (const LineTwin& twin : trial_.twins) {
      const bool is_dot = twin.sort == LineTwin::Sort::label && row_with_label() != kNoRow;
      if (!is_dot && !is_synonym_of(twin)) continue;
      Difference& difference = add(Sort::needless_refusal);
      difference.place = {.type = is_dot ? "dot" : "synonym",
                          .name = is_dot ? "" : twin.instead.text};
      difference.expected.bytes = twin.reply.bytes;
      set_data(difference, Datum::of(trial_.written[twin.atom].text), Datum::of(twin.text));
      return;
    }
  }

  // Null unless the line is one instruction after such a word.
  const Encoding* written_prefix() const {
    const auto& prefixes = target_.profile.assembly.prefixes;
    if (trial_.line.instructions != 1 || trial_.written.size() < 2) return nullptr;
    const auto found = prefixes.find(trial_.written[0].text);
    return found == prefixes.end() ? nullptr : &found->second;
  }

  // A prefix may rightly change how all the rest reads, so only its own loss is a fault. Bytes that
  // have it, or that do not need it, are the same row with one more.
  void compare_prefix(const Encoding& prefix) {
    const RowId made = trial_.instructions[0].ours.row;
    const Encoding bytes = Encoding::of(prefix.followed_by(reply_.bytes).word, target_.max_length);
    const RowId meant = target_.decoder.decode(bytes).row;
    if (made == kNoRow || meant == kNoRow || meant == made ||
        Encoding::of(reply_.bytes.word, prefix.size) == prefix)
      return;
    Difference& difference = add(Sort::other_register);
    difference.opcode = target_.table.rows[meant].name;
    difference.place = {.type = "ignored prefix"};
    difference.relation = Relation::missing;
    difference.expected.datum = Datum::of(trial_.written[0].text);
  }

  // The relative row that the twin with a label assembles to, or kNoRow.
  RowId row_with_label() const {
    const LineTwin* twin = trial_.twin(LineTwin::Sort::label);
    const RowId row = twin != nullptr && twin->reply.is_final()
                          ? target_.decoder.decode(twin->reply.bytes).row
                          : kNoRow;
    return row != kNoRow && target_.labelled[row] != nullptr ? row : kNoRow;
  }

  bool has_lost_symbol() {
    const auto symbol = std::ranges::find(trial_.written, kSymbol, &Atom::text);
    const auto twin = std::ranges::find_if(trial_.twins, [](const LineTwin& each) {
      return each.sort == LineTwin::Sort::symbol && each.reply.is_final();
    });
    if (symbol == trial_.written.end() && twin == trial_.twins.end()) return false;
    Difference& difference = add(Sort::lost_symbol);
    difference.expected.datum = Datum::of(kSymbol);
    // The word may be a name that the assembler knows, and only the twin's a symbol.
    if (symbol == trial_.written.end()) difference.expected.text = twin->text;
    // The bytes may hold part of an address in memory, which no two runs have alike.
    difference.actual = {};
    const RowId row = trial_.row != kNoRow ? trial_.row : seen_.cases[trial_.index].row;
    if (row != kNoRow) difference.opcode = target_.table.rows[row].name;
    difference.place.field = format_of(target_.table, difference.opcode);
    return true;
  }

  void add_undecodable() {
    Difference& difference = add(Sort::undecodable);
    const size_t printer = seen_.oracles.printer();
    const std::vector<RoundTrip>& theirs = seen_.answers[printer].assembled;
    // An assembler that has no decoder of its own may know more than the one that stands in.
    if (!seen_.oracles[oracle_].gives_text() && !theirs.empty() && !reply_.warned &&
        theirs[trial_.index].is_refusal() &&
        target_.nearest_form(reply_.bytes.word, kNoRow).second == nullptr)
      difference.allowance = Allowance::undescribed;
  }

  // Where the bytes' instructions lead. It is empty unless the last is relative: a pair that builds
  // an address is beyond the profile.
  std::vector<int64_t> targets() const {
    std::vector<int64_t> all;
    uint64_t address = 0;
    for (const ReadBack& each : trial_.instructions) {
      const Profile::Relative* relative =
          each.ours.valid() ? target_.labelled[each.ours.row] : nullptr;
      if (relative == nullptr && trial_.line.instructions == 1) all.clear();
      const auto add_target = [&](int64_t number) {
        all.push_back(static_cast<int64_t>(target_of(*relative, address, each.length, number)));
      };
      if (relative != nullptr && relative->in_address) {
        const auto last = std::ranges::find(trial_.read.rbegin(), trial_.read.rend(),
                                            Atom::Type::number, &Atom::type);
        add_target(last == trial_.read.rend() ? 0 : last->value);
      } else if (relative != nullptr) {
        for (const size_t place : relative_places(target_.table, each.ours))
          add_target(each.ours.operands[place].number);
      }
      if (trial_.line.instructions > 1) break;
      address += each.length;
    }
    return all;
  }

  std::optional<int64_t> place_of_label(const Atom& atom) const {
    if (atom.instruction > 0 && trial_.instructions.size() != trial_.line.instructions)
      return std::nullopt;
    int64_t place = atom.value;
    for (const ReadBack& each : std::span(trial_.instructions).first(atom.instruction))
      place = wrapping_add(place, each.length);
    return place;
  }

  bool has_missed_label() {
    for (const Atom& atom : trial_.written) {
      const std::optional<int64_t> label =
          atom.type == Atom::Type::address ? place_of_label(atom) : std::nullopt;
      const std::vector<int64_t> reached = label ? targets() : std::vector<int64_t>{};
      const uint64_t known = low_bits(target_.profile.address_bits);
      const auto gap = [&](int64_t place) { return wrapping_sub(place, *label); };
      if (reached.empty() ||
          std::ranges::any_of(reached, [&](int64_t place) { return (gap(place) & known) == 0; }))
        continue;
      // Of two operands, the one that was not the label's is the further in its low bits.
      const int64_t nearest = std::ranges::min(
          reached, {}, [&](int64_t place) { return std::abs(static_cast<int8_t>(gap(place))); });
      Difference& difference = add(Sort::missed_label);
      difference.place = {.type = gap(nearest) > -kCoarsestStep && gap(nearest) < kCoarsestStep
                                      ? "misaligned"
                                      : "out of range",
                          .name = widest_number(target_.table, trial_.instructions.back().ours)};
      set_data(difference, Datum::of(*label), Datum::of(nearest));
      return true;
    }
    return false;
  }

  void compare_alias() {
    for (const LineTwin& twin : trial_.twins) {
      const bool is_printed = twin.sort == LineTwin::Sort::printed;
      const bool differs = is_printed
                               ? twin.reply.is_refusal() ||
                                     (twin.reply.is_final() && !trial_.reassembled.empty() &&
                                      text_of(trial_.reassembled) != text_of(trial_.instructions))
                               : is_synonym_of(twin) && twin.reply.bytes != reply_.bytes;
      // Whether it takes another's text is a matter between the two.
      if (!differs || (is_printed && (!seen_.oracles[oracle_].gives_text() ||
                                      same_atom(trial_.read[0], trial_.written[0]))))
        continue;
      Difference& difference = add(Sort::unstable_alias);
      difference.place = {.type = is_printed ? "alias" : "synonym",
                          .name = twin.reply.is_refusal()
                                      ? complaint_of(twin.reply.message)
                                      : widest_number(target_.table, trial_.instructions[0].ours)};
      difference.expected.bytes = twin.reply.bytes;
      difference.actual.datum = Datum::of(twin.text);
      if (twin.reply.is_refusal()) difference.message = twin.reply.message;
      return;
    }
  }

  const Observations& seen_;
  const Target& target_;
  size_t oracle_;
  const LineTrial& trial_;
  const Reply& reply_;
  Comparison& out_;
};

}  // namespace

bool warns_of_change(const Observations& seen, size_t oracle, size_t index) {
  const Answers& answers = seen.answers[oracle];
  const Reply& reply = answers.assembled[index];
  const auto trial = std::ranges::lower_bound(answers.lines, index, {}, &LineTrial::index);
  const LineTwin* printed = trial != answers.lines.end() && trial->index == index
                                ? trial->twin(LineTwin::Sort::printed)
                                : nullptr;
  return reply.warned && (printed == nullptr || printed->reply.message != reply.message);
}

Difference& add_line(const Observations& seen, size_t oracle, const LineTrial& trial, Sort sort,
                     Comparison& out) {
  const Reply& reply = seen.answers[oracle].assembled[trial.index];
  const Table& table = seen.target.table;
  Difference& difference = out.add(trial.index, oracle, sort);
  difference.expected.text = seen.cases[trial.index].input.text;
  difference.message = reply.message;
  difference.actual.bytes = reply.bytes;
  if (sort == Sort::forbidden ? reply.warned : warns_of_change(seen, oracle, trial.index))
    difference.allowance = Allowance::warned;
  if (trial.instructions.empty()) return difference;
  const ReadBack& first = trial.instructions[0];
  if (trial.instructions.back().length > 0) {
    difference.actual.length = reply.bytes.size;
    difference.actual.text = text_of(trial.instructions);
  }
  RowId row = first.ours.row;
  if (row == kNoRow && first.opcode != kNone)
    row = seen.reader_of(oracle).row_of_opcode[first.opcode];
  if (row == kNoRow) row = trial.row;
  if (row == kNoRow)
    row = seen.target.nearest_form(reply.bytes.word, seen.cases[trial.index].row).first;
  if (row != kNoRow) difference.opcode = difference.actual.opcode = table.rows[row].name;
  return difference;
}

std::vector<bool> faulted_lines(const Observations& seen, size_t oracle, const Comparison& out) {
  std::vector<bool> faulted(seen.cases.size());
  for (const Difference& difference : out.differences)
    if (difference.oracle == oracle && difference.index &&
        (difference.kind() == Kind::assemble || difference.sort == Sort::changed_number))
      faulted[*difference.index] = true;
  return faulted;
}

void compare_lines(const Observations& seen, size_t oracle, Comparison& out) {
  const std::vector<LineTrial>& trials = seen.answers[oracle].lines;
  if (trials.empty()) return;
  const std::vector<bool> faulted = faulted_lines(seen, oracle, out);
  for (const LineTrial& trial : trials)
    if (faulted[trial.index] || LineCase(seen, oracle, trial, out).run())
      out.ran(trial.index, oracle, Kind::assemble);
}

}  // namespace encfuzz
