#include "conformance/triage/baseline_file.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "conformance/observe/answered.h"
#include "conformance/triage/toml_editor.h"
#include "tables/hex.h"
#include "tables/io/file.h"
#include "tables/io/text.h"
#include "tables/io/toml_file.h"

namespace encfuzz {
namespace {

constexpr size_t kLineWidth = 100;

using TomlValues = std::vector<std::pair<std::string_view, std::string>>;

KindSet read_kinds(TomlKeys& keys, std::string_view key) {
  std::vector<std::string> names;
  keys.get(key, names);
  KindSet kinds = 0;
  for (const std::string& name : names) {
    const std::optional<Kind> kind = named<Kind>(kKindNames, name);
    if (!kind) keys.fail(key, fmt::format("must be one of {}", fmt::join(kKindNames, ", ")));
    kinds |= bit_of(kind.value_or(Kind::crash));
  }
  return kinds;
}

std::vector<std::string> names_in(const std::vector<std::string>& lines) {
  std::vector<std::string> names;
  for (const std::string& line : lines)
    for (const std::string_view name : split(line, " \t\r\n")) names.emplace_back(name);
  return names;
}

Result<> read_table(const toml::table& table, BaselineRun& run) {
  TomlKeys keys(table);
  for (const char* key : {"target", "oracle", "checks"}) keys.require(key);
  keys.get("target", run.target);
  keys.get("oracle", run.oracle);
  run.checks = read_kinds(keys, "checks");
  keys.get("edition", run.edition, 1, UINT8_MAX);
  for (const std::string_view name : kAnswerNames)
    if (table.contains(name)) keys.get(name, run.rows[std::string(name)], 0, INT32_MAX);
  keys.get("lacks", run.lacks);
  keys.get("without", run.without);
  run.place = place_of(table);
  return keys.finish();
}

Result<> read_table(const toml::table& table, BaselineEntry& entry) {
  TomlKeys keys(table);
  for (const char* key : {"id", "target", "oracle", "kind"}) keys.require(key);
  std::string kind;
  bool sampled = false;  // Files of release 0.1.0 have it, and it means nothing.
  std::string bytes;
  int64_t lead = 0;
  keys.get("id", entry.id);
  keys.get("former_ids", entry.former_ids);
  keys.get("target", entry.target);
  keys.get("oracle", entry.oracle);
  keys.get("source", entry.source);
  keys.get("against", entry.against);
  keys.get("kind", kind);
  keys.get("summary", entry.summary);
  keys.get("verdict", entry.verdict);
  keys.get("comment", entry.comment);
  keys.get("bytes", bytes);
  keys.get("lead", lead, 0, kMaxBytes);
  keys.get("text", entry.input.text);
  std::string address;
  std::string before;
  keys.get("address", address);
  keys.get("syntax", entry.input.setting.syntax);
  keys.get("before", before);
  if (!address.empty() && !parse_integer(address))
    keys.fail("address", "must be a number in quotes, such as \"0x1000\"");
  entry.input.setting.address = parse_integer(address).value_or(0);
  if (!before.empty() && !parse_hex(before, {})) keys.fail("before", "must be hex");
  entry.input.setting.before = parse_hex(before, {}).value_or(Encoding{});
  keys.get("opcode", entry.opcode);
  keys.get("grouping", entry.grouping);
  keys.get("repeatable", entry.repeatable);
  keys.get("sampled", sampled);
  const auto lines_at = [&](const char* key) {
    std::vector<std::string> lines;
    keys.get(key, lines);
    return lines;
  };
  entry.opcodes.add(names_in(lines_at("opcodes")));
  entry.random_opcodes.add(names_in(lines_at("random_opcodes")));
  std::map<int64_t, std::vector<std::string>> limits;
  for (const std::string& line : lines_at("wrong_registers")) {
    const auto [number, names] = cut(line, ":");
    const int64_t count = parse_integer(trim(number)).value_or(0);
    if (count <= 0)
      keys.fail("wrong_registers", "must have a number and a colon before each line's rows");
    limits[count].emplace_back(names);
  }
  for (const auto& [count, lines] : limits) entry.wrong_registers[count].add(names_in(lines));
  entry.input.lead = lead;
  entry.place = place_of(table);
  entry.kind = named<Kind>(kKindNames, kind).value_or(Kind::crash);
  entry.kinds = read_kinds(keys, "kind") | read_kinds(keys, "also");
  if (std::ranges::find(kVerdicts, entry.verdict) == kVerdicts.end())
    keys.fail("verdict", fmt::format("must be one of {}", fmt::join(kVerdicts, ", ")));
  if (const auto parsed = parse_hex(bytes, {})) {
    entry.input.bytes = *parsed;
  } else if (!bytes.empty()) {
    keys.fail("bytes", parsed.error().message);
  }
  if (lead > entry.input.bytes.size) keys.fail("lead", "is longer than the bytes");
  return keys.finish();
}

// Each line begins with `head`.
void add_lines(const std::string& head, const NamePatterns& opcodes,
               std::vector<std::string>& lines) {
  const size_t first = lines.size();
  for (const std::string& name : opcodes.all()) {
    if (lines.size() == first || lines.back().size() + name.size() + 6 > kLineWidth)
      lines.push_back(head);
    lines.back() += (lines.back().empty() ? "" : " ") + name;
  }
}

std::string format_lines(const std::vector<std::string>& lines) {
  if (lines.size() <= 1) return lines.empty() ? "" : toml_string(lines[0]);
  std::string text = "[\n";
  for (const std::string& line : lines) text += fmt::format("  {},\n", toml_string(line));
  return text + "]";
}

template <typename Names>
std::string format_names(const Names& names) {
  std::vector<std::string> quoted;
  quoted.reserve(names.size());
  for (const auto& name : names) quoted.push_back(toml_string(std::string(name)));
  return names.empty() ? "" : fmt::format("[{}]", fmt::join(quoted, ", "));
}

// Each key with its value as TOML, which is empty where the key is left out.
TomlValues values_of(const BaselineEntry& entry) {
  const auto text = [](const std::string& value) {
    return value.empty() ? "" : toml_string(value);
  };
  const Setting& setting = entry.input.setting;
  std::vector<std::string> opcodes;
  add_lines("", entry.opcodes, opcodes);
  std::vector<std::string> random_opcodes;
  add_lines("", entry.random_opcodes, random_opcodes);
  std::vector<std::string> limits;
  for (const auto& [count, names] : entry.wrong_registers)
    add_lines(fmt::format("{}:", count), names, limits);
  return {{"id", text(entry.id)},
          {"former_ids", format_names(entry.former_ids)},
          {"summary", text(entry.summary)},
          {"verdict", text(entry.verdict)},
          {"comment", text(entry.comment)},
          {"target", text(entry.target)},
          {"oracle", text(entry.oracle)},
          {"against", text(entry.against)},
          {"source", text(entry.source)},
          {"kind", text(std::string(name_of(entry.kind)))},
          {"also", format_names(names_of(entry.kinds & ~bit_of(entry.kind)))},
          {"opcode", text(entry.opcode)},
          {"bytes", text(to_hex(entry.input.bytes))},
          {"lead", entry.input.lead > 0 ? std::to_string(entry.input.lead) : ""},
          {"text", text(entry.input.text)},
          {"address", setting.address != 0 ? fmt::format("\"{:#x}\"", setting.address) : ""},
          {"syntax", text(setting.syntax)},
          {"before", text(to_hex(setting.before))},
          {"grouping", text(entry.grouping)},
          {"repeatable", entry.repeatable ? "" : "false"},
          {"opcodes", format_lines(opcodes)},
          {"random_opcodes", format_lines(random_opcodes)},
          {"wrong_registers", format_lines(limits)}};
}

TomlValues values_of(const BaselineRun& run) {
  TomlValues values = {{"target", toml_string(run.target)},
                       {"oracle", toml_string(run.oracle)},
                       {"checks", format_names(names_of(run.checks))},
                       {"edition", std::to_string(run.edition)}};
  for (const std::string_view name : kAnswerNames) {
    const auto count = run.rows.find(name);
    values.emplace_back(name, count == run.rows.end() ? "" : std::to_string(count->second));
  }
  values.emplace_back("lacks", format_names(run.lacks));
  values.emplace_back("without", format_names(run.without));
  return values;
}

std::string toml_table_text(std::string_view header, const TomlValues& values) {
  std::string text = fmt::format("\n[[{}]]\n", header);
  for (const auto& [key, value] : values)
    if (!value.empty()) text += fmt::format("{} = {}\n", key, value);
  return text;
}

// Brings a file's tables with this header to what `records` have in their places.
template <typename Record>
Result<> edit_tables(TomlEditor& editor, const toml::table& part, std::string_view header,
                     const std::vector<Record>& records) {
  std::map<std::string_view, const Record*> kept;
  for (const Record& record : records) kept.emplace(record.place, &record);
  for (const toml::table* table : TomlKeys(part).tables(header)) {
    if (table->is_inline())
      return bad_input("{}: write the entry as a [[{}]] table, which encfuzz can change",
                       place_of(*table), header);
    const auto record = kept.find(place_of(*table));
    if (record == kept.end()) {
      editor.remove(*table);
      continue;
    }
    Record stored;
    ENCFUZZ_CHECK(read_table(*table, stored));
    const TomlValues before = values_of(stored);
    const TomlValues after = values_of(*record->second);
    for (size_t i = 0; i < after.size(); ++i)
      if (after[i] != before[i]) editor.set(*table, after[i].first, after[i].second);
    if (after != before) editor.set(*table, "sampled", "");
  }
  return {};
}

}  // namespace

bool BaselineEntry::lists(std::string_view name) const {
  return expects_on(name) || random_opcodes.match(name);
}

bool BaselineEntry::expects_on(std::string_view name) const { return opcodes.match(name); }

int64_t BaselineEntry::wrong_registers_on(std::string_view name) const {
  for (auto each = wrong_registers.rbegin(); each != wrong_registers.rend(); ++each)
    if (each->second.match(name)) return each->first;
  return 0;
}

Result<BaselineContent> read_baseline(const std::filesystem::path& path) {
  ENCFUZZ_TRY(parts, read_toml_with_includes(path));
  BaselineContent content;
  for (const toml::table& part : parts) {
    TomlKeys keys(part);
    for (const toml::table* table : keys.tables("finding"))
      ENCFUZZ_CHECK(read_table(*table, content.entries.emplace_back()));
    for (const toml::table* table : keys.tables("run"))
      ENCFUZZ_CHECK(read_table(*table, content.runs.emplace_back()));
    ENCFUZZ_CHECK(keys.finish());
  }
  return content;
}

Result<> write_baseline(const std::filesystem::path& path, const BaselineContent& content,
                        const std::filesystem::path& earlier) {
  std::vector<const BaselineEntry*> added;
  for (const BaselineEntry& entry : content.entries)
    if (entry.place.empty() || earlier.empty()) added.push_back(&entry);
  std::ranges::sort(added, {}, [](const BaselineEntry* entry) {
    return std::tie(entry->target, entry->oracle, entry->kind, entry->summary, entry->id);
  });

  std::vector<std::pair<std::filesystem::path, std::string>> files;
  if (path_exists(earlier)) {
    ENCFUZZ_TRY(parts, read_toml_with_includes(earlier));
    for (const toml::table& part : parts) {
      const std::filesystem::path file = *part.source().path;
      ENCFUZZ_TRY(text, read_text_file(file));
      TomlEditor editor(text);
      ENCFUZZ_CHECK(edit_tables(editor, part, "finding", content.entries));
      ENCFUZZ_CHECK(edit_tables(editor, part, "run", content.runs));
      files.emplace_back(file, editor.text());
    }
    files.back().first = path;
  } else {
    files.emplace_back(path, "# Known faults. `encfuzz baseline` edits this file.\nformat = 1\n");
  }
  for (const BaselineRun& run : content.runs)
    if (run.place.empty() || earlier.empty())
      files.back().second += toml_table_text("run", values_of(run));
  for (const BaselineEntry* entry : added)
    files.back().second += toml_table_text("finding", values_of(*entry));
  for (const auto& [file, text] : files)
    if (const auto now = read_text_file(file); !now || *now != text)
      ENCFUZZ_CHECK(write_file(file, text));
  return {};
}

std::filesystem::path baseline_path(const std::filesystem::path& corpus, std::string_view target,
                                    std::string_view series) {
  return corpus / target / fmt::format("{}.baseline.toml", series);
}

std::filesystem::path find_baseline(const Installation& installation, std::string_view target,
                                    std::string_view series) {
  const std::filesystem::path accepted = baseline_path(installation.accepted, target, series);
  return path_exists(accepted) ? accepted : baseline_path(installation.corpus, target, series);
}

}  // namespace encfuzz
