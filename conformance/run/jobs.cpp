#include "conformance/run/jobs.h"

#include "tables/io/text.h"
#include "tables/operand_sets.h"

namespace encfuzz {

Result<Shard> Shard::parse(std::string_view text) {
  const int64_t index = parse_integer(cut(text, "/").first).value_or(-1);
  const int64_t count = parse_integer(cut(text, "/").second).value_or(-1);
  if (index < 0 || index >= count || count > INT32_MAX)
    return bad_input("'{}' is not a shard; write I/N, with I from 0 to N - 1", printable(text, 60));
  return Shard{static_cast<uint64_t>(index), static_cast<uint64_t>(count)};
}

void Job::push_rows(std::span<const RowId> rows, uint64_t seed, std::optional<uint64_t> samples) {
  const Target& target = checker.target();
  std::vector<Instruction> unencodable;
  for (const RowId row : rows) {
    for_each_row_case(target, row, seed, samples, sink());
    auto sets = unencodable_operand_sets(target.decoder, target.encoder, target.generator, row);
    if (budget_of(target, row) != nullptr && !sets.empty())
      sets = {sets[stable_hash(target.table.rows[row].name) % sets.size()]};
    unencodable.insert(unencodable.end(), sets.begin(), sets.end());
  }
  for (Case& text : checker.observer.print_cases(unencodable)) push(std::move(text));
}

}  // namespace encfuzz
