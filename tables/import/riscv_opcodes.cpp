#include "tables/import/riscv_opcodes.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "tables/import/pattern.h"
#include "tables/io/file.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

namespace fs = std::filesystem;
using Words = std::span<const std::string_view>;

constexpr std::string_view kFieldsFile = "arg_lut.csv";

bool is_extension_file(const fs::path& path) {
  const std::string name = path.filename();
  const std::string_view base = cut(name, "_").first;
  return (base == "rv" || base == "rv32" || base == "rv64" || base == "rv128") && base != name &&
         !name.contains('.');
}

// Older checkouts keep the files at the top.
std::vector<fs::path> extension_files(const fs::path& path) {
  std::vector<fs::path> files{path};
  if (is_folder(path))
    files = files_in(is_folder(path / "extensions") ? path / "extensions" : path);
  std::erase_if(files, std::not_fn(is_extension_file));
  return files;
}

// A leading zero does not make it octal.
std::optional<int64_t> parse_value(std::string_view text) {
  return text.starts_with("0b") ? parse_c_integer(text) : parse_integer(text);
}

std::optional<Word> parse_range(std::string_view high_text, std::string_view low_text) {
  const int64_t high = parse_integer(trim(high_text)).value_or(-1);
  const int64_t low = parse_integer(trim(low_text)).value_or(-1);
  if (low < 0 || high < low || high > 31) return std::nullopt;
  return bit_range(low, high - low + 1);
}

// `slli_rv32` and `rev8.rv32` are the file's names for RV32's `slli` and `rev8`.
std::string mnemonic_of(std::string_view name) {
  if (name.ends_with("_rv32") || name.ends_with(".rv32")) name.remove_suffix(5);
  return std::string(name);
}

class Checkout {
 public:
  Result<Table> read(const fs::path& path) {
    const std::vector<fs::path> files = extension_files(path);
    if (files.empty()) return bad_input("{}: holds no extension files", path.string());
    folder_ = fs::absolute(files[0]).parent_path();
    std::error_code error;
    is_draft_ = fs::canonical(folder_, error).filename() == "unratified";
    ENCFUZZ_CHECK(read_fields());
    // Definitions come first, since the other statements may name any file's.
    for (const bool definitions : {true, false})
      for (const fs::path& file : files) ENCFUZZ_CHECK(read_extension(file, definitions));

    PatternTable table(kRiscvOrigin, "", {.size = 2});
    for (const Entry& entry : entries_)
      if (const auto added = table.add(entry.pattern); !added)
        return bad_input("{}:{}: {}", entry.file.string(), entry.pattern.line,
                         added.error().message);
    Table finished = std::move(table).finish(PatternTable::Overlaps::all);
    finished.complete = index_.contains("rv_i::addi") && files.size() > 1;
    return finished;
  }

 private:
  struct Entry {
    Pattern pattern;
    fs::path file;
  };

  template <typename Read>
  static Result<> for_each_line(const fs::path& file, const Read& read) {
    ENCFUZZ_TRY(text, read_text_file(file));
    uint32_t number = 0;
    for (std::string_view rest = text; !rest.empty();) {
      const auto [line, after] = cut(rest, "\n");
      rest = after;
      ++number;
      if (const std::string_view statement = trim(cut(line, "#").first); !statement.empty())
        if (const Result<> done = read(statement, number); !done)
          return bad_input("{}:{}: {}", file.string(), number, done.error().message);
    }
    return {};
  }

  Result<> read_fields() {
    for (const char* up : {".", "..", "../.."}) {
      const fs::path file = (folder_ / up / kFieldsFile).lexically_normal();
      if (!path_exists(file)) continue;
      return for_each_line(file, [&](std::string_view line, uint32_t) -> Result<> {
        const std::vector<std::string_view> cells = split(line, ",;\" \t");
        const auto bits = cells.size() == 3 ? parse_range(cells[1], cells[2]) : std::nullopt;
        if (!bits) return bad_input("expected a field's name, its highest bit and its lowest");
        fields_[std::string(cells[0])] = *bits;
        return {};
      });
    }
    return bad_input("{}: there is no {} in or above it, to say where the fields lie",
                     folder_.string(), kFieldsFile);
  }

  // The checkout's scripts define a few fields that its list lacks, such as `mop_r_t_27_26`.
  // Those take the bits that nothing else does.
  Result<Pattern> read_pattern(Words words) const {
    Pattern pattern{.name = std::string(words[0]), .mnemonics = {mnemonic_of(words[0])}};
    Word used;
    std::string_view unlisted;
    for (const std::string_view word : words.subspan(1)) {
      const auto [left, right] = cut(word, "=");
      const auto field = fields_.find(left);
      const auto [high, low] = cut(left, "..");
      const auto bits =
          field != fields_.end() ? field->second : parse_range(high, high == left ? high : low);
      if (!bits && left == word && !word.contains('.')) {
        unlisted = word;
        continue;
      }
      const auto value = parse_value(right);
      // `rs2=rs1` ties one field to another.
      const bool is_field = field != fields_.end() && (left == word || fields_.contains(right));
      if (!bits || (!is_field && !value))
        return bad_input("'{}' is neither a field nor bits with a value, such as 14..12=3",
                         printable(word, 40));
      if ((used & *bits).any()) return bad_input("'{}' gives a bit twice", printable(word, 40));
      used |= *bits;
      if (!value) {
        pattern.fields.push_back({std::string(left), *bits});
      } else if (static_cast<uint64_t>(*value) > low_bits(bits->count())) {
        return bad_input("the value in '{}' does not fit its bits", printable(word, 40));
      } else {
        pattern.mask |= *bits;
        pattern.value = BitField(bits->positions()).put(pattern.value, *value);
      }
    }
    pattern.width = pattern.value.bit(0) && pattern.value.bit(1) ? 32 : 16;
    const Word rest = bit_range(0, pattern.width) & ~used;
    // A draft may not have named all its operands yet, and the checkout's scripts let that pass.
    if (rest.any() && unlisted.empty() && !is_draft_)
      return bad_input("{} leaves bit {} unassigned", pattern.name, rest.positions()[0]);
    if (!unlisted.empty() && (!rest.any() || !unlisted.contains("mop_")))
      return bad_input("the field '{}' is not in {}", printable(unlisted, 40), kFieldsFile);
    if (rest.any()) pattern.fields.push_back({std::string(unlisted), rest});
    // With more than one field in `nf`, `vle8.v` is written `vlseg2e8.v`.
    if (std::ranges::count(pattern.fields, "nf", &Pattern::Field::name) > 0 &&
        pattern.name.contains('e'))
      pattern.mnemonics.push_back(std::string(pattern.name).insert(pattern.name.find('e'), "seg?"));
    return pattern;
  }

  Result<> define(const std::string& key, Words words, const fs::path& file, uint32_t line) {
    ENCFUZZ_TRY(pattern, read_pattern(words));
    pattern.line = line;
    pattern.features = {file.filename()};
    if (!index_.emplace(key, entries_.size()).second)
      return bad_input("{} is defined twice", pattern.name);
    entries_.push_back({std::move(pattern), file});
    return {};
  }

  // Defines an instruction of a file that is not among those read.
  Result<> fetch(std::string_view key, const fs::path& importer) {
    const auto [extension, name] = cut(key, "::");
    for (const char* folder : {".", "..", "unratified"}) {
      const fs::path file = folder_ / folder / extension;
      if (!is_extension_file(extension) || !path_exists(file)) continue;
      ENCFUZZ_CHECK(for_each_line(file, [&](std::string_view line, uint32_t number) {
        const std::vector<std::string_view> words = split(line, " \t");
        return words[0] == name ? define(std::string(key), words, importer, number) : Result<>{};
      }));
      if (index_.contains(key)) return {};
    }
    return bad_input("no file defines {}", printable(key, 60));
  }

  static void offer_in(Pattern& pattern, const std::string& extension) {
    if (std::ranges::count(split(pattern.features[0], "|"), extension) == 0)
      pattern.features[0].append("|").append(extension);
  }

  Result<> read_reference(Words words, const fs::path& file, uint32_t line) {
    const bool is_import = words[0] == "$import" && words.size() == 2;
    if (!is_import && (words[0] != "$pseudo_op" || words.size() < 4))
      return bad_input("expected '$import FILE::NAME' or '$pseudo_op FILE::NAME NAME BITS...'");
    const auto original = index_.find(words[1]);
    const std::string extension = file.filename();
    if (original == index_.end())
      return is_import
                 ? fetch(words[1], file)
                 : define(fmt::format("{}:{}", extension, line), words.subspan(2), file, line);
    Pattern& pattern = entries_[original->second].pattern;
    if (!is_import) {
      ENCFUZZ_TRY(alias, read_pattern(words.subspan(2)));
      // RV32 may have `c.ld` in the place of `c.flw`, which does not make it another name for that.
      const auto is_named = [&](const Entry& entry) { return entry.pattern.name == alias.name; };
      if (alias.mnemonics[0] != pattern.mnemonics[0] && std::ranges::any_of(entries_, is_named))
        return {};
      pattern.mnemonics.push_back(alias.mnemonics[0]);
    }
    if (is_import || pattern.mnemonics.back() == pattern.mnemonics[0]) offer_in(pattern, extension);
    return {};
  }

  Result<> read_extension(const fs::path& file, bool definitions) {
    return for_each_line(file, [&](std::string_view line, uint32_t number) -> Result<> {
      const std::vector<std::string_view> words = split(line, " \t");
      if (line.starts_with('$') == definitions) return {};
      if (!definitions) return read_reference(words, file, number);
      return define(fmt::format("{}::{}", file.filename().string(), words[0]), words, file, number);
    });
  }

  fs::path folder_;
  bool is_draft_ = false;
  std::map<std::string, Word, std::less<>> fields_;
  std::vector<Entry> entries_;
  std::map<std::string, size_t, std::less<>> index_;  // By `file::name`.
};

}  // namespace

bool is_riscv_opcodes(const fs::path& path) { return !extension_files(path).empty(); }

Result<Table> read_riscv_opcodes(const fs::path& path) { return Checkout().read(path); }

}  // namespace encfuzz
