#include "oracle/program.h"

#include <fmt/ranges.h>
#include <sys/mman.h>

#include <algorithm>
#include <system_error>

#include "oracle/process.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr size_t kQuotedLines = 12;

std::string content_of(const Descriptor& file) {
  std::string text(std::max<off_t>(lseek(file.get(), 0, SEEK_END), 0), '\0');
  text.resize(std::max<ssize_t>(pread(file.get(), text.data(), text.size(), 0), 0));
  return text;
}

}  // namespace

Command joined(std::initializer_list<Command> parts) {
  Command all;
  for (const Command& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

Result<std::string> run_program(const Command& command) {
  const Descriptor output(memfd_create("output", MFD_CLOEXEC));
  const Descriptor errors(memfd_create("errors", MFD_CLOEXEC));
  Process process =
      Process::spawn(command, {{output.get(), STDOUT_FILENO}, {errors.get(), STDERR_FILENO}});
  if (const int error = errno; !process)
    return bad_setup("cannot run {}: {}", command[0], std::generic_category().message(error));
  if (process.wait() == 0) return content_of(output);
  const std::string complaints = content_of(errors);
  const std::vector<std::string_view> lines = split(complaints, "\n");
  std::string message = command[0] + " failed";
  for (const std::string_view line : std::span(lines).first(std::min(lines.size(), kQuotedLines)))
    message += "\n  " + printable(line, 400);
  return bad_setup("{}", message);
}

Result<Transcript> run_script(const std::string& script, const std::string& folders) {
  // LLVM would spend a second on the names in the trace of a crash.
  const std::string prelude = fmt::format(
      "exec </dev/null; ulimit -c 0; ulimit -f 2048; export LLVM_DISABLE_SYMBOLIZATION=1 "
      "LLVM_DISABLE_CRASH_REPORT=1 ASAN_OPTIONS=abort_on_error=1:detect_leaks=0:symbolize=0 "
      "PATH={}$PATH; ",
      folders.empty() ? "" : shell_quoted(folders + ":"));
  const Descriptor output(memfd_create("output", MFD_CLOEXEC));
  Process process = Process::spawn({"timeout", "10", "sh", "-c", prelude + script},
                                   {{output.get(), STDOUT_FILENO}, {output.get(), STDERR_FILENO}});
  if (const int error = errno; !process)
    return bad_setup("cannot run timeout: {}", std::generic_category().message(error));
  const int status = process.wait();
  return Transcript{
      WIFEXITED(status) ? WEXITSTATUS(status) : Transcript::kSignals + WTERMSIG(status),
      content_of(output)};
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
