#include "cli/outline.h"

#include <algorithm>

#include "tables/io/spelling.h"
#include "tables/io/text.h"

namespace encfuzz {

const Outline* Outline::command(std::string_view word) const {
  const auto found = std::ranges::find(commands, word, &Outline::name);
  return found == commands.end() ? nullptr : &*found;
}

const Outline::Option* Outline::option(std::string_view word) const {
  const auto found = std::ranges::find_if(
      options, [&](const Option& each) { return std::ranges::count(each.names, word) > 0; });
  return found == options.end() ? nullptr : &*found;
}

std::vector<std::string> Outline::command_names() const {
  std::vector<std::string> names(commands.size());
  std::ranges::transform(commands, names.begin(), &Outline::name);
  return names;
}

std::vector<std::string> Outline::option_names() const {
  std::vector<std::string> names;
  names.reserve(options.size());
  for (const Option& each : options) names.push_back(each.names.back());
  return names;
}

std::string unknown_word_message(const Outline& command, std::string_view word) {
  if (word.starts_with('-')) {
    const std::string_view name = cut(word, "=").first;
    return fmt::format("unknown option '{}'{}", printable(name, 60),
                       did_you_mean(name, command.option_names()));
  }
  if (command.commands.empty())
    return fmt::format("one argument too many: '{}'", printable(word, 60));
  std::string suggestion = did_you_mean(word, command.command_names());
  for (const Outline& group : command.commands)
    if (group.command(word) != nullptr)
      suggestion = fmt::format(" (did you mean '{} {}'?)", group.name, word);
  return fmt::format("unknown subcommand '{}'{}", printable(word, 60), suggestion);
}

}  // namespace encfuzz
