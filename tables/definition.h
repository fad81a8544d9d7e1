// Reads what a table keeps of TableGen's records. Their fields have TableGen's names, and those
// that an importer derives begin with `!`.
#pragma once

#include "tables/table.h"

namespace encfuzz {

inline constexpr std::string_view kTableGenOrigin = "tablegen";
// Its versions, by where the encodings come from.
inline constexpr std::string_view kDumpAlone = "json";  // Without the flags that TableGen infers.
inline constexpr std::string_view kDumpAndDescriptors = "merged";
inline constexpr std::string_view kEmitter = "emitter";

inline constexpr std::string_view kOperandNames = "!operands";  // `Rd addr,addr.base addr,addr.imm`
inline constexpr std::string_view kDeclaredTypes = "!types";    // `GPR addrmode addrmode`
// How many bits `Inst` has, up to the last that is set.
inline constexpr std::string_view kAssignedBits = "!bits";
inline constexpr std::string_view kClasses = "!classes";  // The last few that it derives from.
inline constexpr std::string_view kPatternLoads = "!loads";
inline constexpr std::string_view kPatternStores = "!stores";
inline constexpr std::string_view kMembersField = "members";  // Of a register class.

bool has_dump(const Table& table);

// Empty if the table has no such record or field.
const Definition& definition_of(const Table& table, std::string_view name);
const std::string& field_of(const Definition& definition, std::string_view field);
const std::string& field_of(const Table& table, const Row& row, std::string_view field);

// No decoder has such a row, which mostly shares another's encoding.
bool is_never_decoded(const Table& table, const Row& row);

// For each of the descriptor's operands, its names. The parts of a compound one share the first.
using OperandNames = std::vector<std::vector<std::string_view>>;
OperandNames operand_names(const Table& table, const Row& row);
// The operands that have this name.
std::vector<size_t> operands_named(const OperandNames& names, std::string_view name);

// Each `$name` or `${name:modifier}` of a text, as a view of the name within it.
std::vector<std::string_view> names_in(std::string_view text);
// The first choice of each `{att|intel}`.
std::string first_syntax(std::string_view text);

// A form's decoder and hardware mode, as its layout's name has them: `Thumb2@Wide.397`.
std::string_view decoder_of(const Layout& layout);
std::string_view mode_of(const Layout& layout);
// The bits of its variable that a field holds.
uint64_t variable_bits(const Type& type);

// TableGen numbers the records that have no name, and any edit can shift the numbers.
bool is_anonymous(std::string_view name);
// The row's name or, if it has none, its text.
std::string label_of(const Table& table, const Row& row);

}  // namespace encfuzz
