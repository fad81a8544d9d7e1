// The code sections of an ELF file, without what its mapping symbols mark as data.
#include <elf.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>

#include "conformance/run/vectors/vectors.h"

namespace encfuzz {
namespace {

template <typename Header, typename Section, typename Symbol>
class ElfReader {
 public:
  ElfReader(std::string_view data, const Profile& profile) : data_(data), profile_(profile) {}

  Result<> read(VectorFile& file) {
    ENCFUZZ_TRY(header, at<Header>(0));
    if (!is_for_target(get(header.e_machine))) {
      file.skipped =
          fmt::format("it is for ELF machine {}, in {} bits and {}-endian", get(header.e_machine),
                      sizeof header.e_entry * 8, is_big() ? "big" : "little");
      return {};
    }
    const uint64_t first = get(header.e_shoff);
    uint64_t count = get(header.e_shnum);
    // A count that is too large for its field is in the first section's header.
    if (count == 0 && first != 0) count = get(at<Section>(first).value_or(Section{}).sh_size);
    for (uint64_t i = 0; i < count; ++i) {
      ENCFUZZ_TRY(section, at<Section>(first + (i * sizeof(Section))));
      sections_.push_back(section);
    }
    for (const Section& section : sections_)
      if (get(section.sh_type) == SHT_SYMTAB) ENCFUZZ_CHECK(read_mappings(section));
    for (size_t i = 0; i < sections_.size(); ++i)
      if (get(sections_[i].sh_type) == SHT_PROGBITS &&
          (get(sections_[i].sh_flags) & SHF_EXECINSTR) != 0)
        ENCFUZZ_CHECK(read_code(i, get(header.e_type) == ET_REL, file));
    if (file.vectors.empty()) file.skipped = "it has no section with code for this target";
    return {};
  }

 private:
  bool is_big() const { return data_[EI_DATA] == ELFDATA2MSB; }
  template <typename Number>
  Number get(Number number) const {
    return is_big() ? std::byteswap(number) : number;
  }

  Result<std::string_view> slice(uint64_t offset, uint64_t size) const {
    if (offset > data_.size() || size > data_.size() - offset)
      return bad_input("the ELF file is cut short or damaged");
    return data_.substr(offset, size);
  }
  Result<std::string_view> content(const Section& section) const {
    return slice(get(section.sh_offset), get(section.sh_size));
  }
  template <typename Part>
  Result<Part> at(uint64_t offset) const {
    ENCFUZZ_TRY(bytes, slice(offset, sizeof(Part)));
    Part part;
    std::memcpy(&part, bytes.data(), sizeof part);
    return part;
  }

  bool is_for_target(uint16_t machine) const {
    const Profile::Elf& elf = profile_.elf;
    if (!elf.machines.empty() && std::ranges::count(elf.machines, machine) == 0) return false;
    if (elf.bits != 0 && elf.bits != sizeof(Header::e_entry) * 8) return false;
    return profile_.units.size == 1 || is_big() == profile_.units.big_endian;
  }

  // `$d` begins data, `$a` Arm code, `$t` Thumb code, and `$x` that of any other machine.
  Result<> read_mappings(const Section& table) {
    if (get(table.sh_link) >= sections_.size()) return bad_input("its symbols have no names");
    ENCFUZZ_TRY(names, content(sections_[get(table.sh_link)]));
    ENCFUZZ_TRY(symbols, content(table));
    for (size_t i = 0; i + sizeof(Symbol) <= symbols.size(); i += sizeof(Symbol)) {
      ENCFUZZ_TRY(symbol, at<Symbol>(get(table.sh_offset) + i));
      const std::string_view name =
          names.substr(std::min<size_t>(get(symbol.st_name), names.size()), 3);
      if (name.size() < 3 || name[0] != '$' || !std::string_view("adtx").contains(name[1]) ||
          (name[1] != 'x' && name[2] != '\0' && name[2] != '.'))
        continue;
      mappings_[get(symbol.st_shndx)][get(symbol.st_value)] =
          profile_.elf.code_symbol.empty() ? name[1] != 'd'
                                           : name.starts_with(profile_.elf.code_symbol);
    }
    return {};
  }

  Result<> read_code(size_t index, bool relocatable, VectorFile& file) {
    ENCFUZZ_TRY(code, content(sections_[index]));
    const uint64_t base = relocatable ? 0 : get(sections_[index].sh_addr);
    uint64_t start = 0;
    bool ours = true;
    const auto end_at = [&](uint64_t end) {
      end = std::clamp<uint64_t>(end, start, code.size());
      if (ours && end > start)
        file.vectors.push_back(
            {.bytes = {code.begin() + start, code.begin() + end}, .section = true});
      start = end;
    };
    for (const auto& [address, is_code] : mappings_[index]) {
      end_at(address - base);
      ours = is_code;
    }
    end_at(code.size());
    return {};
  }

  std::string_view data_;
  const Profile& profile_;
  std::vector<Section> sections_;
  // By section and address: whether the target's code begins there.
  std::map<size_t, std::map<uint64_t, bool>> mappings_;
};

}  // namespace

Result<> read_elf(TableSource source, const Profile& profile, VectorFile& file) {
  const bool wide = source.text.size() > EI_CLASS && source.text[EI_CLASS] == ELFCLASS64;
  const Result<> read =
      wide ? ElfReader<Elf64_Ehdr, Elf64_Shdr, Elf64_Sym>(source.text, profile).read(file)
           : ElfReader<Elf32_Ehdr, Elf32_Shdr, Elf32_Sym>(source.text, profile).read(file);
  if (!read) return bad_input("{}: {}", source.name, read.error().message);
  return {};
}

}  // namespace encfuzz
