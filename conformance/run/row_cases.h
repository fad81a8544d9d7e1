// The cases that `check` has for a row, and for the encodings outside all rows.
#pragma once

#include <functional>
#include <optional>

#include "conformance/observe/observer.h"

namespace encfuzz {

using CaseSink = std::function<void(Case)>;

// `samples` replaces the profile's number, and scales its budgets with it.
void for_each_row_case(const Target& target, RowId row, uint64_t seed,
                       std::optional<uint64_t> samples, const CaseSink& sink);

// Those of each row and its lines, and then texts of operands that the rows cannot encode.
void for_each_case(Observer& observer, std::span<const RowId> rows, uint64_t seed,
                   std::optional<uint64_t> samples, const CaseSink& sink);

// One block of random bytes.
void for_each_random_case(const Target& target, uint64_t seed, uint64_t block,
                          const CaseSink& sink);

// The profile's limit to the work on this row, or null.
const Profile::Budget* budget_of(const Target& target, RowId row);

// The plain encodings of one of the target's other generations that its own table refuses.
void for_each_foreign_case(const Target& target, size_t generation, const CaseSink& sink);

}  // namespace encfuzz
