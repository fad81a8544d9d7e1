// Reads the TOML files of a target's data folder, with errors that name the file and line.
#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tables/result.h"

namespace encfuzz {

// It must have `format = 1`. A file that people type may leave that unsaid.
Result<toml::table> read_toml(const std::filesystem::path& path, bool typed = false);
// The file, after those that its `include` list names relative to it, in that order.
Result<std::vector<toml::table>> read_toml_with_includes(const std::filesystem::path& path,
                                                         bool typed = false);

// In quotes.
std::string toml_string(const std::string& text);

// `file:line`.
std::string place_of(const toml::node& node);

// Takes typed values from one table and remembers the first thing wrong, so that a reader can list
// its keys and ask once.
class TomlKeys {
 public:
  explicit TomlKeys(const toml::table& table) : table_(table) {}

  // Each leaves `value` alone if the key is absent.
  void get(std::string_view key, std::string& value);
  void get(std::string_view key, bool& value);
  void get(std::string_view key, int64_t& value, int64_t min, int64_t max);
  // Appends a string or a list of strings.
  void get(std::string_view key, std::vector<std::string>& values);
  // Appends a list of numbers.
  void get(std::string_view key, std::vector<int64_t>& values);
  // Adds a table of strings.
  void get(std::string_view key, std::map<std::string, std::string, std::less<>>& values);
  const toml::table* table(std::string_view key);
  std::vector<const toml::table*> tables(std::string_view key);

  void require(std::string_view key);
  void fail(std::string_view key, std::string_view cause);
  // The first error, or the first key that nobody asked for.
  Result<> finish() const;

 private:
  const toml::node* find(std::string_view key);

  const toml::table& table_;
  std::vector<std::string> known_;
  std::optional<Error> error_;
};

}  // namespace encfuzz
