// How the commands and their options are spelt, with their help and examples.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>

#include "cli/commands.h"

namespace encfuzz {

// A command with its arguments.
using Action = std::function<Result<Outcome>()>;

// Parsing then sets `action`. Each example is a line of a footer that begins with kExampleIndent.
void define_commands(CLI::App& app, const Installation& installation, Action& action);

inline constexpr std::string_view kExampleIndent = "  ";

}  // namespace encfuzz
