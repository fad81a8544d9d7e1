#include "conformance/report/show_program.h"

#include <fmt/ranges.h>

#include "conformance/report/assets.h"
#include "conformance/report/phrases.h"
#include "tables/hex.h"
#include "tables/io/text.h"

namespace encfuzz {

namespace {

std::string_view capstone_facts(std::string_view name) {
  const auto* found =
      std::ranges::find(kCapstoneFacts, name, [](const auto& each) { return each.first; });
  return found == std::end(kCapstoneFacts) ? "" : found->second;
}

}  // namespace

Result<std::string> show_source(const Profile& profile, const Identity& oracle) {
  if (oracle.product == kLlvm) return std::string(kLlvmProgram);
  if (oracle.product == kZydis)
    return fmt::format("{}\nstruct facts;\n{}\n{}", kFactPrinter, kZydisFacts, kZydisProgram);
  const std::string& own = profile.option(oracle.series() + ".cstest");
  const std::vector<std::string_view> names =
      split(own.empty() ? profile.option("capstone.cstest") : own, " ");
  const std::string& architecture = profile.option("capstone.arch");
  if (oracle.product != kCapstone || names.size() < 2 || capstone_facts(architecture).empty())
    return bad_input("there is no stand-alone program for {} on {}", oracle.product, profile.name);
  return fmt::format(
      "#include <capstone/capstone.h>\n\n#define ARCH {}\n#define MODE ({})\n#define FACTS "
      "{}_facts\n\nstruct facts {{\n  csh handle;\n}};\n\n{}\n{}\n{}\n{}",
      names[0], fmt::join(std::span(names).subspan(1), " | "), architecture, kFactPrinter,
      capstone_facts("instruction"), capstone_facts(architecture), kCapstoneProgram);
}

Command show_arguments(const Profile& usual, std::string_view product, const Step& step) {
  const Setting& setting = step.setting;
  const Profile profile = usual.in_syntax(setting.syntax);
  const std::string hex = to_hex(setting.before) + to_hex(step.bytes);
  Command words = {hex};
  if (product == kLlvm)
    words = joined({{profile.option("llvm.triple"), profile.option("llvm.cpu"),
                     profile.option("llvm.features"), hex},
                    step.opcodes});
  if (const std::string& mode = profile.option("zydis.mode"); product == kZydis && mode != "64")
    words.push_back(mode + "-bit");
  if (product != kLlvm && step.detail) words.emplace_back("detail");
  if (step.encode) words.emplace_back("encode");
  if (setting.address != 0) words.push_back(fmt::format("@{:#x}", setting.address));
  const std::string& more =
      profile.option(std::string(product) + (product == kLlvm ? ".flags" : ".syntax"));
  if (product != kLlvm || setting.address != 0)
    for (const std::string_view word : split(more, " ")) words.emplace_back(word);
  return words;
}

std::string show_command(const Profile& profile, const std::string& oracle, const Step& step) {
  Command words = {"encfuzz", "program", profile.name, oracle};
  if (step.bytes.size > 0) words.push_back(to_hex(step.bytes));
  if (step.detail) words.emplace_back("--detail");
  if (step.encode) words.emplace_back("--encode");
  for (const std::string& opcode : step.opcodes) words.push_back("--opcode=" + opcode);
  return shell_words(joined({words, setting_options(step.setting)}));
}

std::string show_file_name(std::string_view product) {
  return product == kLlvm ? "show.cpp" : "show.c";
}

std::string show_recipe(const Profile& profile, const Identity& oracle, const Step& step) {
  const std::string build =
      oracle.product == kLlvm
          ? "c++ -w show.cpp $(llvm-config --cxxflags --ldflags --libs --system-libs)"
      : oracle.product == kZydis ? "cc show.c -lZydis"
                                 : "cc show.c -lcapstone";
  return fmt::format("{} -o show && ./show {}", build,
                     shell_words(show_arguments(profile, oracle.product, step)));
}

}  // namespace encfuzz
