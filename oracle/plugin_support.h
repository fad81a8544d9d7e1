// What the project's own plugins share. A plugin links nothing else of encfuzz.
#pragma once

#include <fnmatch.h>

#include <algorithm>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "oracle/encfuzz_oracle.h"

namespace encfuzz {

// An oracle's options, where `llvm-14.features` overrides `llvm.features`.
class PluginOptions {
 public:
  PluginOptions(const encfuzz_config& config, const std::string& name, int major)
      : config_(&config),
        general_(name + "."),
        specific_(name + "-" + std::to_string(major) + ".") {}

  std::string get(const char* key) const {
    const char* value = encfuzz_option(config_, (specific_ + key).c_str());
    if (value == nullptr) value = encfuzz_option(config_, (general_ + key).c_str());
    return value != nullptr ? value : "";
  }
  std::vector<std::string> list(const char* key) const {
    std::istringstream stream(get(key));
    std::vector<std::string> words;
    for (std::string word; stream >> word;) words.push_back(word);
    return words;
  }

 private:
  const encfuzz_config* config_;
  std::string general_;
  std::string specific_;
};

inline bool any_pattern_matches(const std::vector<std::string>& patterns, const char* text) {
  return std::any_of(patterns.begin(), patterns.end(), [&](const std::string& pattern) {
    return fnmatch(pattern.c_str(), text, 0) == 0;
  });
}

inline void copy_text(std::string_view text, char* to, size_t capacity) {
  to[text.copy(to, capacity - 1)] = '\0';
}

// Makes an encfuzz_operation of a member function that answers one item with its status.
template <typename State, encfuzz_status (State::*Answer)(encfuzz_item&)>
void answer_each(void* state, encfuzz_item* items, size_t count) {
  for (size_t i = 0; i < count; ++i)
    items[i].status = (static_cast<State*>(state)->*Answer)(items[i]);
}

}  // namespace encfuzz
