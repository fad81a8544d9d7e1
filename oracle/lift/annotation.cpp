#include "oracle/lift/annotation.h"

#include <set>

#include "oracle/parallel.h"
#include "tables/generator.h"
#include "tables/io/text.h"
#include "tables/pseudo.h"

namespace encfuzz {
namespace {

constexpr size_t kManyOpcodes = 40;

std::string suffix_of(const std::string& name) {
  const size_t at = name.rfind('_');
  return at == std::string::npos ? "" : name.substr(at);
}

}  // namespace

void annotate(std::span<Prober> probers, const Table& description, const Profile& profile,
              Table& table) {
  const Decoder decoder(table);
  const Generator generator(decoder);
  const size_t batches = (table.rows.size() + Oracle::kLaneSize - 1) / Oracle::kLaneSize;
  parallel_for(probers.size(), batches, [&](size_t job, size_t batch) {
    const size_t first = batch * Oracle::kLaneSize;
    Oracle& oracle = probers[job].oracle();
    const auto items = oracle.lane(0).first(std::min(Oracle::kLaneSize, table.rows.size() - first));
    for (size_t i = 0; i < items.size(); ++i) {
      const Word word = generator.plain(first + i, table.rows[first + i].forms[0]);
      ask_decode(items[i], table.pack(word, profile.max_length), 0);
    }
    oracle.run(ENCFUZZ_FEATURES, items);
    for (size_t i = 0; i < items.size(); ++i) {
      Row& row = table.rows[first + i];
      if (const RowId pseudo = pseudo_of(description, row, profile.opcode_suffixes);
          pseudo != kNoRow)
        row.pseudo = description.rows[pseudo].name;
      if (!is_valid(items[i])) continue;
      for (const std::string_view feature : split(items[i].text, ","))
        row.features.emplace_back(feature);
    }
  });
}

std::vector<Omission> list_omissions(const Table& description, const Table& table,
                                     const std::map<uint32_t, std::string>& obstacles) {
  std::set<std::string> present;
  for (const Row& row : table.rows) present.insert(suffix_of(row.name));
  std::vector<Omission> each;
  std::map<std::string, size_t> absent;
  for (uint32_t opcode = 0; opcode < description.rows.size(); ++opcode) {
    const Row& row = description.rows[opcode];
    if (row.has(Flag::pseudo) || table.row_index.find(row.name) != kNoRow) continue;
    const auto obstacle = obstacles.find(opcode);
    each.push_back(
        {row.name, obstacle != obstacles.end() ? obstacle->second : "no form fits its encodings"});
    if (!present.contains(suffix_of(row.name))) ++absent[suffix_of(row.name)];
  }
  std::erase_if(absent, [](const auto& entry) { return entry.second < kManyOpcodes; });

  std::vector<Omission> omissions;
  omissions.reserve(absent.size());
  for (const auto& [suffix, count] : absent)
    omissions.push_back(
        {"*" + suffix, fmt::format("no decode on this target gives any of these {}", count)});
  for (Omission& omission : each)
    if (!absent.contains(suffix_of(omission.opcode))) omissions.push_back(std::move(omission));
  return omissions;
}

}  // namespace encfuzz
