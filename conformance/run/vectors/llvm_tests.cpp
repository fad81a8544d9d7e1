// LLVM's MC tests. A RUN line says whom an input or a check prefix is for; none is ever run.
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "conformance/run/vectors/byte_list.h"
#include "conformance/run/vectors/vectors.h"
#include "tables/io/text.h"
#include "tables/paste/comment.h"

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

// Without echo's options and redirection.
std::string echoed_by(const Words& words) {
  std::string text;
  for (const std::string_view word : std::span(words).subspan(1)) {
    if (word.starts_with('>')) break;
    if (!word.starts_with('-')) text.append(word).append(" ");
  }
  for (size_t at = 0; (at = text.find("\\n", at)) != std::string::npos;) text.replace(at, 2, " ");
  return text;
}

// llvm-mc prints a fixup's bits as letters: `A`, `0b01AAAA00`, `0x10'A'`.
bool is_fixup(std::string_view word) {
  const auto is_letter = [](char c) { return c >= 'A' && c <= 'Z'; };
  return (word.size() == 1 && is_letter(word[0])) || word.ends_with('\'') ||
         (word.size() == 10 && word.starts_with("0b") && std::ranges::any_of(word, is_letter));
}

// `list` follows a `[`. FileCheck also takes a pattern for some bytes, or only the first ones.
bool leaves_bits_open(std::string_view list) {
  const Words words = split(cut(list, "]").first, ", \t");
  if (list.starts_with('[') || std::ranges::any_of(words, [](std::string_view word) {
        return is_fixup(word) || word.contains("{{") || word.contains("[[");
      }))
    return true;
  return !list.contains(']') &&
         (words.empty() || words.back().size() < 4 || trim(list).ends_with(','));
}

// Whether brackets with no `encoding:` before them hold one, and not an address or a range.
bool is_unlabelled_encoding(std::string_view before, std::string_view list) {
  const Words words = split(cut(list, "]").first, ", \t");
  const size_t bytes = std::ranges::count_if(words, [](std::string_view word) {
    return is_fixup(word) || (word.size() == 4 && has_hex_prefix(word));
  });
  if (words.size() == 1) return bytes == 1 && (trim(before).empty() || before.ends_with("}}"));
  return bytes * 2 > words.size() || (trim(before).empty() && list.contains(']') && bytes > 0);
}

bool has_numbers(std::string_view code) {
  return std::ranges::any_of(split(code, "[], \t"), [](std::string_view word) {
    return is_digit(word[0]) || (word.size() % 2 == 0 && is_hex(word));
  });
}

// Without its comment. FileCheck's lines need no mark before them.
std::string_view code_of(std::string_view line) {
  const auto [head, rest] = cut(trim(line), ":");
  const bool is_directive = head != trim(line) && head == upper_case(head) &&
                            head != lower_case(head) && !is_hex(head) && !has_hex_prefix(head) &&
                            head.find_first_of(" ,") == std::string_view::npos;
  return is_directive ? "" : without_comment(line);
}

// Prose and source code have a line of numbers here and there too.
bool is_byte_list(std::span<const std::string_view> lines) {
  size_t filled = 0;
  size_t listed = 0;
  for (const std::string_view line : lines) {
    const std::string_view code = code_of(line);
    const Words words = split(code, "[], \t");
    if (words.empty()) continue;
    if (filled++ == 0 && has_hex_prefix(words[0])) return true;
    if (has_hex_prefix(words[0]) || (words[0].size() % 2 == 0 && is_hex(words[0]))) ++listed;
  }
  return listed * 2 >= filled;
}

class LitReader {
 public:
  LitReader(const Profile& profile, VectorFile& file) : profile_(profile), file_(file) {}

  // An error begins with its line.
  Result<> read(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
      const auto [line, rest] = cut(text, "\n");
      lines.push_back(line);
      text = rest;
    }
    const auto runs = run_lines(lines);
    for (const auto& [line, command] : runs) ENCFUZZ_CHECK(read_run(command, line));
    if (runs.empty()) {
      prefixes_.emplace("CHECK");
      bare_ = BareDigits::hex;
      input_ = is_byte_list(lines) ? Disassembled::list : Disassembled::nothing;
    } else if (!has_run_) {
      file_.skipped =
          others_.empty()
              ? "no RUN line gives llvm-mc a triple"
              : printable(fmt::format("its RUN lines are for {}", fmt::join(others_, ", ")));
      return {};
    }
    // Checks come first, since they have the text for the same bytes as an input.
    bool in_mode = true;
    for (uint32_t i = 0; i < lines.size(); ++i) {
      follow_mode(lines[i], in_mode);
      if (in_mode) ENCFUZZ_CHECK(read_check(lines[i], i + 1));
    }
    for (uint32_t i = 0; i < lines.size(); ++i)
      if (const std::string_view code = code_of(lines[i]); is_input(code))
        ENCFUZZ_CHECK(read_input(code, i + 1));
    return {};
  }

 private:
  enum class Disassembled : uint8_t {
    nothing,
    output,  // Of another tool, so the file may hold anything besides.
    file,
    list  // The file has no RUN line, and only bytes.
  };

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

  Result<> read_tool(const Words& words, std::string_view echoed, bool has_file, uint32_t line) {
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
    if (!applies_ || !disassembles) return {};
    if (std::ranges::any_of(words, [](auto word) { return word == "-hex" || word == "--hex"; }))
      bare_ = BareDigits::hex;
    if (!echoed.empty()) return read_input(echoed, line);
    input_ = std::max(input_, has_file ? Disassembled::file : Disassembled::output);
    return {};
  }

  // A FileCheck goes with the last llvm-mc, on its own line or an earlier one.
  Result<> read_run(std::string_view command, uint32_t line) {
    std::string echoed;
    bool piped = false;  // The stage before passes the file on as it is.
    for (const std::string_view stage : split(command, "|")) {
      const Words words = split(stage, " \t\"'");
      const auto runs = [&](std::string_view tool) {
        return std::ranges::any_of(words,
                                   [&](std::string_view word) { return word.ends_with(tool); });
      };
      if (runs("echo")) echoed = echoed_by(words);
      if (runs("llvm-mc")) ENCFUZZ_CHECK(read_tool(words, echoed, piped || runs("%s"), line));
      piped = runs("cat") && runs("%s");
      if (!runs("FileCheck") || !applies_) continue;
      Words lists = values_of(words, "check-prefix");
      std::ranges::copy(values_of(words, "check-prefixes"), std::back_inserter(lists));
      if (lists.empty()) lists.emplace_back("CHECK");
      for (const std::string_view list : lists)
        for (const std::string_view prefix : split(list, ",")) prefixes_.emplace(prefix);
    }
    return {};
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
    for (; line.contains(':'); line = cut(line, ":").second) {
      const auto [head, pattern] = cut(line, ":");
      const std::string_view label =
          cut(head.substr(head.find_last_of(" \t#/;@!") + 1), "-COUNT-").first;
      for (const std::string_view ending : {"", "-NEXT", "-SAME", "-DAG", "-LABEL"})
        if (label.ends_with(ending) &&
            prefixes_.contains(label.substr(0, label.size() - ending.size())))
          return pattern;
    }
    return {};
  }

  Result<> read_check(std::string_view line, uint32_t number) {
    const std::string_view pattern = pattern_of(line);
    const auto [before, after] = cut(pattern, "encoding:");
    const bool labelled = before != pattern;
    const size_t open = labelled ? after.find('[') : pattern.rfind("[0x");
    if (open == std::string_view::npos) return {};
    const std::string_view list = (labelled ? after : pattern).substr(open + 1);
    // A disassembler's test also has brackets where it expects a complaint about its input.
    if (!labelled &&
        (input_ >= Disassembled::file || !is_unlabelled_encoding(pattern.substr(0, open), list)))
      return {};
    if (leaves_bits_open(list)) {
      ++file_.incomplete;
      return {};
    }
    const Result<Bytes> bytes = parse_byte_list(cut(list, "]").first, BareDigits::hex);
    if (!bytes) return bad_input("{}: {}", number, bytes.error().message);
    Vector vector{.bytes = *bytes, .line = number, .claimed = true};
    // The text ends where the comment with the encoding begins.
    std::string_view text = trim(before);
    text = trim(
        text.substr(0, text.ends_with(" !") ? text.size() - 1 : text.find_last_not_of("#/;@") + 1));
    if (labelled && !text.empty() && !text.contains("{{") && !text.contains("[["))
      vector.texts.emplace_back(text);
    add(std::move(vector));
    return {};
  }

  bool is_input(std::string_view code) const {
    if (input_ == Disassembled::output) return has_hex_prefix(code) || code.starts_with("[0x");
    return input_ == Disassembled::list || (input_ == Disassembled::file && has_numbers(code));
  }

  Result<> read_input(std::string_view code, uint32_t number) {
    for (const std::string_view group : split(code, "[]")) {
      const Result<Bytes> bytes = parse_byte_list(group, bare_);
      if (!bytes) return bad_input("{}: {}", number, bytes.error().message);
      add({.bytes = *bytes, .line = number});
    }
    return {};
  }

  void add(Vector vector) {
    if (!vector.bytes.empty() && seen_.insert(vector.bytes).second)
      file_.vectors.push_back(std::move(vector));
  }

  const Profile& profile_;
  VectorFile& file_;
  bool applies_ = false;  // The last llvm-mc is for the target.
  bool has_run_ = false;  // Any is.
  Disassembled input_ = Disassembled::nothing;
  BareDigits bare_ = BareDigits::decimal;
  std::set<std::string, std::less<>> prefixes_;
  std::set<std::string> others_;
  std::set<std::vector<uint8_t>> seen_;
};

}  // namespace

Result<> read_lit_test(TableSource source, const Profile& profile, VectorFile& file) {
  const Result<> read = LitReader(profile, file).read(source.text);
  if (!read) return bad_input("{}:{}", source.name, read.error().message);
  return {};
}

}  // namespace encfuzz
