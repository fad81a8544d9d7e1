#include "tables/import/tablegen/pattern_accesses.h"

#include <algorithm>

namespace encfuzz::tablegen {
namespace {

constexpr unsigned kMaxFragmentDepth = 32;

bool lists(const Init& list, std::string_view name) {
  return std::ranges::count(list.items, name, &Init::text) > 0;
}

}  // namespace

Accesses PatternAccesses::of(const Init& pattern) {
  Accesses accesses{.is_void = pattern.text == "null_frag"};
  if (pattern.kind == Init::Kind::dag || pattern.kind == Init::Kind::def)
    if (const Record* record = records_.find(pattern)) accesses |= of_record(*record);
  for (const Init& item : pattern.items) accesses |= of(item);
  return accesses;
}

Accesses PatternAccesses::of_record(const Record& record) {
  const auto [known, fresh] = known_.try_emplace(&record);
  if (!fresh || depth_ == kMaxFragmentDepth) return known->second;
  Accesses accesses{lists(record["Properties"], "SDNPMayLoad"),
                    lists(record["Properties"], "SDNPMayStore")};
  if (const Init& said = record["IntrProperties"];
      record.is_a("Intrinsic") && !lists(said, "IntrNoMem"))
    accesses |= {!lists(said, "IntrWriteMem"), !lists(said, "IntrReadMem")};
  ++depth_;
  accesses |= of(record["Fragments"]);
  --depth_;
  return known->second = accesses;
}

}  // namespace encfuzz::tablegen
