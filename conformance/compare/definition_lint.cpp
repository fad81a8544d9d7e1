#include "conformance/compare/definition_lint.h"

#include <algorithm>
#include <set>

#include "tables/definition.h"
#include "tables/format/table_writer.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

// The rows that have something one way, and those that have it the other.
struct Poll {
  struct Vote {
    RowId row;
    std::string_view subject;
    std::string_view other = {};
    bool is_odd_alone = false;  // It is a flaw even if no sibling votes.
  };

  std::array<std::vector<Vote>, 2> votes;
};

using Polls = std::map<std::string, Poll>;

// An operand as the record declares it, with all its parts and what is tied to them.
struct NamedOperand {
  std::string_view name;
  std::string_view type;
  bool is_result = false;
  bool is_optional = false;  // A predicate or the like, which many encodings leave out.
  bool encoded = false;
  bool printed = false;
  size_t column = std::string_view::npos;  // Of its own name in the text.
};

class DefinitionLinter {
 public:
  explicit DefinitionLinter(const Table& table) : table_(table) {}

  std::vector<Difference> run() {
    for (RowId id = 0; id < table_.rows.size(); ++id) {
      const Row& row = table_.rows[id];
      check_pattern(id);
      if (row.has(Flag::pseudo) || row.signature == kNone) continue;
      poll_memory(id);
      if (table_.origin != kTableGenOrigin) continue;
      check_size(id);
      poll_fields(id);
      if (has_dump(table_)) poll_operands(id, declared_operands(row));
    }
    count(encoded_, kNoField, false);
    count(printed_, kNoText, false);
    count(text_orders_, kTextOrder, true);
    count(field_orders_, kFieldOrder, true);
    count(accesses_, kSiblingFlag, false);
    return std::move(found_);
  }

 private:
  Difference& add(RowId row, std::string_view flaw, Datum actual, Datum expected = {}) {
    return found_.emplace_back(Difference{.sort = Sort::unsound_row,
                                          .place = {.name = std::string(flaw)},
                                          .expected = {.datum = std::move(expected)},
                                          .actual = {.datum = std::move(actual)},
                                          .row = row});
  }

  // A row is odd if twice as many have it the other way. To have something is never odd.
  void count(const Polls& polls, std::string_view flaw, bool either_way) {
    std::set<std::pair<RowId, std::string_view>> named;
    for (const auto& [question, poll] : polls) {
      for (size_t side = 0; side < (either_way ? 2 : 1); ++side) {
        const std::vector<Poll::Vote>& ours = poll.votes[side];
        const std::vector<Poll::Vote>& theirs = poll.votes[1 - side];
        for (const Poll::Vote& vote : ours) {
          const bool is_odd =
              theirs.size() >= 2 * ours.size() || (vote.is_odd_alone && ours.size() == 1);
          if (!is_odd || !named.emplace(vote.row, either_way ? "" : vote.subject).second) continue;
          Difference& difference =
              add(vote.row, flaw, Datum::of(vote.subject), Datum::of(vote.other));
          difference.allowance = Allowance::hint;
          difference.message = question;
          if (!theirs.empty())
            difference.expected.opcode = label_of(table_, table_.rows[nearest(theirs, vote.row)]);
        }
      }
    }
  }

  // Rows are sorted by name, so the next one is likely to be the most alike.
  static RowId nearest(const std::vector<Poll::Vote>& votes, RowId row) {
    const auto next = std::ranges::upper_bound(votes, row, {}, &Poll::Vote::row);
    if (next == votes.end()) return votes.back().row;
    return next != votes.begin() && row - std::prev(next)->row < next->row - row
               ? std::prev(next)->row
               : next->row;
  }

  void check_pattern(RowId id) {
    const Row& row = table_.rows[id];
    if (!row.has(Flag::may_load) && !field_of(table_, row, kPatternLoads).empty())
      add(id, kPatternFlag, Datum::of("mayLoad"));
    if (!row.has(Flag::may_store) && !field_of(table_, row, kPatternStores).empty())
      add(id, kPatternFlag, Datum::of("mayStore"));
  }

  void check_size(RowId id) {
    const Row& row = table_.rows[id];
    if (row.size == 0 || row.forms.size() != 1) return;
    const int64_t size = table_.layout_of(row.forms[0]).size;
    const int64_t assigned = parse_integer(field_of(table_, row, kAssignedBits)).value_or(size * 8);
    if (size == row.size && assigned > size * 4) return;
    Difference& difference = add(id, kSizeMisfit, Datum::of(row.size), Datum::of(assigned));
    // The half that `Inst` leaves open may be for a literal.
    if (size == row.size) difference.allowance = Allowance::hint;
  }

  // Siblings have the same mnemonic, the same types of operands, or the same classes.
  void poll_memory(RowId id) {
    const Row& row = table_.rows[id];
    if (!table_.shows_early_clobber) return;  // It is not of TableGen's descriptors.
    const Signature& signature = table_.signatures[row.signature];
    const bool addresses = std::ranges::count(signature.operands, "mem", &OperandInfo::type) > 0;
    std::string types = field_of(table_, row, kDeclaredTypes);
    for (const OperandInfo& info : signature.operands)
      if (addresses && !has_dump(table_)) types += format_operand_info(info, table_);
    for (const auto& [flag, other, field, said] :
         {std::tuple{Flag::may_load, Flag::may_store, "mayLoad", kPatternLoads},
          std::tuple{Flag::may_store, Flag::may_load, "mayStore", kPatternStores}}) {
      // A pattern is the better evidence, either way.
      if (!row.has(flag) &&
          (!field_of(table_, row, said).empty() || !field_of(table_, row, "Pattern").empty()))
        continue;
      // Both flags together often stand for any side effect, so such rows are a kind of their own.
      for (const std::string& kin : {row.mnemonic, types, field_of(table_, row, kClasses)})
        if (!kin.empty())
          accesses_[fmt::format("{} {} {} {} {}", field, kin, signature.defs > 0, addresses,
                                row.has(other))]
              .votes[row.has(flag) ? 1 : 0]
              .push_back({id, field});
    }
  }

  std::vector<NamedOperand> declared_operands(const Row& row) const {
    const OperandNames names = operand_names(table_, row);
    const std::vector<std::string_view> types = split(field_of(table_, row, kDeclaredTypes), " ");
    const Signature& signature = table_.signatures[row.signature];
    if (names.size() != signature.operands.size() || types.size() != names.size()) return {};
    std::vector<NamedOperand> declared;
    std::vector<size_t> owners;  // For each of the descriptor's operands.
    for (size_t i = 0; i < names.size(); ++i) {
      const std::string_view name = names[i].empty() ? "" : names[i][0];
      const OperandInfo& info = signature.operands[i];
      if (i == 0 || name.empty() || name != declared.back().name)
        declared.push_back(
            {name, types[i], i < signature.defs, info.predicate || info.optional_def});
      owners.push_back(declared.size() - 1);
    }
    for (const Form& form : row.forms)
      for (const Field& field : table_.layout_of(form).fields)
        for (const size_t i : operands_named(names, field.name)) declared[owners[i]].encoded = true;
    const std::string text = first_syntax(field_of(table_, row, "AsmString"));
    for (const std::string_view name : names_in(text)) {
      for (const size_t i : operands_named(names, name)) {
        NamedOperand& operand = declared[owners[i]];
        operand.printed = true;
        operand.column = std::min<size_t>(operand.column, name.data() - text.data());
      }
    }
    for (size_t i = 0; i < names.size(); ++i) {
      if (signature.operands[i].tied_to >= i) continue;
      NamedOperand& source = declared[owners[i]];
      NamedOperand& result = declared[owners[signature.operands[i].tied_to]];
      source.encoded = result.encoded |= source.encoded;
      source.printed = result.printed |= source.printed;
    }
    return declared;
  }

  void poll_operands(RowId id, const std::vector<NamedOperand>& declared) {
    const Row& row = table_.rows[id];
    const bool has_fields =
        !row.forms.empty() && !row.partial &&
        (!is_never_decoded(table_, row) || !table_.layout_of(row.forms[0]).fields.empty());
    const bool has_text =
        !row.mnemonic.empty() || !names_in(field_of(table_, row, "AsmString")).empty();
    for (auto operand = declared.begin(); operand != declared.end(); ++operand) {
      if (operand->name.empty()) continue;
      const std::string type(operand->type);
      if (has_fields && !operand->is_optional)
        encoded_[type].votes[operand->encoded ? 1 : 0].push_back(
            {id, operand->name, {}, operand->printed});
      if (has_text)
        printed_[type].votes[operand->printed ? 1 : 0].push_back(
            {id, operand->name, {}, operand->encoded});
      for (auto later = operand + 1; later != declared.end(); ++later) {
        if (std::max(operand->column, later->column) == std::string_view::npos) continue;
        const bool in_order = operand->column < later->column;
        const bool alike = operand->type == later->type && operand->is_result == later->is_result;
        text_orders_[fmt::format("{} {}", operand->name, later->name)]
            .votes[in_order ? 1 : 0]
            .push_back({id, in_order ? operand->name : later->name,
                        in_order ? later->name : operand->name, alike && !in_order});
      }
    }
  }

  // Siblings have the same two names in the same two places.
  void poll_fields(RowId id) {
    for (const Form& form : table_.rows[id].forms) {
      const Layout& layout = table_.layout_of(form);
      for (const Field& first : layout.fields) {
        for (const Field& second : layout.fields) {
          if (first.name >= second.name || first.bits.width() != second.bits.width() ||
              first.bits.width() == 0)
            continue;
          const auto [low, high] =
              std::minmax(first.bits.positions()[0], second.bits.positions()[0]);
          field_orders_[fmt::format("{} {} {} {} {}", first.name, second.name, low, high,
                                    first.bits.width())]
              .votes[first.bits.positions()[0] == low ? 1 : 0]
              .push_back({id, first.name, second.name});
        }
      }
    }
  }

  const Table& table_;
  Polls encoded_;
  Polls printed_;
  Polls text_orders_;
  Polls field_orders_;
  Polls accesses_;
  std::vector<Difference> found_;
};

}  // namespace

std::vector<Difference> lint_definitions(const Table& table) {
  return DefinitionLinter(table).run();
}

}  // namespace encfuzz
