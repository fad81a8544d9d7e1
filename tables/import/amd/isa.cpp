#include "tables/import/amd/isa.h"

#include <algorithm>
#include <array>

#include "tables/import/amd/format.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace amd {
namespace {

constexpr unsigned kMaxOperandBits = 1 << 16;

using Meaning = std::pair<const char*, std::string_view>;
constexpr std::array<Meaning, 8> kFixedTypes = {{{"OPR_SSRC_SPECIAL_SCC", "SCC"},
                                                 {"OPR_VCC", "VCC"},
                                                 {"OPR_EXEC", "EXEC"},
                                                 {"OPR_SDST_EXEC", "EXEC"},
                                                 {"OPR_SDST_M0", "M0"},
                                                 {"OPR_PC", "PC"},
                                                 {"OPR_GPUMEM", kMemory},
                                                 {"OPR_DSMEM", kMemory}}};
// Part of the name of each type whose operands may be registers.
constexpr std::array<std::string_view, 5> kRegisterTypes = {"GPR", "SRC", "SREG", "SDST",
                                                            "SMEM_OFFSET"};
// The first that is set gives the class.
constexpr std::array<Meaning, 4> kFlags = {{{"IsProgramTerminator", "end"},
                                            {"IsConditionalBranch", "conditional-branch"},
                                            {"IsIndirectBranch", "indirect-branch"},
                                            {"IsBranch", "branch"}}};

class IsaReader {
 public:
  Result<Table> read(TableSource source) {
    ENCFUZZ_TRY(root, file_.parse(source));
    if (std::string_view(root.name()) != "Spec")
      return file_.fail(root, fmt::format("the outermost element is <{}>, not <Spec>; of XML, "
                                          "encfuzz reads only a whole amdgpu_isa_*.xml",
                                          root.name()));
    ENCFUZZ_TRY(isa, file_.child(root, "ISA"));
    ENCFUZZ_TRY(encodings, file_.child(isa, "Encodings"));
    for (const Element encoding : encodings.children("Encoding")) {
      ENCFUZZ_TRY(format, read_format(file_, encoding));
      if (!formats_.emplace(format.name, format).second)
        return file_.fail(encoding, format.name + " is defined twice");
    }
    PatternTable table(kAmdOrigin, root.child("Document").child_value("ReleaseDate"), {.size = 4});
    ENCFUZZ_TRY(instructions, file_.child(isa, "Instructions"));
    for (const Element instruction : instructions.children("Instruction"))
      ENCFUZZ_CHECK(read_instruction(instruction, table));
    Table finished = std::move(table).finish(PatternTable::Overlaps::special_cases);
    if (finished.rows.empty())
      return file_.fail(instructions, "<Instructions> has none whose bits can be read");
    return finished;
  }

 private:
  Result<bool> read_truth(Element place, std::string_view name, std::string_view text) const {
    const std::string word = lower_case(text);
    if (word != "true" && word != "false")
      return file_.fail(place, fmt::format("{} must be true or false", name));
    return word == "true";
  }

  Result<std::string> read_category(Element instruction) const {
    ENCFUZZ_TRY(flags, file_.child(instruction, "InstructionFlags"));
    for (const auto& [name, category] : kFlags) {
      const Element flag = flags.child(name);
      if (flag.empty()) continue;
      ENCFUZZ_TRY(is_set, read_truth(flag, name, flag.child_value()));
      if (is_set) return std::string(category);
    }
    return instruction.child("FunctionalGroup").child_value("Name");
  }

  // Nothing for an operand that is neither a register nor memory.
  Result<std::optional<Access>> read_access(Element operand, const Format& format) const {
    ENCFUZZ_TRY(type, file_.identifier(operand, "OperandType"));
    for (const auto& [name, fixed] : kFixedTypes)
      if (type == name) return Access{.fixed = std::string(fixed)};
    const std::string_view field = operand.child_value("FieldName");
    const auto is_of = [&](std::string_view part) { return type.contains(part); };
    if (std::ranges::none_of(kRegisterTypes, is_of) || field.starts_with("LITERAL") ||
        field.starts_with("SIMM") || (field.empty() && operand.attribute("IsImplicit").as_bool()))
      return std::nullopt;
    ENCFUZZ_TRY(bits, file_.number(operand, "OperandSize", kMaxOperandBits));
    return Access{.bits = bits, .field = format.fields.contains(field) ? field_name(field) : ""};
  }

  Result<Usage> read_usage(Element encoding, const Format& format) const {
    ENCFUZZ_TRY(list, file_.child(encoding, "Operands"));
    const std::vector<Element> operands = in_order(list, "Operand");
    if (operands.size() > kMaxOperands)
      return file_.fail(list, fmt::format("there are more than {} operands", kMaxOperands));
    std::vector<Access> results;
    std::vector<Access> sources;
    for (const Element operand : operands) {
      ENCFUZZ_TRY(access, read_access(operand, format));
      for (const auto& [name, accesses] : {std::pair{"Output", &results}, {"Input", &sources}}) {
        ENCFUZZ_TRY(applies, read_truth(operand, name, operand.attribute(name).value()));
        if (!applies || !access) continue;
        // A flat access has both kinds of memory.
        if (access->fixed.empty() || std::ranges::count(*accesses, *access) == 0)
          accesses->push_back(*access);
      }
    }
    return Usage{results, sources, ""};
  }

  Result<std::optional<Pattern>> read_encoding(Element encoding, const std::string& name) const {
    ENCFUZZ_TRY(format_name, file_.identifier(encoding, "EncodingName"));
    const auto format = formats_.find(format_name);
    if (format == formats_.end())
      return file_.fail(encoding, fmt::format("<Encodings> has no {}", format_name));
    ENCFUZZ_TRY(condition, file_.child(encoding, "EncodingCondition"));
    ENCFUZZ_TRY(opcode, file_.number(encoding, "Opcode", UINT32_MAX));
    const auto bits = lay_out(format->second, name, opcode, condition.child_value());
    if (!bits) return file_.fail(encoding, bits.error().message);
    std::optional<Pattern> pattern = *bits;
    if (!pattern) return pattern;
    ENCFUZZ_TRY(usage, read_usage(encoding, format->second));
    pattern->usage = std::move(usage);
    pattern->line = file_.line_of(encoding);
    return pattern;
  }

  Result<> read_instruction(Element instruction, PatternTable& table) const {
    ENCFUZZ_TRY(name, file_.identifier(instruction, "InstructionName"));
    ENCFUZZ_TRY(category, read_category(instruction));
    std::vector<std::string> mnemonics{name};
    for (const Element alias : instruction.child("AliasedInstructionNames"))
      if (!alias.text().empty()) mnemonics.emplace_back(alias.text().get());
    ENCFUZZ_TRY(encodings, file_.child(instruction, "InstructionEncodings"));
    for (const Element encoding : encodings.children("InstructionEncoding")) {
      ENCFUZZ_TRY(pattern, read_encoding(encoding, name));
      if (!pattern) continue;
      pattern->mnemonics = mnemonics;
      pattern->usage.category = category;
      if (const Result<> added = table.add(*pattern); !added)
        return file_.fail(encoding, added.error().message);
    }
    return {};
  }

  XmlFile file_;
  std::map<std::string, Format> formats_;
};

}  // namespace
}  // namespace amd

bool is_amd_isa(TableSource source) {
  const std::string_view head = trim(source.text.substr(0, 4096));
  return source.name.ends_with(".xml") || head.starts_with("<?xml") ||
         (head.starts_with('<') && head.contains("<Spec"));
}

Result<Table> parse_amd_isa(TableSource source) { return amd::IsaReader().read(source); }

}  // namespace encfuzz
