// The code sections of an ELF file, without what its mapping symbols mark as data.
#include <gelf.h>

#include <algorithm>
#include <map>

#include "conformance/run/vectors/vectors.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

// By address: whether the target's code begins there.
using Mappings = std::map<uint64_t, bool>;

bool is_for_target(const GElf_Ehdr& header, unsigned bits, const Profile& profile) {
  const Profile::Elf& elf = profile.elf;
  if (!elf.machines.empty() && std::ranges::count(elf.machines, header.e_machine) == 0)
    return false;
  return (elf.bits == 0 || elf.bits == bits) &&
         (profile.units.size == 1 ||
          (header.e_ident[EI_DATA] == ELFDATA2MSB) == profile.units.big_endian);
}

// `$d` begins data, `$a` Arm code, `$t` Thumb code, and `$x` that of any other machine.
bool read_mappings(Elf* elf, Elf_Data* symbols, size_t names, const std::string& code_symbol,
                   std::map<size_t, Mappings>& by_section) {
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym(symbols, i, &symbol) != nullptr; ++i) {
    const char* name = elf_strptr(elf, names, symbol.st_name);
    if (name == nullptr) return false;
    if (name[0] == '$' && matches_any_glob(Globs{"$x*", "$[adt]", "$[adt].*"}, name))
      by_section[symbol.st_shndx][symbol.st_value] =
          code_symbol.empty() ? name[1] != 'd' : std::string_view(name).starts_with(code_symbol);
  }
  return true;
}

void add_code(const Elf_Data& code, uint64_t base, const Mappings& mappings, VectorFile& file) {
  const auto* bytes = static_cast<const uint8_t*>(code.d_buf);
  uint64_t start = 0;
  bool ours = true;
  const auto end_at = [&](uint64_t end) {
    end = std::clamp<uint64_t>(end, start, code.d_size);
    if (ours && end > start)
      file.vectors.push_back({.bytes = {bytes + start, bytes + end}, .section = true});
    start = end;
  };
  for (const auto& [address, is_code] : mappings) {
    end_at(address - base);
    ours = is_code;
  }
  end_at(code.d_size);
}

bool read_sections(Elf* elf, const GElf_Ehdr& header, const Profile& profile, VectorFile& file) {
  // libelf takes a file whose headers of sections are cut off for one without sections.
  if (header.e_shoff != 0 && elf_nextscn(elf, nullptr) == nullptr) return false;
  std::map<size_t, Mappings> mappings;
  for (const Elf64_Word type : {SHT_SYMTAB, SHT_PROGBITS}) {
    for (Elf_Scn* each = nullptr; (each = elf_nextscn(elf, each)) != nullptr;) {
      GElf_Shdr section;
      if (gelf_getshdr(each, &section) == nullptr) return false;
      if (section.sh_type != type ||
          (type == SHT_PROGBITS && (section.sh_flags & SHF_EXECINSTR) == 0))
        continue;
      Elf_Data* data = elf_getdata(each, nullptr);
      if (data == nullptr) return false;
      if (type == SHT_PROGBITS) {
        add_code(*data, header.e_type == ET_REL ? 0 : section.sh_addr, mappings[elf_ndxscn(each)],
                 file);
      } else if (!read_mappings(elf, data, section.sh_link, profile.elf.code_symbol, mappings)) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace

Result<> read_elf(TableSource source, const Profile& profile, VectorFile& file) {
  const auto damaged = bad_input("{}: the ELF file is cut short or damaged", source.name);
  elf_version(EV_CURRENT);
  std::string image(source.text);  // libelf may write to it.
  const std::unique_ptr<Elf, int (*)(Elf*)> elf(elf_memory(image.data(), image.size()), elf_end);
  GElf_Ehdr header;
  if (gelf_getehdr(elf.get(), &header) == nullptr) return damaged;
  const unsigned bits = gelf_getclass(elf.get()) == ELFCLASS64 ? 64 : 32;
  if (!is_for_target(header, bits, profile)) {
    file.skipped =
        fmt::format("it is for ELF machine {}, in {} bits and {}-endian", header.e_machine, bits,
                    header.e_ident[EI_DATA] == ELFDATA2MSB ? "big" : "little");
    return {};
  }
  if (!read_sections(elf.get(), header, profile, file)) return damaged;
  if (file.vectors.empty()) file.skipped = "it has no section with code for this target";
  return {};
}

}  // namespace encfuzz
