#include "conformance/observe/field_places.h"

#include <algorithm>
#include <set>

#include "conformance/observe/tokens.h"
#include "tables/definition.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr size_t kMaxBases = 6;

// What follows a field.
struct Followers {
  std::set<size_t> operands;
  std::set<size_t> tokens;
  Word example = {};  // With one bit of the field changed, and the oracle's text for that.
  std::string text = {};
};

class FieldPlacer {
 public:
  FieldPlacer(const Inquiry& inquiry, const Specification& specification, RowId row,
              Standing& standing)
      : inquiry_(inquiry),
        specification_(specification),
        table_(specification.table),
        id_(row),
        row_(table_.rows[row]),
        fields_(table_.layout_of(row_.forms[0]).fields),
        standing_(standing) {}

  void run() {
    size_t tried = 0;
    for (const Standing::Accepted& base : standing_.accepted) {
      if (!standing_.misplaced_fields.empty() || placed_.size() == fields_.size() ||
          tried == kMaxBases)
        break;
      if (!measure(base.word)) continue;
      ++tried;
      if (has_dump(table_)) {
        place_by_operands();
        place_in_order(text_order());
      } else {
        for (const std::string_view order : specification_.field_orders(id_))
          place_in_order(split(order, " "));
      }
    }
    // An exact source has the operands' values, which each case compares.
    for (const Field& field : fields_)
      if (!field.name.empty() && !placed_.contains(field.name) &&
          (!specification_.exact || !inquiry_.facts().has_opcodes()))
        standing_.unplaced_fields.push_back(field.name);
  }

 private:
  bool is_own_opcode(const Item& item) const {
    return inquiry_.facts().has_opcodes() && inquiry_.facts().row_of(item).name == row_.name;
  }

  // False if the oracle has another opcode for this encoding, or prints an alias.
  bool measure(const Word& word) {
    const Form& form = row_.forms[0];
    if ((word & form.mask) != form.value) return false;
    word_ = word;
    plain_ = inquiry_.decode_one(Encoding::of(word, specification_.max_length), ENCFUZZ_WANT_TEXT);
    const std::vector<Token> tokens = tokenise(plain_.text);
    if (!is_valid(plain_) ||
        (has_dump(table_) && inquiry_.facts().has_opcodes() && !is_own_opcode(plain_)))
      return false;
    const std::string printed = lower_case(split(std::string(plain_.text) + " .", " \t")[0]);
    const bool is_own_text = (!has_dump(table_) || !row_.mnemonic.empty()) &&
                             specification_.naming(id_, printed) == Specification::Naming::own;
    if (!is_own_text && !is_own_opcode(plain_)) return false;
    followers_.assign(fields_.size(), {});
    std::vector<std::pair<size_t, Word>> trials;
    for (size_t i = 0; i < fields_.size(); ++i)
      for (const uint8_t bit : fields_[i].bits.positions())
        if (specification_.length_in(id_, word.flipped(bit)) != 0)
          trials.emplace_back(i, word.flipped(bit));
    Questions decodes(inquiry_.oracle, kProbeLane);
    for (size_t trial = 0; trial < trials.size(); ++trial)
      ask_decode(decodes.add(trial), Encoding::of(trials[trial].second, specification_.max_length),
                 ENCFUZZ_WANT_TEXT);
    decodes.ask(ENCFUZZ_DECODE, [&](size_t trial, const Item& item) {
      if (!is_valid(item) || item.opcode != plain_.opcode || item.length != plain_.length) return;
      const size_t i = trials[trial].first;
      followers_[i].example = trials[trial].second;
      followers_[i].text = item.text;
      for (size_t at = 0; at < item.operand_count && item.operand_count == plain_.operand_count;
           ++at)
        if (item.operands[at].value != plain_.operands[at].value) followers_[i].operands.insert(at);
      const std::vector<Token> others = tokenise(item.text);
      if (!is_own_text || tokens.empty() || others.size() != tokens.size() ||
          !same_token(others[0], tokens[0]))
        return;
      for (size_t at = 1; at < tokens.size(); ++at)
        if (!same_token(others[at], tokens[at])) followers_[i].tokens.insert(at);
    });
    return true;
  }

  void misplace(const Field& field, std::string instead) {
    const Followers& its = followers_[&field - fields_.data()];
    standing_.misplaced_fields.push_back(
        {field.name, field.bits, std::move(instead), its.example, its.text});
  }

  // A dump names the descriptor's operands.
  void place_by_operands() {
    const OperandNames names = operand_names(table_, row_);
    const Table& description = inquiry_.facts().description;
    if (!is_own_opcode(plain_) ||
        (plain_.operand_count != names.size() && !row_.has(Flag::variadic)))
      return;
    for (size_t i = 0; i < fields_.size(); ++i) {
      const std::vector<size_t> own = operands_named(names, fields_[i].name);
      const std::set<size_t>& reached = followers_[i].operands;
      if (own.empty() || reached.empty() || *reached.begin() >= names.size()) continue;
      const Type& type = table_.types[fields_[i].type];
      const Value& stated = type.entry(fields_[i].bits.get(word_));
      if (std::ranges::find_first_of(own, reached) == own.end()) {
        const std::vector<std::string_view>& other = names[*reached.begin()];
        misplace(fields_[i], other.empty() ? "another operand" : std::string(other[0]));
      } else if (const Value given = operand_of(plain_, own[0]);
                 stated.is_reg() && given.is_reg() &&
                 cut(table_.registers.name(stated.number), "_").first !=
                     cut(description.registers.name(given.number), "_").first) {
        followers_[i].example = word_;
        followers_[i].text = plain_.text;
        misplace(fields_[i], fmt::format("{}, not {},", description.registers.name(given.number),
                                         table_.registers.name(stated.number)));
      } else {
        placed_.insert(fields_[i].name);
      }
    }
  }

  std::vector<std::string_view> text_order() {
    const std::string& text = field_of(table_, row_, "AsmString");
    // With several syntaxes, nothing says which one the oracle prints.
    if (text.contains('|')) return {};
    return names_in(text);
  }

  // Fields that each change one token must do so in the order of their names.
  void place_in_order(const std::vector<std::string_view>& names) {
    std::vector<std::pair<size_t, const Field*>> found;
    for (const std::string_view name : names) {
      const auto field = std::ranges::find(fields_, name, &Field::name);
      if (field == fields_.end() || std::ranges::count(names, name) > 1) continue;
      if (const std::set<size_t>& reached = followers_[field - fields_.begin()].tokens;
          reached.size() == 1)
        found.emplace_back(*reached.begin(), &*field);
    }
    if (found.size() < 2) return;
    auto sorted = found;
    std::ranges::stable_sort(sorted, {}, &std::pair<size_t, const Field*>::first);
    for (size_t i = 0; i < found.size(); ++i) {
      if (sorted[i].first == found[i].first) {
        placed_.insert(found[i].second->name);
      } else {
        misplace(*sorted[i].second, found[i].second->name);
      }
    }
  }

  const Inquiry& inquiry_;
  const Specification& specification_;
  const Table& table_;
  RowId id_;
  const Row& row_;
  const std::vector<Field>& fields_;
  Standing& standing_;
  Word word_;
  Item plain_{};
  std::vector<Followers> followers_;  // By field.
  std::set<std::string> placed_;
};

}  // namespace

void place_fields(const Inquiry& inquiry, const Specification& specification, RowId row,
                  Standing& standing) {
  FieldPlacer(inquiry, specification, row, standing).run();
}

}  // namespace encfuzz
