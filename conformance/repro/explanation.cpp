#include "conformance/repro/explanation.h"

#include "conformance/repro/reproduction_text.h"
#include "conformance/repro/stand_alone.h"
#include "tables/hex.h"

namespace encfuzz {

Explanation explain(const Batch& batch, const Finding& finding) {
  const Input& input = finding.witness().input;
  const Reproduction reproduction{.input = input, .views = views_of(batch), .findings = {finding}};
  Explanation explanation{
      .views = reproduction.views,
      .commands = stand_alone_commands(batch.target, batch.panel, reproduction)};
  if (std::ranges::none_of(finding.reaches,
                           [](const auto& reach) { return reach.first.starts_with("capstone"); }))
    std::erase_if(explanation.commands,
                  [](const std::string& command) { return command.starts_with("cstool"); });
  const bool has_bytes = input.text.empty() && input.bytes.size > 0;
  if (has_bytes) explanation.diagram = format_diagram(batch.target, input);

  // Only by its id is a case known to be of one row, as those without a decoder need.
  std::string command = "encfuzz repro " + shell_quoted(batch.target.profile.name);
  if (batch.panel.reference == kNone || (!has_bytes && input.text.empty())) {
    command += " " + finding.id;
  } else {
    command += has_bytes ? " " + to_hex(input.bytes) : " --text " + shell_quoted(input.text);
  }
  for (const std::string& word : batch.panel.choices.as_arguments())
    command.append(" ").append(shell_quoted(word));
  explanation.commands.push_back(std::move(command));
  return explanation;
}

}  // namespace encfuzz
