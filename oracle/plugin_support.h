// What the project's own plugins share. A plugin links nothing else of encfuzz.
#pragma once

#include <fnmatch.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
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

// What a plugin returns when it cannot open.
inline std::nullptr_t refuse(std::string_view cause, char* message) {
  copy_text(cause, message, ENCFUZZ_MAX_MESSAGE);
  return nullptr;
}

// Whether each line is an instruction, a label or `.equ`. Any other directive could make an
// assembler read files, fill the memory or change how it reads the next item.
inline bool is_plain_source(std::string_view text) {
  if (text.find_first_of(";\"'\\\r") != std::string_view::npos ||
      text.find("/*") != std::string_view::npos)
    return false;
  std::istringstream lines{std::string(text)};
  for (std::string line; std::getline(lines >> std::ws, line);) {
    if (line.starts_with(".equ ") && !line.starts_with(".equ .") && line[5] != ' ') continue;
    const size_t name = line.find_first_of(" \t:=");
    const size_t next = line.find_first_not_of(" \t", name);
    const bool is_label = next != std::string::npos && line[next] == ':';
    if (is_label && next + 1 == line.size()) continue;
    // A label's statement has a line of its own. A prefix such as `{evex}` hides no directive.
    if (is_label || line[0] == '.' || line[0] == '#' || line.find(" .req") != std::string::npos)
      return false;
  }
  return true;
}

// Memory that ends before a page which cannot be read, so that a decoder which reads past its input
// dies.
class GuardedInput {
 public:
  GuardedInput()
      : pages_(static_cast<uint8_t*>(mmap(nullptr, 2 * page_size_, PROT_READ | PROT_WRITE,
                                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
    if (pages_ == MAP_FAILED || mprotect(pages_ + page_size_, page_size_, PROT_NONE) != 0)
      std::abort();
  }
  GuardedInput(const GuardedInput&) = delete;
  GuardedInput& operator=(const GuardedInput&) = delete;
  ~GuardedInput() { munmap(pages_, 2 * page_size_); }

  // A copy of the item's bytes.
  const uint8_t* place(const encfuzz_item& item) const {
    return std::copy_backward(item.bytes, item.bytes + item.size, pages_ + page_size_);
  }

 private:
  size_t page_size_ = sysconf(_SC_PAGESIZE);
  uint8_t* pages_;
};

// Fills in a detail. What does not fit is left out.
class FactWriter {
 public:
  explicit FactWriter(encfuzz_detail& detail) : detail_(detail) {}

  void next_operand() { ++operand_; }
  // `word` may be null.
  void add(encfuzz_key key, const char* word, int64_t value) {
    if (detail_.count == ENCFUZZ_MAX_FACTS) return;
    encfuzz_fact& fact = detail_.facts[detail_.count++];
    fact = {value, static_cast<uint8_t>(key), operand_, {}};
    if (word != nullptr) copy_text(word, fact.word, sizeof fact.word);
  }

 private:
  encfuzz_detail& detail_;
  uint8_t operand_ = 0;
};

// Makes an encfuzz_operation of a member function that answers one item with its status.
template <typename State, encfuzz_status (State::*Answer)(encfuzz_item&)>
void answer_each(void* state, encfuzz_item* items, size_t count) {
  for (size_t i = 0; i < count; ++i)
    items[i].status = (static_cast<State*>(state)->*Answer)(items[i]);
}

}  // namespace encfuzz
