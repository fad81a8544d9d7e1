// encfuzz faults
#include "cli/commands.h"
#include "conformance/report/known_faults.h"

namespace encfuzz {

Result<Outcome> faults_command(const Installation& installation, const FaultsArguments& arguments) {
  const auto open = [&](const std::string& target) {
    return Setup::open(
        installation,
        {.target = target, .choices = {.oracles = arguments.oracles}, .may_lack_target = true});
  };
  KnownFaults faults;
  for (const std::string& target :
       arguments.targets.empty() ? list_targets(installation.data) : arguments.targets) {
    ENCFUZZ_TRY(setup, open(target));
    faults.add(setup);
  }
  for (const std::string& target : faults.keep_gravest(arguments.top)) {
    ENCFUZZ_TRY(setup, open(target));
    faults.add_commands(setup);
  }
  fmt::print("{}", faults.markdown());
  return Outcome::clean;
}

}  // namespace encfuzz
