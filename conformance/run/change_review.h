// The questions that follow a diff's cases, about each row's example of each change.
#pragma once

#include "conformance/compare/builds.h"
#include "conformance/run/diff_run.h"

namespace encfuzz {

// Asks the two builds again, afresh, and finds the field that each change comes from.
void repeat_changes(Observer& observer, const BuildComparer& comparer, ChangeTally& changes);

// Checks each build on the examples, beside the other oracles and the witnesses.
Result<> weigh_changes(const Installation& installation, const SetupOptions& options,
                       const std::shared_ptr<const Target>& target, Diff& diff);

}  // namespace encfuzz
