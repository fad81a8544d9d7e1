// assemble: operands that the profile, the descriptor, the decoder, the table or a witness forbids
// are refused.
#include <algorithm>

#include "conformance/compare/comparison.h"
#include "conformance/observe/specification.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

// Who forbids it, and what.
struct Ban {
  Place place;
  std::string reason = {};
};

// Of the first register of a tuple, and without a generation's ending.
std::pair<std::string_view, int64_t> bank_and_number(std::string_view name) {
  const auto [bank, number] =
      NumberedName::of(name.substr(0, name.find('_', name.find_first_of("0123456789"))));
  return {bank, number.value_or(0)};
}

std::optional<Ban> ban_by_profile(const Target& target, const Instruction& ours) {
  if (!ours.valid()) return std::nullopt;
  for (const Profile::Apart& apart : target.profile.assembly.aparts) {
    const std::string& opcode = target.table.rows[ours.row].name;
    if (!matches_any_glob(apart.opcodes, opcode) || matches_any_glob(apart.except_opcodes, opcode))
      continue;
    const auto register_at = [&](int64_t place) {
      const size_t at = place > 0 ? place - 1 : ours.operands.size() + place;
      const bool is_register = at < ours.operands.size() && ours.operands[at].is_reg() &&
                               ours.operands[at].number != kNoRegister;
      return bank_and_number(
          is_register ? std::string_view(target.table.registers.name(ours.operands[at].number))
                      : "");
    };
    const auto [bank, first] = register_at(apart.operands[0]);
    const int64_t last = apart.onwards ? std::ssize(ours.operands) : apart.operands[1];
    for (int64_t place = apart.operands[1]; place <= last && place != 0; ++place)
      if (const auto [other_bank, other] = register_at(place);
          !bank.empty() && bank == other_bank &&
          (apart.modulo > 0 ? (other - first) % apart.modulo == 0
                            : other >= first && other < first + apart.registers))
        return Ban{{.type = "overlap", .name = apart.reason}, apart.reason};
  }
  return std::nullopt;
}

bool overlap(const Table& description, RegisterId a, RegisterId b) {
  const auto parts_of = [&](const RegisterId& id) {
    const auto parts = description.parts.find(id);
    return parts == description.parts.end() ? std::span(&id, 1) : std::span(parts->second);
  };
  return std::ranges::find_first_of(parts_of(a), parts_of(b)) != parts_of(a).end();
}

std::optional<Ban> ban_by_descriptor(const Table& description, const ReadBack& read) {
  if (read.opcode == kNone || description.rows[read.opcode].signature == kNone) return std::nullopt;
  const Signature& signature = description.signatures[description.rows[read.opcode].signature];
  const size_t count = std::min(signature.operands.size(), read.operands.size());
  for (size_t result = 0; result < count; ++result) {
    const OperandInfo& declared = signature.operands[result];
    if (!declared.early_clobber || !read.operands[result].is_reg()) continue;
    for (size_t source = 0; source < count; ++source)
      if (const Value& value = read.operands[source];
          source != result && signature.operands[source].tied_to != result && value.is_reg() &&
          value.number != kNoRegister &&
          overlap(description, read.operands[result].number, value.number))
        return Ban{{.type = "early-clobber",
                    .name = declared.register_class == kNone
                                ? ""
                                : description.classes[declared.register_class].name,
                    .operand = static_cast<int>(source)},
                   description.registers.name(value.number)};
  }
  return std::nullopt;
}

// What stands out in a line: a register with a name of its own, or one that it has twice.
std::string oddity_of(std::span<const Atom> atoms) {
  std::string oddity;
  for (const Atom& atom : atoms) {
    if (atom.type != Atom::Type::reg) continue;
    if (std::ranges::count(atoms, atom.stem(), &Atom::stem) > 1) return "one register twice";
    if (!without_numbers(atom.stem()).ends_with('#') && oddity.empty()) oddity = atom.stem();
  }
  return oddity;
}

std::optional<Ban> ban_by_encoding(const Observations& seen, size_t oracle,
                                   const LineTrial& trial) {
  const ReadBack& read = trial.instructions[0];
  const OracleFacts& reader = seen.reader_of(oracle);
  if (read.status != ENCFUZZ_VALID)
    return Ban{{.type = read.status == ENCFUZZ_SOFT_FAIL ? "unpredictable" : "invalid",
                .name = oddity_of(trial.read)}};
  const RowId row = read.opcode == kNone ? kNoRow : reader.row_of_opcode[read.opcode];
  if (const Row* own = row == kNoRow ? nullptr : &seen.target.table.rows[row];
      !read.ours.valid() && own != nullptr && !own->partial && !own->forms.empty() &&
      !reader.is_older)
    return Ban{{.type = "table", .name = oddity_of(trial.read)}};
  const Encoding& bytes = seen.answers[oracle].assembled[trial.index].bytes;
  for (const auto& witness : seen.witnesses)
    if (witness->exact && !witness->decoder.decode(bytes).valid() &&
        (!witness->rows_with(bytes.word).empty() ||
         (witness->complete && row != kNoRow &&
          witness->foreign_feature(seen.target.table.rows[row]).empty())))
      return Ban{{.type = "witness", .name = oddity_of(trial.read)}, witness->name};
  return std::nullopt;
}

}  // namespace

bool compare_with_constraints(const Observations& seen, size_t oracle, const LineTrial& trial,
                              Comparison& out) {
  if (trial.instructions.size() != 1) return false;
  const ReadBack& read = trial.instructions[0];
  std::optional<Ban> ban = ban_by_profile(seen.target, read.ours);
  if (!ban) ban = ban_by_descriptor(seen.reader_of(oracle).description, read);
  if (!ban) ban = ban_by_encoding(seen, oracle, trial);
  if (!ban) return false;
  Difference& difference = add_line(seen, oracle, trial, Sort::forbidden, out);
  difference.place = std::move(ban->place);
  if (difference.place.type != "overlap")
    difference.place.field = format_of(seen.target.table, difference.opcode);
  difference.expected.datum = Datum::of(ban->reason);
  return true;
}

}  // namespace encfuzz
