// A compiled table is only a cache.
#include "tables/format/compiled_table.h"

#include "tables/format/table_bytes.h"
#include "tables/format/table_writer.h"
#include "tables/io/file.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

TEST(TableBytes, GiveTheSameTableBack) {
  for (const char* target : {"arm", "gfx900", "nvptx", "x86-32"}) {
    const Table table = must(read_target_table(must(read_profile(installation().data, target))));
    const Table again = table_of_bytes(bytes_of_table(table));
    EXPECT_TRUE(format_table(again) == format_table(table)) << target;
    EXPECT_EQ(again.row_index.find(table.rows.back().name), table.rows.size() - 1);
    EXPECT_EQ(again.scheme, table.scheme);
  }
}

class CompiledTable : public testing::Test {
 protected:
  CompiledTable() {
    write_base("add");
    scratch.write("own/table.tbl", "encfuzz-table 2\nbase ../base table.tbl\n");
  }

  void write_base(const char* mnemonic) const {
    std::string text = "encfuzz-table 1\n";
    for (int row = 0; row < 1000; ++row) text += fmt::format("row R{} {} -\n", row, mnemonic);
    scratch.write("base/table.tbl", text);
  }

  std::string first_mnemonic() const {
    const Profile profile{.name = "own", .folder = scratch / "own", .compiled = scratch / "cache"};
    return must(read_target_table(profile)).rows.at(0).mnemonic;
  }

  Scratch scratch;
};

TEST_F(CompiledTable, IsMadeOnceForOneKey) {
  int made = 0;
  for (const char* key : {"a", "a", "b"})
    must(compiled_table(scratch / "file", key, [&](const FileNotice&) {
      ++made;
      return read_table(scratch / "own/table.tbl");
    }));
  EXPECT_EQ(made, 2);
}

TEST_F(CompiledTable, FollowsEachFileAtOnce) {
  EXPECT_EQ(first_mnemonic(), "add");
  ASSERT_TRUE(std::filesystem::exists(scratch / "cache/own"));
  write_base("sub");
  EXPECT_EQ(first_mnemonic(), "sub");
  scratch.write("own/table.tbl", "encfuzz-table 2\nbase ../base table.tbl\nrow R0 mul -\n");
  EXPECT_EQ(first_mnemonic(), "mul");
  scratch.write("own/errata.tbl", "encfuzz-table 1\nerratum A test.\nrow R0 div -\n");
  EXPECT_EQ(first_mnemonic(), "div");
  std::filesystem::remove(scratch / "own/errata.tbl");
  EXPECT_EQ(first_mnemonic(), "mul");
}

TEST_F(CompiledTable, ThatIsDamagedOrCannotBeWrittenIsPassedOver) {
  first_mnemonic();
  const std::string whole = must(read_file(scratch / "cache/own"));
  std::string changed = whole;
  changed.replace(changed.find("\3add"), 4, "\3xor");
  for (const std::string& damaged : {changed, whole.substr(0, whole.size() / 2), std::string()}) {
    scratch.write("cache/own", damaged);
    EXPECT_EQ(first_mnemonic(), "add");
  }
  std::filesystem::remove_all(scratch / "cache");
  scratch.write("cache", "not a folder");
  EXPECT_EQ(first_mnemonic(), "add");
}

}  // namespace
}  // namespace encfuzz
