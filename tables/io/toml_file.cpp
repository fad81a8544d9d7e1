#include "tables/io/toml_file.h"

#include <algorithm>
#include <sstream>
#include <utility>

#include "tables/io/file.h"
#include "tables/io/spelling.h"

namespace encfuzz {
namespace {

constexpr unsigned kMaxIncludeDepth = 8;
constexpr size_t kMaxTomlSize = size_t{64} << 20;
constexpr size_t kMaxDots = 256;

// toml++ limits how deep values nest, but recurses without a limit on a key such as `a.b.c`.
Result<> check_dotted_keys(const std::filesystem::path& path, std::string_view text) {
  size_t line = 1;
  size_t dots = 0;
  char closer = 0;  // Of the string or the comment that is open.
  for (const char c : text) {
    if (c == '\n') {
      ++line;
      dots = 0;
      closer = 0;
    } else if (closer != 0) {
      if (c == closer) closer = 0;
    } else if (c == '"' || c == '\'' || c == '#') {
      closer = c == '#' ? '\n' : c;
    } else if (c == '.' && ++dots > kMaxDots) {
      return bad_input("{}:{}: keys nest over {} deep", path.string(), line, kMaxDots);
    }
  }
  return {};
}

Result<> read_into(const std::filesystem::path& path, bool typed, unsigned depth,
                   std::vector<toml::table>& tables) {
  if (depth > kMaxIncludeDepth)
    return bad_input("{}: includes nest over {} deep; does it include itself?", path.string(),
                     kMaxIncludeDepth);
  ENCFUZZ_TRY(table, read_toml(path, typed));
  if (const toml::node* includes = table.get("include")) {
    if (!includes->is_homogeneous(toml::node_type::string) || !includes->is_array())
      return bad_input("{}: include must be a list of file names", place_of(*includes));
    for (const toml::node& name : *includes->as_array())
      ENCFUZZ_CHECK(read_into((path.parent_path() / name.as_string()->get()).lexically_normal(),
                              typed, depth + 1, tables));
  }
  table.erase("format");
  table.erase("include");
  tables.push_back(std::move(table));
  return {};
}

}  // namespace

Result<toml::table> read_toml(const std::filesystem::path& path, bool typed) {
  ENCFUZZ_TRY(text, read_text_file(path, kMaxTomlSize));
  ENCFUZZ_CHECK(check_dotted_keys(path, text));
  toml::table table;
  try {
    table = toml::parse(text, path.string());
  } catch (const toml::parse_error& error) {
    return bad_input("{}:{}: {}", path.string(), error.source().begin.line, error.description());
  }
  if (table["format"].value_or(0) != 1 && (!typed || table.contains("format")))
    return bad_input("{}:1: needs 'format = 1', the one format that this encfuzz reads",
                     path.string());
  return table;
}

Result<std::vector<toml::table>> read_toml_with_includes(const std::filesystem::path& path,
                                                         bool typed) {
  std::vector<toml::table> tables;
  ENCFUZZ_CHECK(read_into(path, typed, 0, tables));
  return tables;
}

std::string toml_string(const std::string& text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return out.str();
}

std::string place_of(const toml::node& node) {
  const toml::source_region& source = node.source();
  return fmt::format("{}:{}", source.path ? *source.path : "", source.begin.line);
}

const toml::node* TomlKeys::find(std::string_view key) {
  known_.emplace_back(key);
  return table_.get(key);
}

void TomlKeys::fail(std::string_view key, std::string_view cause) {
  const toml::node* node = table_.get(key);
  if (!error_)
    error_ = bad_input("{}: {} {}", place_of(node != nullptr ? *node : table_), key, cause).error();
}

void TomlKeys::require(std::string_view key) {
  if (!table_.contains(key)) fail(key, "is missing");
}

void TomlKeys::get(std::string_view key, std::string& value) {
  const toml::node* node = find(key);
  if (node == nullptr) return;
  if (!node->is_string()) fail(key, "must be a string");
  value = node->value_or(value);
}

void TomlKeys::get(std::string_view key, bool& value) {
  const toml::node* node = find(key);
  if (node == nullptr) return;
  if (!node->is_boolean()) fail(key, "must be true or false");
  value = node->value_or(value);
}

void TomlKeys::get(std::string_view key, int64_t& value, int64_t min, int64_t max) {
  const toml::node* node = find(key);
  if (node == nullptr) return;
  const int64_t number = node->value_or(min);
  if (!node->is_integer() || number < min || number > max)
    fail(key, fmt::format("must be a whole number from {} to {}", min, max));
  value = std::clamp(number, min, max);
}

void TomlKeys::get(std::string_view key, std::vector<std::string>& values) {
  const toml::node* node = find(key);
  if (node == nullptr) return;
  if (node->is_string()) {
    values.push_back(node->as_string()->get());
  } else if (node->is_array() && node->is_homogeneous(toml::node_type::string)) {
    for (const toml::node& item : *node->as_array()) values.push_back(item.as_string()->get());
  } else {
    fail(key, "must be a string or a list of strings");
  }
}

void TomlKeys::get(std::string_view key, std::vector<int64_t>& values) {
  const toml::node* node = find(key);
  if (node == nullptr) return;
  if (!node->is_array() || !node->is_homogeneous(toml::node_type::integer))
    return fail(key, "must be a list of whole numbers");
  for (const toml::node& item : *node->as_array()) values.push_back(item.as_integer()->get());
}

void TomlKeys::get(std::string_view key, std::map<std::string, std::string, std::less<>>& values) {
  const toml::table* entries = table(key);
  if (entries == nullptr) return;
  TomlKeys names(*entries);
  for (const auto& [name, value] : *entries) names.get(name, values[std::string(name)]);
  if (!error_) error_ = names.error_;
}

const toml::table* TomlKeys::table(std::string_view key) {
  const toml::node* node = find(key);
  if (node != nullptr && !node->is_table()) fail(key, "must be a table");
  return node != nullptr ? node->as_table() : nullptr;
}

std::vector<const toml::table*> TomlKeys::tables(std::string_view key) {
  std::vector<const toml::table*> tables;
  const toml::node* node = find(key);
  if (node != nullptr && node->is_array_of_tables()) {
    for (const toml::node& item : *node->as_array()) tables.push_back(item.as_table());
  } else if (node != nullptr) {
    fail(key, fmt::format("must be written as [[{}]]", key));
  }
  return tables;
}

Result<> TomlKeys::finish() const {
  if (error_) return std::unexpected(*error_);
  for (const auto& [key, node] : table_)
    if (std::ranges::find(known_, key.str()) == known_.end())
      return bad_input("{}: unknown key '{}'{}", place_of(node), key.str(),
                       did_you_mean(key.str(), known_));
  return {};
}

}  // namespace encfuzz
