// The run behind `encfuzz vectors`: the cases on which the table, the oracles and the witnesses
// agree.
#pragma once

#include "conformance/run/check_run.h"

namespace encfuzz {

struct AgreedCase {
  Encoding bytes;
  Instruction instruction;  // By the table. It is not valid if all refuse the bytes.
  std::string text;
  std::vector<std::string_view> confirmed_by;  // Never the table, which comes from one of them.
};

// Every row's boundary cases come first, and then the random ones. No bytes come twice. The run
// ends early once `take` gives false.
Result<> for_each_agreed_case(Setup& setup, const CheckOptions& options,
                              const std::function<bool(const AgreedCase&)>& take);

}  // namespace encfuzz
