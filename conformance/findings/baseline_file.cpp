#include "conformance/findings/baseline_file.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "tables/file.h"
#include "tables/hex.h"
#include "tables/text.h"
#include "tables/toml_file.h"

namespace encfuzz {
namespace {

constexpr size_t kLineWidth = 100;

Result<BaselineEntry> read_entry(const toml::table& table) {
  BaselineEntry entry;
  TomlKeys keys(table);
  for (const char* key : {"id", "target", "oracle", "kind"}) keys.require(key);
  std::string kind;
  std::string bytes;
  std::vector<std::string> opcodes;
  int64_t lead = 0;
  keys.get("id", entry.id);
  keys.get("target", entry.target);
  keys.get("oracle", entry.oracle);
  keys.get("source", entry.source);
  keys.get("kind", kind);
  keys.get("summary", entry.summary);
  keys.get("verdict", entry.verdict);
  keys.get("comment", entry.comment);
  keys.get("bytes", bytes);
  keys.get("lead", lead, 0, kMaxBytes);
  keys.get("text", entry.input.text);
  keys.get("opcode", entry.opcode);
  keys.get("grouping", entry.grouping);
  keys.get("sampled", entry.sampled);
  keys.get("opcodes", opcodes);

  entry.input.lead = lead;
  for (const std::string& line : opcodes)
    for (const std::string_view name : split(line, " \t\r\n")) entry.opcodes.emplace_back(name);
  const auto* known_kind = std::ranges::find(kKindNames, kind);
  if (known_kind == kKindNames.end())
    keys.fail("kind", fmt::format("must be one of {}", fmt::join(kKindNames, ", ")));
  entry.kind = static_cast<Kind>(known_kind - kKindNames.begin());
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

std::string format_entry(const BaselineEntry& entry) {
  std::string text = "\n[[finding]]\n";
  const auto write = [&](std::string_view key, const std::string& value) {
    if (!value.empty()) text += fmt::format("{} = {}\n", key, quote(value));
  };
  write("id", entry.id);
  write("summary", entry.summary);
  write("verdict", entry.verdict);
  write("comment", entry.comment);
  write("target", entry.target);
  write("oracle", entry.oracle);
  write("source", entry.source);
  write("kind", std::string(name_of(entry.kind)));
  write("opcode", entry.opcode);
  write("bytes", to_hex(entry.input.bytes));
  if (entry.input.lead > 0) text += fmt::format("lead = {}\n", entry.input.lead);
  write("text", entry.input.text);
  write("grouping", entry.grouping);
  if (entry.sampled) text += "sampled = true\n";

  std::vector<std::string> lines;
  for (const std::string& name : entry.opcodes) {
    if (lines.empty() || lines.back().size() + name.size() + 6 > kLineWidth) lines.emplace_back();
    lines.back() += (lines.back().empty() ? "" : " ") + name;
  }
  if (lines.size() == 1) write("opcodes", lines[0]);
  if (lines.size() <= 1) return text;
  text += "opcodes = [\n";
  for (const std::string& line : lines) text += fmt::format("  {},\n", quote(line));
  return text + "]\n";
}

}  // namespace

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

Result<> write_baseline(const std::filesystem::path& path, std::vector<BaselineEntry> entries) {
  std::ranges::sort(entries, {}, [](const BaselineEntry& entry) {
    return std::tie(entry.target, entry.oracle, entry.kind, entry.summary, entry.id);
  });
  std::string text = "# Known faults. `encfuzz baseline` rewrites this file.\nformat = 1\n";
  for (const BaselineEntry& entry : entries) text += format_entry(entry);
  return write_file(path, text);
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
