#include "oracle/lift/x86/lift.h"

#include <algorithm>

#include "oracle/lift/annotation.h"
#include "oracle/lift/table_builder.h"
#include "oracle/lift/x86/form_fit.h"
#include "oracle/parallel.h"
#include "tables/generator.h"
#include "tables/x86/scheme.h"

namespace encfuzz::x86 {
namespace {

constexpr uint64_t kSamples = 64;

struct Found {
  uint32_t opcode;
  bool has_misfit;
  DraftForm form;
};

// The first word of each block, in every map that its kind of encoding can name.
std::vector<Word> block_starts() {
  std::vector<Word> starts;
  const auto add = [&](Kind kind, unsigned first_map, unsigned last_map) {
    for (unsigned map = first_map; map <= last_map; ++map)
      for (unsigned opcode = 0; opcode < 256; opcode += 16)
        starts.push_back({{kKind.of(kind) | kMap.of(map) | opcode}});
  };
  add(kLegacy, 0, 3);
  add(kLegacy, kMap3dNow, kMap3dNow);
  add(kVex, 0, 15);
  add(kXop, 8, 15);
  add(kEvex, 0, 7);
  return starts;
}

Drafts fit_blocks(std::span<Prober> probers, const Table& description, Mode mode,
                  const std::vector<bool>& wanted) {
  const std::vector<Word> starts = block_starts();
  std::vector<std::vector<Found>> found(starts.size());
  parallel_for(probers.size(), starts.size(), [&](size_t job, size_t index) {
    for (const Addressing addressing : {Addressing::none, Addressing::reg, Addressing::memory}) {
      const Block block(probers[job], description, mode, starts[index], addressing);
      auto group = block.groups().begin();
      for (std::optional<DraftForm>& form : fit_forms(block, wanted)) {
        if (form) found[index].push_back({group->opcode, group->misfits != 0, std::move(*form)});
        ++group;
      }
    }
  });
  // The encoder tries a row's forms in order, so the regular ones go first.
  Drafts drafts;
  for (const bool has_misfit : {false, true})
    for (std::vector<Found>& block : found)
      for (Found& each : block)
        if (each.has_misfit == has_misfit) drafts[each.opcode].push_back(std::move(each.form));
  return drafts;
}

// Tries samples of each row, and the same with any ignored bits.
void mark_partial_rows(std::span<Prober> probers, const Table& description, Mode mode,
                       Table& table) {
  const Decoder decoder(table);
  const Generator generator(decoder);
  std::vector<uint8_t> partial(table.rows.size());
  parallel_for(probers.size(), table.rows.size(), [&](size_t job, size_t row) {
    const std::vector<Form>& forms = table.rows[row].forms;
    Random random(stable_hash("lift"), row);
    std::vector<Word> words;
    for (uint64_t index = 0; index < kSamples; ++index) {
      const Word word = generator.sample(row, stable_hash("lift"), index);
      words.push_back(pack(word, mode).word);
      words.push_back(
          pack(word.with(table.ignored_bits(forms[index % forms.size()]), random.word()), mode)
              .word);
    }
    const uint32_t opcode = description.row_index.find(table.rows[row].name);
    probers[job].each(words, [&](const Word& bytes, const Item& item) {
      const Encoding encoding = Encoding::of(bytes, kMaxLength);
      const Instruction ours = decoder.decode(encoding);
      // An oracle may stop after a prefix, which is no fault of the row.
      if (is_valid(item) &&
          (item.length <= count_prefixes(encoding, mode) || item.length > kMaxLength))
        return;
      const bool theirs = is_valid(item) && item.opcode == opcode;
      if (theirs != (ours.row == row) ||
          (theirs &&
           (ours.length != item.length || !same_operands(ours.operands, operands_of(item)))))
        partial[row] = 1;
    });
  });
  for (RowId row = 0; row < table.rows.size(); ++row) table.rows[row].partial = partial[row] != 0;
}

}  // namespace

Lifted lift(std::span<Prober> probers, const Table& description, const Profile& profile,
            const std::vector<bool>& wanted, const Progress& progress) {
  const Mode mode =
      *std::ranges::find(kModes, profile.scheme, [](Mode each) { return &scheme(each); });
  progress("decoding every opcode");
  Table table =
      build_table(description, fit_blocks(probers, description, mode, wanted), profile.units);
  table.scheme = profile.scheme;
  progress("verifying");
  mark_partial_rows(probers, description, mode, table);
  progress("finding required features");
  annotate(probers, description, profile, table);
  std::map<uint32_t, std::string> obstacles;
  for (uint32_t opcode = 0; opcode < description.rows.size(); ++opcode)
    obstacles[opcode] = "no opcode of any map decodes to it";
  std::vector<Omission> omissions = list_omissions(description, table, obstacles);
  return {std::move(table), std::move(omissions)};
}

}  // namespace encfuzz::x86
