// Importing specifications, where that takes a program.
#include "tables/import/import.h"
#include "tests/support.h"
#include "tests/tables/arm_file.h"

namespace encfuzz {
namespace {

using testing::HasSubstr;

TEST(Source, OfOneArchitectureIsRefusedByTheCommandsForAnother) {
  const Scratch scratch;
  const std::string json = scratch.write("Instructions.json", arm_file());
  for (const char* command :
       {"check arm --oracle llvm --table", "check thumb --oracle llvm --witness",
        "decode arm 00000000 --table"}) {
    const Ran ran = run(fmt::format("encfuzz {} {}", command, json));
    EXPECT_EQ(ran.status, 2) << command;
    EXPECT_THAT(ran.err, HasSubstr("reads only the A64 set")) << command;
  }
}

TEST(Mesa, IsImportedForATargetAndShownFromThere) {
  const Scratch scratch;
  const std::string checkout = source_path("tests/fixtures/witnesses/mesa");
  const Ran shown = run("encfuzz table show " + checkout);
  EXPECT_EQ(shown.status, 2);
  EXPECT_THAT(shown.err, HasSubstr("--target gfx900"));
  const Ran ran = run_in(scratch, fmt::format("encfuzz table import {} --target gfx900 --out "
                                              "mesa.tbl && encfuzz table show mesa.tbl 'VOP3.*'",
                                              checkout));
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.out, HasSubstr("row VOP3.V_MAC_F32 v_mac_f32"));
}

TEST(Aarchmrs, ReadsXzAndRefusesItCutShort) {
  const Scratch scratch;
  const std::string path = scratch.write("Instructions.json", arm_file());
  ASSERT_EQ(run(fmt::format("xz {0} && head -c 99 {0}.xz >{0}.cut", path)).status, 0);
  EXPECT_EQ(must(import_table(scratch.path)).rows.size(), 2);
  EXPECT_THAT(import_table(path + ".cut").error().message, HasSubstr("cut short"));
}

}  // namespace
}  // namespace encfuzz
