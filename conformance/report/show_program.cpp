#include "conformance/report/show_program.h"

#include <fmt/ranges.h>

#include "conformance/report/assets.h"
#include "tables/hex.h"
#include "tables/io/text.h"

namespace encfuzz {

Result<std::string> show_source(const Profile& profile, std::string_view family) {
  if (family == kLlvm) return std::string(kLlvmProgram);
  const std::string options = profile.option("capstone.cstest");
  const std::vector<std::string_view> names = split(options, " ");
  if (family != kCapstone || names.size() < 2)
    return bad_input("there is no stand-alone program for {} on {}", family, profile.name);
  return fmt::format("#define ARCH {}\n#define MODE ({})\n{}", names[0],
                     fmt::join(std::span(names).subspan(1), " | "), kCapstoneProgram);
}

Command show_arguments(const Profile& profile, std::string_view family, const Step& step) {
  if (family == kLlvm)
    return joined({{profile.option("llvm.triple"), profile.option("llvm.cpu"),
                    profile.option("llvm.features"), to_hex(step.bytes)},
                   step.opcodes});
  return joined({{to_hex(step.bytes)}, step.detail ? Command{"detail"} : Command{}});
}

std::string show_command(const Profile& profile, const std::string& oracle, const Step& step) {
  Command words = {"encfuzz", "program", profile.name, oracle};
  if (step.bytes.size > 0) words.push_back(to_hex(step.bytes));
  if (step.detail) words.emplace_back("--detail");
  for (const std::string& opcode : step.opcodes) words.push_back("--opcode=" + opcode);
  return shell_words(words);
}

std::string show_file_name(std::string_view family) {
  return family == kLlvm ? "show.cpp" : "show.c";
}

std::string show_recipe(const Profile& profile, const Identity& oracle, const Step& step) {
  const std::string build =
      oracle.family == kLlvm
          ? "c++ -w show.cpp $(llvm-config --cxxflags --ldflags --libs --system-libs)"
          : "cc show.c -lcapstone";
  return fmt::format("{} -o show && ./show {}", build,
                     shell_words(show_arguments(profile, oracle.family, step)));
}

}  // namespace encfuzz
