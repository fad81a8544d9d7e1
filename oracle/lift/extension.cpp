#include "oracle/lift/extension.h"

#include <set>

#include "oracle/parallel.h"
#include "tables/format/derived_table.h"
#include "tables/format/table_reader.h"
#include "tables/generator.h"
#include "tables/overlap.h"

namespace encfuzz {
namespace {

constexpr uint64_t kComparedSamples = 16;
constexpr size_t kRowsPerComparison = 16;
constexpr unsigned kMaxYieldRounds = 16;

// Adds the opcodes of each encoding of the table's rows that the two read differently.
void want_changed_rows(const Table& table, Specimen& before, Specimen& after, Wanted& wanted) {
  const Decoder decoder(table);
  const Generator generator(decoder);
  const size_t tasks = (table.rows.size() + kRowsPerComparison - 1) / kRowsPerComparison;
  std::vector<std::map<uint32_t, Word>> found(tasks);
  parallel_for(after.probers.size(), tasks, [&](size_t job, size_t task) {
    std::vector<Word> words;
    for (RowId row = task * kRowsPerComparison;
         row < std::min(table.rows.size(), (task + 1) * kRowsPerComparison); ++row)
      generator.all(row, 1, kComparedSamples, words);
    for (Word& word : words) word = table.pack(word, kMaxBytes).word;
    std::vector<Observation> earlier;
    before.probers[job].each(
        words, [&](const Word& word, const Item& item) { earlier.push_back(observe(word, item)); });
    auto old = earlier.begin();
    after.probers[job].each(words, [&](const Word& word, const Item& item) {
      const Observation now = observe(word, item);
      if (now.status != old->status || now.opcode != old->opcode || now.operands != old->operands) {
        if (old->clean()) found[task].try_emplace(old->opcode, word);
        if (now.clean()) found[task].insert_or_assign(now.opcode, word);
      }
      ++old;
    });
  });
  for (const auto& changes : found)
    for (const auto& [opcode, word] : changes) {
      wanted.opcodes[opcode] = true;
      wanted.starts.push_back(word);
    }
  for (RowId row = 0; row < table.rows.size(); ++row)
    if (const uint32_t opcode = after.description->row_index.find(table.rows[row].name);
        opcode != kNoRow && wanted.opcodes[opcode])
      for (const Form& form : table.rows[row].forms)
        wanted.starts.push_back(table.pack(generator.plain(row, form), kMaxBytes).word);
}

// Where a new form and one of the base's overlap, the oracle says which yields.
void settle_overlaps(Specimen& specimen, Table& table) {
  const auto form = [&](const FormId& id) -> Form& { return table.rows[id.row].forms[id.form]; };
  std::vector<Overlap> overlaps = find_overlaps(table);  // The first of each is to win.
  for (Overlap& overlap : overlaps) {
    bool yields = form(overlap.first).fallback > form(overlap.second).fallback;
    if (table.rows[overlap.first.row].inherited != table.rows[overlap.second.row].inherited)
      specimen.probers[0].each({&overlap.bytes.word, 1}, [&](const Word&, const Item& item) {
        yields = is_decoded(item) && specimen.description->rows[item.opcode].name ==
                                         table.rows[overlap.second.row].name;
      });
    if (yields) std::swap(overlap.first, overlap.second);
  }
  for (unsigned round = 0; round < kMaxYieldRounds; ++round)
    for (const Overlap& overlap : overlaps)
      form(overlap.second).fallback =
          std::max(form(overlap.second).fallback, form(overlap.first).fallback + 1);
}

// A lost row is left out of the result.
Result<Lifted> extend(Specimen& specimen, const Profile& profile, const Profile& base,
                      const Table& under, const Wanted& wanted, const Progress& progress) {
  ENCFUZZ_TRY(lifted, lift_some(specimen, profile, wanted, progress));
  const auto is_wanted = [&](const std::string& name) {
    const uint32_t opcode = specimen.description->row_index.find(name);
    return opcode != kNoRow && wanted.opcodes[opcode];
  };
  std::vector<Row> rows = std::exchange(lifted.table.rows, {});
  lifted.table.row_index = {};
  for (Row& row : rows)
    if (is_wanted(row.name)) lifted.table.add_row(std::move(row));
  std::set<std::string> lost;
  for (const Row& row : under.rows)
    if (is_wanted(row.name) && lifted.table.row_index.find(row.name) == kNoRow)
      lost.insert(row.name);
  lifted.table.origin = under.origin;
  lifted.table.origin_version = under.origin_version;
  ENCFUZZ_TRY(whole, lay_over(std::move(lifted.table), {base.folder, ""}, lost));
  settle_overlaps(specimen, whole);
  ENCFUZZ_CHECK(specimen.health());
  Lifted result{std::move(whole), {}};
  for (const std::string& name : lost)
    result.omissions.push_back({name, "these features take it away"});
  return result;
}

}  // namespace

Result<Lifted> lift_features(const Installation& installation, const Profile& profile,
                             const Profile& base, const std::string& oracle, size_t jobs,
                             const Progress& progress) {
  ENCFUZZ_TRY(under, read_table(base.folder / "table.tbl"));
  ENCFUZZ_TRY(specimen, Specimen::open(installation, profile, oracle, jobs));
  Profile plain = base;
  plain.max_length = profile.max_length;
  ENCFUZZ_TRY(before, Specimen::open(installation, plain, oracle, jobs));
  Wanted wanted;
  for (const Row& row : specimen.description->rows)
    wanted.opcodes.push_back(under.row_index.find(row.name) == kNoRow);
  progress("finding what the features change");
  if (specimen.copies[0]->can(ENCFUZZ_DECODE)) want_changed_rows(under, before, specimen, wanted);
  ENCFUZZ_CHECK(before.health());
  return extend(specimen, profile, base, under, wanted, progress);
}

Result<Lifted> lift_new_opcodes(const Installation& installation, const Profile& profile,
                                std::span<const std::string> opcodes, const std::string& oracle,
                                size_t jobs, const Progress& progress) {
  ENCFUZZ_TRY(under, read_table(profile.folder / "table.tbl"));
  ENCFUZZ_TRY(specimen, Specimen::open(installation, profile, oracle, jobs));
  Wanted wanted{std::vector(specimen.description->rows.size(), false)};
  for (const std::string& name : opcodes)
    if (const uint32_t opcode = specimen.description->row_index.find(name); opcode != kNoRow)
      wanted.opcodes[opcode] = true;
  return extend(specimen, profile, profile, under, wanted, progress);
}

}  // namespace encfuzz
