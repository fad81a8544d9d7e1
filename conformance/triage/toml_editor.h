// Changes values in TOML text, and leaves all else that a person wrote there as it is.
#pragma once

#include <toml++/toml.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace encfuzz {

// The tables are those that were parsed from the text, each with a header of its own. A comment
// stays even where its line goes.
class TomlEditor {
 public:
  explicit TomlEditor(std::string_view text);

  // `value` is TOML. An empty one removes the key.
  void set(const toml::table& table, std::string_view key, std::string_view value);
  void remove(const toml::table& table);

  std::string text() const;

 private:
  // Empties the lines of a key's value, but for their comments.
  void clear(const toml::node& value);

  std::vector<std::string> lines_;       // Each with its end, if it is still there.
  std::map<size_t, std::string> added_;  // By the line that they follow.
};

}  // namespace encfuzz
