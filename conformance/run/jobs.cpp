#include "conformance/run/jobs.h"

#include "tables/io/text.h"

namespace encfuzz {

Result<Shard> Shard::parse(std::string_view text) {
  const int64_t index = parse_integer(cut(text, "/").first).value_or(-1);
  const int64_t count = parse_integer(cut(text, "/").second).value_or(-1);
  if (index < 0 || index >= count || count > INT32_MAX)
    return bad_input("'{}' is not a shard; write I/N, with I from 0 to N - 1", printable(text, 60));
  return Shard{static_cast<uint64_t>(index), static_cast<uint64_t>(count)};
}

Jobs::Jobs(Setup& setup, Scope scope) {
  // A checker of its own, so that these cases count for nothing.
  Checker first(setup);
  identify_baseline(first, false);
  for (size_t job = 0; job < setup.oracles.copies.size(); ++job)
    jobs_.emplace_back(checkers_.emplace_back(setup, job, scope));
}

}  // namespace encfuzz
