#include "tables/import/amd/format.h"

#include <algorithm>
#include <array>
#include <set>

#include "tables/io/text.h"

namespace encfuzz::amd {
namespace {

constexpr unsigned kMaxBits = kMaxBytes * 8;
constexpr unsigned kMaxFieldBits = 64;

// AMD's files differ in these, and the rules know one name for each.
using Change = std::pair<std::string_view, std::string_view>;
constexpr std::array<Change, 10> kFormatNames = {{{"VOP3_SDST_ENC", "VOP3SD"},
                                                  {"_ENC", ""},
                                                  {"ENC_VDS.", "DS."},
                                                  {"ENC_", ""},
                                                  {"FLAT_GLBL", "GLOBAL"},
                                                  {"FLAT_GLOBAL", "GLOBAL"},
                                                  {"FLAT_SCRATCH", "SCRATCH"},
                                                  {"VOP3P_MFMA", "VOP3P"},
                                                  {"_INST_LITERAL", "_LIT"},
                                                  {"_VOP_", "_"}}};
constexpr std::array<Change, 4> kFieldNames = {{{"op_sel_hi_2", "opsel_hi2"},
                                                {"op_sel", "opsel"},
                                                {"clamp", "clmp"},
                                                {"attrchan", "attr_chan"}}};

std::string changed(std::string name, std::span<const Change> changes) {
  for (const auto& [old, fresh] : changes)
    if (const size_t at = name.find(old); at != std::string::npos)
      name.replace(at, old.size(), fresh);
  return name;
}

Result<BitField> read_field_bits(const XmlFile& file, Element field, unsigned width) {
  ENCFUZZ_TRY(layout, file.child(field, "BitLayout"));
  ENCFUZZ_CHECK(file.child(layout, "Range"));
  std::vector<uint8_t> positions;
  for (const Element range : in_order(layout, "Range")) {
    ENCFUZZ_TRY(lowest, file.number(range, "BitOffset", width));
    ENCFUZZ_TRY(count, file.number(range, "BitCount", width - lowest));
    for (unsigned bit = lowest; bit < lowest + count; ++bit) positions.push_back(bit);
    if (positions.size() > kMaxFieldBits)
      return file.fail(field, fmt::format("the field has over {} bits", kMaxFieldBits));
  }
  return BitField(std::move(positions));
}

Result<> read_conditions(const XmlFile& file, Element list, Format& format) {
  for (const Element condition : list.children("EncodingCondition")) {
    ENCFUZZ_TRY(name, file.child(condition, "ConditionName"));
    // The files have the first spelling, and their manual the second.
    const char* tag = "CondtionExpression";
    ENCFUZZ_TRY(expression,
                file.child(condition, condition.child(tag).empty() ? "ConditionExpression" : tag));
    const std::optional<Allowed> allowed = read_condition(expression.first_child(), format.fields);
    // A name may be repeated, and says nothing if it then has two meanings.
    std::optional<Allowed>& entry =
        format.conditions.try_emplace(name.child_value(), allowed).first->second;
    if (entry != allowed) entry.reset();
  }
  return {};
}

// A dual-issue opcode is half of an instruction, and a scaled matrix one follows a second opcode
// that the file does not give.
bool has_two_opcodes(const Format& format) {
  return format.name.contains("VOPD") || format.name.contains("VOP3PX");
}

std::optional<Allowed> find_condition(const Format& format, const std::string& name) {
  if (const auto found = format.conditions.find(name); found != format.conditions.end())
    return found->second;
  // RDNA 4's SOP1 has `Nothas_lit_0_Nothas_lit_1` and never defines it. The rows with a literal
  // fix more bits, and so take their encodings from this one anyway.
  if (format.name.starts_with("ENC_") && name.starts_with("Nothas_") && !name.contains("_has_"))
    return Allowed{};
  return std::nullopt;
}

// False if it allows no encoding.
bool restrict_field(const BitField& bits, const std::vector<bool>& allowed, Pattern& pattern) {
  ValueSet values;
  for (size_t value = 0; value < allowed.size(); ++value)
    if (allowed[value]) values.append(value, value);
  if (values.size() == allowed.size()) return true;
  if (values.size() == 0 || (bits.mask() & pattern.mask).any()) return false;
  if (values.size() == 1) {
    pattern.mask |= bits.mask();
    pattern.value = bits.put(pattern.value, values.at(0));
    return true;
  }
  pattern.conditions.push_back({bits.mask(), values});
  // A pattern's condition reads its bits from the lowest up.
  return std::ranges::is_sorted(bits.positions());
}

Result<> identify(const Format& format, const std::string& instruction, unsigned opcode,
                  Pattern& pattern) {
  if (opcode > low_bits(format.opcode.width()))
    return bad_input("the opcode {} does not fit {}", opcode, format.name);
  Word own_mask = format.opcode.mask();
  Word own = format.opcode.put({}, opcode);
  // The first files have one encoding for all three segments.
  if (const auto segment = format.fields.find("SEG"); segment != format.fields.end()) {
    const unsigned scratch = instruction.starts_with("SCRATCH_") ? 1 : 0;
    own_mask |= segment->second.mask();
    own = segment->second.put(own, instruction.starts_with("GLOBAL_") ? 2 : scratch);
  }
  std::set<Word> of_any;
  std::set<Word> of_this;
  for (const Word& identifier : format.identifiers) {
    const Word value = (identifier & format.mask).with(own_mask, own);
    of_any.insert(value);
    if (!((identifier ^ own) & own_mask & format.mask).any()) of_this.insert(value);
  }
  const std::set<Word>& values = of_this.empty() ? of_any : of_this;
  if (values.size() != 1)
    return bad_input("{} has {} identifier for the opcode {}", format.name,
                     of_this.empty() ? "no" : "more than one", opcode);
  pattern.mask = format.mask | own_mask;
  pattern.value = *values.begin();
  return {};
}

}  // namespace

std::string field_name(std::string_view name) { return changed(lower_case(name), kFieldNames); }

Result<Format> read_format(const XmlFile& file, Element encoding) {
  ENCFUZZ_TRY(name, file.identifier(encoding, "EncodingName"));
  Format format{.name = name};
  if (has_two_opcodes(format)) return format;
  ENCFUZZ_TRY(width, file.number(encoding, "BitCount", kMaxBits));
  ENCFUZZ_TRY(mask_element, file.child(encoding, "EncodingIdentifierMask"));
  ENCFUZZ_TRY(mask, file.bits(mask_element));
  format.width = width;
  format.mask = mask;
  ENCFUZZ_TRY(identifiers, file.child(encoding, "EncodingIdentifiers"));
  // Some files misspell the name of these.
  for (const Element element : identifiers) {
    ENCFUZZ_TRY(identifier, file.bits(element));
    format.identifiers.push_back(identifier);
  }
  ENCFUZZ_TRY(microcode, file.child(encoding, "MicrocodeFormat"));
  ENCFUZZ_TRY(map, file.child(microcode, "BitMap"));
  for (const Element field : map.children("Field")) {
    ENCFUZZ_TRY(label, file.identifier(field, "FieldName"));
    ENCFUZZ_TRY(bits, read_field_bits(file, field, width));
    format.fields.emplace(label, bits);
  }
  // RDNA 1 and 2 have an opcode's highest bit in a field of its own.
  std::vector<uint8_t> opcode;
  for (const char* part : {"OP", "OPM"})
    if (const auto field = format.fields.find(part); field != format.fields.end())
      std::ranges::copy(field->second.positions(), std::back_inserter(opcode));
  if (opcode.size() > kMaxFieldBits) return file.fail(map, "the opcode has too many bits");
  format.opcode = BitField(std::move(opcode));
  ENCFUZZ_TRY(conditions, file.child(encoding, "EncodingConditions"));
  ENCFUZZ_CHECK(read_conditions(file, conditions, format));
  return format;
}

Result<std::optional<Pattern>> lay_out(const Format& format, const std::string& instruction,
                                       unsigned opcode, const std::string& condition) {
  const std::optional<Allowed> allowed = find_condition(format, condition);
  if (!allowed || has_two_opcodes(format)) return std::nullopt;
  Pattern pattern{.width = format.width};
  ENCFUZZ_CHECK(identify(format, instruction, opcode, pattern));
  const Word identifying = pattern.mask;
  for (const auto& [field, values] : *allowed)
    if (!restrict_field(format.fields.at(field), values, pattern)) return std::nullopt;

  pattern.name = changed(format.name + ".", kFormatNames);
  // An instruction that always has a literal has no shorter form to be told from.
  if (pattern.mask == identifying && pattern.name.ends_with("_LIT."))
    pattern.name.replace(pattern.name.size() - 5, 4, "");
  pattern.name += instruction;
  Word taken;
  for (const auto& [name, bits] : format.fields) {
    if (name != "ENCODING") pattern.fields.push_back({field_name(name), bits.mask() & ~taken});
    taken |= bits.mask();
  }
  return pattern;
}

}  // namespace encfuzz::amd
