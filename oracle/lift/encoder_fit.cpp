#include "oracle/lift/encoder_fit.h"

#include <bit>
#include <map>

#include "oracle/lift/simplify.h"

namespace encfuzz {
namespace {

constexpr unsigned kNumberBits = 32;
constexpr int64_t kLiteralProbe = 0x1a3c5e71;

// Those that can be results come first, since a narrow field cuts the others' codes short.
std::vector<Value> registers_of(const Table& description, uint32_t opcode, size_t operand,
                                const StandIns& stand_ins) {
  const Signature& signature = description.signatures[description.rows[opcode].signature];
  std::vector<Value> values;
  if (signature.operands[operand].register_class == kNone) return values;
  const std::vector<RegisterId>& members =
      description.classes[signature.operands[operand].register_class].members;
  for (const RegisterId id : members)
    if (stand_ins.results[id] != kNone) values.push_back(Value::reg(stand_ins.results[id]));
  for (const RegisterId id : members)
    if (operand >= signature.defs && stand_ins.results[id] == kNone &&
        stand_ins.sources[id] != kNone)
      values.push_back(Value::reg(stand_ins.sources[id]));
  return values;
}

// The numbers that a field for registers may also have codes for.
std::vector<Value> likely_constants() {
  std::vector<Value> values;
  for (int64_t number = -16; number <= 64; ++number) values.push_back(Value::imm(number));
  for (const double real : {0.5, -0.5, 1.0, -1.0, 2.0, -2.0, 4.0, -4.0}) {
    values.push_back(Value::imm(std::bit_cast<uint32_t>(static_cast<float>(real))));
    values.push_back(Value::imm(std::bit_cast<int64_t>(real)));
  }
  return values;
}

class EncoderFit {
 public:
  EncoderFit(Oracle& oracle, const Table& description, uint32_t opcode, const StandIns& stand_ins)
      : oracle_(oracle),
        description_(description),
        opcode_(opcode),
        stand_ins_(stand_ins),
        declared_(description.signatures[description.rows[opcode].signature].operands),
        plain_(plainest_operands(description, opcode, stand_ins)) {}

  std::optional<DraftForm> run() {
    base_ = encode(kNone, std::array{Value::imm(0)})[0];
    if (base_.size == 0 || base_.size > kMaxBytes - kLiteralSize) return std::nullopt;
    DraftForm form{.size = base_.size, .exemplar = base_.word};
    form.fields.resize(plain_.size());
    for (size_t i = 0; i < plain_.size(); ++i) {
      form.fields[i].type.entries = {plain_[i]};
      if (declared_[i].tied_to < i) continue;
      if (plain_[i].is_reg()) fit_register(i, form.fields[i]);
      if (!plain_[i].is_reg()) claim_number_bits(i);
    }
    for (size_t i = 0; i < plain_.size(); ++i) {
      if (!plain_[i].is_reg()) fit_number(i, form.fields[i]);
      if (declared_[i].tied_to < i) form.fields[i] = form.fields[declared_[i].tied_to];
    }
    form.mask = Word::of_size(form.size);
    for (const DraftField& field : form.fields) form.mask &= ~field.bits.mask();
    form.value = base_.word & form.mask;
    simplify(form);
    return form;
  }

 private:
  using Claim = std::pair<unsigned, size_t>;  // A bit of a number, and its operand.

  // The bytes for each value of one operand, and of those tied to it; empty where there are none.
  std::vector<Encoding> encode(size_t operand, std::span<const Value> values) {
    std::vector<Encoding> all;
    for (size_t first = 0; first < values.size(); first += Oracle::kLaneSize) {
      const auto items = oracle_.lane(0).first(std::min(Oracle::kLaneSize, values.size() - first));
      for (size_t n = 0; n < items.size(); ++n) {
        Operands operands = plain_;
        for (size_t i = 0; i < operands.size() && operand != kNone; ++i)
          if (i == operand || declared_[i].tied_to == operand) operands[i] = values[first + n];
        ask_about(items[n], opcode_, operands);
      }
      oracle_.run(ENCFUZZ_ENCODE, items);
      for (const Item& item : items) all.push_back(is_valid(item) ? bytes_of(item) : Encoding{});
    }
    return all;
  }

  void fit_register(size_t operand, DraftField& field) {
    std::vector<Value> values = registers_of(description_, opcode_, operand, stand_ins_);
    std::vector<Encoding> bytes = encode(operand, values);
    if (declared_[operand].type.starts_with("target")) add_numbers(operand, values, bytes);
    Word bits;
    for (const Encoding& each : bytes)
      if (each.size == base_.size) bits |= each.word ^ base_.word;
    if (bits.count() > kMaxLookupBits) return;
    register_bits_ |= bits;
    field.bits = BitField(bits.positions());
    field.type.entries.assign(size_t{1} << bits.count(), Value::excluded());
    // Where several registers have one code, it stands for the class's first.
    for (size_t i = values.size(); i-- > 0;)
      if (bytes[i].size == base_.size)
        field.type.entries[field.bits.get(bytes[i].word)] = values[i];
  }

  // A number without a code of its own gets the one that announces a literal word, whether or not
  // the instruction has room for one.
  void add_numbers(size_t operand, std::vector<Value>& values, std::vector<Encoding>& bytes) {
    const Encoding probe = encode(operand, std::array{Value::imm(kLiteralProbe)})[0];
    const Encoding head = Encoding::of(probe.word, base_.size);
    if (probe.size == 0) return;
    const std::vector<Value> constants = likely_constants();
    const std::vector<Encoding> coded = encode(operand, constants);
    for (size_t i = 0; i < constants.size(); ++i) {
      if (coded[i].size != base_.size || coded[i] == head) continue;
      values.push_back(constants[i]);
      bytes.push_back(coded[i]);
    }
    if (probe != head.followed_by(Encoding::of(Word{{kLiteralProbe}}, kLiteralSize))) return;
    values.push_back({static_cast<int64_t>(LiteralMode::zero_extended), Value::Kind::literal});
    bytes.push_back(head);
  }

  // An encoder may not mask a number, whose high bits then spill into the next field. So a bit
  // belongs to the operand in which it has the lowest weight.
  void claim_number_bits(size_t operand) {
    std::vector<Value> values;
    values.reserve(kNumberBits);
    for (unsigned bit = 0; bit < kNumberBits; ++bit)
      values.push_back(Value::imm(int64_t{1} << bit));
    const std::vector<Encoding> bytes = encode(operand, values);
    for (unsigned bit = 0; bit < kNumberBits; ++bit) {
      const Word changed = bytes[bit].word ^ base_.word;
      if (bytes[bit].size != base_.size || changed.count() != 1) continue;
      const Claim claim{bit, operand};
      claims_.emplace_back(claim, changed.positions()[0]);
      auto& owner = owners_.try_emplace(changed.positions()[0], claim).first->second;
      owner = std::min(owner, claim);
    }
  }

  void fit_number(size_t operand, DraftField& field) const {
    std::map<unsigned, uint8_t> places;
    for (const auto& [place, owner] : owners_)
      if (owner.second == operand && !register_bits_.bit(place)) places[owner.first] = place;
    // Once it has reached another's bit, all that follows is a spill too.
    unsigned limit = kNumberBits;
    for (const auto& [claim, place] : claims_)
      if (claim.second == operand && (register_bits_.bit(place) || owners_.at(place) != claim))
        limit = std::min(limit, claim.first);
    std::vector<uint8_t> positions;
    for (const auto& [bit, place] : places) {
      if (bit >= limit) break;
      const int64_t weight = int64_t{1} << bit;
      positions.push_back(place);
      field.type.weights.push_back(base_.word.bit(place) ? -weight : weight);
      if (base_.word.bit(place)) field.type.entries[0].number += weight;
    }
    field.bits = BitField(std::move(positions));
  }

  Oracle& oracle_;
  const Table& description_;
  uint32_t opcode_;
  const StandIns& stand_ins_;
  const std::vector<OperandInfo>& declared_;
  Operands plain_;
  Encoding base_;
  Word register_bits_;
  std::vector<std::pair<Claim, uint8_t>> claims_;  // With the place that each changes.
  std::map<uint8_t, Claim> owners_;
};

}  // namespace

Operands plainest_operands(const Table& description, uint32_t opcode, const StandIns& stand_ins) {
  Operands operands;
  for (const OperandInfo& info :
       description.signatures[description.rows[opcode].signature].operands) {
    const std::vector<Value> registers =
        registers_of(description, opcode, operands.size(), stand_ins);
    if (info.tied_to < operands.size()) {
      operands.push_back(operands[info.tied_to]);
    } else {
      operands.push_back(registers.empty() ? Value::imm(0) : registers[0]);
    }
  }
  return operands;
}

std::optional<DraftForm> fit_by_encoder(Oracle& oracle, const Table& description, uint32_t opcode,
                                        const StandIns& stand_ins) {
  return EncoderFit(oracle, description, opcode, stand_ins).run();
}

}  // namespace encfuzz
