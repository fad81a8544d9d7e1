#include "conformance/run/encoding_probes.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <set>

#include "tables/definition.h"
#include "tables/format/table_writer.h"
#include "tables/format/value_text.h"
#include "tables/generator.h"
#include "tables/hex.h"

namespace encfuzz {
namespace {

constexpr uint64_t kSamples = 3;

// What a side makes of some bytes.
struct Read {
  std::string opcode;  // Empty if it has none.
  std::vector<std::string> operands = {};
  unsigned length = 0;
};

struct Probe {
  Encoding bytes(const Word& of) const { return table->pack(of, kMaxBytes); }

  const Table* table;  // That it is from.
  Word word;
  unsigned size;
};

class EncodingProbes {
 public:
  explicit EncodingProbes(const ProbedSide& side) : side_(side), decoder_(side.table) {}

  const Table& table() const { return side_.table; }
  // Its fields hold variables and not operands, and C++ that it does not show may overrule it.
  bool is_raw() const { return side_.oracle == nullptr && table().origin == kTableGenOrigin; }

  std::vector<Read> read(const Row& row, std::span<const Encoding> all) const {
    std::vector<Read> reads;
    if (side_.oracle == nullptr) {
      for (const Encoding& bytes : all)
        reads.push_back(is_raw() ? read_raw(row, bytes) : decode(bytes));
      return reads;
    }
    const std::span<Item> items = side_.oracle->lane(kProbeLane).first(all.size());
    for (size_t i = 0; i < all.size(); ++i) ask_decode(items[i], all[i], 0);
    side_.oracle->run(ENCFUZZ_DECODE, items);
    for (const Item& item : items)
      reads.push_back(is_valid(item)
                          ? Read{table().rows[item.opcode].name,
                                 format_operands(operands_of(item), table().registers), item.length}
                          : Read{});
    return reads;
  }

 private:
  Read decode(const Encoding& bytes) const {
    const Instruction instruction = decoder_.decode(bytes);
    if (!instruction.valid()) return {};
    return {table().rows[instruction.row].name,
            format_operands(instruction.operands, table().registers), instruction.length};
  }

  Read read_raw(const Row& row, const Encoding& bytes) const {
    const OperandNames names = operand_names(table(), row);
    for (const Form& form : row.forms) {
      if (((bytes.word ^ form.value) & form.mask & ~form.should_be).any()) continue;
      Read read{row.name, std::vector<std::string>(names.size())};
      for (const Field& field : table().layout_of(form).fields) {
        for (const size_t first : operands_named(names, field.name))
          // An emitter names only the first part of a compound operand.
          for (size_t i = first; i == first || (i < names.size() && names[i].empty()); ++i)
            read.operands[i] += std::to_string(field.bits.get(bytes.word)) + " ";
      }
      return read;
    }
    return {};
  }

  const ProbedSide& side_;
  Decoder decoder_;
};

std::string text_of(const Read& read) {
  return read.operands.empty() ? read.opcode
                               : fmt::format("{} {}", read.opcode, fmt::join(read.operands, " "));
}

class RowProbes {
 public:
  RowProbes(const std::array<EncodingProbes, 2>& sides, std::array<const Row*, 2> rows,
            std::vector<TableChange>& changes)
      : sides_(sides),
        rows_(rows),
        changes_(changes),
        exact_(!sides[0].is_raw() && !sides[1].is_raw()) {}

  // False if none of the probes is an encoding of the row to go by.
  bool run(std::span<const Probe> probes) {
    std::vector<Encoding> all;
    for (const Probe& probe : probes) all.push_back(probe.bytes(probe.word));
    const Reads reads = read(all);
    std::optional<size_t> disputed;
    for (size_t i = 0; i < probes.size(); ++i) {
      const std::array<bool, 2> has = {is_row(reads, 0, i), is_row(reads, 1, i)};
      if (has[0] && has[1]) {
        compare_bits(probes[i]);
        return true;
      }
      if (!disputed && ((has[0] && !sides_[0].is_raw()) || (has[1] && !sides_[1].is_raw())))
        disputed = i;
      if (disputed && exact_) break;
    }
    if (disputed) add_decode(probes[*disputed], probes[*disputed].word, reads, *disputed);
    return disputed.has_value();
  }

 private:
  using Reads = std::array<std::vector<Read>, 2>;

  Reads read(std::span<const Encoding> all) const {
    return {sides_[0].read(*rows_[0], all), sides_[1].read(*rows_[1], all)};
  }

  bool is_row(const Reads& reads, size_t side, size_t i) const {
    return reads[side][i].opcode == rows_[side]->name;
  }

  void add_decode(const Probe& probe, const Word& word, const Reads& reads, size_t i) {
    const bool alike = exact_ && is_row(reads, 0, i) && is_row(reads, 1, i);
    const unsigned length = std::max(reads[0][i].length, reads[1][i].length);
    changes_.push_back({"decode", alike ? text_of(reads[0][i]) : reads[0][i].opcode,
                        alike ? text_of(reads[1][i]) : reads[1][i].opcode,
                        to_hex(Encoding::of(probe.bytes(word).word, length))});
  }

  static std::vector<size_t> changed_operands(const Read& plain, const Read& other) {
    std::vector<size_t> changed;
    for (size_t i = 0; i < plain.operands.size() && plain.operands.size() == other.operands.size();
         ++i)
      if (plain.operands[i] != other.operands[i]) changed.push_back(i);
    return changed;
  }

  void compare_bits(const Probe& probe) {
    std::vector<Word> words = {probe.word};
    for (unsigned bit = 0; bit < probe.size * 8; ++bit)
      words.push_back(probe.word.flipped(probe.table->units.place(bit, probe.size)));
    std::vector<Encoding> all;
    all.reserve(words.size());
    for (const Word& word : words) all.push_back(probe.bytes(word));
    const Reads reads = read(all);
    const bool same_count = reads[0][0].operands.size() == reads[1][0].operands.size();
    // By operand: its bits on each side, and whether one of them is another's on the other side.
    std::map<size_t, std::array<std::vector<uint8_t>, 2>> bits;
    std::set<size_t> moved;
    std::optional<size_t> other;
    for (size_t i = 0; i < words.size(); ++i) {
      const bool both = is_row(reads, 0, i) && is_row(reads, 1, i);
      if (!other && exact_ &&
          (is_row(reads, 0, i) != is_row(reads, 1, i) ||
           (both && same_count && reads[0][i].operands != reads[1][i].operands)))
        other = i;
      if (!both || !same_count || i == 0) continue;
      std::array<std::vector<size_t>, 2> changed;
      for (const size_t side : {0, 1}) {
        changed[side] = changed_operands(reads[side][0], reads[side][i]);
        for (const size_t operand : changed[side])
          bits[operand][side].push_back(probe.table->units.place(i - 1, probe.size));
      }
      if (!changed[0].empty() && !changed[1].empty() &&
          std::ranges::find_first_of(changed[0], changed[1]) == changed[0].end())
        moved.insert({changed[0][0], changed[1][0]});
    }
    for (const size_t operand : moved) add_move(probe, operand, bits[operand]);
    if (other && moved.empty()) add_decode(probe, words[*other], reads, *other);
  }

  void add_move(const Probe& probe, size_t operand, std::array<std::vector<uint8_t>, 2> bits) {
    std::string name = std::to_string(operand + 1);
    std::array<std::string, 2> places;
    for (const size_t side : {0, 1}) {
      if (const OperandNames names = operand_names(sides_[side].table(), *rows_[side]);
          operand < names.size() && !names[operand].empty())
        name = names[operand][0];
      bits[side].resize(std::min<size_t>(bits[side].size(), 64));
      places[side] = format_bits(BitField(bits[side]), probe.table->units, probe.size);
    }
    changes_.push_back({"fields", places[0], places[1], name});
  }

  const std::array<EncodingProbes, 2>& sides_;
  std::array<const Row*, 2> rows_;
  std::vector<TableChange>& changes_;
  bool exact_;
};

// Makes encodings of a table's rows.
class ProbeSource {
 public:
  explicit ProbeSource(const Table& table) : table_(table), decoder_(table), generator_(decoder_) {}

  void add_probes(const std::string& name, std::vector<Probe>& probes) const {
    const RowId row = table_.row_index.find(name);
    if (row == kNoRow || table_.rows[row].forms.empty()) return;
    const Form& form = table_.rows[row].forms[0];
    const unsigned size = table_.layout_of(form).size;
    probes.push_back({&table_, generator_.plain(row, form), size});
    for (uint64_t index = 0; index < kSamples; ++index)
      probes.push_back({&table_, generator_.sample(row, 1, index), size});
  }

 private:
  const Table& table_;
  Decoder decoder_;
  Generator generator_;
};

}  // namespace

void probe_encodings(const ProbedSide& before, const ProbedSide& after, const Table* own,
                     TableDiff& diff) {
  const std::array<EncodingProbes, 2> sides = {EncodingProbes(before), EncodingProbes(after)};
  std::deque<ProbeSource> sources;
  for (const Table* table : {own, &before.table, &after.table})
    if (table != nullptr) sources.emplace_back(*table);
  for (RowId id = 0; id < diff.pairs.size(); ++id) {
    if (diff.pairs[id] == kNoRow || before.table.rows[id].has(Flag::pseudo)) continue;
    const std::array<const Row*, 2> rows = {&before.table.rows[id],
                                            &after.table.rows[diff.pairs[id]]};
    std::vector<Probe> probes;
    for (const ProbeSource& source : sources) source.add_probes(rows[1]->name, probes);
    const auto is_opaque = [&](size_t side) {
      const Table& table = sides[side].table();
      return sides[side].is_raw() &&
             (rows[side]->forms.empty() || is_never_decoded(table, *rows[side]));
    };
    std::vector<TableChange> changes;
    const bool compared = !probes.empty() && !is_opaque(0) && !is_opaque(1) &&
                          RowProbes(sides, rows, changes).run(probes);
    // Such a method rewrites fixed bits, as Thumb's do those of NEON.
    const bool rewritten =
        std::ranges::any_of(
            std::array{0, 1},
            [&](size_t side) {
              return !field_of(sides[side].table(), *rows[side], "PostEncoderMethod").empty();
            }) &&
        std::erase_if(changes,
                      [](const TableChange& change) { return change.property == "decode"; }) > 0;
    if (!compared || rewritten) ++diff.omissions[Uncompared::some_encodings];
    for (TableChange& change : changes) {
      change.subject = RecordLabel::of(after.table, *rows[1]);
      diff.changes.push_back(std::move(change));
    }
  }
}

}  // namespace encfuzz
