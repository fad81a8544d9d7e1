// What a run left out, in words.
#pragma once

#include <string>
#include <vector>

#include "conformance/run/report.h"

namespace encfuzz {

std::string notice_of(const Absence& absence);
std::string stand_in_notice(std::string_view oracle, std::string_view processor);
std::string shard_notice(const Shard& shard);

// Of the report's gaps.
std::vector<std::string> notices_of(const Report& report);

// Its notices, then what else it should say of the run, such as the baselines in force.
std::vector<std::string> remarks_of(const Report& report);

// Why a void run says nothing.
std::string why_void(const Report& report);

}  // namespace encfuzz
