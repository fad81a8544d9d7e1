#include "tables/import/tablegen/dump_reader.h"

#include <algorithm>
#include <array>
#include <utility>

#include "tables/definition.h"
#include "tables/format/table_writer.h"
#include "tables/import/tablegen/names.h"
#include "tables/import/tablegen/pattern_accesses.h"
#include "tables/import/tablegen/record_definitions.h"
#include "tables/import/tablegen/record_forms.h"
#include "tables/import/tablegen/record_operands.h"
#include "tables/import/tablegen/records.h"
#include "tables/import/tablegen/register_sets.h"
#include "tables/io/text.h"

namespace encfuzz::tablegen {
namespace {

// A record's field, and the flag in MCID that it sets.
constexpr auto kFlagFields = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"canFoldAsLoad", "FoldableAsLoad"},
    {"hasDelaySlot", "DelaySlot"},
    {"hasExtraDefRegAllocReq", "ExtraDefRegAllocReq"},
    {"hasExtraSrcRegAllocReq", "ExtraSrcRegAllocReq"},
    {"hasPostISelHook", "HasPostISelHook"},
    {"hasSideEffects", "UnmodeledSideEffects"},
    {"isAdd", "Add"},
    {"isAsCheapAsAMove", "CheapAsAMove"},
    {"isAuthenticated", "Authenticated"},
    {"isBarrier", "Barrier"},
    {"isBitcast", "Bitcast"},
    {"isBranch", "Branch"},
    {"isCall", "Call"},
    {"isCommutable", "Commutable"},
    {"isCompare", "Compare"},
    {"isConvergent", "Convergent"},
    {"isConvertibleToThreeAddress", "ConvertibleTo3Addr"},
    {"isEHScopeReturn", "EHScopeReturn"},
    {"isExtractSubreg", "ExtractSubreg"},
    {"isIndirectBranch", "IndirectBranch"},
    {"isInsertSubreg", "InsertSubreg"},
    {"isMeta", "Meta"},
    {"isMoveImm", "MoveImm"},
    {"isMoveReg", "MoveReg"},
    {"isNotDuplicable", "NotDuplicable"},
    {"isPreISelOpcode", "PreISelOpcode"},
    {"isPseudo", "Pseudo"},
    {"isReMaterializable", "Rematerializable"},
    {"isRegSequence", "RegSequence"},
    {"isReturn", "Return"},
    {"isSelect", "Select"},
    {"isTerminator", "Terminator"},
    {"isTrap", "Trap"},
    {"mayLoad", "MayLoad"},
    {"mayRaiseFPException", "MayRaiseFPException"},
    {"mayStore", "MayStore"},
    {"usesCustomInserter", "UsesCustomInserter"},
    {"variadicOpsAreDefs", "VariadicOpsAreDefs"},
});

std::vector<std::string_view> instruction_fields() {
  std::vector<std::string_view> fields = split(
      "Defs EncodingInfos Inst Instruction Namespace PatternToMatch ResultInstrs Size SoftFail "
      "TSFlags Uses isPredicable isUnpredicable",
      " ");
  std::ranges::copy(split(kDefinedFields, " "), std::back_inserter(fields));
  for (const auto& [field, flag] : kFlagFields) fields.push_back(field);
  return fields;
}

// The text before the first operand or space.
std::string mnemonic_of(std::string_view text) {
  std::string mnemonic;
  bool escaped = false;
  for (const char c : first_syntax(trim(text))) {
    const bool literal = std::exchange(escaped, c == '\\' && !escaped);
    if (c <= ' ' || c > '~' || c == '#' || (c == '$' && !literal)) break;
    if (!escaped) mnemonic += c;
  }
  return mnemonic == "-" ? "" : mnemonic;
}

class DumpTable {
 public:
  DumpTable(Table& table, const Records& records)
      : table_(table),
        records_(records),
        sets_(records),
        forms_(table, sets_),
        definitions_(table, records, sets_),
        patterns_(records) {}

  Result<> add(const Record& instruction) {
    if (!instruction.is_a("Instruction")) {
      add_pattern(instruction);
      return {};
    }
    if (records_.overridden.contains(instruction.name)) return {};
    const std::string& name =
        instruction.is_a(kOverrideClass) ? instruction["Instruction"].text : instruction.name;
    if (!is_identifier(name)) return bad_input("that cannot be an opcode's name");
    const Init& size = instruction["Size"];
    if (size.number < 0 || size.number > 0xffff) return bad_input("its size is {}", size.number);
    Row row;
    row.name = name;
    row.line = instruction.line;
    row.size = size.number;
    row.mnemonic = mnemonic_of(instruction["AsmString"].text);
    ENCFUZZ_TRY(operands, read_operands(instruction, records_));
    ENCFUZZ_CHECK(add_signature(operands, row));
    add_flags(instruction, operands, row);
    ENCFUZZ_CHECK(add_registers(instruction["Uses"], row.implicit_uses));
    ENCFUZZ_CHECK(add_registers(instruction["Defs"], row.implicit_defs));
    ENCFUZZ_CHECK(add_features(instruction, row));
    ENCFUZZ_CHECK(add_forms(instruction, operands, row));
    definitions_.add(instruction, operands, row);
    const Accesses own = patterns_.of(instruction["Pattern"]);
    inferences_.push_back(
        {!own.is_void && !instruction["Pattern"].items.empty() ? std::optional(own) : std::nullopt,
         instruction["mayLoad"].kind == Init::Kind::unset,
         instruction["mayStore"].kind == Init::Kind::unset});
    const std::string& space = instruction["Namespace"].text;
    if (table_.target.empty() && space != "TargetOpcode" && is_identifier(space))
      table_.target = space;
    if (!table_.add_row(std::move(row))) return bad_input("the dump has it twice");
    return {};
  }

  void finish() {
    forms_.rank_forms();
    // A pattern that gives a single instruction speaks for it, unless that has one of its own.
    for (Selection& selection : selections_) {
      std::erase_if(selection.operators,
                    [&](const std::string& name) { return table_.row_index.find(name) == kNoRow; });
      if (selection.operators.size() == 1)
        inferences_[table_.row_index.find(selection.operators[0])].selected |= selection.accesses;
    }
    for (RowId id = 0; id < table_.rows.size(); ++id)
      infer_accesses(table_.rows[id], inferences_[id]);
  }

 private:
  struct Inference {
    std::optional<Accesses> own;  // Of the instruction's `Pattern`.
    bool open_load;               // The record leaves the flag unset.
    bool open_store;
    Accesses selected = {};
  };

  struct Selection {
    std::vector<std::string> operators;  // Of a pattern's result.
    Accesses accesses;
  };

  static void gather_operators(const Init& dag, std::vector<std::string>& operators) {
    if (dag.kind == Init::Kind::dag) operators.push_back(dag.text);
    for (const Init& item : dag.items) gather_operators(item, operators);
  }

  void add_pattern(const Record& pattern) {
    const Accesses accesses = patterns_.of(pattern["PatternToMatch"]);
    if (accesses.is_void || (!accesses.loads && !accesses.stores)) return;
    gather_operators(pattern["ResultInstrs"],
                     selections_.emplace_back(Selection{{}, accesses}).operators);
  }

  void infer_accesses(Row& row, const Inference& inference) {
    const Accesses accesses = inference.own.value_or(inference.selected);
    Definition& definition = table_.definitions[row.name];
    if (accesses.loads && inference.open_load) set_flag("MayLoad", row);
    if (accesses.stores && inference.open_store) set_flag("MayStore", row);
    if (accesses.loads) definition.fields.emplace(kPatternLoads, "1");
    if (accesses.stores) definition.fields.emplace(kPatternStores, "1");
  }

  Result<> add_forms(const Record& instruction, const RecordOperands& operands, Row& row) {
    if (instruction["EncodingInfos"].kind != Init::Kind::def)
      return forms_.add_form(instruction, operands, row);
    const Record* by_mode = records_.find(instruction["EncodingInfos"]);
    if (by_mode == nullptr) return bad_input("the dump lacks its EncodingInfos");
    const std::vector<Init>& modes = (*by_mode)["Modes"].items;
    const std::vector<Init>& encodings = (*by_mode)["Objects"].items;
    for (size_t i = 0; i < std::min(modes.size(), encodings.size()); ++i) {
      const Record* encoding = records_.find(encodings[i]);
      if (encoding == nullptr)
        return bad_input("the dump lacks its encoding '{}'", printable(encodings[i].text, 60));
      ENCFUZZ_CHECK(forms_.add_form(*encoding, operands, row,
                                    modes[i].text == "DefaultMode" ? "" : modes[i].text));
    }
    return {};
  }

  Result<uint32_t> class_id(const Record& register_class) {
    const size_t known = table_.classes.size();
    ENCFUZZ_TRY(id, intern_class(register_class.name, classes_, table_));
    if (id < known) return id;
    for (const Record* member : sets_.members(register_class)) {
      ENCFUZZ_TRY(member_id, intern_register(member->name, table_));
      table_.classes[id].members.push_back(member_id);
    }
    return id;
  }

  Result<> add_signature(const RecordOperands& operands, Row& row) {
    Signature signature{fmt::format("s{}", table_.signatures.size()), operands.defs, {}};
    std::string key = std::to_string(operands.defs);
    for (const RecordOperand& operand : operands.list) {
      OperandInfo& info = signature.operands.emplace_back(operand.info);
      if (operand.register_class != nullptr) {
        ENCFUZZ_TRY(id, class_id(*operand.register_class));
        info.register_class = id;
      }
      key.append(" ").append(format_operand_info(info, table_));
    }
    if (signatures_.add(key, table_.signatures.size()))
      table_.signatures.push_back(std::move(signature));
    row.signature = signatures_.find(key);
    return {};
  }

  void add_flags(const Record& instruction, const RecordOperands& operands, Row& row) const {
    row.hints.flags = 0;
    row.hints.target_flags = instruction["TSFlags"].bits();
    for (const auto& [field, flag] : kFlagFields)
      if (instruction[field].is_set()) set_flag(flag, row);
    bool predicable = instruction["isPredicable"].is_set();
    for (const RecordOperand& operand : operands.list) {
      predicable = predicable || operand.info.predicate;
      if (operand.info.optional_def) set_flag("HasOptionalDef", row);
    }
    if (predicable && !instruction["isUnpredicable"].is_set()) set_flag("Predicable", row);
    if (operands.variadic) set_flag("Variadic", row);
    if (!records_.allows_renaming) {
      set_flag("ExtraSrcRegAllocReq", row);
      set_flag("ExtraDefRegAllocReq", row);
    }
  }

  Result<> add_registers(const Init& list, std::vector<RegisterId>& ids) {
    for (const Init& item : list.items) {
      ENCFUZZ_TRY(id, intern_register(item.text, table_));
      ids.push_back(id);
    }
    return {};
  }

  // Takes the features that must be present; a negation or a choice names none.
  Result<> add_required(const Init& condition, Row& row) const {
    if (condition.kind == Init::Kind::dag) {
      if (condition.text == "all_of" || (condition.text == "any_of" && condition.items.size() == 1))
        for (const Init& item : condition.items) ENCFUZZ_CHECK(add_required(item, row));
    } else if (condition.kind == Init::Kind::def) {
      const Record* feature = records_.find(condition);
      if (feature == nullptr)
        return bad_input("the dump lacks its feature '{}'", printable(condition.text, 60));
      const std::string& name = (*feature)["Name"].text;
      if (!is_one_word(name) || name.contains(','))
        return bad_input("'{}' cannot be a feature's name", printable(name, 60));
      if (std::ranges::find(row.features, name) == row.features.end()) row.features.push_back(name);
    }
    return {};
  }

  Result<> add_features(const Record& instruction, Row& row) const {
    for (const Init& item : instruction["Predicates"].items) {
      const Record* predicate = records_.find(item);
      if (predicate == nullptr)
        return bad_input("the dump lacks its predicate '{}'", printable(item.text, 60));
      if (!(*predicate)["AssemblerMatcherPredicate"].is_set()) continue;
      ENCFUZZ_CHECK(add_required((*predicate)["AssemblerCondDag"], row));
      // LLVM 10 writes "FeatureA,!FeatureB".
      for (const std::string_view name : split((*predicate)["AssemblerCondString"].text, ", "))
        if (!name.starts_with('!'))
          ENCFUZZ_CHECK(add_required({.kind = Init::Kind::def, .text = std::string(name)}, row));
    }
    return {};
  }

  Table& table_;
  const Records& records_;
  RegisterSets sets_;
  RecordForms forms_;
  RecordDefinitions definitions_;
  PatternAccesses patterns_;
  std::vector<Inference> inferences_;  // By row.
  std::vector<Selection> selections_;
  NameIndex classes_;
  NameIndex signatures_;
};

}  // namespace

Result<Table> read_dump(TableSource source, const Units& units) {
  Table table;
  table.origin = kTableGenOrigin;
  table.origin_version = kDumpAlone;
  table.shows_early_clobber = true;
  table.units = units;
  Records records;
  DumpTable rows(table, records);
  const Result<> read = read_records(source.text, instruction_fields(), records,
                                     [&](const Record& record) { return rows.add(record); });
  if (!read) return bad_input("{}:{}", source.name, printable(read.error().message, 300));
  if (table.rows.empty())
    return bad_input("{}:1: the dump has no Instruction record; dump a target's main .td file",
                     source.name);
  rows.finish();
  return table;
}

}  // namespace encfuzz::tablegen
