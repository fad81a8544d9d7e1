// encfuzz --man
#include <fmt/ranges.h>

#include "cli/outline.h"
#include "cli/version.h"

namespace encfuzz {
namespace {

constexpr std::string_view kEnding = R"(.SH EXIT STATUS
.TP
0
No new fault.
.TP
1
A new fault; for \fBrepro\fR and \fBtable lint\fR, any fault; for \fBdiff\fR and \fBtable diff\fR, a change.
.TP
2
Bad usage or input.
.TP
3
encfuzz or its set-up failed.
.SH ENVIRONMENT
.TP
.B ENCFUZZ_DATA
A folder of targets, in place of the installed one.
.TP
.B ENCFUZZ_CORPUS
A folder of baselines to read and write, in place of the installed one.
.TP
.B ENCFUZZ_CACHE_DIR
Where \fBcheck \-\-triple\fR keeps the tables that it lifts. The default is \fI~/.cache/encfuzz\fR.
.TP
.B ENCFUZZ_ORACLE_STDERR
If set, shows what the oracles write to standard error.
.TP
.B NO_COLOR
If not empty, turns colour off.
.SH FILES
.TP
.I encfuzz\-out/
A run's reports, unless \fB\-\-out\fR is given.
.TP
.I encfuzz\-corpus/
What \fBbaseline\fR has accepted, which takes the place of the installed baselines.
.SH SEE ALSO
The manual, which begins at \fIshare/doc/encfuzz/README.md\fR, and \fBllvm\-mc\fR(1).
)";

std::string escaped(std::string_view text) {
  std::string roff = text.starts_with('.') ? "\\&" : "";
  for (const char c : text)
    roff += c == '\\'   ? "\\e"
            : c == '-'  ? "\\-"
            : c == '\'' ? "\\(aq"
            : c == '`'  ? "\\(ga"
                        : std::string(1, c);
  return roff;
}

std::string format_option(const Outline::Option& option) {
  return fmt::format(".TP\n\\fB{}\\fR{}\\fI{}\\fR\n{}\n",
                     escaped(fmt::to_string(fmt::join(option.names, ", "))),
                     option.names.empty() || option.value.empty() ? "" : " ", escaped(option.value),
                     escaped(option.help));
}

std::string format_examples(const Outline& command) {
  std::string roff = ".PP\n.nf\n";
  for (const std::string& example : command.examples) roff += escaped(example) + "\n";
  return roff + ".fi\n";
}

std::string format_commands(const Outline& group) {
  std::string roff;
  for (const Outline& command : group.commands) {
    roff += format_commands(command);
    if (!command.commands.empty()) continue;
    std::string usage = command.path;
    for (const Outline::Option& argument : command.arguments)
      usage += fmt::format(" {}{}{}{}", argument.required ? "" : "[", argument.value,
                           argument.repeats ? "..." : "", argument.required ? "" : "]");
    roff += fmt::format(".SS {}\n{}.\n", escaped(usage), escaped(command.help));
    for (const Outline::Option& argument : command.arguments) roff += format_option(argument);
    for (const Outline::Option& option : command.options)
      if (option.names.back() != "--help") roff += format_option(option);
    roff += ".PP\nFor example:\n.RS\n" + format_examples(command) + ".RE\n";
  }
  return roff;
}

}  // namespace

std::string manual_page(const Outline& program) {
  std::string roff = fmt::format(
      ".TH ENCFUZZ 1 \"\" \"encfuzz {}\"\n.nh\n.ad l\n.SH NAME\nencfuzz \\- {}\n"
      ".SH SYNOPSIS\n.B encfuzz\n\\fISUBCOMMAND\\fR [\\fIARGUMENT\\fR...] [\\fIOPTION\\fR...]\n"
      ".SH OPTIONS\n",
      version(), escaped(program.help));
  for (const Outline::Option& option : program.options) roff += format_option(option);
  return fmt::format("{}.SH SUBCOMMANDS\n{}.SH EXAMPLES\n{}{}", roff, format_commands(program),
                     format_examples(program), kEnding);
}

}  // namespace encfuzz
