#include "tables/format/table_writer.h"

#include <fmt/ranges.h>

#include <set>

#include "tables/format/table_reader.h"
#include "tables/format/value_text.h"
#include "tables/hex.h"
#include "tables/scheme.h"

namespace encfuzz {
namespace {

std::string joined(const std::vector<std::string>& words, std::string_view separator = " ") {
  return fmt::to_string(fmt::join(words, separator));
}

std::string format_entries(const Type& type, const Registers& registers) {
  std::vector<std::string> words;
  const std::span entries(type.entries);
  for (size_t first = 0; first < entries.size();) {
    size_t end = first;
    while (end < entries.size() && entries[end].kind != Value::Kind::list) ++end;
    if (end > first) {
      words.push_back(joined(format_runs(entries.subspan(first, end - first), registers)));
    } else {
      words.push_back("{" + joined(format_runs(type.lists[entries[end++].number], registers), ",") +
                      "}");
    }
    first = end;
  }
  return joined(words);
}

std::string format_type(const Type& type, const Registers& registers) {
  if (!type.members.empty()) return "mask " + joined(format_runs(type.members, registers));
  if (type.weights.empty()) return "lookup " + format_entries(type, registers);
  const int64_t offset = type.entries[0].number;
  if (const auto scale = scale_of(type.weights); scale && type.entries.size() == 1)
    return fmt::format("{} {}{}{}", scale->is_signed ? "signed" : "unsigned", type.width(),
                       scale->factor == 1 ? "" : fmt::format(" scale={}", scale->factor),
                       offset == 0 ? "" : fmt::format(" offset={}", offset));
  return fmt::format(
      "weights {}{}", fmt::join(type.weights, " "),
      type.entries.size() == 1 && offset == 0 ? "" : " plus " + format_entries(type, registers));
}

// Words break where the role of the bits changes, and long runs of one character take a count.
std::string format_pattern(const Form& form, const Table& table) {
  const Layout& layout = table.layout_of(form);
  const Word used = layout.used_bits();
  std::vector<std::string> words;
  for (unsigned bit = layout.size * 8; bit-- > 0;) {
    const unsigned at = table.units.place(bit, layout.size);
    const char* choices = form.should_be.bit(at) ? "zo" : "01";
    char c = used.bit(at) ? '.' : '-';
    if (form.mask.bit(at)) c = choices[form.value.bit(at) ? 1 : 0];
    const auto role = [](char of) { return of == '.' || of == '-' ? of : '0'; };
    if (words.empty() || role(words.back()[0]) != role(c)) words.emplace_back();
    words.back() += c;
  }
  for (std::string& word : words)
    if (word.size() > 12 && word.find_first_not_of(word[0]) == std::string::npos)
      word = fmt::format("{}{{{}}}", word[0], word.size());
  return joined(words);
}

std::string format_form(const Form& form, const Table& table) {
  const Layout& layout = table.layout_of(form);
  std::string text = layout.name + " " + format_pattern(form, table);
  if (form.fallback > 0) text += fmt::format(" fallback={}", form.fallback);
  if (form.example) text += " example=" + to_hex(Encoding::of(*form.example, layout.size));
  return text;
}

std::string format_hints(const Hints& hints) {
  std::string text;
  if (hints.flags) text += " hints=" + joined(hint_names(*hints.flags), ",");
  if (hints.scheduling_class) text += fmt::format(" sched={}", *hints.scheduling_class);
  if (hints.target_flags) text += fmt::format(" tsflags={:#x}", *hints.target_flags);
  return text;
}

std::string format_definition(const std::string& name, const Definition& definition) {
  std::string text = "definition " + escape_text(name, true);
  for (const std::string& place : definition.places) text += " " + escape_text(place, true);
  for (const auto& [field, value] : definition.fields)
    text += fmt::format("\n  says {} {}", field, escape_text(value, false));
  return text;
}

// The declarations that some rows need.
struct Used {
  std::set<uint32_t> classes, signatures, types, sets, layouts;

  Used(const Table& table, std::span<const RowId> rows) {
    for (const RowId id : rows) {
      if (table.rows[id].signature != kNone) signatures.insert(table.rows[id].signature);
      for (const Form& form : table.rows[id].forms) layouts.insert(form.layout);
    }
    for (const uint32_t id : signatures)
      for (const OperandInfo& info : table.signatures[id].operands)
        if (info.register_class != kNone) classes.insert(info.register_class);
    for (const uint32_t id : layouts) {
      for (const Field& field : table.layouts[id].fields)
        if (field.bits.width() > 0) types.insert(field.type);
      for (const Guard& guard : table.layouts[id].guards) sets.insert(guard.set);
    }
  }
};

}  // namespace

std::string format_bits(const BitField& bits, const Units& units, unsigned size) {
  std::vector<std::string> ranges;
  const auto number = [&](size_t i) { return units.place(bits.positions()[i], size); };
  for (size_t end = bits.width(); end > 0;) {
    size_t first = end - 1;
    while (first > 0 && number(first - 1) + 1 == number(first)) --first;
    ranges.push_back(first + 1 == end ? std::to_string(number(first))
                                      : fmt::format("{}:{}", number(end - 1), number(first)));
    end = first;
  }
  return joined(ranges, ",");
}

std::vector<std::string> hint_names(uint32_t flags) {
  std::vector<std::string> names;
  for (size_t hint = 0; hint < kHintNames.size(); ++hint)
    if (((flags >> hint) & 1) != 0) names.emplace_back(kHintNames[hint]);
  return names;
}

std::string format_match(const Match& match) {
  std::string text =
      fmt::format("match {} {}", match.opcode, match.mnemonic.empty() ? "-" : match.mnemonic);
  if (!match.operands.empty()) text += " " + joined(match.operands);
  if (!match.predicates.empty()) text += " requires=" + joined(match.predicates, ",");
  return text;
}

std::string format_operand_info(const OperandInfo& info, const Table& table) {
  std::string text = info.type;
  if (info.register_class != kNone) text += ":" + table.classes[info.register_class].name;
  if (info.tied_to != kNone) text += fmt::format(":tied={}", info.tied_to);
  if (info.predicate) text += ":predicate";
  if (info.optional_def) text += ":optional-def";
  if (info.early_clobber) text += ":early-clobber";
  return text;
}

std::string format_row(const Row& row, const Table& table) {
  std::string text = row.erratum.empty() ? "" : fmt::format("erratum {}\n", row.erratum);
  text += fmt::format("row {} {} {}", row.name, row.mnemonic.empty() ? "-" : row.mnemonic,
                      row.forms.empty() ? "-" : format_form(row.forms[0], table));
  if (row.signature != kNone) text += " operands=" + table.signatures[row.signature].name;
  if (row.size != 0) text += fmt::format(" size={}", row.size);
  for (size_t flag = 0; flag < kFlagNames.size(); ++flag)
    if (row.has(static_cast<Flag>(flag))) text += fmt::format(" {}", kFlagNames[flag]);
  if (!row.implicit_uses.empty())
    text += " uses=" + joined(format_runs(row.implicit_uses, table.registers), ",");
  if (!row.implicit_defs.empty())
    text += " defs=" + joined(format_runs(row.implicit_defs, table.registers), ",");
  if (!row.unseen_uses.empty()) text += " uses=?" + row.unseen_uses;
  if (!row.unseen_defs.empty()) text += " defs=?" + row.unseen_defs;
  text += format_hints(row.hints);
  if (row.usage.results) text += " results=" + format_accesses(*row.usage.results);
  if (row.usage.sources) text += " sources=" + format_accesses(*row.usage.sources);
  if (!row.usage.category.empty()) text += " class=" + row.usage.category;
  if (!row.features.empty()) text += " features=" + joined(row.features, ",");
  if (!row.pseudo.empty()) text += " of=" + row.pseudo;
  if (row.partial) text += " partial";
  for (size_t i = 1; i < row.forms.size(); ++i)
    text += "\n  also " + format_form(row.forms[i], table);
  return text;
}

std::string format_heading(const Table& table, int version) {
  std::string text = fmt::format("encfuzz-table {}\n", version);
  if (!table.target.empty()) text += fmt::format("target {}\n", table.target);
  if (!table.origin.empty())
    text += fmt::format("origin {} {}\n", table.origin, table.origin_version);
  if (table.complete) text += "covers all\n";
  if (table.shows_early_clobber) text += "shows early-clobber\n";
  text +=
      fmt::format("units {} {} {}\n", table.units.size, table.units.big_endian ? "big" : "little",
                  table.units.high_first ? "high-first" : "low-first");
  if (table.scheme != nullptr) text += fmt::format("scheme {}\n", table.scheme->name());
  return text;
}

std::string format_declaration(const RegisterClass& members, const Table& table) {
  return fmt::format("class {} {}", members.name,
                     joined(format_runs(members.members, table.registers)));
}

std::string format_declaration(const Signature& signature, const Table& table) {
  std::string text = fmt::format("operands {} defs={}", signature.name, signature.defs);
  for (const OperandInfo& info : signature.operands) text += " " + format_operand_info(info, table);
  return text;
}

std::string format_declaration(const Type& type, const Table& table) {
  return fmt::format("type {} {}", type.name, format_type(type, table.registers));
}

std::string format_set(const ValueSet& values) {
  std::string text;
  for (const ValueSet::Range& range : values.ranges())
    text += range.first == range.last ? fmt::format(" {}", range.first)
                                      : fmt::format(" {}..{}", range.first, range.last);
  return text;
}

std::string format_declaration(const NamedSet& set, const Table& /*table*/) {
  return "set " + set.name + format_set(set.values);
}

std::string format_declaration(const Layout& layout, const Table& table) {
  std::string text = fmt::format("layout {} {}", layout.name, layout.size * 8);
  if (layout.literal_inside) text += " literal-inside";
  if (layout.displacement_unit != 1) text += fmt::format(" disp8*{}", layout.displacement_unit);
  for (const Field& field : layout.fields) {
    const Type& type = table.types[field.type];
    text += field.name.empty() ? " " : fmt::format(" {}:", field.name);
    text += type.width() == 0 ? "=" + format_entries(type, table.registers)
                              : type.name + "=" + format_bits(field.bits, table.units, layout.size);
  }
  if (!layout.guards.empty()) text += " if";
  for (const Guard& guard : layout.guards)
    text += fmt::format(" {}={}", table.sets[guard.set].name,
                        format_bits(guard.bits, table.units, layout.size));
  return text;
}

std::string format_declarations(const Table& table, std::span<const RowId> rows) {
  std::string text;
  const auto section = [&](const std::set<uint32_t>& ids, const auto& all) {
    if (!ids.empty()) text += '\n';
    for (const uint32_t id : ids) text += format_declaration(all[id], table) + '\n';
  };
  const Used used(table, rows);
  section(used.classes, table.classes);
  section(used.signatures, table.signatures);
  section(used.types, table.types);
  section(used.sets, table.sets);
  section(used.layouts, table.layouts);
  return text;
}

std::string format_table(const Table& table, std::span<const RowId> rows) {
  std::string text = format_heading(table, kTableFormatVersion) + format_declarations(table, rows);
  if (!rows.empty()) text += '\n';
  for (const RowId id : rows) {
    text += format_row(table.rows[id], table) + '\n';
    if (const auto definition = table.definitions.find(table.rows[id].name);
        definition != table.definitions.end())
      text += format_definition(definition->first, definition->second) + '\n';
  }
  return text;
}

std::string format_table(const Table& table) {
  std::string text = format_table(table, table.row_ids());
  for (const auto& [name, definition] : table.definitions)
    if (table.row_index.find(name) == kNoRow) text += format_definition(name, definition) + '\n';
  if (!table.matches.empty()) text += '\n';
  for (const Match& match : table.matches) {
    text += format_match(match) + '\n';
    if (!match.conversion.empty()) text += fmt::format("  converts {}\n", match.conversion);
  }
  return text;
}

}  // namespace encfuzz
