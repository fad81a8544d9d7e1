// Shares the globs of a `check` or a `diff` among its targets.
#pragma once

#include <map>

#include "cli/commands.h"

namespace encfuzz {

// Each target's `--only`. With several, a glob need only be for one of them.
Result<std::map<std::string, Globs>> share_globs(const Installation& installation,
                                                 const std::vector<std::string>& names,
                                                 const CasesArguments& arguments);

}  // namespace encfuzz
