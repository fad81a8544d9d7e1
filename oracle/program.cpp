#include "oracle/program.h"

#include <sys/mman.h>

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

Result<std::string> run_program(const std::vector<std::string>& command) {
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

}  // namespace encfuzz
