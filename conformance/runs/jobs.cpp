#include "conformance/runs/jobs.h"

#include "tables/operand_sets.h"

namespace encfuzz {

void push_row_cases(Job& job, std::span<const RowId> rows, uint64_t seed,
                    std::optional<uint64_t> samples) {
  const Target& target = job.checker.target();
  std::vector<Instruction> unencodable;
  for (const RowId row : rows) {
    for_each_row_case(target, row, seed, samples, job.sink());
    auto sets = unencodable_operand_sets(target.decoder, target.encoder, target.generator, row);
    if (budget_of(target, row) != nullptr && !sets.empty())
      sets = {sets[stable_hash(target.table.rows[row].name) % sets.size()]};
    unencodable.insert(unencodable.end(), sets.begin(), sets.end());
  }
  for (Case& text : job.checker.print_cases(unencodable)) job.push(std::move(text));
}

}  // namespace encfuzz
