// Operand values, and an instruction as a row with its operands.
#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>
#include <span>

namespace encfuzz {

using RegisterId = uint32_t;
using RowId = uint32_t;

inline constexpr RegisterId kNoRegister = 0;
inline constexpr RowId kNoRow = ~RowId{0};
inline constexpr unsigned kMaxOperands = 40;

inline bool contains(std::span<const RegisterId> ids, RegisterId id) {
  return std::ranges::find(ids, id) != ids.end();
}

struct Value {
  // Each is a bit of its own, so that the decoder can gather them without a branch.
  enum class Kind : uint8_t {
    reg = 0,
    imm = 1,
    literal = 2,   // A number held in the literal word. In a type's entry, a LiteralMode.
    list = 4,      // In a type's entry only: an index into its lists.
    excluded = 8,  // In a type's entry only: the row does not have this field value.
  };
  int64_t number;
  Kind kind;

  static constexpr Value reg(RegisterId id) { return {id, Kind::reg}; }
  static constexpr Value imm(int64_t number) { return {number, Kind::imm}; }
  static constexpr Value excluded() { return {0, Kind::excluded}; }
  bool is_reg() const { return kind == Kind::reg; }
  bool is_number() const { return kind == Kind::imm || kind == Kind::literal; }

  friend auto operator<=>(const Value&, const Value&) = default;
};

// Equal as operands: where a number is stored is a matter of encoding.
inline bool same_operand(const Value& a, const Value& b) {
  return a.number == b.number && a.is_reg() == b.is_reg();
}

// Operands without allocation. Slots past the size are left uninitialised, for the decoder's speed.
class Operands {
 public:
  Operands() {}  // NOLINT(modernize-use-equals-default): `= default` would zero the slots.
  explicit Operands(std::span<const Value> values) { assign(values); }
  Operands(const Operands& other) { assign(other); }
  Operands& operator=(const Operands& other) {
    if (this != &other) assign(other);
    return *this;
  }
  ~Operands() = default;

  void push_back(const Value& value) {
    if (size_ < kMaxOperands) values_[size_++] = value;
  }
  void resize(size_t size) { size_ = size; }
  size_t size() const { return size_; }
  Value& operator[](size_t i) { return values_[i]; }
  const Value& operator[](size_t i) const { return values_[i]; }
  const Value* begin() const { return values_.data(); }
  const Value* end() const { return values_.data() + size_; }

 private:
  void assign(std::span<const Value> values) {
    size_ = std::min<size_t>(values.size(), kMaxOperands);
    std::copy_n(values.begin(), size_, values_.begin());
  }

  size_t size_ = 0;
  std::array<Value, kMaxOperands> values_;
};

inline bool same_operands(std::span<const Value> a, std::span<const Value> b) {
  return std::ranges::equal(a, b, same_operand);
}

struct Instruction {
  RowId row = kNoRow;
  uint16_t form = 0;
  uint8_t length = 0;
  Operands operands;

  bool valid() const { return row != kNoRow; }
};

}  // namespace encfuzz
