#include "cli/globs.h"

#include "conformance/run/check_run.h"

namespace encfuzz {

Result<std::map<std::string, Globs>> share_globs(const Installation& installation,
                                                 const std::vector<std::string>& names,
                                                 const CasesArguments& arguments) {
  std::map<std::string, Globs> shares;
  if (names.size() == 1) return decltype(shares){{names[0], arguments.only}};
  std::set<std::string> idle(arguments.only.begin(), arguments.only.end());
  for (const std::string& name : names) {
    Globs& globs = shares[name];
    if (arguments.only.empty()) continue;
    ENCFUZZ_TRY(target, Target::load(installation, name, arguments.table));
    for (const std::string& glob : arguments.only) {
      if (!has_match(glob, target->table)) continue;
      globs.push_back(glob);
      idle.erase(glob);
    }
    if (globs.empty()) ENCFUZZ_CHECK(require_matches(arguments.only, target->table, name));
  }
  if (!idle.empty()) return bad_input("no row of these targets matches {}", *idle.begin());
  return shares;
}

}  // namespace encfuzz
