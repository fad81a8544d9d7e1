#include "tables/import/import.h"

#include <elf.h>

#include <algorithm>
#include <array>

#include "tables/format/table_reader.h"
#include "tables/import/aarchmrs.h"
#include "tables/import/amd/isa.h"
#include "tables/import/mesa/mesa.h"
#include "tables/import/pattern.h"
#include "tables/import/pattern_list.h"
#include "tables/import/riscv_opcodes.h"
#include "tables/import/tablegen/outputs.h"
#include "tables/import/tablegen/tablegen.h"
#include "tables/import/xz.h"
#include "tables/io/file.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

namespace fs = std::filesystem;

// The sources that describe one architecture, which a profile names by its ELF machine.
struct Architecture {
  std::string_view origin;
  int64_t machine;
  std::string_view scope;
};
constexpr std::array<Architecture, 3> kArchitectures = {
    {{kArmOrigin, EM_AARCH64, "of Arm's Instructions.json encfuzz reads only the A64 set"},
     {kRiscvOrigin, EM_RISCV, "riscv-opcodes describes RISC-V"},
     {kAmdOrigin, EM_AMDGPU, "AMD's XML describes its CDNA and RDNA GPUs"}}};

Result<Table> import_file(const fs::path& path, const std::optional<Units>& units,
                          const Profile* target) {
  ENCFUZZ_TRY(text, read_text_or_xz(path));
  const TableSource source{path.native(), text};
  if (text.starts_with("encfuzz-table") || text.contains("\nencfuzz-table"))
    return parse_table(source);
  if (is_amd_isa(source)) return parse_amd_isa(source);
  if (is_mesa_file(source)) return parse_mesa_file(source, target);
  if (is_aarchmrs(text)) return parse_aarchmrs(source);
  if (is_tablegen_output(text)) return import_tablegen(source, units);
  const std::string extension = lower_case(path.extension().string());
  if (is_pattern_list(text) || extension == ".csv" || extension == ".tsv")
    return parse_pattern_list(source, units);
  if (is_riscv_opcodes(path)) return read_riscv_opcodes(path);
  return parse_table(source);
}

// Of several back ends in a folder, it takes the one with the target's name, or else the folder's.
Result<Table> import_folder(const fs::path& folder, const std::optional<Units>& units,
                            const Profile* target) {
  std::error_code error;
  for (const char* name : {"Instructions.json", "Instructions.json.xz"})
    if (is_file(folder / name)) return import_file(folder / name, units, target);
  if (is_riscv_opcodes(folder)) return read_riscv_opcodes(folder);
  ENCFUZZ_TRY(back_ends, tablegen::find_outputs(folder));
  if (back_ends.empty() && is_mesa_folder(folder)) return read_mesa_folder(folder, target);
  if (back_ends.empty())
    return bad_input(
        "{}: the folder holds neither TableGen's output, Arm's Instructions.json, riscv-opcodes "
        "nor Mesa",
        folder.string());
  for (const std::string& wanted :
       {target == nullptr ? "" : target->name, fs::canonical(folder, error).filename().string()})
    for (const auto& [name, outputs] : back_ends)
      if (back_ends.size() == 1 || lower_case(name) == lower_case(wanted))
        return tablegen::import_outputs(outputs, units);
  return bad_input("{}: the folder has {} and {}; name a file, or a folder with one back end",
                   folder.string(), back_ends.begin()->first, back_ends.rbegin()->first);
}

Result<Table> import_path(const fs::path& path, const std::optional<Units>& units,
                          const Profile* target) {
  return is_folder(path) ? import_folder(path, units, target) : import_file(path, units, target);
}

}  // namespace

Result<Table> import_table(const fs::path& path, const std::optional<Units>& units) {
  return import_path(path, units, nullptr);
}

Result<Table> import_table_for(const fs::path& path, const Profile& profile) {
  ENCFUZZ_TRY(table, import_path(path, profile.units, &profile));
  const auto* source = std::ranges::find(kArchitectures, table.origin, &Architecture::origin);
  if (source == kArchitectures.end()) return std::move(table);
  // R600 has the ELF machine of the later GPUs, and none of their instructions.
  if (std::ranges::count(profile.elf.machines, source->machine) > 0 &&
      profile.generation != "evergreen")
    return std::move(table);
  if (profile.elf.machines.empty())
    return bad_input(
        "{}: {}, and the profile of {} names no architecture; if it is that one, add "
        "'elf = {{ machines = [{}] }}' to {}",
        path.string(), source->scope, profile.name, source->machine,
        (profile.folder / "profile.toml").string());
  return bad_input(
      "{}: it is not for {}: {}; name a target of that architecture, or give a pattern list for "
      "this one",
      path.string(), profile.name, source->scope);
}

}  // namespace encfuzz
