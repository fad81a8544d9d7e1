// Help, versions, suggestions, aliases, colour, completion and the README's commands.
#include <fmt/ranges.h>

#include <set>

#include "oracle/command.h"
#include "tables/io/file.h"
#include "tables/io/text.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

using testing::HasSubstr;
using testing::Not;

// As the help lists them, with the group's own path first.
void add_commands(const std::string& path, std::vector<std::string>& paths) {
  paths.push_back(path);
  const std::string help = run(path + " --help").out;
  for (const std::string_view line :
       split(cut(cut(help, "Subcommands:\n").second, "\n\n").first, "\n"))
    add_commands(fmt::format("{} {}", path, split(line, " ")[0]), paths);
}

TEST(Help, OfEveryCommandHasExamplesThatParse) {
  std::vector<std::string> paths;
  add_commands("encfuzz", paths);
  EXPECT_THAT(paths, testing::IsSupersetOf({"encfuzz check", "encfuzz table lift"}));
  for (const std::string& path : paths) {
    const std::string help = run(path + " --help").out;
    const auto examples = split(cut(cut(help, "Examples:\n").second, "\n\n").first, "\n");
    EXPECT_FALSE(examples.empty()) << path;
    for (const std::string_view example : examples) {
      EXPECT_TRUE(trim(example).starts_with(path)) << example;
      // Without targets, and with a file for a cache, each ends as soon as it is parsed.
      const Ran ran = run(fmt::format(
          "touch words.txt; export ENCFUZZ_DATA=none ENCFUZZ_CACHE_DIR=words.txt; {}", example));
      EXPECT_THAT(ran.err, Not(HasSubstr("--help"))) << example;
    }
  }
  EXPECT_EQ(run("encfuzz help table show").out, run("encfuzz table show --help").out);
}

TEST(Version, NamesEachOraclesOwn) {
  const std::string out = run("encfuzz --version").out;
  EXPECT_THAT(out, testing::ContainsRegex("^encfuzz [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  const Bench bench("mips32");
  for (const Identity& oracle : bench.oracles.facts)
    EXPECT_THAT(out, HasSubstr(fmt::format("\n{} {}\n", oracle.label, oracle.version)));
  if (has_origin_llvm())
    EXPECT_THAT(out, HasSubstr("\nllvm " + run("llvm-config-22 --version").out));
  EXPECT_EQ(split(out, "\n").size(), installation().oracle_names().size() + 1);
}

TEST(TargetList, HasOneColumnOfDescriptionsAndSaysWhoseOpcodesItCounts) {
  const std::string out = run("encfuzz targets").out;
  std::set<size_t> columns;
  for (const std::string_view line : split(out, "\n"))
    columns.insert(line.find_first_not_of(' ', line.find(' ')));
  EXPECT_THAT(columns, testing::SizeIs(1)) << out;
  EXPECT_THAT(out, HasSubstr("AMD RDNA 1 (amdgpu: the back end's targets cover "));
}

TEST(AMistypedName, GetsASuggestion) {
  const std::vector<std::pair<const char*, const char*>> mistakes = {
      {"chekc arm", "check"},
      {"table lnit arm", "lint"},
      {"lint arm", "table lint"},
      {"--verison", "--version"},
      {"check arm --sampels 8", "--samples"},
      {"repro --orcale=llvm", "--oracle"},
      {"decode aarch46 00", "aarch64"},
      {"decode tonag 00", "tonga"},
      {"check bpf --oracle lvlm", "llvm"},
      {"encode riscv64 beq", "BEQ"},
      {"encode mips32 add.s", "FADD_S"},
      {"table show riscv64 ADDIWW", "ADDIW"},
      {"check riscv64 --only addi --oracle llvm", "ADDI"},
      {"report . --format htlm", "html"}};
  for (const auto& [words, meant] : mistakes) {
    const Ran ran = run(fmt::format("encfuzz {}", words));
    EXPECT_EQ(ran.status, 2) << words;
    EXPECT_THAT(ran.err, HasSubstr(fmt::format("(did you mean '{}'", meant)));
  }
  EXPECT_THAT(run("encfuzz decode z80 00").err, Not(HasSubstr("did you mean")));
}

TEST(AnAlias, StandsForOneTargetWhoseNameTheReportHas) {
  for (const auto& [alias, target] : {std::pair{"arm64", "aarch64"},
                                      {"AArch64", "aarch64"},
                                      {"x86_64", "x86-64"},
                                      {"AMD64", "x86-64"},
                                      {"tonga", "gfx803"},
                                      {"s390x", "systemz"}})
    EXPECT_EQ(must(installation().profile(alias)).name, target);
  for (const std::string& target : all_targets())
    for (const std::string& alias : list_aliases(installation().data, target))
      EXPECT_EQ(find_target(installation().data, alias), target) << "two targets have " << alias;
  EXPECT_THAT(
      run("encfuzz check rv64 --only ADD --samples 8 -j1 >&2; find . -name report.json").out,
      "./encfuzz-out/riscv64/report.json\n");
}

TEST(Colour, IsForATerminalWithoutNoColor) {
  const std::string commands = "encfuzz check bpf --only JMP --samples 8 -j1; encfuzz check z80";
  const auto on_terminal = [&](const char* variables) {
    return run(fmt::format("{} script -qc '{}' /dev/null", variables, commands)).out;
  };
  EXPECT_THAT(on_terminal("TERM=xterm NO_COLOR="),
              testing::AllOf(HasSubstr("\033[32mbpf: 0 new"), HasSubstr("\033[31mencfuzz:")));
  for (const std::string& plain : {on_terminal("TERM=xterm NO_COLOR=1"), on_terminal("TERM=dumb"),
                                   run("export TERM=xterm; { " + commands + "; } 2>&1").out})
    EXPECT_THAT(plain, testing::AllOf(HasSubstr("bpf: 0 new"), Not(HasSubstr("\033"))));
}

TEST(Completion, FollowsTheCommandLine) {
  const std::vector<std::pair<const char*, const char*>> lines = {
      {"rep", "replay repro report"},
      {"table li", "lint lift"},
      {"fuzz --see", "--seed-from --seed"},
      {"check --seed 1 arm gfx9", "gfx900 gfx90a gfx942 gfx950"},
      {"check riscv64+t", "riscv64+thead"},
      {"decode amd", "amd64"},
      {"check arm --oracle = pt", "ptxas"},
      {"repro arm 00 --emit ''", "issue lit cstest program markdown"},
      {"encode riscv64 BGE", "BGE BGEU"},
      {"check arm --table ''", ""}};
  for (const auto& [words, names] : lines)
    EXPECT_EQ(trim(run(fmt::format("encfuzz --complete {} | xargs", words)).out), names);
}

// The same work on fewer rows or for less time.
std::string made_brief(std::string command) {
  if (command.contains("encfuzz check "))
    command += fmt::format(" --only '{}' --samples 8 -j1",
                           command.contains(" gfx") ? "S_ADD_*" : "ADDXri");
  if (command.contains("encfuzz diff ")) command += " --only 'ADD*' --samples 8 -j1";
  if (command.contains("encfuzz fuzz ") || command.contains("encfuzz sweep ")) command += " -j1";
  std::vector<std::string_view> words = split(command, " ");
  for (size_t i = 1; i < words.size(); ++i) {
    if (words[i - 1] == "--time") words[i] = "1";
    if (words[i] == "0:0xffff") words[i] = "0:0xfff";
  }
  return fmt::to_string(fmt::join(words, " "));
}

TEST(Readme, ShowsCommandsThatWork) {
  if (!has_program("encfuzz-fuzz-text")) GTEST_SKIP() << "not checked without libFuzzer";
  const Scratch scratch;
  std::filesystem::create_directory_symlink(installation().programs, scratch / "build");
  const std::string page = must(read_text_file(source_path("README.md")));
  size_t count = 0;
  for (std::string_view rest = page; !rest.empty();) {
    rest = cut(rest, "```sh\n").second;
    for (const std::string_view line : split(cut(rest, "```").first, "\n")) {
      const auto [words, comment] = cut(line, " # ");
      const std::string command(trim(words));
      // The scripts are what runs this test.
      if (command.starts_with("ci/")) {
        EXPECT_EQ(run("test -x " + shell_quoted(source_path(command).string())).status, 0) << line;
        continue;
      }
      const Ran ran = run_in(
          scratch, fmt::format("export HOME=$PWD ENCFUZZ_CACHE_DIR={}; {}",
                               shell_quoted(installation().cache.string()), made_brief(command)));
      ++count;
      // Another oracle version has no baseline, and so new faults.
      EXPECT_LE(ran.status, 1) << line << "\n" << ran.err;
      EXPECT_NE(ran.out, "") << line;
      if (!command.contains("encfuzz ")) EXPECT_EQ(ran.status, 0) << line << "\n" << ran.err;
      if (command.contains(" decode ")) EXPECT_THAT(ran.out, HasSubstr(comment));
      if (comment.starts_with("writes "))
        EXPECT_TRUE(std::filesystem::exists(scratch.path / cut(comment, " ").second)) << line;
    }
  }
  EXPECT_GE(count, 8);
}

}  // namespace
}  // namespace encfuzz
