// LLVM's MC tests. A RUN line says whom an input or a check prefix is for; none is ever run.
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "conformance/replay/vectors.h"
#include "tables/text.h"

namespace encfuzz {
namespace {

using Words = std::vector<std::string_view>;

// The values of `-name=value` and `--name value`.
Words values_of(const Words& words, std::string_view name) {
  Words values;
  for (size_t i = 0; i < words.size(); ++i) {
    const size_t dashes = std::min(words[i].find_first_not_of('-'), words[i].size());
    const auto [key, value] = cut(words[i].substr(dashes), "=");
    if (dashes == 0 || key != name) continue;
    values.push_back(value.empty() && i + 1 < words.size() ? words[i + 1] : value);
  }
  return values;
}

std::string_view last_value(const Words& words, std::string_view name) {
  const Words values = values_of(words, name);
  return values.empty() ? "" : values.back();
}

// Without their continuations' backslashes.
std::vector<std::pair<uint32_t, std::string>> run_lines(std::span<const std::string_view> lines) {
  std::vector<std::pair<uint32_t, std::string>> runs;
  bool continued = false;
  for (uint32_t i = 0; i < lines.size(); ++i) {
    const auto [before, after] = cut(lines[i], "RUN:");
    if (before == lines[i] ||
        (!before.empty() && std::isalnum(static_cast<uint8_t>(before.back())) != 0))
      continue;
    if (!continued) runs.emplace_back(i + 1, "");
    std::string_view command = trim(after);
    continued = command.ends_with('\\');
    if (continued) command.remove_suffix(1);
    runs.back().second.append(command).append(" ");
  }
  return runs;
}

class LitReader {
 public:
  LitReader(const Profile& profile, VectorFile& file) : profile_(profile), file_(file) {}

  void read(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
      const auto [line, rest] = cut(text, "\n");
      lines.push_back(line);
      text = rest;
    }
    const auto runs = run_lines(lines);
    for (const auto& [line, command] : runs) read_run(command, line);
    if (runs.empty()) {
      prefixes_.emplace("CHECK");
      has_input_ = true;
    } else if (!has_run_) {
      file_.skipped =
          others_.empty()
              ? "no RUN line gives llvm-mc a triple"
              : printable(fmt::format("its RUN lines are for {}", fmt::join(others_, ", ")));
      return;
    }
    // Checks come first, since they have the text for the same bytes as an input.
    bool in_mode = true;
    for (uint32_t i = 0; i < lines.size(); ++i) {
      follow_mode(lines[i], in_mode);
      if (in_mode) read_check(lines[i], i + 1);
    }
    for (uint32_t i = 0; i < lines.size() && has_input_; ++i) read_input(lines[i], i + 1);
  }

 private:
  // The first of the profile's globs on `arch/cpu` decides, and one with `!` says no.
  bool is_for_target(const std::string& run) const {
    std::string globs(profile_.option("llvm.test_runs"));
    if (globs.empty()) globs = fmt::format("{}/*", cut(profile_.option("llvm.triple"), "-").first);
    if (const size_t at = globs.find("$cpu"); at != std::string::npos)
      globs.replace(at, 4, profile_.option("llvm.cpu"));
    for (const std::string_view glob : split(globs, " "))
      if (matches_glob(std::string(glob.substr(glob.starts_with('!') ? 1 : 0)), run))
        return !glob.starts_with('!');
    return false;
  }

  void read_tool(const Words& words, std::string_view echoed, uint32_t line) {
    std::string_view arch = cut(last_value(words, "triple"), "-").first;
    if (arch.empty()) arch = last_value(words, "arch");
    const std::string_view cpu = last_value(words, "mcpu");
    applies_ = is_for_target(fmt::format("{}/{}", arch, cpu));
    has_run_ |= applies_;
    if (!applies_ && !arch.empty())
      others_.insert(fmt::format("{}{}{}", arch, cpu.empty() ? "" : "/", cpu));
    const bool disassembles = std::ranges::any_of(words, [](std::string_view word) {
      return word.ends_with("-disassemble") || word.ends_with("-cdis") || word.ends_with("-mdis");
    });
    if (applies_ && disassembles && !echoed.empty()) read_input(echoed, line);
    has_input_ |= applies_ && disassembles && echoed.empty();
  }

  // A FileCheck goes with the last llvm-mc, on its own line or an earlier one.
  void read_run(std::string_view command, uint32_t line) {
    std::string echoed;
    for (const std::string_view stage : split(command, "|")) {
      const Words words = split(stage, " \t\"'");
      const auto runs = [&](std::string_view tool) {
        return std::ranges::any_of(words,
                                   [&](std::string_view word) { return word.ends_with(tool); });
      };
      if (runs("echo")) echoed = fmt::to_string(fmt::join(words.begin() + 1, words.end(), " "));
      if (runs("llvm-mc")) read_tool(words, echoed, line);
      if (!runs("FileCheck") || !applies_) continue;
      Words lists = values_of(words, "check-prefix");
      std::ranges::copy(values_of(words, "check-prefixes"), std::back_inserter(lists));
      if (lists.empty()) lists.emplace_back("CHECK");
      for (const std::string_view list : lists)
        for (const std::string_view prefix : split(list, ",")) prefixes_.emplace(prefix);
    }
  }

  // A directive such as `.thumb` changes the instruction set in the middle of a file.
  void follow_mode(std::string_view line, bool& in_mode) const {
    if (!trim(line).starts_with('.')) return;
    const std::string directive =
        fmt::to_string(fmt::join(split(line.substr(0, line.find_first_of("@#/;")), " \t\r"), ""));
    const std::string_view changes =
        profile_.option(in_mode ? "llvm.test_mode_off" : "llvm.test_mode_on");
    if (std::ranges::count(split(changes, " "), directive) > 0) in_mode = !in_mode;
  }

  // What follows one of the prefixes in force, unless it must not appear.
  std::string_view pattern_of(std::string_view line) const {
    const auto [head, pattern] = cut(line, ":");
    const std::string_view label = head.substr(head.find_last_of(" \t#/;@!") + 1);
    for (const std::string_view ending : {"", "-NEXT", "-SAME", "-DAG", "-LABEL"})
      if (label.ends_with(ending) &&
          prefixes_.contains(label.substr(0, label.size() - ending.size())))
        return pattern;
    return {};
  }

  void read_check(std::string_view line, uint32_t number) {
    const std::string_view pattern = pattern_of(line);
    const auto [before, after] = cut(pattern, "encoding:");
    const bool labelled = before != pattern;
    // A disassembler's test also has brackets where it expects a complaint about its input.
    const size_t open = labelled ? after.find('[') : pattern.rfind("[0x");
    if (open == std::string_view::npos || (!labelled && has_input_)) return;
    const std::string_view list = cut((labelled ? after : pattern).substr(open + 1), "]").first;
    Vector vector{.bytes = parse_byte_list(list), .line = number, .claimed = true};
    if (vector.bytes.empty() && labelled) ++file_.incomplete;
    // The text ends where the comment with the encoding begins.
    std::string_view text = trim(before);
    text = trim(
        text.substr(0, text.ends_with(" !") ? text.size() - 1 : text.find_last_not_of("#/;@") + 1));
    if (labelled && !text.empty() && !text.contains("{{") && !text.contains("[["))
      vector.texts.emplace_back(text);
    add(std::move(vector));
  }

  void read_input(std::string_view line, uint32_t number) {
    for (const std::string_view group : split(cut(cut(line, "#").first, "//").first, "[]"))
      if (trim(group).starts_with("0x")) add({.bytes = parse_byte_list(group), .line = number});
  }

  void add(Vector vector) {
    if (!vector.bytes.empty() && seen_.insert(vector.bytes).second)
      file_.vectors.push_back(std::move(vector));
  }

  const Profile& profile_;
  VectorFile& file_;
  bool applies_ = false;    // The last llvm-mc is for the target.
  bool has_run_ = false;    // Any is.
  bool has_input_ = false;  // One of those disassembles the file.
  std::set<std::string, std::less<>> prefixes_;
  std::set<std::string> others_;
  std::set<std::vector<uint8_t>> seen_;
};

}  // namespace

void read_lit_test(std::string_view text, const Profile& profile, VectorFile& file) {
  LitReader(profile, file).read(text);
}

}  // namespace encfuzz
