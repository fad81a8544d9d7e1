#include "tables/import/tablegen/descriptor_rows.h"

#include <utility>

#include "tables/import/tablegen/names.h"
#include "tables/io/text.h"

// Every row begins with its opcode, operands, results, size and scheduling class. Then come:
//   LLVM 10      flags, TSFlags, uses, defs, operands, and two fields on deprecation
//   11 to 15     flags, TSFlags, uses, defs, operands
//   16           counts of uses and defs, flags, TSFlags, one list of both, operands
//   from 17      counts of uses and defs, two offsets in either order, flags, TSFlags

namespace encfuzz::tablegen {
namespace {

Result<uint32_t> read_count(std::string_view text, std::string_view what, uint32_t limit) {
  const auto count = is_number(text) ? parse_integer(text) : std::nullopt;
  if (!count || *count < 0 || *count > limit)
    return bad_input("{} is '{}', not a number from 0 to {}", what, printable(text, 40), limit);
  return *count;
}

// The names in `0|(1ULL<<MCID::A)|(1ULL<<MCID::B)`.
Result<std::vector<std::string_view>> read_bit_names(std::string_view text,
                                                     std::string_view space) {
  if (text.empty() || text.ends_with('|')) return bad_input("the flags break off");
  std::vector<std::string_view> names;
  for (const std::string_view term : split(text, "|")) {
    if (term == "0") continue;
    const auto [one, shift] = cut(term, "<<");
    if ((one != "(1ULL" && one != "(1") || !shift.ends_with(')') || namespace_of(shift) != space)
      return bad_input("'{}' is not a flag of {}", printable(term, 60), space);
    names.push_back(unqualified(shift.substr(0, shift.size() - 1)));
  }
  return names;
}

Result<> read_flags(std::string_view flags, std::string_view target_flags, Row& row) {
  ENCFUZZ_TRY(names, read_bit_names(flags, "MCID"));
  row.hints.flags = 0;
  for (const std::string_view name : names)
    if (!set_flag(name, row)) return bad_input("unknown flag MCID::{}", printable(name, 60));
  if (target_flags.starts_with("0x") && target_flags.ends_with("ULL"))
    row.hints.target_flags = parse_integer(target_flags.substr(0, target_flags.size() - 3));
  if (!row.hints.target_flags)
    return bad_input("TSFlags is '{}', not a number like 0x0ULL", printable(target_flags, 40));
  return {};
}

Result<std::string> read_array_name(std::string_view text, std::string_view stem) {
  if (text == "nullptr") return "";
  if (!is_numbered(text, stem))
    return bad_input("expected nullptr or an array like {}1, not '{}'", stem, printable(text, 40));
  return std::string(text);
}

bool is_early_clobber(std::string_view text) {
  return text == "MCOI_EARLY_CLOBBER" || text == "(1<<MCOI::EARLY_CLOBBER)";
}

// Up to LLVM 11 a tie is `((0 << 16) | (1 << MCOI::TIED_TO))`, and later `MCOI_TIED_TO(0)`.
Result<uint32_t> read_tie(std::string_view text) {
  if (text == "0" || is_early_clobber(text)) return kNone;
  for (const auto& [before, after] :
       {std::pair<std::string_view, std::string_view>{"MCOI_TIED_TO(", ")"},
        {"((", "<<16)|(1<<MCOI::TIED_TO))"}})
    if (text.starts_with(before) && text.substr(before.size()).ends_with(after))
      return read_count(text.substr(before.size(), text.size() - before.size() - after.size()),
                        "a tie", kMaxDeclaredOperands);
  return bad_input("unknown constraint '{}'", printable(text, 60));
}

auto content(const OperandInfo& info) {
  return std::tie(info.type, info.register_class, info.tied_to, info.predicate, info.optional_def,
                  info.early_clobber);
}

auto content(const Row& row) {
  return std::tie(row.signature, row.size, row.flags, row.implicit_uses, row.implicit_defs,
                  row.unseen_uses, row.unseen_defs, row.hints.flags, row.hints.scheduling_class,
                  row.hints.target_flags);
}

}  // namespace

Result<> DescriptorRows::add_row(std::string_view name, const Fields& fields, uint32_t line) {
  if (fields.size() < 10 || fields.size() > 12)
    return bad_input("it has {} fields, but a descriptor has 10 to 12", fields.size());
  ENCFUZZ_CHECK(read_count(fields[0], "the opcode", INT32_MAX));
  ENCFUZZ_TRY(operands, read_count(fields[1], "the number of operands", kMaxDeclaredOperands));
  ENCFUZZ_TRY(results, read_count(fields[2], "the number of defs", kMaxDeclaredOperands));
  ENCFUZZ_TRY(size, read_count(fields[3], "the size", 0xffff));
  ENCFUZZ_TRY(scheduling_class, read_count(fields[4], "the scheduling class", INT32_MAX));
  Pending pending;
  pending.row.name = name;
  pending.row.line = line;
  pending.row.size = size;
  pending.row.hints.scheduling_class = scheduling_class;
  pending.results = results;
  pending.operands.count = operands;
  if (fields.size() == 11) {
    ENCFUZZ_TRY(uses, read_count(fields[5], "the number of implicit uses", 0xff));
    ENCFUZZ_TRY(defs, read_count(fields[6], "the number of implicit defs", 0xff));
    pending.uses.count = uses;
    pending.defs.count = defs;
    pending.defs.start = uses;
  }
  ENCFUZZ_CHECK(fields.size() == 11 && fields[10].ends_with("ULL") ? read_offsets(fields, pending)
                                                                   : read_arrays(fields, pending));
  pending_.push_back(std::move(pending));
  return {};
}

Result<> DescriptorRows::read_arrays(const Fields& fields, Pending& pending) {
  const bool counted = fields.size() == 11;
  const size_t flags = counted ? 7 : 5;
  ENCFUZZ_CHECK(read_flags(fields[flags], fields[flags + 1], pending.row));
  ENCFUZZ_TRY(uses, read_array_name(fields[flags + 2], "ImplicitList"));
  ENCFUZZ_TRY(defs, read_array_name(fields[counted ? 9 : 8], "ImplicitList"));
  ENCFUZZ_TRY(operands, read_array_name(fields[counted ? 10 : 9], "OperandInfo"));
  if (fields.size() == 12 && fields[11] != "nullptr" && !fields[11].starts_with('&'))
    return bad_input("the last field is '{}', not nullptr or a function",
                     printable(fields[11], 40));
  pending.uses.array = std::move(uses);
  pending.defs.array = std::move(defs);
  pending.operands.array = std::move(operands);
  return {};
}

// One offset has a base, whose name tells which it is.
Result<> DescriptorRows::read_offsets(const Fields& fields, Pending& pending) {
  ENCFUZZ_CHECK(read_flags(fields[9], fields[10], pending.row));
  const size_t based = fields[7].contains('+') ? 7 : 8;
  const auto [base, offset] = cut(fields[based], "+");
  const bool of_operands = base.ends_with("OpInfoBase");
  if (!is_identifier(base) || (!of_operands && !base.ends_with("ImpOpBase")))
    return bad_input("neither offset counts from an ImpOpBase or an OpInfoBase");
  base_name_ = base.substr(0, base.size() - (of_operands ? 10 : 9));
  ENCFUZZ_TRY(first, read_count(offset, "an offset", INT32_MAX));
  ENCFUZZ_TRY(second, read_count(fields[based == 7 ? 8 : 7], "an offset", INT32_MAX));
  pending.operands.array = kOperandPool;
  pending.operands.start = of_operands ? first : second;
  for (Slice* slice : {&pending.uses, &pending.defs}) {
    slice->array = kImplicitPool;
    slice->start += of_operands ? second : first;
  }
  return {};
}

void DescriptorRows::note_namespace(std::string_view name) {
  if (namespace_.empty() && is_identifier(namespace_of(name))) namespace_ = namespace_of(name);
}

Result<> DescriptorRows::add_operand(std::string_view array, uint32_t index, const Fields& fields) {
  if (fields.size() != 4) return bad_input("an operand has {} fields, not 4", fields.size());
  OperandInfo info;
  // A plain number is a kind of pointer, whose class only the code generator knows.
  if (!parse_integer(fields[0])) {
    std::string_view name = unqualified(fields[0]);
    if (name.ends_with("RegClassID")) name.remove_suffix(10);
    ENCFUZZ_TRY(id, intern_class(name, classes_, table_));
    info.register_class = id;
    note_namespace(fields[0]);
  }
  ENCFUZZ_TRY(flags, read_bit_names(fields[1], "MCOI"));
  for (const std::string_view flag : flags) {
    if (flag == "Predicate") {
      info.predicate = true;
    } else if (flag == "OptionalDef") {
      info.optional_def = true;
    } else if (flag != "BranchTarget" && flag != "LookupPtrRegClass" &&
               flag != "LookupRegClassByHwMode") {
      return bad_input("unknown flag MCOI::{}", printable(flag, 60));
    }
  }
  ENCFUZZ_TRY(type, operand_type(fields[2]));
  ENCFUZZ_TRY(tie, read_tie(fields[3]));
  info.type = std::move(type);
  info.tied_to = tie;
  info.early_clobber = is_early_clobber(fields[3]);
  if (content(operands_[std::string(array)].try_emplace(index, info).first->second) !=
      content(info))
    return bad_input("{}[{}] is also above, with other content", array, index);
  return {};
}

Result<> DescriptorRows::add_implicit(std::string_view array, uint32_t index,
                                      std::string_view name) {
  ENCFUZZ_TRY(id, intern_register(unqualified(name), table_));
  note_namespace(name);
  if (implicit_[std::string(array)].try_emplace(index, id).first->second != id)
    return bad_input("{}[{}] is also above, with other content", array, index);
  return {};
}

// Signatures take their array's name, so that rows which share an unseen array show it.
Result<uint32_t> DescriptorRows::signature_of(const Pending& pending) {
  const uint32_t count = pending.operands.count.value_or(0);
  const Slice slice = count == 0 ? Slice{.array = "NoOperands"} : pending.operands;
  const auto [known, fresh] = signatures_.try_emplace({slice, pending.results}, signatures_.size());
  if (!fresh) return known->second;
  if (slice.array.empty()) return bad_input("it has {} operands, but no array of them", count);

  Signature signature{slice.array, pending.results, {}};
  if (slice.array == kOperandPool) signature.name += fmt::format(".{}", slice.start);
  if (!signature_names_.add(signature.name, known->second))
    signature.name += fmt::format("-{}", known->second);
  signature.operands.assign(count, {.type = std::string(kUnseenType)});
  if (const auto array = operands_.find(slice.array); array != operands_.end()) {
    if (slice.array != kOperandPool && array->second.size() < count)
      return bad_input("it has {} operands, but {} holds {}", count, slice.array,
                       array->second.size());
    for (uint32_t i = 0; i < count; ++i)
      if (const auto info = array->second.find(slice.start + i); info != array->second.end())
        signature.operands[i] = info->second;
  }
  table_.signatures.push_back(std::move(signature));
  return known->second;
}

Result<> DescriptorRows::resolve(const Slice& slice, std::vector<RegisterId>& ids,
                                 std::string& unseen) const {
  if (slice.count == 0U || (slice.array.empty() && !slice.count)) return {};
  if (slice.array.empty()) return bad_input("it counts implicit registers, but has no list");
  if (const auto array = implicit_.find(slice.array); array != implicit_.end()) {
    const size_t count = slice.count.value_or(array->second.size());
    for (auto id = array->second.find(slice.start);
         id != array->second.end() && ids.size() < count && id->first == slice.start + ids.size();
         ++id)
      ids.push_back(id->second);
    if (ids.size() == count) return {};
    if (slice.array != kImplicitPool)
      return bad_input("it counts more implicit registers than {} holds", slice.array);
    ids.clear();
  }
  unseen =
      slice.count ? fmt::format("{}.{}x{}", slice.array, slice.start, *slice.count) : slice.array;
  return {};
}

Result<> DescriptorRows::add_to_table(Pending& pending) {
  Row& row = pending.row;
  ENCFUZZ_TRY(signature, signature_of(pending));
  row.signature = signature;
  ENCFUZZ_CHECK(resolve(pending.uses, row.implicit_uses, row.unseen_uses));
  ENCFUZZ_CHECK(resolve(pending.defs, row.implicit_defs, row.unseen_defs));
  // Excerpts that were joined may overlap.
  const RowId twin = table_.row_index.find(row.name);
  if (twin == kNoRow) {
    table_.add_row(std::move(row));
  } else if (content(table_.rows[twin]) != content(row)) {
    return bad_input("it is also on line {}, with other content", table_.rows[twin].line);
  }
  return {};
}

Result<> DescriptorRows::finish() {
  table_.shows_early_clobber = !pending_.empty();
  for (Pending& pending : pending_)
    if (const Result<> added = add_to_table(pending); !added)
      return bad_input("{}: cannot read {}: {}", pending.row.line, pending.row.name,
                       added.error().message);
  return {};
}

}  // namespace encfuzz::tablegen
