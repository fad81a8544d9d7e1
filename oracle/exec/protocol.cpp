#include "oracle/exec/protocol.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "oracle/oracle_name.h"
#include "tables/format/value_text.h"
#include "tables/hex.h"
#include "tables/io/spelling.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

using Message = nlohmann::json;

// JavaScript would round a larger number.
constexpr uint64_t kMaxExactNumber = (uint64_t{1} << 53) - 1;

// What a program gets wrong about one key.
struct WrongKey {
  const char* key;
  const char* wanted;
};

const Message* find_key(const Message& message, const char* key) {
  const auto found = message.find(key);
  return found == message.end() || found->is_null() ? nullptr : &*found;
}

std::string_view string_at(const Message& message, const char* key) {
  const Message* value = find_key(message, key);
  if (value != nullptr && !value->is_string()) throw WrongKey{key, "string"};
  return value == nullptr ? std::string_view() : value->get_ref<const std::string&>();
}

std::span<const Message> list_at(const Message& message, const char* key, size_t limit) {
  const Message* value = find_key(message, key);
  if (value == nullptr) return {};
  if (!value->is_array() || value->size() > limit) throw WrongKey{key, "short list"};
  return value->get_ref<const Message::array_t&>();
}

Value value_in(const Message& entry, const char* key, const Registers& registers) {
  if (entry.is_number_integer()) return Value::imm(entry.get<int64_t>());
  if (entry.is_string())
    if (const Result<Value> value = parse_operand(entry.get_ref<const std::string&>(), registers))
      return *value;
  throw WrongKey{key, "list of numbers and the table's registers"};
}

uint8_t read_registers(const Message& answer, const char* key, const Registers& registers,
                       std::span<uint16_t> ids) {
  uint8_t count = 0;
  for (const Message& entry : list_at(answer, key, ids.size())) {
    const Value value = value_in(entry, key, registers);
    if (!value.is_reg()) throw WrongKey{key, "list of the table's registers"};
    ids[count++] = value.number;
  }
  return count;
}

void read_effects(const Message& answer, const Registers& registers, Item& item) {
  item.read_count = read_registers(answer, "reads", registers, item.reads);
  item.write_count = read_registers(answer, "writes", registers, item.writes);
  if (find_key(answer, "reads") != nullptr && find_key(answer, "writes") != nullptr)
    item.effects |= ENCFUZZ_KNOWS_REGISTERS;
  if (const std::string_view flow = string_at(answer, "flow"); !flow.empty()) {
    constexpr std::array<std::string_view, 4> names = {"none", "branch", "call", "return"};
    constexpr std::array<uint8_t, 4> bits = {0, ENCFUZZ_BRANCH, ENCFUZZ_CALL, ENCFUZZ_RETURN};
    const auto* found = std::ranges::find(names, flow);
    if (found == names.end()) throw WrongKey{"flow", "none, branch, call or return"};
    item.effects |= ENCFUZZ_KNOWS_FLOW | bits[found - names.begin()];
  }
  const Message* loads = find_key(answer, "loads");
  const Message* stores = find_key(answer, "stores");
  if (loads == nullptr || stores == nullptr) return;
  if (!loads->is_boolean() || !stores->is_boolean())
    throw WrongKey{loads->is_boolean() ? "stores" : "loads", "boolean"};
  item.effects |= ENCFUZZ_KNOWS_MEMORY | (loads->get<bool>() ? ENCFUZZ_LOADS : 0) |
                  (stores->get<bool>() ? ENCFUZZ_STORES : 0);
}

void read_decode(const Message& answer, const Table& names, uint32_t abilities, Item& item) {
  item.effects = item.operand_count = 0;
  const Message* length = find_key(answer, "length");
  if (length == nullptr || !length->is_number_integer()) throw WrongKey{"length", "number"};
  item.length = std::clamp<int64_t>(length->get<int64_t>(), 0, UINT8_MAX);
  copy_text(string_at(answer, "text"), item.text, sizeof item.text);
  if ((item.want & ENCFUZZ_WANT_EFFECTS) != 0) read_effects(answer, names.registers, item);
  if ((abilities & kGivesOperands) == 0) return;
  item.opcode =
      std::min<RowId>(names.row_index.find(string_at(answer, "opcode")), names.rows.size() - 1);
  for (const Message& entry : list_at(answer, "operands", kMaxOperands)) {
    const Value value = value_in(entry, "operands", names.registers);
    item.operands[item.operand_count++] = {value.number, static_cast<uint8_t>(value.kind)};
  }
}

// False if they are more than an item holds.
bool read_bytes(const Message& answer, Item& item) {
  std::string digits(string_at(answer, "bytes"));
  std::erase(digits, ' ');
  if (!digits.empty() && (!is_hex(digits) || digits.size() % 2 != 0))
    throw WrongKey{"bytes", "string of hex"};
  if (digits.size() > size_t{2} * kMaxBytes) return false;
  set_bytes(item, Encoding::of(digit_pairs(digits)));
  return true;
}

encfuzz_status read_status(const Message& answer, encfuzz_stage operation, const Table& names,
                           uint32_t abilities, Item& item) {
  const std::string_view status = string_at(answer, "status");
  if (status == "unknown") return ENCFUZZ_NOT_CHECKED;
  if (status == "refused") {
    copy_text(string_at(answer, "message"), item.message, sizeof item.message);
    return ENCFUZZ_REFUSED;
  }
  if (status != "valid" && status != "unpredictable")
    throw WrongKey{"status", "valid, refused or unknown"};
  if (operation != ENCFUZZ_DECODE)
    return read_bytes(answer, item) ? ENCFUZZ_VALID : ENCFUZZ_NOT_CHECKED;
  read_decode(answer, names, abilities, item);
  return status == "valid" ? ENCFUZZ_VALID : ENCFUZZ_SOFT_FAIL;
}

Result<uint32_t> abilities_in(const Message& greeting) {
  const std::vector<std::string> names = {"decode", "assemble", "encode", "operands"};
  constexpr std::array<uint32_t, 4> bits = {ENCFUZZ_CAN_DECODE, ENCFUZZ_CAN_ASSEMBLE,
                                            ENCFUZZ_CAN_ENCODE, kGivesOperands};
  if (find_key(greeting, "can") == nullptr) throw WrongKey{"can", "list"};
  uint32_t abilities = 0;
  for (const Message& entry : list_at(greeting, "can", SIZE_MAX)) {
    if (!entry.is_string()) throw WrongKey{"can", "list of strings"};
    const std::string word = lower_case(entry.get<std::string>());
    if (const auto found = std::ranges::find(names, word); found != names.end()) {
      abilities |= bits[found - names.begin()];
    } else if (const std::string hint = did_you_mean(word, names); !hint.empty()) {
      return bad_setup("its first line says that it can '{}'{}", printable(word, 60), hint);
    }
  }
  if ((abilities & ~kGivesOperands) == 0)
    return std::unexpected(Error{Error::Cause::unknown_target,
                                 "its first line says that it can neither decode, assemble nor "
                                 "encode for this target"});
  return abilities | kIsProgram;
}

}  // namespace

Result<PluginInfo> read_greeting(std::string_view line) try {
  const Message greeting = Message::parse(line, nullptr, false);
  if (!greeting.is_object())
    return bad_setup(
        R"(its first line must be like {{"name": "mine", "version": "1.0", "can": ["decode"]}}, )"
        "and is `{}`; print all else to standard error",
        printable(line, 80));
  PluginInfo info;
  for (const auto& [key, field] : {std::pair{"name", &info.name}, {"version", &info.version}}) {
    if (!is_plain_name(string_at(greeting, key)))
      throw WrongKey{key, "string of letters, digits and -_.+~"};
    copy_text(string_at(greeting, key), field->data(), field->size());
  }
  ENCFUZZ_TRY(abilities, abilities_in(greeting));
  info.operations = abilities;
  return info;
} catch (const WrongKey& wrong) {
  return bad_setup("its first line needs `{}`, as a {}", wrong.key, wrong.wanted);
}

Table names_for_program(const Table& table, uint32_t abilities) {
  Table names;
  names.registers = table.registers;
  names.parts = table.parts;
  if ((abilities & (ENCFUZZ_CAN_ENCODE | kGivesOperands)) == 0) return names;
  for (const Row& row : table.rows) names.add_row({.name = row.name});
  names.add_row({.name = "(another opcode)"});
  return names;
}

std::string question_line(encfuzz_stage operation, const Item& item, const Table& names) {
  const auto quoted = [](const Message& value) {
    return value.dump(-1, ' ', false, Message::error_handler_t::replace);
  };
  if (item.lead > 0 || item.address > kMaxExactNumber) return "";
  if (operation == ENCFUZZ_DECODE)
    return fmt::format("{{\"op\": \"decode\", \"bytes\": \"{}\", \"address\": {}}}\n",
                       to_hex(bytes_of(item)), item.address);
  if (operation == ENCFUZZ_ENCODE)
    return fmt::format("{{\"op\": \"encode\", \"opcode\": {}, \"operands\": {}}}\n",
                       quoted(names.rows[item.opcode].name),
                       quoted(format_operands(operands_of(item), names.registers)));
  const std::string_view text = trim(item.text);
  if (text.contains('\n')) return "";
  return fmt::format("{{\"op\": \"assemble\", \"text\": {}, \"address\": {}}}\n", quoted(text),
                     item.address);
}

Result<> read_answer(std::string_view line, encfuzz_stage operation, const Table& names,
                     uint32_t abilities, Item& item) try {
  const Message answer = Message::parse(line, nullptr, false);
  if (!answer.is_object()) return bad_input("prints a line that is no JSON object");
  item.status = read_status(answer, operation, names, abilities, item);
  return {};
} catch (const WrongKey& wrong) {
  return bad_input("gives an answer whose `{}` is no {}", wrong.key, wrong.wanted);
}

}  // namespace encfuzz
