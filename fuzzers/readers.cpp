// The fuzz target for encfuzz's own readers. None may crash, and a table that is read must work.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "conformance/compare/lint.h"
#include "conformance/observe/tokens.h"
#include "conformance/report/formats.h"
#include "conformance/report/report_json.h"
#include "conformance/run/saved_input.h"
#include "conformance/run/vectors/vectors.h"
#include "conformance/triage/baseline_file.h"
#include "tables/encoder.h"
#include "tables/format/table_reader.h"
#include "tables/format/table_writer.h"
#include "tables/generator.h"
#include "tables/hex.h"
#include "tables/import/import.h"
#include "tables/paste/paste.h"

namespace encfuzz {
namespace {

void require(bool holds, const char* what) {
  if (holds) return;
  fmt::print(stderr, "encfuzz: {}\n", what);
  std::abort();
}

void use_table(const Table& table) {
  const std::string text = format_table(table);
  const auto again = parse_table({"written", text});
  require(again && again->rows.size() == table.rows.size() &&
              again->matches.size() == table.matches.size(),
          "a written table does not read back");
  const Decoder decoder(table);
  const Encoder encoder(decoder);
  const Generator generator(decoder);
  std::vector<Word> words;
  for (RowId row = 0; row < table.rows.size(); ++row) generator.all(row, 1, 2, words);
  Instruction instruction;
  for (const Word& word : std::span(words).first(std::min<size_t>(words.size(), 64)))
    if (decoder.decode(word, kMaxBytes, instruction))
      std::ignore = encoder.encode(instruction.row, instruction.operands);
  lint(table);
}

void read_vectors(std::string_view text) {
  const Profile profile{
      .name = "aarch64",
      .oracle_options = {{"llvm.triple", "aarch64"}, {"capstone.cstest", "CS_ARCH_AARCH64"}}};
  VectorFile file;
  for (const auto read : {read_lit_test, read_capstone_list, read_capstone_yaml})
    std::ignore = read({"input", text}, profile, file);
  if (text.starts_with("\177ELF")) std::ignore = read_elf({"input", text}, profile, file);
}

// Some readers take a path.
std::string as_file(std::string_view text) {
  static const int file = memfd_create("encfuzz-input", MFD_CLOEXEC);
  require(ftruncate(file, 0) == 0 && pwrite(file, text.data(), text.size(), 0) == std::ssize(text),
          "cannot write the input to a file");
  return fmt::format("/proc/self/fd/{}", file);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const std::string file = as_file(text);
  if (const auto table = import_table(file)) use_table(*table);
  read_vectors(text);
  for (const Units units :
       {Units{1}, Units{2}, Units{4}, Units{2, false, true}, Units{4, true, true}})
    if (const auto pasted = read_pasted(text, {units, 4}))
      require(parse_hex(to_hex(pasted->bytes), units).value_or(Encoding{}) == pasted->bytes,
              "written hex does not read back");
  const std::vector<Record> records = parse_records(text);
  require(parse_records(format_records(records, SIZE_MAX)).size() == records.size(),
          "written records do not read back");
  tokenise(text);
  if (const auto report = read_report(file)) html_report(*report);
  // An include could name any file of this machine.
  if (text.contains("format") && !text.contains("include")) std::ignore = read_baseline(file);
  return 0;
}

}  // namespace encfuzz
