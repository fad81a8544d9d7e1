// Failures that a user or a broken set-up can cause, as values.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <expected>
#include <string>
#include <utility>

namespace encfuzz {

struct Error {
  enum class Cause : uint8_t {
    input,
    setup,
    unknown_target,  // Bad input, but for which a run may go on: a sound oracle lacks the target.
  };
  Cause cause = Cause::input;
  std::string message;
};

template <typename T = void>
using Result = std::expected<T, Error>;

template <typename... Args>
std::unexpected<Error> bad_input(fmt::format_string<Args...> format, Args&&... args) {
  return std::unexpected(
      Error{Error::Cause::input, fmt::format(format, std::forward<Args>(args)...)});
}

template <typename... Args>
std::unexpected<Error> bad_setup(fmt::format_string<Args...> format, Args&&... args) {
  return std::unexpected(
      Error{Error::Cause::setup, fmt::format(format, std::forward<Args>(args)...)});
}

}  // namespace encfuzz

// Returns the error of a failed Result from the enclosing function.
#define ENCFUZZ_CHECK(expression)                          \
  do {                                                     \
    if (auto checked_ = (expression); !checked_)           \
      return std::unexpected(std::move(checked_.error())); \
  } while (false)

// Declares `name` as the value of a Result, or returns its error from the enclosing function.
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is a declarator.
#define ENCFUZZ_TRY(name, expression)                                           \
  auto name##_result = (expression);                                            \
  if (!name##_result) return std::unexpected(std::move(name##_result.error())); \
  auto& name = *name##_result
// NOLINTEND(bugprone-macro-parentheses)
