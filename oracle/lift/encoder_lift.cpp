#include "oracle/lift/encoder_lift.h"

#include "oracle/lift/annotation.h"
#include "oracle/lift/encoder_fit.h"
#include "oracle/lift/table_builder.h"
#include "oracle/parallel.h"
#include "tables/generator.h"
#include "tables/io/text.h"
#include "tables/operand_sets.h"
#include "tables/pseudo.h"

namespace encfuzz {
namespace {

constexpr uint64_t kEncoderSamples = 256;

// An encoder knows only this generation's copy of a register.
StandIns stand_ins_of(const Registers& registers, const Profile& profile) {
  const auto is_absent = [&](const std::string& name) {
    return matches_any_glob(profile.selection.absent_registers, name);
  };
  StandIns ids;
  for (RegisterId id = 0; id < registers.size(); ++id) {
    const std::string& name = registers.name(id);
    RegisterId own = id;
    for (const std::string& suffix : profile.register_suffixes)
      if (const RegisterId copy = registers.find(name + suffix);
          copy != kNone && !is_absent(name + suffix))
        own = copy;
    ids.sources.push_back(is_absent(name) ? kNone : own);
    ids.results.push_back(is_absent("result:" + name) ? kNone : ids.sources.back());
  }
  return ids;
}

// An encoder takes the opcodes of every processor, so the assembler has to say.
bool is_absent(Oracle& oracle, uint32_t opcode, const Operands& operands, const Profile& profile) {
  if (profile.selection.absent_if_refused.empty()) return false;
  const auto items = oracle.lane(0).first(1);
  ask_about(items[0], opcode, operands);
  oracle.run(ENCFUZZ_PRINT, items);
  ask_assemble(items[0], std::string(items[0].text));
  oracle.run(ENCFUZZ_ASSEMBLE, items);
  return items[0].status == ENCFUZZ_REFUSED &&
         matches_any_glob(profile.selection.absent_if_refused, items[0].message);
}

bool predicts(Oracle& oracle, const Table& table, const Generator& generator, RowId id,
              uint32_t opcode) {
  const Form& form = table.rows[id].forms[0];
  const Layout& layout = table.layout_of(form);
  std::vector<Word> words;
  generator.all(id, stable_hash("lift"), kEncoderSamples, words);
  std::vector<Operands> sets;
  for (const Word& word : words)
    if (Operands operands;
        (word & form.mask) == form.value && table.read_operands(layout, word, operands) > 0)
      sets.push_back(operands);
  for (size_t first = 0; first < sets.size(); first += Oracle::kLaneSize) {
    const auto items = oracle.lane(0).first(std::min(Oracle::kLaneSize, sets.size() - first));
    for (size_t i = 0; i < items.size(); ++i) ask_about(items[i], opcode, sets[first + i]);
    oracle.run(ENCFUZZ_ENCODE, items);
    for (size_t i = 0; i < items.size(); ++i)
      if (Operands again;
          !is_valid(items[i]) || (bytes_of(items[i]).word & form.mask) != form.value ||
          table.read_operands(layout, bytes_of(items[i]).word, again) != items[i].size ||
          !are_encoded_alike(sets[first + i], again))
        return false;
  }
  return true;
}

}  // namespace

Lifted lift_from_encoder(std::span<const std::unique_ptr<Oracle>> oracles, const Table& description,
                         const Profile& profile) {
  const StandIns stand_ins = stand_ins_of(description.registers, profile);
  std::vector<std::optional<std::vector<DraftForm>>> forms(description.rows.size());
  parallel_for(oracles.size(), forms.size(), [&](size_t job, size_t opcode) {
    const Row& row = description.rows[opcode];
    const auto& chosen = profile.selection.opcodes;
    Oracle& oracle = *oracles[job];
    if (row.has(Flag::pseudo) || row.signature == kNone ||
        (!chosen.empty() && !matches_any_glob(chosen, row.name)) ||
        is_absent(oracle, opcode, plainest_operands(description, opcode, stand_ins), profile))
      return;
    forms[opcode].emplace();
    if (auto form = fit_by_encoder(oracle, description, opcode, stand_ins))
      forms[opcode]->push_back(std::move(*form));
  });

  Drafts drafts;
  std::map<uint32_t, std::string> obstacles;
  for (uint32_t opcode = 0; opcode < forms.size(); ++opcode) {
    if (forms[opcode]) drafts[opcode] = std::move(*forms[opcode]);
    if (!forms[opcode]) obstacles[opcode] = "it is for another processor";
  }
  Table table = build_table(description, drafts, profile.units);
  const Decoder decoder(table);
  const Generator generator(decoder);
  parallel_for(oracles.size(), table.rows.size(), [&](size_t job, size_t id) {
    Row& row = table.rows[id];
    row.partial = !row.forms.empty() && !predicts(*oracles[job], table, generator, id,
                                                  description.row_index.find(row.name));
    if (const RowId pseudo = pseudo_of(description, row, profile.opcode_suffixes); pseudo != kNoRow)
      row.pseudo = description.rows[pseudo].name;
  });
  std::vector<Omission> omissions = list_omissions(description, table, obstacles);
  return {std::move(table), std::move(omissions)};
}

}  // namespace encfuzz
