#include "oracle/compiler.h"

#include <fmt/ranges.h>
#include <sys/stat.h>

#include <cstdlib>

#include "tables/io/file.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

Command words_in(const char* variable) {
  const char* value = std::getenv(variable);
  return words_of(value != nullptr ? value : "");
}

}  // namespace

Command user_compile_flags() { return words_in("CXXFLAGS"); }

Result<Command> find_compiler() {
  const Command chosen = words_in("CXX");
  for (const Command& each : chosen.empty()
                                 ? std::vector<Command>{{"c++"}, {"clang++"}, {"clang++-22"}}
                                 : std::vector<Command>(1, chosen))
    if (run_tool(joined({each, {"--version"}}))) return each;
  if (!chosen.empty())
    return bad_setup("it needs a C++ compiler, and CXX names {}, which does not run",
                     fmt::join(chosen, " "));
  return bad_setup("it needs a C++ compiler; install g++ or clang, or name one in CXX");
}

// A copy may keep a file's size and time of writing, but not its time of change.
std::string stamp_of(const Command& flags, const std::vector<std::string>& files) {
  std::string stamp = fmt::format("{}\n", fmt::join(flags, " "));
  for (const std::string& file : files) {
    struct stat status{};
    stat(file.c_str(), &status);
    stamp += fmt::format("{} {} {} {}.{}\n", file, status.st_ino, status.st_size,
                         status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  }
  return stamp;
}

// Of a compiler's rule for make, in which a backslash guards a space or ends a line.
std::vector<std::string> prerequisites_in(const std::filesystem::path& rule_file) {
  const std::string rule = read_file(rule_file).value_or("");
  std::vector<std::string> files;
  bool goes_on = false;
  for (const std::string_view word : split(cut(rule, ": ").second, " \n")) {
    if (word == "\\") continue;
    if (!goes_on) files.emplace_back();
    files.back() += word;
    goes_on = word.ends_with('\\');
    if (goes_on) files.back().back() = ' ';
  }
  return files;
}

}  // namespace encfuzz
