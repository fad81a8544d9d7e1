#include "tables/import/mesa/mesa.h"

#include <algorithm>
#include <map>

#include "tables/import/mesa/aco_opcodes.h"
#include "tables/import/mesa/formats.h"
#include "tables/import/mesa/mnemonic.h"
#include "tables/import/mesa/r600_isa.h"
#include "tables/io/file.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace mesa {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kAcoFile = "src/amd/compiler/aco_opcodes.py";
constexpr std::string_view kR600File = "src/gallium/drivers/r600/r600_isa.c";

// The file in the checkout that `inside` is in, or an empty path.
fs::path find_above(const fs::path& inside, std::string_view file) {
  std::error_code error;
  if (is_file(inside / file)) return inside / file;
  for (fs::path above = fs::canonical(inside, error); above.has_relative_path();) {
    above = above.parent_path();
    if (is_file(above / file)) return above / file;
  }
  return {};
}

fs::path find_list(const fs::path& folder, std::string_view file) {
  const fs::path here = folder / fs::path(file).filename();
  return is_file(here) ? here : find_above(folder, file);
}

std::string version_of(const fs::path& list, std::string_view place) {
  std::error_code error;
  const std::string path = fs::canonical(list, error);
  if (!path.ends_with(place)) return "";
  const auto text = read_text_file(path.substr(0, path.size() - place.size()) + "VERSION");
  return text ? std::string(trim(cut(*text, "\n").first)) : "";
}

bool is_r600_list(TableSource source) {
  return source.name.ends_with("r600_isa.c") ||
         source.text.contains(fmt::format("alu_op_info {}[", kAluTable));
}

Result<unsigned> generation_of(const Profile* target, std::string_view path) {
  if (target == nullptr)
    return bad_input(
        "{0}: Mesa lists several generations of GPU, and a target chooses one; try 'encfuzz table "
        "import {0} --target gfx900'",
        path);
  if (target->generation.empty())
    return bad_input(
        "{}: Mesa lists AMD's GPUs by generation, and the profile of {} names none; if it is such "
        "a GPU, add a line such as 'generation = \"gfx9\"' to {}",
        path, target->name, (target->folder / "profile.toml").string());
  return parse_integer(cut(target->generation, "gfx").second).value_or(kEvergreen);
}

bool is_left_out(const Opcode& opcode, unsigned generation) {
  // A dual-issue opcode is half of an instruction. Mesa gives gfx8 the segments that came with
  // gfx9, and a name of its own to v_interp_p2_f16 with a bit of opsel set.
  return opcode.format == "VOPD" || opcode.name == "v_interp_p2_hi_f16" ||
         (generation == 8 && (opcode.format == "GLOBAL" || opcode.format == "SCRATCH"));
}

// One for each encoding, by the hardware's names, from those that Mesa's compiler has.
std::vector<Opcode> hardware_opcodes(std::vector<Opcode> opcodes, unsigned generation) {
  std::erase_if(opcodes, [&](const Opcode& opcode) { return is_left_out(opcode, generation); });
  std::vector<Opcode> longer;
  for (Opcode& opcode : opcodes) {
    if (opcode.name.ends_with("_e64")) opcode.name.resize(opcode.name.size() - 4);
    if (opcode.format == "VINTERP_INREG") opcode.format = "VINTERP";
    // Mesa says this only in its validator.
    if (generation < 10 && opcode.name.starts_with("v_cmpx") && opcode.usage.results)
      opcode.usage.results->insert(opcode.usage.results->begin(), {.fixed = "VCC"});
    if (const auto number = vop3_number(opcode, generation)) {
      longer.push_back(opcode);
      longer.back().format = "VOP3";
      longer.back().number = *number;
    }
  }
  std::ranges::move(longer, std::back_inserter(opcodes));
  return opcodes;
}

Result<Table> table_of(const std::vector<Opcode>& opcodes, unsigned generation,
                       std::string_view version) {
  std::map<std::pair<std::string, uint64_t>, Pattern> patterns;
  for (const Opcode& opcode : opcodes) {
    const auto [entry, fresh] = patterns.try_emplace({opcode.format, opcode.number});
    Pattern& pattern = entry->second;
    // A second name for the same opcode is an alias.
    if (fresh) {
      const Result<Pattern> bits = lay_out(opcode, generation);
      if (!bits) return bad_input("{}: {}", opcode.line, bits.error().message);
      pattern = *bits;
      pattern.name = opcode.format + "." + upper_case(opcode.name);
      pattern.usage = opcode.usage;
      pattern.line = opcode.line;
    }
    pattern.mnemonics.push_back(mnemonic_in(generation, opcode));
    pattern.mnemonics.push_back(opcode.name);
  }
  if (patterns.empty()) return bad_input("1: the file lists no instruction of this generation");
  PatternTable table(kMesaOrigin, version, {.size = 4});
  for (const auto& [key, pattern] : patterns)
    if (const Result<> added = table.add(pattern); !added)
      return bad_input("{}: {}", pattern.line, added.error().message);
  return std::move(table).finish(PatternTable::Overlaps::special_cases);
}

Result<Table> read_list(TableSource source, unsigned generation) {
  if (generation == kEvergreen) {
    ENCFUZZ_TRY(opcodes, read_r600_isa(source.text));
    return table_of(opcodes, generation, version_of(source.name, kR600File));
  }
  ENCFUZZ_TRY(opcodes, read_aco_opcodes(source.text, generation));
  return table_of(hardware_opcodes(std::move(opcodes), generation), generation,
                  version_of(source.name, kAcoFile));
}

}  // namespace
}  // namespace mesa

bool is_mesa_folder(const std::filesystem::path& folder) {
  return !mesa::find_list(folder, mesa::kAcoFile).empty() ||
         !mesa::find_list(folder, mesa::kR600File).empty();
}

bool is_mesa_file(TableSource source) {
  return mesa::is_r600_list(source) || source.name.ends_with("aco_opcodes.py") ||
         source.text.contains("\nclass InstrClass(");
}

Result<Table> read_mesa_folder(const std::filesystem::path& folder, const Profile* target) {
  ENCFUZZ_TRY(generation, mesa::generation_of(target, folder.native()));
  const std::string_view place = generation == mesa::kEvergreen ? mesa::kR600File : mesa::kAcoFile;
  const std::filesystem::path file = mesa::find_list(folder, place);
  if (file.empty())
    return bad_input("{}: Mesa lists the instructions of {} in {}, which this checkout lacks",
                     folder.string(), target->name, place);
  ENCFUZZ_TRY(text, read_text_file(file));
  return parse_mesa_file({file.native(), text}, target);
}

Result<Table> parse_mesa_file(TableSource source, const Profile* target) {
  const bool is_r600 = mesa::is_r600_list(source);
  ENCFUZZ_TRY(generation, is_r600 && target == nullptr ? mesa::kEvergreen
                                                       : mesa::generation_of(target, source.name));
  if (target != nullptr && is_r600 != (generation == mesa::kEvergreen))
    return bad_input("{}: it is not for {}; name Mesa's checkout, or its {}", source.name,
                     target->name, is_r600 ? mesa::kAcoFile : mesa::kR600File);
  Result<Table> table = mesa::read_list(source, generation);
  if (!table) return bad_input("{}:{}", source.name, table.error().message);
  return table;
}

}  // namespace encfuzz
