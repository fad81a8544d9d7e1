// Runs the `console` blocks of the manual. A line that begins with `$ ` is a command, and the lines
// up to the next one are what it prints. A line of `...` stands for any lines, and `...` within a
// line for any text.
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <tuple>

#include "oracle/command.h"
#include "tables/io/file.h"
#include "tables/io/text.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using ConsoleLines = std::vector<std::string>;

constexpr std::string_view kConsoleGap = "...";

struct ConsoleStep {
  size_t line = 0;
  std::string command;
  ConsoleLines output;
};

// Blank lines count, but blanks at the end of a line do not: editors strip them from a page.
ConsoleLines console_lines(std::string_view text) {
  ConsoleLines lines;
  while (!text.empty()) {
    const auto [line, rest] = cut(text, "\n");
    lines.emplace_back(line.substr(0, line.find_last_not_of(' ') + 1));
    text = rest;
  }
  return lines;
}

Result<std::vector<ConsoleStep>> console_steps(std::string_view page) {
  std::vector<ConsoleStep> steps;
  enum class Place : uint8_t { outside, before_command, after_command } place = Place::outside;
  size_t indent = 0;  // Of a block in a list.
  size_t number = 0;
  for (const std::string& whole : console_lines(page)) {
    ++number;
    if (place == Place::outside) {
      if (trim(whole) != "```console") continue;
      place = Place::before_command;
      indent = whole.find('`');
      continue;
    }
    const std::string line = whole.substr(std::min(indent, whole.size()));
    if (line.starts_with("$ ")) {
      steps.push_back({number, line.substr(2), {}});
      place = Place::after_command;
    } else if (place == Place::before_command) {
      return bad_input("line {}: a console block must begin with `$ ` and a command", number);
    } else if (line == "```") {
      place = Place::outside;
    } else {
      steps.back().output.push_back(line);
    }
  }
  return steps;
}

bool console_line_fits(std::string_view shown, std::string_view printed) {
  if (!shown.contains(kConsoleGap)) return shown == printed;
  auto [piece, rest] = cut(shown, kConsoleGap);
  if (!printed.starts_with(piece)) return false;
  printed.remove_prefix(piece.size());
  while (rest.contains(kConsoleGap)) {
    std::tie(piece, rest) = cut(rest, kConsoleGap);
    const size_t at = printed.find(piece);
    if (at == std::string_view::npos) return false;
    printed.remove_prefix(at + piece.size());
  }
  return printed.ends_with(rest);
}

bool console_output_fits(const ConsoleLines& shown, const ConsoleLines& printed) {
  // fits[n]: the lines of `shown` so far can stand for the first n printed ones.
  std::vector<bool> fits(printed.size() + 1);
  fits[0] = true;
  for (const std::string& line : shown) {
    const bool gap = line == kConsoleGap;
    std::vector<bool> next(fits.size());
    next[0] = gap && fits[0];
    for (size_t n = 1; n < next.size(); ++n)
      next[n] =
          gap ? fits[n] || next[n - 1] : fits[n - 1] && console_line_fits(line, printed[n - 1]);
    fits = std::move(next);
  }
  return fits.back();
}

// What each command prints, in one shell and in a folder that looks like the top of a checkout.
std::vector<ConsoleLines> follow_console_steps(const std::vector<ConsoleStep>& steps) {
  const Scratch folder;
  const Scratch aside;
  for (const char* name : {"ci", "examples", "oracle"})
    std::filesystem::create_directory_symlink(source_path(name), folder / name);
  std::filesystem::copy(source_path("corpus"), folder / "corpus",
                        std::filesystem::copy_options::recursive);
  // A stand-alone program takes seconds to compile, and so all tests share them.
  must(make_folder(installation().cache / "programs"));
  must(make_folder(aside / "cache"));
  std::filesystem::create_directory_symlink(
      std::filesystem::absolute(installation().cache / "programs"), aside / "cache/programs");
  std::string script = fmt::format(
      "set +o pipefail\n"
      "export ENCFUZZ=$(command -v encfuzz) ENCFUZZ_CORPUS=$PWD/corpus ENCFUZZ_CACHE_DIR={}\n",
      shell_quoted(aside / "cache"));
  // Nothing runs between two commands, so `$?` is the earlier one's.
  for (const ConsoleStep& step : steps)
    script += fmt::format("{{ {}\n}} >{} 2>&1\n", step.command,
                          shell_quoted(aside / std::to_string(step.line)));
  EXPECT_EQ(run_in(folder, script).err, "");
  std::vector<ConsoleLines> printed;
  printed.reserve(steps.size());
  for (const ConsoleStep& step : steps)
    printed.push_back(console_lines(must(read_file(aside / std::to_string(step.line)))));
  return printed;
}

// The optional part of a build that a command needs and this build lacks, if any.
std::string missing_for_console_step(const ConsoleStep& step) {
  for (const std::string oracle : {"capstone-4", "llvm-14", "llvm-19", "binutils", "zydis"})
    if (step.command.contains(oracle) &&
        !std::filesystem::exists(installation().plugins / (oracle + ".so")))
      return oracle;
  if (step.command.starts_with("rustc ") && !has_program("rustc")) return "rustc";
  const bool fuzzes = step.command.contains("encfuzz fuzz ") || step.command.contains("ci/fuzz ");
  return fuzzes && !has_program("encfuzz-fuzz-text") ? "libFuzzer" : "";
}

std::vector<std::string> pages_with_console_blocks() {
  std::vector<std::string> pages = {"README.md"};
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path("docs")))
    if (entry.path().extension() == ".md")
      pages.push_back("docs" / entry.path().lexically_relative(source_path("docs")));
  std::erase_if(pages, [](const std::string& page) {
    return !must(read_text_file(source_path(page))).contains("```console\n");
  });
  std::ranges::sort(pages);
  return pages;
}

std::string manual_page_test_name(const testing::TestParamInfo<std::string>& info) {
  std::string name = std::filesystem::path(info.param).replace_extension();
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

class PageOfTheManual : public testing::TestWithParam<std::string> {};

TEST_P(PageOfTheManual, ShowsWhatItsCommandsPrint) {
  if (!has_capstone_5() || !has_origin_llvm())
    GTEST_SKIP() << "not checked without Capstone 5 and the LLVM that the tables come from";
  const std::vector<ConsoleStep> steps =
      must(console_steps(must(read_text_file(source_path(GetParam())))));
  for (const ConsoleStep& step : steps)
    if (const std::string missing = missing_for_console_step(step); !missing.empty())
      GTEST_SKIP() << "not checked without " << missing;
  const std::vector<ConsoleLines> printed = follow_console_steps(steps);
  for (size_t i = 0; i < steps.size(); ++i)
    EXPECT_TRUE(console_output_fits(steps[i].output, printed[i])) << fmt::format(
        "{}:{}: $ {}\nThe page shows:\n{}\nThe command prints:\n{}", GetParam(), steps[i].line,
        steps[i].command, fmt::join(steps[i].output, "\n"), fmt::join(printed[i], "\n"));
}

INSTANTIATE_TEST_SUITE_P(Manual, PageOfTheManual, testing::ValuesIn(pages_with_console_blocks()),
                         manual_page_test_name);

TEST(ConsoleBlock, DotsStandForAnyTextOrAnyLines) {
  EXPECT_TRUE(console_output_fits({}, {}));
  EXPECT_TRUE(console_output_fits({"..."}, {}));
  EXPECT_TRUE(console_output_fits({"a", "...", "d"}, {"a", "b", "", "d"}));
  EXPECT_TRUE(console_output_fits({"...", "a", "b"}, {"a", "a", "b"}));
  EXPECT_TRUE(console_output_fits({"... new, ... known"}, {"2 new, 16 known"}));
}

TEST(ConsoleBlock, AnyOtherDifferenceFails) {
  EXPECT_FALSE(console_output_fits({}, {"a"}));
  EXPECT_FALSE(console_output_fits({"a"}, {}));
  EXPECT_FALSE(console_output_fits({"a"}, {"ab"}));
  EXPECT_FALSE(console_output_fits({"a"}, {"a", "b"}));
  EXPECT_FALSE(console_output_fits({"b"}, {"a", "b"}));
  EXPECT_FALSE(console_output_fits({"a", "b"}, {"a", "", "b"}));
  EXPECT_FALSE(console_output_fits({"...", "b", "...", "a", "..."}, {"a", "b"}));
  EXPECT_FALSE(console_output_fits({"a...b"}, {"a", "b"}));
  EXPECT_FALSE(console_output_fits({"ab...bc"}, {"abc"}));
  EXPECT_FALSE(console_output_fits({"0 new, ... known"}, {"10 new, 16 known"}));
  EXPECT_FALSE(console_output_fits({"... new, ... known"}, {"2 old, 16 known"}));
}

TEST(ConsoleBlock, MustBeginWithACommand) {
  EXPECT_FALSE(console_steps("```console\nencfuzz targets\n```\n").has_value());
}

TEST(ConsoleBlock, CommandsOfAPageShareAFolderAndSeeTheLastExitCode) {
  const std::vector<ConsoleStep> steps = must(console_steps(
      "```console\n$ echo kept >file; echo out; echo error >&2; (exit 7)\n$ echo $?\n7\n```\n"
      "```sh\n$ rm file\n```\n"
      "- A list:\n  ```console\n  $ cat file\n  kept\n  ```\n"));
  ASSERT_EQ(steps.size(), 3);
  EXPECT_EQ(steps[2].output, ConsoleLines{"kept"});
  EXPECT_EQ(follow_console_steps(steps),
            (std::vector<ConsoleLines>{{"out", "error"}, {"7"}, {"kept"}}));
}

}  // namespace
}  // namespace encfuzz
