// A run's progress as JSON, with nothing lost, for shards and checkpoints.
#pragma once

#include "conformance/json.h"
#include "conformance/runs/run.h"

namespace encfuzz {

Json to_json(const std::map<std::string, UnreportedDeaths>& deaths);
Json to_json(const Progress& progress);

// Throws the JSON library's exceptions on a wrong shape.
Result<Progress> read_progress(const Json& json, const Target& target);

}  // namespace encfuzz
