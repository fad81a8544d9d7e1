// The other generations of a target's architecture, whose encodings its decoder should refuse.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "tables/profile.h"

namespace encfuzz {

// Threads share it.
class Generations {
 public:
  // Both must outlive it.
  Generations(const Profile& profile, const Table& table);

  const std::vector<std::string>& others() const { return others_; }
  // The plain encoding of each row of one of those.
  std::vector<Encoding> encodings_of(const std::string& other) const;

  // The others that an oracle's opcode belongs to, if it is not this generation's. The ending of
  // its name tells; or else their tables, if this one has no such instruction at all.
  std::vector<std::string> owners_of(const Row& opcode) const;
  // The row that has the same name with this generation's ending, or kNoRow.
  RowId own_counterpart(const Row& opcode) const;

 private:
  std::string_view suffix_of(const std::string& name) const;
  bool has_suffix(const std::string& target, std::string_view suffix) const;
  Result<Table> table_of(const std::string& other) const;

  const Profile& profile_;
  const Table& table_;
  std::vector<std::string> others_;
  // Reading their tables takes a second, and few runs need it.
  mutable std::once_flag read_;
  mutable std::multimap<std::string, std::string> owners_;  // Of rows that this table lacks.
};

}  // namespace encfuzz
