#include "tables/import/tablegen/record_definitions.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "tables/definition.h"
#include "tables/io/text.h"
#include "tables/random.h"

namespace encfuzz::tablegen {
namespace {

constexpr unsigned kMaxReferences = 4;  // From one record to the next.
constexpr size_t kKeptClasses = 3;      // The last two may be mere `Requires` and `Sched`.
constexpr std::string_view kUsedFields =
    "AsmName AssemblerCondDag CondString DecoderMethod DefaultOps EncoderMethod HWEncoding "
    "ImmediateCode MIOperandInfo ParserMatchClass ParserMethod PredicateMethod PrintMethod "
    "RegClass RenderMethod";

bool is_bit(const Init& item) {
  return item.kind == Init::Kind::number && (item.number == 0 || item.number == 1);
}

}  // namespace

RecordDefinitions::RecordDefinitions(Table& table, const Records& records, RegisterSets& sets)
    : table_(table),
      records_(records),
      sets_(sets),
      instruction_fields_(split(kDefinedFields, " ")) {}

std::string RecordDefinitions::name_of(const std::string& name, unsigned depth) const {
  if (!is_anonymous(name)) return name;
  const auto found = records_.by_name.find(name);
  if (found == records_.by_name.end() || depth == kMaxReferences) return "anonymous";
  const Record& record = found->second;
  if (!record["CondString"].text.empty()) return fmt::format("<{}>", record["CondString"].text);
  std::string content;
  for (const auto& [field, value] : record.fields) content += text_of(value, depth + 1);
  return fmt::format("{}<{:04x}>", record.superclasses.back(), stable_hash(content) >> 48);
}

std::string RecordDefinitions::text_of(const Init& value, unsigned depth) const {
  using enum Init::Kind;
  if (value.kind == unset) return "?";
  if (value.kind == number) return std::to_string(value.number);
  if (value.kind == variable) return fmt::format("{}{{{}}}", value.text, value.number);
  if (value.kind == def) return name_of(value.text, depth);
  if (value.kind != list && value.kind != dag) return value.text;
  if (value.kind == list && !value.items.empty() && value.items.size() <= 64 &&
      std::ranges::all_of(value.items, is_bit))
    return std::to_string(value.bits());
  std::vector<std::string> items;
  items.reserve(value.items.size());
  for (const Init& item : value.items) {
    items.push_back(item.kind == unset && !item.label.empty() ? "" : text_of(item, depth));
    if (!item.label.empty()) items.back() += (items.back().empty() ? "$" : ":$") + item.label;
  }
  if (value.kind == list) return fmt::to_string(fmt::join(items, ", "));
  return fmt::format("({}{}{})", name_of(value.text, depth), items.empty() ? "" : " ",
                     fmt::join(items, ", "));
}

void RecordDefinitions::keep(const Record& record, std::string_view field,
                             Definition& definition) const {
  const std::string text(trim(text_of(record[field])));
  const std::string_view usual = field == "hasCompleteDecoder" ? "1" : "0";
  if (!text.empty() && text != "?" && text != usual && text != "NoItinerary" && text != "(ops)")
    definition.fields.emplace(field, text);
}

void RecordDefinitions::add_used(const Record* record, unsigned depth) {
  if (record == nullptr || is_anonymous(record->name) || depth == kMaxReferences) return;
  const auto [entry, fresh] = table_.definitions.try_emplace(record->name);
  if (!fresh) return;
  Definition& definition = entry->second;
  definition.places = record->places;
  for (const std::string_view field : split(kUsedFields, " ")) keep(*record, field, definition);
  for (const std::string_view field : {"RegClass", "ParserMatchClass"})
    add_used(records_.find((*record)[field]), depth + 1);
  for (const Init& part : (*record)["MIOperandInfo"].items)
    add_used(records_.find(part), depth + 1);
  if (!record->is_a("RegisterClass")) return;
  std::set<std::string_view> members;
  for (const Record* member : sets_.members(*record)) {
    members.insert(member->name);
    add_used(member);
  }
  if (!members.empty())
    definition.fields.emplace(kMembersField, fmt::to_string(fmt::join(members, " ")));
}

void RecordDefinitions::add(const Record& instruction, const RecordOperands& operands,
                            const Row& row) {
  Definition& definition = table_.definitions[row.name];
  definition.places = instruction.places;
  for (const std::string_view field : instruction_fields_) keep(instruction, field, definition);
  // What no form can hold is still compared, as text.
  if (row.partial || (row.forms.empty() && !row.has(Flag::pseudo)))
    keep(instruction, "Inst", definition);
  const std::vector<Init>& bits = instruction["Inst"].items;
  size_t assigned = bits.size();
  while (assigned > 0 && bits[assigned - 1].kind == Init::Kind::unset) --assigned;
  if (!row.forms.empty() && assigned > 0)
    definition.fields.emplace(kAssignedBits, std::to_string(assigned));

  const std::span classes(instruction.superclasses);
  definition.fields.emplace(
      kClasses,
      fmt::to_string(fmt::join(classes.last(std::min(classes.size(), kKeptClasses)), " ")));

  std::vector<std::string> names;
  std::vector<std::string> types;
  for (const RecordOperand& operand : operands.list) {
    names.push_back(operand.names.empty() ? "-" : fmt::to_string(fmt::join(operand.names, ",")));
    types.push_back(name_of(operand.whole->name));
    add_used(operand.whole);
  }
  if (!names.empty()) {
    definition.fields.emplace(kOperandNames, fmt::to_string(fmt::join(names, " ")));
    definition.fields.emplace(kDeclaredTypes, fmt::to_string(fmt::join(types, " ")));
  }
  for (const Init& predicate : instruction["Predicates"].items) add_used(records_.find(predicate));
}

}  // namespace encfuzz::tablegen
