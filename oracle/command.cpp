#include "oracle/command.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <system_error>

#include "oracle/memory_file.h"
#include "oracle/process.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr size_t kQuotedLines = 12;

}  // namespace

Command joined(std::initializer_list<Command> parts) {
  Command all;
  for (const Command& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

Command words_of(std::string_view text) {
  const std::vector<std::string_view> words = split(text, " \n");
  return {words.begin(), words.end()};
}

Result<std::string> run_tool(const Command& command) {
  const MemoryFile output;
  const MemoryFile errors;
  Process process =
      Process::spawn(command, {{output.fd(), STDOUT_FILENO}, {errors.fd(), STDERR_FILENO}});
  if (const int error = errno; !process)
    return bad_setup("cannot run {}: {}", command[0], std::generic_category().message(error));
  if (process.wait() == 0) return output.text();
  const std::string complaints = errors.text();
  const std::vector<std::string_view> lines = split(complaints, "\n");
  std::string message = command[0] + " failed";
  for (const std::string_view line : std::span(lines).first(std::min(lines.size(), kQuotedLines)))
    message += "\n  " + printable(line, 400);
  return bad_setup("{}", message);
}

Result<Transcript> run_script(const std::string& script, const std::string& folders) {
  // LLVM is slow to find the names in the trace of a crash.
  const std::string prelude = fmt::format(
      "exec </dev/null; ulimit -c 0; ulimit -f 2048; export LLVM_DISABLE_SYMBOLIZATION=1 "
      "LLVM_DISABLE_CRASH_REPORT=1 ASAN_OPTIONS=abort_on_error=1:detect_leaks=0:symbolize=0 "
      "PATH={}$PATH; ",
      folders.empty() ? "" : shell_quoted(folders + ":"));
  const MemoryFile output;
  Process process = Process::spawn({"timeout", "10", "sh", "-c", prelude + script},
                                   {{output.fd(), STDOUT_FILENO}, {output.fd(), STDERR_FILENO}});
  if (const int error = errno; !process)
    return bad_setup("cannot run timeout: {}", std::generic_category().message(error));
  const int status = process.wait();
  return Transcript{
      WIFEXITED(status) ? WEXITSTATUS(status) : Transcript::kSignals + WTERMSIG(status),
      output.text()};
}

std::string shell_quoted(std::string_view text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("+,-./:=_").contains(static_cast<char>(c));
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

std::string shell_words(Command command) {
  std::ranges::transform(command, command.begin(), shell_quoted);
  return fmt::to_string(fmt::join(command, " "));
}

}  // namespace encfuzz
