#include "cli/command_line.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "cli/definitions.h"
#include "cli/outline.h"
#include "cli/version.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

// The help would otherwise give each value's C++ type and range.
class HelpFormatter : public CLI::Formatter {
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_option_text().empty() ? "" : " " + option->get_option_text();
  }
};

Outline outline_of(const CLI::App& app) {
  Outline outline{.name = app.get_name(), .path = app.get_name(), .help = app.get_description()};
  for (const CLI::App* above = app.get_parent(); above != nullptr; above = above->get_parent())
    outline.path.insert(0, above->get_name() + " ");
  const std::string footer = app.get_footer();
  for (const std::string_view line : split(footer, "\n"))
    if (line.starts_with(kExampleIndent)) outline.examples.emplace_back(trim(line));
  for (const CLI::Option* option : app.get_options()) {
    Outline::Option each{
        .value = option->get_positional() ? option->get_name() : option->get_option_text(),
        .help = option->get_description(),
        .required = option->get_required(),
        .repeats = option->get_expected_max() > 1};
    for (const std::string& name : option->get_snames()) each.names.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) each.names.push_back("--" + name);
    (option->get_positional() ? outline.arguments : outline.options).push_back(std::move(each));
  }
  for (const CLI::App* command : app.get_subcommands({}))
    outline.commands.push_back(outline_of(*command));
  return outline;
}

// A mistyped word comes first, since what is missing besides mostly follows from it.
std::unexpected<Error> explain(const CLI::App& app, const CLI::ParseError& error) {
  std::vector<std::string> unknown = app.remaining();
  std::erase(unknown, "--");
  if (unknown.empty() && !app.get_subcommands().empty())
    return explain(*app.get_subcommands()[0], error);
  const Outline command = outline_of(app);
  std::string cause = printable(error.what(), 400);
  if (!unknown.empty()) {
    const auto option =
        std::ranges::find_if(unknown, [](auto& word) { return word.starts_with('-'); });
    cause = unknown_word_message(
        command, option != unknown.end() && command.commands.empty() ? *option : unknown[0]);
  } else if (error.get_name() == "ArgumentMismatch" && cause.ends_with(" missing")) {
    cause = fmt::format("{} needs a value", cut(cause, ":").first);
  } else if (!command.commands.empty()) {
    cause = fmt::format("a subcommand is required: {}", fmt::join(command.command_names(), ", "));
  }
  return bad_input("{}; see `{} --help`", cause, command.path);
}

// CLI11 wants the words last first. It takes `[a,b]` for a list and drops its commas, but here that
// is hex or a glob; a space in front keeps hex whole.
std::vector<std::string> for_parser(std::vector<std::string> words) {
  if (!words.empty() && words[0] == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  if (!words.empty() && (words[0] == "decode" || words[0] == "repro"))
    for (std::string& word : words)
      if (word.starts_with('[') && word.ends_with(']')) word.insert(0, " ");
  std::ranges::reverse(words);
  return words;
}

}  // namespace

Result<Outcome> run_command_line(const Installation& installation, std::vector<std::string> words) {
  CLI::App app("Checks instruction encodings across tables, LLVM and Capstone.", "encfuzz");
  app.formatter(std::make_shared<HelpFormatter>());
  app.set_version_flag(
      "--version", [&] { return format_versions(installation); },
      "Print the versions of encfuzz and of each oracle");
  app.add_flag_callback(
      "--man",
      [&] { throw CLI::CallForVersion(std::string(trim(manual_page(outline_of(app)))), 0); },
      "Print the manual page, for `man -l -`");
  Action action;
  define_commands(app, installation, action);

  // The words are a line that is half typed, and so not for the parser.
  if (!words.empty() && words[0] == "--complete") {
    for (const std::string& name :
         completions(outline_of(app), installation, std::span(words).subspan(1)))
      fmt::print("{}\n", name);
    return Outcome::clean;
  }
  try {
    app.parse(for_parser(std::move(words)));
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() != 0) return explain(app, error);
    app.exit(error);
    return Outcome::clean;
  }
  return action();
}

}  // namespace encfuzz
