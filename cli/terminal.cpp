#include "cli/terminal.h"

#include <unistd.h>

#include <cstdlib>

namespace encfuzz {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

std::string coloured(FILE* stream, fmt::terminal_color colour, std::string_view text) {
  if (isatty(fileno(stream)) == 0 || !variable("NO_COLOR").empty() || variable("TERM") == "dumb")
    return std::string(text);
  return fmt::format(fmt::emphasis::bold | fmt::fg(colour), "{}", text);
}

void print_error(std::string_view message) {
  const std::string name = coloured(stderr, fmt::terminal_color::red, "encfuzz:");
  std::fputs(fmt::format("{} {}\n", name, message).c_str(), stderr);
}

}  // namespace encfuzz
