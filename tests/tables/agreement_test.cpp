// The committed tables against LLVM.
#include "tests/measures/agreement.h"
#include "oracle/item.h"
#include "tables/hex.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

class LiftedTable : public testing::TestWithParam<std::string> {};

TEST_P(LiftedTable, AgreesWithLlvmOnFreshEncodings) {
  Bench bench(GetParam(), {.oracles = {"llvm"}});
  if (bench.oracles.reference == kNone) GTEST_SKIP() << "not checked: LLVM has no decoder for it";
  for (const Source source : {Source::generated, Source::random}) {
    const Agreement result = measure_agreement(*bench.target, bench.oracles, source, 40000, 77);
    EXPECT_GT(result.clean, 1000);
    EXPECT_GE(result.decoded * 1000, result.clean * 995);
    EXPECT_GE((result.encoded + result.synonyms) * 1000, result.clean * 995);
    EXPECT_LE(result.others_accepted, 20);
  }
}

INSTANTIATE_TEST_SUITE_P(Each, LiftedTable, testing::ValuesIn(all_targets()), test_name);

// Many encodings decode alike, and an assembler's is the one that users expect.
TEST(X86, EncodesAsLlvmsEncoderDoes) {
  Bench bench("x86-64", {.oracles = {"llvm"}});
  const Target& target = *bench.target;
  const OracleFacts& llvm = bench.oracles.facts[0];
  Oracle& oracle = *bench.oracles.copies[0][0];
  const std::span<Item> item = oracle.lane(0).first(1);
  size_t tried = 0;
  std::vector<std::string> others;
  for (RowId row = 0; row < target.table.rows.size(); row += 5) {
    const Instruction ours =
        target.decoder.decode(target.table.pack(target.generator.sample(row, 3, 0), kMaxBytes));
    const auto operands = llvm.own_operands(ours.operands);
    if (ours.row != row || !operands || llvm.opcode_of_row[row] == kNone) continue;
    ask_about(item[0], llvm.opcode_of_row[row], *operands);
    oracle.run(ENCFUZZ_ENCODE, item);
    // LLVM decodes some operands that it cannot encode.
    if (!is_valid(item[0]) ||
        !same_operands(target.decoder.decode(bytes_of(item[0])).operands, ours.operands))
      continue;
    ++tried;
    if (const auto bytes = target.encoder.encode(row, ours.operands); bytes != bytes_of(item[0]))
      others.push_back(fmt::format("{} {} {}", target.table.rows[row].name,
                                   to_hex(bytes.value_or(Encoding{})), to_hex(bytes_of(item[0]))));
  }
  EXPECT_GT(tried, 3500);
  EXPECT_LT(others.size() * 200, tried) << fmt::to_string(fmt::join(others, "\n"));
}

}  // namespace
}  // namespace encfuzz
