// Whether selection patterns load or store, from which TableGen infers an instruction's flags.
#pragma once

#include <map>

#include "tables/import/tablegen/records.h"

namespace encfuzz::tablegen {

struct Accesses {
  Accesses& operator|=(const Accesses& more) {
    loads |= more.loads;
    stores |= more.stores;
    is_void |= more.is_void;
    return *this;
  }

  bool loads = false;
  bool stores = false;
  bool is_void = false;  // It has `null_frag`, which switches a pattern off.
};

class PatternAccesses {
 public:
  explicit PatternAccesses(const Records& records) : records_(records) {}

  // Of a dag, or a list of them.
  Accesses of(const Init& pattern);

 private:
  Accesses of_record(const Record& record);

  const Records& records_;
  std::map<const Record*, Accesses> known_;
  unsigned depth_ = 0;
};

}  // namespace encfuzz::tablegen
