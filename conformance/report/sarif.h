// What all SARIF 2.1.0 logs share.
#pragma once

#include <span>

#include "conformance/report/json.h"

namespace encfuzz {

Json sarif_message(std::string_view text);
std::string sarif_text(const Json& rules, const Json& results,
                       std::span<const std::string> notices);

}  // namespace encfuzz
