// What a lift records besides descriptors and encodings.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "oracle/lift/lift.h"
#include "oracle/lift/observation.h"

namespace encfuzz {

// Gives each row its required features, and the pseudo that it is a real form of.
void annotate(std::span<Prober> probers, const Table& description, const Profile& profile,
              Table& table);

// `obstacles` has the reason for each opcode without an exemplar. Where none of the many opcodes
// with some suffix has a row, one entry stands for them all.
std::vector<Omission> list_omissions(const Table& description, const Table& table,
                                     const std::map<uint32_t, std::string>& obstacles);

}  // namespace encfuzz
