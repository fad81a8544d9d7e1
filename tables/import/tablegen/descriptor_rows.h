// The rows of a *GenInstrInfo.inc, and the arrays that they refer to.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "tables/import/tablegen/scanner.h"
#include "tables/result.h"
#include "tables/table.h"

namespace encfuzz::tablegen {

// From LLVM 17, all rows index one array of operands and one of implicit registers.
inline constexpr std::string_view kOperandPool = "OperandInfo";
inline constexpr std::string_view kImplicitPool = "ImplicitOps";

// The arrays may come after the rows or not at all, so rows join the table only in `finish`.
class DescriptorRows {
 public:
  explicit DescriptorRows(Table& table) : table_(table) {}

  Result<> add_row(std::string_view name, const Fields& fields, uint32_t line);
  Result<> add_operand(std::string_view array, uint32_t index, const Fields& fields);
  Result<> add_implicit(std::string_view array, uint32_t index, std::string_view name);
  // Errors begin with the row's line.
  Result<> finish();

  // The namespace of a register or a class, or else the name in a pool's base.
  std::string_view target() const { return namespace_.empty() ? base_name_ : namespace_; }

 private:
  struct Slice {
    std::string array;  // Empty for nullptr.
    uint32_t start = 0;
    std::optional<uint32_t> count;  // Up to LLVM 15, a list of registers runs to its end.
    friend auto operator<=>(const Slice&, const Slice&) = default;
  };
  struct Pending {
    Row row;
    unsigned results = 0;
    Slice operands, uses, defs;
  };
  template <typename T>
  using Arrays = std::map<std::string, std::map<uint32_t, T>, std::less<>>;

  static Result<> read_arrays(const Fields& fields, Pending& pending);
  Result<> read_offsets(const Fields& fields, Pending& pending);
  Result<uint32_t> signature_of(const Pending& pending);
  Result<> resolve(const Slice& slice, std::vector<RegisterId>& ids, std::string& unseen) const;
  Result<> add_to_table(Pending& pending);
  void note_namespace(std::string_view name);

  Table& table_;
  std::vector<Pending> pending_;
  Arrays<OperandInfo> operands_;
  Arrays<RegisterId> implicit_;
  NameIndex classes_;
  NameIndex signature_names_;
  std::map<std::tuple<Slice, unsigned>, uint32_t> signatures_;
  std::string namespace_;
  std::string base_name_;
};

}  // namespace encfuzz::tablegen
