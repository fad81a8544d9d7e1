#include "tables/import/tablegen/emitter_reader.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "tables/definition.h"
#include "tables/import/tablegen/record_forms.h"
#include "tables/io/text.h"

namespace encfuzz::tablegen {
namespace {

constexpr int64_t kMaxInstBits = 1024;

std::vector<std::string_view> words_in(std::string_view line) {
  return split(line, " \t\r,;:(){}[]=&|<>*.");
}

std::vector<int64_t> numbers_in(std::string_view line) {
  std::vector<int64_t> numbers;
  for (const std::string_view word : words_in(line))
    if (const auto number = parse_integer(word)) numbers.push_back(*number);
  return numbers;
}

// The code that some opcodes share, in one hardware mode.
struct Placements {
  std::map<int64_t, Init> bits;  // The variables' bits, by their places in `Inst`.
  std::map<int64_t, std::string> operands;
  std::string post_encoder;
};

class EmitterReader {
 public:
  explicit EmitterReader(Table& table) : table_(table), sets_(records_), forms_(table, sets_) {}

  Result<> read(std::string_view line) {
    if (done_ || line.empty()) return {};
    if (line.contains("uint64_t InstBits") && line.ends_with("{")) {
      array_ = &arrays_[std::string(mode_in(line))];
    } else if (line.starts_with("UINT64_C(") && array_ != nullptr) {
      const auto [numbers, name] = cut(line, "//");
      (*array_)[std::string(trim(name))] = numbers_in(numbers);
    } else if (line.starts_with("case ") && line.contains("= InstBits")) {
      if (const auto numbers = numbers_in(line); !numbers.empty())
        modes_[numbers[0]] = mode_in(cut(line, "=").second);
    } else if (line.starts_with("case ") && line.contains("::")) {
      if (has_body_) ENCFUZZ_CHECK(close());
      opcodes_.emplace_back(words_in(line).back());
      has_body_ = line.ends_with("{");
    } else if (line == "default:" && !opcodes_.empty()) {
      done_ = true;
      return close();
    } else if (has_body_) {
      return statement(line);
    }
    return {};
  }

  Result<> finish() {
    if (!done_ && !arrays_.empty()) return bad_input("the file breaks off");
    forms_.rank_forms();
    return {};
  }

 private:
  static std::string_view mode_in(std::string_view text) {
    const std::vector<std::string_view> words = words_in(cut(text, "InstBits_").second);
    return words.empty() || words[0] == "DefaultMode" ? "" : words[0];
  }

  // Puts the bits of the operand under `mask` that far to the left.
  Result<> place(uint64_t mask, int64_t shift) {
    for (int64_t bit = 0; bit < 64; ++bit) {
      if (((mask >> bit) & 1) == 0) continue;
      if (shift < -bit || shift >= kMaxInstBits) return bad_input("an operand lies outside Inst");
      code_.bits[bit + shift] = {.kind = Init::Kind::variable, .number = bit, .text = variable_};
    }
    return {};
  }

  Result<> statement(std::string_view line) {
    const std::vector<int64_t> numbers = numbers_in(line);
    const auto number = [&](size_t i) { return i < numbers.size() ? numbers[i] : 0; };
    const int64_t direction = line.contains(">>") ? -1 : 1;
    const auto distance = [&](size_t i) { return std::clamp<int64_t>(number(i), 0, kMaxInstBits); };
    if (line.starts_with("// op:")) {
      variable_ = trim(cut(line, ":").second);
      mask_ = shift_ = 0;
    } else if (line.starts_with("case ")) {
      open_modes_.push_back(modes_[number(0)]);
    } else if (line == "break;" && (!open_modes_.empty() || by_mode_.empty())) {
      if (open_modes_.empty()) open_modes_.emplace_back();
      for (const std::string& mode : std::exchange(open_modes_, {})) by_mode_[mode] = code_;
      code_ = {};
    } else if (line.contains("Fixups, STI)")) {
      code_.operands[number(0)] = variable_;
    } else if (line.contains("(MI, Value, STI)")) {
      code_.post_encoder = trim(cut(cut(line, "=").second, "(").first);
    } else if (line.starts_with("op &=")) {
      mask_ = number(0);
    } else if (line.starts_with("op <<=") || line.starts_with("op >>=")) {
      shift_ = direction * distance(0);
    } else if (line == "Value |= op;") {
      return place(mask_, shift_);
    } else if (line.starts_with("Value |=")) {
      return place(number(0), direction * distance(1));
    } else if (line.starts_with("Value.insertBits(op.extractBits") && distance(1) < 64) {
      return place(low_bits(std::min<int64_t>(distance(0), 64)) << distance(1),
                   distance(2) - distance(1));
    } else if (line.starts_with("Value") && !line.contains("InstBitsByHw")) {
      return bad_input("unknown statement '{}'", printable(line, 80));
    }
    return {};
  }

  Result<> add_form(Row& row, const std::string& mode, const Placements& placements) {
    const std::vector<int64_t>& words = arrays_[mode][row.name];
    Record record;
    record.fields["Size"] = {.kind = Init::Kind::number, .number = row.size};
    Init& inst = record.fields["Inst"] = {.kind = Init::Kind::list};
    for (const int64_t word : words)
      for (unsigned bit = 0; bit < 64; ++bit)
        inst.items.push_back({.kind = Init::Kind::number, .number = (word >> bit) & 1});
    for (const auto& [at, bit] : placements.bits)
      if (at < std::ssize(inst.items)) inst.items[at] = bit;
    // The emitter does not say how wide `Inst` is.
    const size_t least = row.size != 0 ? row.size * 8 : 64;
    while (inst.items.size() > least && inst.items.back().kind == Init::Kind::number &&
           !inst.items.back().is_set())
      inst.items.pop_back();

    RecordOperands operands;
    std::vector<std::string> names;
    const size_t count = table_.signatures[row.signature].operands.size();
    for (int64_t i = 0; std::cmp_less(i, count); ++i) {
      const auto name = placements.operands.find(i);
      names.push_back(name == placements.operands.end() ? "-" : name->second);
      operands.list.push_back({.names = {names.back()}});
    }
    Definition& definition = table_.definitions[row.name];
    if (count > 0) definition.fields.emplace(kOperandNames, fmt::to_string(fmt::join(names, " ")));
    if (!placements.post_encoder.empty())
      definition.fields.emplace("PostEncoderMethod", placements.post_encoder);
    return forms_.add_form(record, operands, row, mode);
  }

  Result<> close() {
    for (const std::string& opcode : opcodes_) {
      const RowId row = table_.row_index.find(opcode);
      if (row == kNoRow || table_.rows[row].signature == kNone)
        return bad_input("the descriptors lack {}, so the two files are of different sources",
                         printable(opcode, 60));
      for (const auto& [mode, placements] : by_mode_)
        ENCFUZZ_CHECK(add_form(table_.rows[row], mode, placements));
    }
    opcodes_.clear();
    by_mode_.clear();
    has_body_ = false;
    return {};
  }

  using Array = std::unordered_map<std::string, std::vector<int64_t>>;  // By opcode.

  Table& table_;
  Records records_;
  RegisterSets sets_;
  RecordForms forms_;
  std::map<std::string, Array> arrays_;  // By mode.
  Array* array_ = nullptr;
  std::map<int64_t, std::string> modes_;
  std::vector<std::string> opcodes_;
  std::map<std::string, Placements> by_mode_;
  std::vector<std::string> open_modes_;  // Those whose `case` the code is under.
  Placements code_;
  std::string variable_;
  int64_t mask_ = 0;
  int64_t shift_ = 0;
  bool has_body_ = false;
  bool done_ = false;
};

}  // namespace

Result<> read_emitter(TableSource source, Table& table) {
  EmitterReader reader(table);
  size_t line = 0;
  Result<> read;
  for (std::string_view rest = source.text; !rest.empty() && read; rest = cut(rest, "\n").second) {
    ++line;
    read = reader.read(trim(cut(rest, "\n").first));
  }
  if (read) read = reader.finish();
  if (!read) return bad_input("{}:{}: {}", source.name, line, read.error().message);
  return {};
}

}  // namespace encfuzz::tablegen
