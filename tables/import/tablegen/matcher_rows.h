// The rows of a *GenAsmMatcher.inc, and the names of their classes and predicates.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "tables/import/tablegen/scanner.h"
#include "tables/result.h"
#include "tables/table.h"

namespace encfuzz::tablegen {

// A whole file declares its classes and predicates above its rows. For an excerpt, they are told
// from the way that they are spelt.
class MatcherRows {
 public:
  explicit MatcherRows(Table& table) : table_(table) {}

  // From a line of MatchClassKind: `MCK__DOT_w, // '.w'`.
  void declare_class(std::string_view name, std::string_view comment);
  // From a line of FeatureBitsets: `{Feature_HasV8Bit, Feature_HasNEONBit, }`.
  void declare_predicates(const Fields& bits);
  // `fields` are those between the mnemonic and the classes.
  Result<> add_row(std::string_view mnemonic, const Fields& fields, const Fields& classes,
                   uint32_t line);

  std::string_view target() const { return namespace_; }

 private:
  Table& table_;
  std::unordered_map<std::string, std::string> operands_;
  std::unordered_map<std::string, std::vector<std::string>> predicates_;
  std::string namespace_;
};

}  // namespace encfuzz::tablegen
