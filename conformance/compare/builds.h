// Compares two builds' answers with each other. No table, dialect or rule takes part.
#pragma once

#include <vector>

#include "conformance/compare/change.h"
#include "conformance/observe/observations.h"

namespace encfuzz {

// The numbers of the two among the oracles.
inline constexpr size_t kBase = 0;
inline constexpr size_t kNew = 1;

// Threads share it.
class BuildComparer {
 public:
  BuildComparer(const Target& target, const Oracles& oracles);

  // What the two say of their opcodes and register classes, whatever the case.
  const std::vector<Change>& description_changes() const { return described_; }

  // Adds the batch's changes. Gives, by case, whether both builds answered anything.
  std::vector<bool> compare(const Observations& seen, std::vector<Change>& out) const;

 private:
  class CaseComparer;

  void compare_descriptions(const Target& target, const Table& before, const Table& after);

  std::vector<Change> described_;
  // These go by the base's numbers. The builds' own may differ, so names join them.
  std::vector<uint32_t> new_opcode_;
  std::vector<RegisterId> new_register_;
  std::vector<bool> redescribed_;  // Effects come from descriptors, and then need no second line.
};

}  // namespace encfuzz
