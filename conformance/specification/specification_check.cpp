#include "conformance/specification/specification_check.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "conformance/checks/checks.h"
#include "tables/table_writer.h"
#include "tables/text.h"
#include "tables/value_text.h"

namespace encfuzz {
namespace {

using Naming = Specification::Naming;
using Outcome = Standing::Outcome;

// As the peer check has it, so that the same rules apply.
constexpr std::string_view kRefuses = "refuses an instruction";
constexpr std::string_view kOtherLength = "gives another length than the specification";
constexpr std::string_view kOtherMnemonic = "gives another mnemonic than the specification";

bool is_disagreement(const Mismatch& mismatch) {
  return (mismatch.stage == "table" || mismatch.stage == "decode") &&
         (mismatch.kind == Kind::validity || mismatch.kind == Kind::length ||
          mismatch.kind == Kind::decode);
}

// A specification says nothing of text, or of an instruction inside a block.
bool is_plain_bytes(const Input& input) {
  return input.lead == 0 && input.text.empty() && input.bytes.size > 0;
}

// Whether the target's table fails to tell the two apart as instructions.
bool decodes_alike(const Target& target, const Word& first, const Word& second) {
  const Instruction a = target.decoder.decode({kMaxBytes, first});
  const Instruction b = target.decoder.decode({kMaxBytes, second});
  return !a.valid() || !b.valid() || (a.row == b.row && same_operands(a.operands, b.operands));
}

}  // namespace

SpecificationCheck::SpecificationCheck(const Specification& specification, Batch& batch,
                                       Triage& triage)
    : specification_(specification), batch_(batch), triage_(triage), specified_(Oracle::kLaneSize) {
  surveys_.reserve(batch.panel.parties.size());
  for (size_t party = 0; party < batch.panel.parties.size(); ++party)
    surveys_.emplace_back(specification, batch, party);
}

void SpecificationCheck::forget() {
  for (Survey& survey : surveys_) survey.forget();
}

bool SpecificationCheck::is_outside(size_t index) const {
  return specification_.complete && !specified_[index].valid() &&
         specification_.rows_with(batch_.cases[index].input.bytes.word).empty();
}

bool SpecificationCheck::fits_some_row(const Reading& reading, const Word& word) const {
  return std::ranges::any_of(specification_.rows_with(word), [&](RowId row) {
    return reading.naming(specification_, row) != Naming::other &&
           (specification_.length_in(row, word) == 0 ||
            has_length(specification_, row, batch_.target, word, reading.item.length));
  });
}

bool SpecificationCheck::contradicts_party(size_t party, size_t index) {
  const Reading reading = reading_of(batch_, party, kDecodedLane, index);
  const RowId row = specified_[index].row;
  if (row == kNoRow) return is_valid(reading.item) && is_outside(index);
  if (reading.item.status == ENCFUZZ_REFUSED)
    return specification_.exact || !surveys_[party].standing(row).has_row();
  if (!is_valid(reading.item) || fits_some_row(reading, batch_.cases[index].input.bytes.word))
    return false;
  // A source without conditions may not know of a longer form, nor any of every alias.
  return reading.naming(specification_, row) == Naming::other
             ? specification_.is_instruction(reading.mnemonic())
             : specification_.exact || reading.item.length < specified_[index].length;
}

bool SpecificationCheck::contradicts_table(size_t index) const {
  const Instruction& ours = batch_.ours[index];
  if (!specified_[index].valid()) return ours.valid() && is_outside(index);
  return specification_.exact && ours.length != specified_[index].length;
}

void SpecificationCheck::arbitrate() {
  for (size_t i = 0; i < batch_.cases.size(); ++i) {
    const Input& input = batch_.cases[i].input;
    specification_.decoder.decode(is_plain_bytes(input) ? input.bytes : Encoding{}, specified_[i]);
  }
  for (Mismatch& mismatch : batch_.mismatches) {
    if (!is_disagreement(mismatch) || !is_fault(mismatch.grade) ||
        !is_plain_bytes(batch_.cases[mismatch.index].input))
      continue;
    const bool with_table = mismatch.stage == "table";
    const bool party_wrong = contradicts_party(mismatch.party, mismatch.index);
    const bool other_wrong = with_table ? contradicts_table(mismatch.index)
                                        : contradicts_party(batch_.panel.reference, mismatch.index);
    if (party_wrong == other_wrong) continue;
    const Blame other = with_table ? Blame::table : Blame::reference;
    mismatch.blame = party_wrong ? Blame::party : other;
    mismatch.evidence = specification_.evidence;
  }
}

void SpecificationCheck::run() {
  // By case and party: whether a mismatch has this party as its suspect, or among them.
  const size_t parties = batch_.panel.parties.size();
  std::vector<bool> shown(batch_.cases.size() * parties);
  for (const Mismatch& mismatch : batch_.mismatches) {
    if (!is_disagreement(mismatch) ||
        (mismatch.grade == Grade::unpredictable && mismatch.stage == "table"))
      continue;
    shown[(mismatch.index * parties) + mismatch.party] = true;
    if (mismatch.blame == Blame::reference && batch_.panel.reference != kNone)
      shown[(mismatch.index * parties) + batch_.panel.reference] = true;
  }
  for (size_t i = 0; i < batch_.cases.size(); ++i) {
    const Case& each = batch_.cases[i];
    if (!is_plain_bytes(each.input)) continue;
    std::vector<RowId> rows;
    if (each.whole_row && specified_[i].valid())
      rows = specification_.rows_with(each.input.bytes.word);
    for (size_t party = 0; party < parties; ++party) {
      const Item& item = batch_.decoded(party, i);
      if (item.status == ENCFUZZ_NOT_CHECKED || shown[(i * parties) + party]) continue;
      check_case(party, i);
      // Beside the other checks, a source speaks only of the row that is in question.
      for (const RowId row : rows)
        if (batch_.panel.only_specifications ||
            (item.status != ENCFUZZ_CRASHED && row == specified_[i].row))
          check_row(party, i, row);
    }
  }
}

void SpecificationCheck::check_case(size_t party, size_t index) {
  const Reading reading = reading_of(batch_, party, kDecodedLane, index);
  const Item& item = reading.item;
  // A soft failure says that the encoding is unpredictable, and leaves it the same instruction.
  if (item.status == ENCFUZZ_SOFT_FAIL && specified_[index].valid()) {
    batch_.ran(index, party, Kind::validity);
    return check_decode({party, index, specified_[index].row, batch_.cases[index].input.bytes.word,
                         item.length, item.text},
                        reading);
  }
  if (!is_valid(item) && item.status != ENCFUZZ_REFUSED) return;
  if (specified_[index].valid() || specification_.complete)
    batch_.ran(index, party, Kind::validity);
  const Subject subject{party,
                        index,
                        specified_[index].row,
                        batch_.cases[index].input.bytes.word,
                        is_valid(item) ? item.length : 0U,
                        is_valid(item) ? item.text : ""};
  if (subject.row == kNoRow) {
    if (is_valid(item) && is_outside(index) && !note_foreign(subject))
      report(subject, Kind::validity, Grade::medium, "",
             "accepts bytes that the specification lacks");
  } else if (is_valid(item)) {
    check_decode(subject, reading);
  } else {
    check_refusal(subject);
  }
}

// Notes it if the target's table has the word in an extension that the source is too old for.
bool SpecificationCheck::note_foreign(const Subject& subject) {
  const RowId own = batch_.ours[subject.index].row;
  const std::string_view feature =
      own == kNoRow ? "" : specification_.foreign_feature(batch_.target.table.rows[own]);
  if (!feature.empty())
    report(subject, Kind::validity, Grade::skew, feature,
           "has an extension that the specification lacks");
  return !feature.empty();
}

void SpecificationCheck::check_refusal(const Subject& subject) {
  const Instruction& ours = batch_.ours[subject.index];
  // The target's table fills in the conditions, but is no witness against its own origin.
  const bool is_valid =
      specification_.exact || (ours.valid() && !batch_.target.table.rows[ours.row].partial &&
                               batch_.party(subject.party).name != batch_.target.table.origin);
  if (!is_valid && !batch_.panel.only_specifications) return;
  Survey& survey = surveys_[subject.party];
  if (!survey.standing(subject.row).has_row() || !survey.missing_feature(subject.row).empty())
    return;
  report(subject, Kind::validity, is_valid ? Grade::medium : Grade::table_gap, "",
         is_valid ? kRefuses : "refuses encodings on which the specification has no condition");
}

// A back end's C++ may turn an encoding into another opcode, of which TableGen shows nothing.
bool SpecificationCheck::is_redirected(size_t index, const Reading& reading) const {
  const Instruction& ours = batch_.ours[index];
  if (!specification_.names_opcodes || !ours.valid()) return false;
  const RowId row = specification_.table.row_index.find(batch_.target.table.rows[ours.row].name);
  return row != kNoRow && reading.naming(specification_, row) != Naming::other;
}

void SpecificationCheck::check_decode(const Subject& subject, const Reading& reading) {
  const Instruction& specified = specified_[subject.index];
  const Naming naming = reading.naming(specification_, subject.row);
  if (naming != Naming::other &&
      has_length(specification_, subject.row, batch_.target, subject.word, subject.length)) {
    if (!specification_.exact || !reading.party.has_opcodes() || naming != Naming::own) return;
    if (const Field* field = missing_operand(specification_.table, specified, reading))
      report(
          subject, Kind::decode, Grade::high, field->name,
          "gives another operand than the specification",
          fmt::format(
              " {}",
              fmt::join(format_operands(specified.operands, specification_.table.registers), " ")));
    return;
  }
  // A row that the party never gets right is reported as a whole.
  if (fits_some_row(reading, subject.word) ||
      !surveys_[subject.party].standing(subject.row).has_row() || note_foreign(subject))
    return;
  if (naming != Naming::other) {
    if (specification_.exact || subject.length < specified.length ||
        batch_.ours[subject.index].length == specified.length) {
      report(subject, Kind::length, Grade::high, "", kOtherLength);
    } else if (batch_.panel.only_specifications) {
      report(subject, Kind::length, Grade::table_gap, "",
             "has longer forms that the specification does not describe");
    }
  } else if (is_redirected(subject.index, reading)) {
    report(subject, Kind::decode, Grade::table_gap, "",
           "turns some encodings into another of the specification's opcodes");
  } else if (reading.party.has_opcodes() || specification_.is_instruction(reading.mnemonic())) {
    report(subject, Kind::decode, Grade::high, specification_.mnemonic_of(subject.row),
           kOtherMnemonic);
  } else {
    report(subject, Kind::decode, Grade::convention, "",
           "prints what may be an alias that the specification lacks");
  }
}

void SpecificationCheck::check_row(size_t party, size_t index, RowId row) {
  Survey& survey = surveys_[party];
  const Standing& standing = survey.standing(row);
  const Subject subject{party, index, row, standing.word, standing.length, standing.text};
  if (standing.outcome == Outcome::unanswered) return;
  if (standing.outcome == Outcome::other_length) {
    report(subject, Kind::length, Grade::high, "", kOtherLength);
  } else if (const std::string_view feature = survey.missing_feature(row);
             !feature.empty() && standing.outcome != Outcome::other_mnemonic) {
    report(subject, Kind::validity, Grade::skew, feature, "lacks an extension");
  } else if (standing.has_row()) {
    check_fields(party, index, row);
  } else if (survey.is_of_another_mode(row)) {
    report(subject, Kind::validity, Grade::skew, "",
           "has an opcode only in another mode, or with other features");
  } else if (standing.outcome == Outcome::refused) {
    report(subject, Kind::validity, Grade::medium, "every encoding", kRefuses);
  } else if (standing.outcome == Outcome::other_row &&
             specification_.may_read_as(row, standing.other_row)) {
    report(subject, Kind::decode, Grade::convention, "",
           "reads a row as a wider or narrower one that has the same encodings");
  } else {
    report(subject, Kind::decode, Grade::high, specification_.mnemonic_of(row), kOtherMnemonic);
  }
}

void SpecificationCheck::check_fields(size_t party, size_t index, RowId row) {
  const Table& table = specification_.table;
  for (const IdleField& field : surveys_[party].idle_fields(row)) {
    if (!field.ignored.any()) continue;
    const unsigned size = specification_.length_in(row, field.example);
    const bool is_shared = std::ranges::all_of(field.ignored.positions(), [&](uint8_t bit) {
      return decodes_alike(batch_.target, field.example, field.example.flipped(bit));
    });
    report({party, index, row, field.example, size, ""}, Kind::decode, Grade::high, field.name,
           fmt::format("ignores {}a field{}", field.whole ? "" : "some bits of ",
                       is_shared ? ", as the target's table does" : ""),
           fmt::format(", and bits {} change nothing",
                       format_bits(BitField(field.ignored.positions()), table.units, size)));
  }
}

void SpecificationCheck::report(const Subject& subject, Kind kind, Grade grade,
                                std::string_view operand, std::string_view shape,
                                std::string_view remark) {
  const Table& own = batch_.target.table;
  const bool specified = subject.row != kNoRow;
  const unsigned size = specified ? specification_.length_in(subject.row, subject.word) : 0;
  const auto sized = [&](std::string_view text, unsigned length) {
    return kind == Kind::length ? fmt::format("{} ({} bytes)", in_quotes(text), length)
                                : in_quotes(text);
  };
  const std::string name = specified ? specification_.table.rows[subject.row].name : "";
  const std::string_view mnemonic = specified ? specification_.mnemonic_of(subject.row) : "";
  std::string detail =
      fmt::format("{} has {}{}", specification_.name,
                  specified ? sized(mnemonic.empty() ? name : mnemonic, size) : "nothing", remark);
  if (subject.length == 0) detail.insert(0, "nothing; ");
  if (!subject.text.empty()) detail.insert(0, sized(subject.text, subject.length) + "; ");

  const Instruction ours = batch_.target.decoder.decode({kMaxBytes, subject.word});
  const unsigned read = std::max({size, subject.length, unsigned{ours.length}});
  Mismatch mismatch{.kind = kind,
                    .grade = grade,
                    .party = subject.party,
                    .stage = specification_.table.origin,
                    .operand = std::string(operand),
                    .shape = std::string(shape),
                    .detail = std::move(detail),
                    .blame = grade == Grade::table_gap ? Blame::table : Blame::party,
                    .evidence = "the specification owes nothing to the oracle",
                    .seeded = batch_.cases[subject.index].seeded,
                    .input = {.bytes = Encoding::of(subject.word, read)},
                    .opcode = name,
                    .text = subject.text};
  // Rules may know the instruction by the specification's name or by the target's.
  triage_.apply(mismatch);
  if (mismatch.rule == kNone && ours.valid()) {
    mismatch.opcode = own.rows[ours.row].name;
    mismatch.row = ours.row;
    triage_.apply(mismatch);
  }
  if (specified) mismatch.opcode = name;
  if (mismatch.opcode.empty() && !subject.text.empty())
    mismatch.opcode = fmt::format(
        "({})", printable(subject.text.substr(0, subject.text.find_first_of(" \t.")), 40));
  batch_.report(subject.index, std::move(mismatch));
}

}  // namespace encfuzz
