#include "tables/generator.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "tables/scheme.h"

namespace encfuzz {
namespace {

constexpr size_t kMaxEdges = 96;
constexpr size_t kSmallType = 16;  // Up to this many values, each is a boundary.
constexpr uint64_t kMaxScanned = 1024;
constexpr Word kFiller = {{0x1357'9bdf'2468'ace1, 0x2468'1357'0f1e'2d3c, 0x1122'3344'5566'7708}};
constexpr std::array<uint32_t, 8> kLiterals = {0,          1,          0xffffffff, 0x80000000,
                                               0x7fffffff, 0x3f800000, 0xffff,     0x10000};

// Splits the entries into stretches that count evenly, or that hold each value a few times over.
std::vector<ValueSet::Range> runs_of(const std::vector<Value>& entries) {
  std::vector<ValueSet::Range> runs;
  int64_t step = 0;
  for (uint64_t i = 0; i < entries.size(); ++i) {
    const bool alike = i > 0 && entries[i].kind == entries[i - 1].kind;
    const int64_t change = alike ? wrapping_sub(entries[i].number, entries[i - 1].number) : 0;
    const bool close = !entries[i].is_reg() || (change >= 0 && change <= 2);
    if (alike && close && (change == 0 || step == 0 || change == step)) {
      runs.back().last = i;
      if (change != 0) step = change;
    } else {
      runs.push_back({i, i, 0});
      step = 0;
    }
  }
  return runs;
}

// The index-th step of a walk that visits all `size` ranks, in a new order on each lap.
uint64_t walk(uint64_t size, uint64_t key, uint64_t index) {
  Random lap(key, index / size);
  uint64_t stride = lap.below(size) | 1;
  while (std::gcd(stride, size) != 1) ++stride;
  return (lap.below(size) + (stride * (index % size))) % size;
}

}  // namespace

Generator::TypePlan Generator::plan_type(const Type& type) {
  TypePlan plan;
  plan.allowed = type.allowed();
  plan.has_registers = type.has(Value::Kind::reg);
  plan.has_literal = type.has(Value::Kind::literal);
  plan.ordinary = {plan.allowed.ranges()[0].first, plan.allowed.ranges()[0].first, 0};

  const unsigned low = type.low_width();
  const uint64_t all = low_bits(type.width());
  const auto add = [&](uint64_t entry) {
    const uint64_t first = entry == 0 ? 0 : entry << low;
    plan.edges.insert(plan.edges.end(), {first, first | low_bits(low)});
  };
  for (const ValueSet::Range& run : runs_of(type.entries)) {
    const bool registers = type.entries[run.first].is_reg();
    add(run.first);
    add(run.last);
    // Special registers can have neighbouring numbers by chance.
    if (registers && run.last - run.first < 8)
      for (uint64_t i = run.first; i < run.last; ++i) add(i);
    if (registers && run.last - run.first >= plan.ordinary.last - plan.ordinary.first)
      plan.ordinary = run;
  }
  std::ranges::sort(plan.edges);
  plan.edges.erase(std::ranges::unique(plan.edges).begin(), plan.edges.end());
  if (const size_t count = plan.edges.size(); count > kMaxEdges) {
    for (size_t i = 0; i < kMaxEdges; ++i)
      plan.edges[i] = plan.edges[i * (count - 1) / (kMaxEdges - 1)];
    plan.edges.resize(kMaxEdges);
  }
  if (all < kSmallType) {
    for (uint64_t raw = 0; raw <= all; ++raw) plan.edges.push_back(raw);
  } else if (plan.has_registers) {
    plan.edges.push_back(std::min(plan.ordinary.first + 1, all));
  } else {
    for (unsigned bit = 0; bit < type.width(); ++bit) plan.edges.push_back(uint64_t{1} << bit);
    plan.edges.push_back(all >> 1);
  }
  std::ranges::sort(plan.edges);
  plan.edges.erase(std::ranges::unique(plan.edges).begin(), plan.edges.end());
  return plan;
}

Generator::Generator(const Decoder& decoder) : decoder_(&decoder), table_(&decoder.table()) {
  for (const Type& type : table_->types) types_.push_back(plan_type(type));
  for (const Layout& layout : table_->layouts)
    constraints_.push_back(constraints_of(*table_, layout));
  for (const Row& row : table_->rows) row_hashes_.push_back(stable_hash(row.name));
}

bool Generator::belongs_to(RowId row, const Word& word) const {
  Instruction instruction;
  return decoder_->decode(table_->pack(word, kMaxBytes), instruction) && instruction.row == row;
}

// Each constraint that the scheme's plain values break takes the nearest value that it allows.
Word Generator::plain_by_scheme(const Form& form) const {
  const Layout& layout = table_->layout_of(form);
  Word word;
  for (const Field& field : layout.fields)
    word = word.with(field.bits.mask(), table_->scheme->plain());
  word = kFiller.with(Word::of_size(layout.size), word).with(form.mask, form.value);
  for (const Constraint& constraint : constraints_[form.layout]) {
    if (constraint.holds(word)) continue;
    const uint64_t wanted = constraint.bits.get(word);
    uint64_t nearest = constraint.values.at(0);
    for (uint64_t rank = 1; rank < std::min<uint64_t>(constraint.values.size(), kMaxScanned);
         ++rank)
      if (const uint64_t raw = constraint.values.at(rank);
          std::popcount(raw ^ wanted) < std::popcount(nearest ^ wanted))
        nearest = raw;
    word = constraint.bits.put(word, nearest).with(form.mask, word);
  }
  return word;
}

Word Generator::plain(RowId row, const Form& form) const {
  if (table_->scheme != nullptr)
    if (const Word word = plain_by_scheme(form); belongs_to(row, word)) return word;
  const Layout& layout = table_->layout_of(form);
  const Word body = Word::of_size(layout.size);
  Word word = kFiller.with(body, form.value);
  Word placed = form.mask;
  uint64_t registers = 0;
  for (const Field& field : layout.fields) {
    if (!(field.bits.mask() & ~placed).any()) continue;
    const TypePlan& plan = types_[field.type];
    const uint64_t length = plan.ordinary.last - plan.ordinary.first + 1;
    // Even steps suit register pairs; in a large file, wide ones keep long tuples apart.
    const uint64_t step = length >= 128 ? 37 : 2;
    uint64_t raw = plan.ordinary.first;
    if (plan.has_registers) raw += (2 + (registers++ * step)) % length;
    if (!table_->types[field.type].members.empty()) raw = 3 & low_bits(field.bits.width());
    word = field.bits.put(word, raw).with(placed, word);
    placed |= field.bits.mask();
  }
  // The lowest allowed values are the plainest.
  for (const Constraint& constraint : constraints_[form.layout])
    if (!constraint.holds(word) && constraint.bits.width() <= 7)
      word = constraint.bits.put(word, constraint.values.at(0)).with(form.mask, word);
  Random random(row_hashes_[row]);
  repair(constraints_[form.layout], form.mask, random, word);
  if (belongs_to(row, word)) return word;
  if (form.example) return kFiller.with(body, *form.example);
  for (unsigned attempt = 0; attempt < 64; ++attempt)
    if (const Word other = redraw(form, random); belongs_to(row, other)) return other;
  return word;
}

void Generator::boundaries(const Form& form, const Word& base, std::vector<Word>& words) const {
  const Layout& layout = table_->layout_of(form);
  const std::vector<Constraint>& constraints = constraints_[form.layout];
  for (auto field = layout.fields.begin(); field != layout.fields.end(); ++field) {
    if (std::ranges::find(layout.fields.begin(), field, field->bits, &Field::bits) != field)
      continue;
    const Type& type = table_->types[field->type];
    for (const uint64_t raw : types_[field->type].edges) {
      const Word word = field->bits.put(base, raw).with(form.mask, base);
      if (word == base) continue;
      words.push_back(word);
      // Where a guard refuses the value beside these neighbours, try it beside others too.
      Word repaired = word;
      Random random(raw);
      if (repair(constraints, form.mask | field->bits.mask(), random, repaired) && repaired != word)
        words.push_back(repaired);
      if (type.entry(raw).kind == Value::Kind::literal)
        for (const uint32_t literal : kLiterals)
          words.push_back(layout.with_literal(
              word, literal, literal_size(static_cast<LiteralMode>(type.entry(raw).number))));
    }
  }
}

void Generator::collisions(const Form& form, const Word& base, std::vector<Word>& words) const {
  const std::vector<Field>& fields = table_->layout_of(form).fields;
  const auto is_register = [&](const Field& field) {
    return field.bits.width() > 1 && types_[field.type].has_registers;
  };
  for (size_t i = 0; i < fields.size(); ++i) {
    if (!is_register(fields[i])) continue;
    const uint64_t number = fields[i].bits.get(base) - types_[fields[i].type].ordinary.first;
    // Long lists of address registers would otherwise make most of the cases.
    for (size_t j = i + 1; j < std::min(fields.size(), i + 8); ++j) {
      if (!is_register(fields[j]) || (fields[i].bits.mask() & fields[j].bits.mask()).any())
        continue;
      const uint64_t raw = types_[fields[j].type].ordinary.first + number;
      for (const uint64_t near : {raw, raw + 1, raw - 1})
        if (near == raw || j < i + 3)
          words.push_back(fields[j].bits.put(base, near).with(form.mask, base));
    }
  }
}

void Generator::neighbours(const Form& form, const Word& base, std::vector<Word>& words) const {
  const Layout& layout = table_->layout_of(form);
  Word bits = Word::of_size(layout.size);
  for (const Field& field : layout.fields) bits &= ~field.bits.mask();
  // Under a scheme, a word has bits that its kind of encoding has no place for.
  const Encoding bytes = table_->pack(base, kMaxBytes);
  for (const uint8_t bit : (bits | form.mask).positions())
    if (table_->pack(base.flipped(bit), kMaxBytes) != bytes) words.push_back(base.flipped(bit));
}

void Generator::combinations(const Form& form, const Word& base, std::vector<Word>& words) const {
  Word numbers;
  for (const Field& field : table_->layout_of(form).fields)
    if (!types_[field.type].has_registers) numbers |= field.bits.mask();
  std::vector<uint8_t> positions = (numbers & ~form.mask).positions();
  positions.resize(std::min<size_t>(positions.size(), 16));
  const BitField bits(positions);
  for (uint64_t raw = 0; raw <= low_bits(bits.width()); ++raw) words.push_back(bits.put(base, raw));
}

uint64_t Generator::draw(const Field& field, Random& random) const {
  const TypePlan& plan = types_[field.type];
  if (random.one_in(2)) return random.pick(plan.edges);
  return field.bits.width() == 64 ? random.next()
                                  : plan.allowed.at(random.below(plan.allowed.size()));
}

Word Generator::redraw(const Form& form, Random& random) const {
  Word word = random.word().with(table_->ignored_bits(form), {});
  for (const Field& field : table_->layout_of(form).fields)
    word = field.bits.put(word, draw(field, random));
  word = word.with(form.mask, form.value);
  repair(constraints_[form.layout], form.mask, random, word);
  return word;
}

Word Generator::mutate(const Form& form, Word word, Random& random) const {
  const Layout& layout = table_->layout_of(form);
  if (layout.fields.empty()) return word;
  const Field& field = random.pick(layout.fields);
  const uint64_t raw =
      random.one_in(8) ? random.pick(layout.fields).bits.get(word) : draw(field, random);
  word = field.bits.put(word, raw).with(form.mask, word);
  if (types_[field.type].has_literal)
    word = layout.with_literal(word, random.one_in(2) ? random.pick(kLiterals) : random.next());
  return word;
}

Encoding Generator::mutate(const Form& form, const Encoding& bytes, unsigned size,
                           Random& random) const {
  return table_->pack(mutate(form, table_->unpack(bytes).value_or(form.value), random), size);
}

Word Generator::sample(RowId row, uint64_t seed, uint64_t index) const {
  const std::vector<Form>& forms = table_->rows[row].forms;
  if (forms.empty()) return Random(seed, index).word();
  const Form& form = forms[index % forms.size()];
  const uint64_t key = Random(seed, row_hashes_[row]).next();
  Random random(key, index);

  Word word = random.word();
  if (!random.one_in(8)) word = word.with(table_->ignored_bits(form), {});
  // Three samples in four walk the values evenly; the fourth combines boundary values.
  const uint64_t turn = index / forms.size();
  const uint64_t step = turn - (turn / 4);
  Word placed;
  for (const Field& field : table_->layout_of(form).fields) {
    if (!(field.bits.mask() & ~placed).any()) continue;
    const ValueSet& allowed = types_[field.type].allowed;
    if (turn % 4 == 3) {
      word = field.bits.put(word, draw(field, random));
    } else if (field.bits.width() <= kMaxLookupBits) {
      word = field.bits.put(word, allowed.at(walk(allowed.size(), key + placed.count(), step)));
    }
    placed |= field.bits.mask();
  }
  word = word.with(form.mask, form.value);
  if (table_->scheme != nullptr)
    word = table_->scheme->temper(word, plain_by_scheme(form), random).with(form.mask, form.value);
  repair(constraints_[form.layout], form.mask, random, word);
  if ((form.fallback == 0 && table_->scheme == nullptr) || belongs_to(row, word)) return word;

  // The rows that this one yields to may take nearly all of its encodings, so stay near one of its
  // own.
  Word own = plain(row, form);
  for (const Field& field : table_->layout_of(form).fields)
    if (const Word moved = own.with(field.bits.mask(), word); belongs_to(row, moved)) own = moved;
  return own;
}

void Generator::all(RowId row, uint64_t seed, uint64_t samples, std::vector<Word>& words) const {
  for (const Form& form : table_->rows[row].forms) {
    const Word base = plain(row, form);
    words.push_back(base);
    boundaries(form, base, words);
    collisions(form, base, words);
    neighbours(form, base, words);
  }
  for (uint64_t index = 0; index < samples && !table_->rows[row].forms.empty(); ++index)
    words.push_back(sample(row, seed, index));
}

}  // namespace encfuzz
