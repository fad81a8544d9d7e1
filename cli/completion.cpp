// encfuzz --complete WORD..., which the scripts in completion/ call.
#include <algorithm>
#include <utility>

#include "cli/outline.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

using Words = std::vector<std::string>;

Words target_names(const Installation& installation, std::string_view typed) {
  Words targets = list_targets(installation.data);
  if (!typed.contains('+'))
    std::erase_if(targets, [](const std::string& name) { return name.contains('+'); });
  // An alias is offered only where no name fits, to keep the list short.
  if (std::ranges::any_of(targets, [&](const auto& name) { return name.starts_with(typed); }))
    return targets;
  Words aliases;
  for (const std::string& target : targets)
    std::ranges::copy(list_aliases(installation.data, target), std::back_inserter(aliases));
  return aliases;
}

Words opcode_names(const Installation& installation, const std::string& target) {
  Words names;
  if (const auto profile = installation.profile(target))
    if (const auto table = read_target_table(*profile))
      for (const Row& row : table->rows) names.push_back(row.name);
  return names;
}

// `arguments` are those that the command has so far.
Words values_for(const std::string& value, const Installation& installation, const Words& arguments,
                 std::string_view typed) {
  if (value == "TARGET" || value == "TABLE" || value == "BEFORE" || value == "AFTER")
    return target_names(installation, typed);
  if (value == "ORACLE") return installation.oracle_names();
  if ((value == "OPCODE" || value == "GLOB") && !arguments.empty())
    return opcode_names(installation, arguments[0]);
  const std::vector<std::string_view> choices = split(value, "|");
  return choices.size() > 1 ? Words(choices.begin(), choices.end()) : Words();
}

}  // namespace

Words completions(const Outline& program, const Installation& installation,
                  std::span<const std::string> words) {
  if (words.empty()) return program.command_names();
  const Outline* command = &program;
  const Outline::Option* wanted = nullptr;
  Words arguments;
  for (const std::string& word : words.first(words.size() - 1)) {
    // bash makes three words of `--name=value`.
    if (word == "=" || std::exchange(wanted, nullptr) != nullptr) continue;
    if (const Outline::Option* option = command->option(word)) {
      if (!option->value.empty()) wanted = option;
    } else if (const Outline* inner = command->command(word)) {
      command = inner;
    } else if (!word.starts_with('-')) {
      arguments.push_back(word);
    }
  }

  const std::string typed = words.back() == "=" ? "" : words.back();
  Words names = command->command_names();
  if (wanted != nullptr) {
    names = values_for(wanted->value, installation, arguments, typed);
  } else if (typed.starts_with('-')) {
    names = command->option_names();
  } else if (arguments.size() < command->arguments.size()) {
    names = values_for(command->arguments[arguments.size()].value, installation, arguments, typed);
  } else if (!command->arguments.empty() && command->arguments.back().repeats) {
    names = values_for(command->arguments.back().value, installation, arguments, typed);
  }
  std::erase_if(names, [&](const std::string& name) { return !name.starts_with(typed); });
  return names;
}

}  // namespace encfuzz
