#include "tables/form_index.h"

#include "tables/random.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

TEST(FormIndex, FindsWhatASearchOfEveryFormFinds) {
  const Table table = must(read_target_table(must(read_profile(installation().data, "thumb"))));
  const FormIndex index(table);
  Random random(1);
  size_t found = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const Form& near = random.pick(table.rows).forms.at(0);
    const Word value = random.word().with(near.mask, near.value);
    const Word mask = trial % 2 == 0 ? ~Word{} : random.word();
    std::vector<FormId> expected;
    for (RowId row = 0; row < table.rows.size(); ++row)
      for (uint32_t at = 0; at < table.rows[row].forms.size(); ++at)
        if (const Form& form = table.rows[row].forms[at];
            !((form.value ^ value) & form.mask & ~form.should_be & mask).any())
          expected.push_back({row, at});
    EXPECT_TRUE(index.allowing(value, mask) == expected) << trial;
    found += expected.size();
  }
  EXPECT_GT(found, 200);
}

}  // namespace
}  // namespace encfuzz
