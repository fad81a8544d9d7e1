#include "conformance/triage/baseline_file.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include <map>
#include "conformance/triage/name_patterns.h"
#include "conformance/triage/toml_editor.h"
#include "tables/hex.h"
#include "tables/io/file.h"
#include "tables/io/text.h"
#include "tables/io/toml_file.h"

namespace encfuzz {
namespace {

constexpr size_t kLineWidth = 100;

Result<BaselineEntry> read_entry(const toml::table& table) {
  BaselineEntry entry;
  TomlKeys keys(table);
  for (const char* key : {"id", "target", "oracle", "kind"}) keys.require(key);
  std::string kind;
  std::vector<std::string> kinds;
  std::string bytes;
  std::vector<std::string> opcodes;
  int64_t lead = 0;
  keys.get("id", entry.id);
  keys.get("former_ids", entry.former_ids);
  keys.get("target", entry.target);
  keys.get("oracle", entry.oracle);
  keys.get("source", entry.source);
  keys.get("against", entry.against);
  keys.get("kind", kind);
  keys.get("also", kinds);
  keys.get("summary", entry.summary);
  keys.get("verdict", entry.verdict);
  keys.get("comment", entry.comment);
  keys.get("bytes", bytes);
  keys.get("lead", lead, 0, kMaxBytes);
  keys.get("text", entry.input.text);
  keys.get("opcode", entry.opcode);
  keys.get("grouping", entry.grouping);
  keys.get("repeatable", entry.repeatable);
  keys.get("sampled", entry.sampled);
  keys.get("opcodes", opcodes);

  entry.input.lead = lead;
  entry.place = place_of(table);
  for (const std::string& line : opcodes)
    for (const std::string_view name : split(line, " \t\r\n")) entry.opcodes.emplace_back(name);
  kinds.push_back(kind);
  for (const std::string& name : kinds) {
    const std::optional<Kind> known = named<Kind>(kKindNames, name);
    if (!known)
      keys.fail(name == kind ? "kind" : "also",
                fmt::format("must be one of {}", fmt::join(kKindNames, ", ")));
    entry.kind = known.value_or(Kind::crash);
    entry.kinds |= bit_of(entry.kind);
  }
  if (std::ranges::find(kVerdicts, entry.verdict) == kVerdicts.end())
    keys.fail("verdict", fmt::format("must be one of {}", fmt::join(kVerdicts, ", ")));
  if (const auto parsed = parse_hex(bytes, {})) {
    entry.input.bytes = *parsed;
  } else if (!bytes.empty()) {
    keys.fail("bytes", parsed.error().message);
  }
  if (lead > entry.input.bytes.size) keys.fail("lead", "is longer than the bytes");
  ENCFUZZ_CHECK(keys.finish());
  return entry;
}

std::string quote(const std::string& text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return out.str();
}

std::string format_opcodes(const std::vector<std::string>& opcodes) {
  std::vector<std::string> lines;
  for (const std::string& name : opcodes) {
    if (lines.empty() || lines.back().size() + name.size() + 6 > kLineWidth) lines.emplace_back();
    lines.back() += (lines.back().empty() ? "" : " ") + name;
  }
  if (lines.size() <= 1) return lines.empty() ? "" : quote(lines[0]);
  std::string text = "[\n";
  for (const std::string& line : lines) text += fmt::format("  {},\n", quote(line));
  return text + "]";
}

template <typename Names>
std::string format_names(const Names& names) {
  std::vector<std::string> quoted;
  quoted.reserve(names.size());
  for (const auto& name : names) quoted.push_back(quote(std::string(name)));
  return names.empty() ? "" : fmt::format("[{}]", fmt::join(quoted, ", "));
}

// Each key with its value as TOML, which is empty where the key is left out.
std::vector<std::pair<std::string_view, std::string>> values_of(const BaselineEntry& entry) {
  const auto text = [](const std::string& value) { return value.empty() ? "" : quote(value); };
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
          {"grouping", text(entry.grouping)},
          {"repeatable", entry.repeatable ? "" : "false"},
          {"sampled", entry.sampled ? "true" : ""},
          {"opcodes", format_opcodes(entry.opcodes)}};
}

std::string format_entry(const BaselineEntry& entry) {
  std::string text = "\n[[finding]]\n";
  for (const auto& [key, value] : values_of(entry))
    if (!value.empty()) text += fmt::format("{} = {}\n", key, value);
  return text;
}

// The file's text, with the changes to its own entries.
Result<std::string> edited_text(const std::filesystem::path& file, const toml::table& part,
                                const std::map<std::string, const BaselineEntry*>& kept) {
  ENCFUZZ_TRY(text, read_text_file(file));
  TomlEditor editor(text);
  for (const toml::table* table : TomlKeys(part).tables("finding")) {
    if (table->is_inline())
      return bad_input("{}: write the entry as a [[finding]] table, which encfuzz can change",
                       place_of(*table));
    const auto entry = kept.find(place_of(*table));
    if (entry == kept.end()) {
      editor.remove(*table);
      continue;
    }
    ENCFUZZ_TRY(stored, read_entry(*table));
    const auto before = values_of(stored);
    const auto after = values_of(*entry->second);
    for (size_t i = 0; i < after.size(); ++i)
      if (after[i] != before[i]) editor.set(*table, after[i].first, after[i].second);
  }
  return editor.text();
}

}  // namespace

bool BaselineEntry::lists(std::string_view name) const {
  return std::ranges::any_of(
      opcodes, [&](const std::string& pattern) { return matches_pattern(pattern, name); });
}

Result<std::vector<BaselineEntry>> read_baseline(const std::filesystem::path& path) {
  ENCFUZZ_TRY(parts, read_toml_with_includes(path));
  std::vector<BaselineEntry> entries;
  for (const toml::table& part : parts) {
    TomlKeys keys(part);
    for (const toml::table* table : keys.tables("finding")) {
      ENCFUZZ_TRY(entry, read_entry(*table));
      entries.push_back(std::move(entry));
    }
    ENCFUZZ_CHECK(keys.finish());
  }
  return entries;
}

Result<> write_baseline(const std::filesystem::path& path,
                        const std::vector<BaselineEntry>& entries,
                        const std::filesystem::path& earlier) {
  std::map<std::string, const BaselineEntry*> kept;
  std::vector<const BaselineEntry*> added;
  for (const BaselineEntry& entry : entries) {
    if (entry.place.empty() || earlier.empty()) added.push_back(&entry);
    if (!entry.place.empty()) kept.emplace(entry.place, &entry);
  }
  std::ranges::sort(added, {}, [](const BaselineEntry* entry) {
    return std::tie(entry->target, entry->oracle, entry->kind, entry->summary, entry->id);
  });

  std::vector<std::pair<std::filesystem::path, std::string>> files;
  if (std::error_code error; std::filesystem::exists(earlier, error)) {
    ENCFUZZ_TRY(parts, read_toml_with_includes(earlier));
    for (const toml::table& part : parts) {
      const std::filesystem::path file = *part.source().path;
      ENCFUZZ_TRY(text, edited_text(file, part, kept));
      files.emplace_back(file, std::move(text));
    }
    files.back().first = path;
  } else {
    files.emplace_back(path, "# Known faults. `encfuzz baseline` edits this file.\nformat = 1\n");
  }
  for (const BaselineEntry* entry : added) files.back().second += format_entry(*entry);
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
  std::error_code error;
  return std::filesystem::exists(accepted, error)
             ? accepted
             : baseline_path(installation.corpus, target, series);
}

}  // namespace encfuzz
