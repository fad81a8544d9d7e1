// Findings and tallies as JSON. docs/checks.md lists the fields.
//
// A finding that has no words yet keeps its typed values in their place, so that nothing is lost
// between processes. The readers throw on a wrong shape; `reading` makes an error of that.
#pragma once

#include <span>

#include "conformance/report/json.h"
#include "conformance/run/forked_job.h"
#include "conformance/triage/tally.h"

namespace encfuzz {

Json to_json(std::span<const View> views);
Json to_json(std::span<const Finding> findings);
Json to_json(const std::map<std::string, UnreportedDeaths>& deaths);
Json to_json(const Identity& oracle);
Json to_json(const Tally& tally);

Identity identity_in(const Json& json);
Finding finding_of(const Json& json);
std::map<std::string, UnreportedDeaths> deaths_of(const Json& json);
// With `participants`, a difference may name only those.
Tally tally_of(const Json& json, const Participants* participants = nullptr);

TallyCodec tally_codec();

}  // namespace encfuzz
