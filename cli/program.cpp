// encfuzz program
#include <cstring>

#include "cli/commands.h"
#include "conformance/report/show_program.h"
#include "oracle/process.h"
#include "oracle/tools.h"
#include "tables/paste/paste.h"

namespace encfuzz {

Result<Outcome> program_command(const Installation& installation,
                                const ProgramArguments& arguments) {
  ENCFUZZ_TRY(setup, Setup::open(installation, {arguments.target,
                                                {.oracles = {arguments.oracle},
                                                 .settings = {arguments.settings.address,
                                                              arguments.settings.syntax, false}},
                                                {.none = true}}));
  const Profile& profile = setup.target->profile;
  const Identity& oracle = setup.oracles[0];
  ENCFUZZ_TRY(source, show_source(profile, oracle));
  if (arguments.hex.empty() && arguments.opcodes.empty()) {
    fmt::print("{}", source);
    return Outcome::clean;
  }
  ENCFUZZ_TRY(setting, arguments.setting_for(*setup.target));
  Step step{.opcodes = arguments.opcodes,
            .detail = arguments.detail,
            .encode = arguments.encode,
            .setting = setting};
  for (const std::string& opcode : arguments.opcodes)
    if (setup.oracles[0].description.row_index.find(opcode) == kNoRow)
      return bad_input("{} has no opcode {}", oracle.label, opcode);
  if (!arguments.hex.empty()) {
    ENCFUZZ_TRY(pasted, read_pasted(arguments.hex, notation_of(profile, setup.target->table)));
    step.bytes = pasted.bytes;
  }
  Tools tools(installation, oracle, arguments.oracle);
  const Result<std::filesystem::path> program = tools.program(source);
  if (!program)
    return bad_setup("cannot build a program against {}: {}", arguments.oracle, tools.complaint());
  Process process =
      Process::spawn(joined({{*program}, show_arguments(profile, oracle.product, step)}), {});
  if (!process) return bad_setup("cannot run {}", program->string());
  const int status = process.wait();
  if (WIFSIGNALED(status)) fmt::print("(it crashes: {})\n", strsignal(WTERMSIG(status)));
  return status == 0 ? Outcome::clean : Outcome::faults;
}

}  // namespace encfuzz
