#include "conformance/observe/lacked_features.h"

#include "conformance/observe/questions.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

// A decoder may take a few rows of an extension that it lacks for older instructions.
constexpr size_t kPercentRefused = 95;
// One row that is refused is as likely a slip.
constexpr size_t kMinRows = 2;

// Calls `see(row, item)` for the oracle's answers about the rows' plain cases.
template <typename See>
void ask_about_rows(const Target& target, Oracles& oracles, size_t oracle,
                    std::span<const RowId> rows, const See& see) {
  const OracleFacts& facts = oracles[oracle];
  const bool by_text = !facts.can(ENCFUZZ_DECODE) && facts.can(ENCFUZZ_ASSEMBLE);
  const bool by_name = !facts.can(ENCFUZZ_DECODE) && !by_text;
  if ((by_text && oracles.reference == kNone) || (by_name && !facts.is_program())) return;
  Oracle& own = *oracles.copies[0][oracle];
  Oracle& first = by_text ? *oracles.copies[0][oracles.reference] : own;
  Questions questions(first, kFirstLane);
  for (size_t i = 0; i < rows.size(); ++i) {
    const Encoding bytes = target.plain_encoding(rows[i]);
    if (by_name) {
      ask_about(questions.add(i), rows[i], target.decode_as(rows[i], bytes).operands);
    } else {
      ask_decode(questions.add(i), bytes, ENCFUZZ_WANT_TEXT);
    }
  }
  // The row's own cases report a death, if the run has them.
  Questions lines(own, kSecondLane);
  questions.ask(by_name ? ENCFUZZ_ENCODE : ENCFUZZ_DECODE, [&](size_t i, const Item& item) {
    first.claim_death(item);
    if (!by_text) see(rows[i], item);
    if (by_text && is_valid(item)) ask_assemble(lines.add(i), item.text);
  });
  lines.ask(ENCFUZZ_ASSEMBLE, [&](size_t i, const Item& item) {
    own.claim_death(item);
    see(rows[i], item);
  });
}

}  // namespace

std::map<std::string, size_t> find_lacked_features(const Target& target, Oracles& oracles,
                                                   size_t oracle) {
  if (!oracles[oracle].is_users()) return {};
  const Table& table = target.table;
  std::vector<RowId> rows;
  for (RowId row = 0; row < table.rows.size(); ++row)
    if (!table.rows[row].forms.empty() && !target.extensions_of(row).empty() &&
        !target.is_left_out(row))
      rows.push_back(row);
  std::map<std::string, size_t> answered;
  std::map<std::string, size_t> refused;
  by_lanes(rows, [&](std::span<const RowId> some) {
    ask_about_rows(target, oracles, oracle, some, [&](RowId row, const Item& item) {
      for (const std::string& feature : target.extensions_of(row)) {
        answered[feature] += is_answered(item) ? 1 : 0;
        refused[feature] += item.status == ENCFUZZ_REFUSED ? 1 : 0;
      }
    });
  });
  std::erase_if(refused, [&](const auto& each) {
    const auto& [feature, count] = each;
    return count < kMinRows || count * 100 < answered[feature] * kPercentRefused ||
           matches_any_glob(target.profile.fixed_features, feature);
  });
  return refused;
}

std::vector<std::string> widest_by_row(const Target& target,
                                       const std::map<std::string, size_t>& lacked) {
  std::vector<std::string> names;
  for (RowId row = 0; row < target.table.rows.size() && !lacked.empty(); ++row) {
    std::pair<size_t, std::string> widest;
    for (const std::string& feature : target.extensions_of(row))
      if (const auto found = lacked.find(feature); found != lacked.end())
        widest = std::max(widest, {found->second, feature});
    names.push_back(std::move(widest.second));
  }
  return names;
}

}  // namespace encfuzz
