// Includes go one way.
#include "tables/io/file.h"
#include "tables/io/text.h"
#include "tests/support.h"

namespace encfuzz {
namespace {

// Each folder may include itself, and those before it.
constexpr std::array<std::string_view, 11> kLayers = {"tables/",
                                                      "oracle/",
                                                      "conformance/observe/",
                                                      "conformance/compare/",
                                                      "conformance/triage/",
                                                      "conformance/run/",
                                                      "conformance/report/",
                                                      "fuzzers/",
                                                      "cli/",
                                                      "tests/",
                                                      "bench/"};

size_t layer_of(std::string_view path) {
  return std::ranges::find_if(kLayers,
                              [&](std::string_view layer) { return path.starts_with(layer); }) -
         kLayers.begin();
}

// The headers of the project that a file includes and may not. One that is not named from the root
// of the tree could be of any layer.
std::vector<std::string> forbidden_includes(std::string_view file, std::string_view text) {
  std::vector<std::string> forbidden;
  for (const std::string_view line : split(text, "\n")) {
    if (!trim(line).starts_with("#include")) continue;
    const std::string_view name = split(line, " \t\"<>").at(1);
    const bool is_foreign = !line.contains('"') && layer_of(name) == kLayers.size();
    if (!is_foreign && (layer_of(name) > layer_of(file) || name.contains("..")))
      forbidden.emplace_back(name);
  }
  return forbidden;
}

TEST(Layers, AnIncludeOfALaterOneIsSeenHoweverItIsSpelt) {
  EXPECT_THAT(
      forbidden_includes("conformance/compare/a.cpp",
                         "#include <vector>\n#include \"tables/hex.h\"\n"
                         "#include \"conformance/compare/b.h\"\n"
                         "#include \"conformance/triage/c.h\"\n#include <cli/d.h>\n"
                         "#include \"e.h\"\n#include \"tables/../cli/f.h\"\n"),
      testing::ElementsAre("conformance/triage/c.h", "cli/d.h", "e.h", "tables/../cli/f.h"));
}

TEST(Layers, EachSourceIncludesOnlyItsOwnAndEarlierOnes) {
  std::set<size_t> seen;
  for (const char* folder :
       {"tables", "oracle", "conformance", "fuzzers", "cli", "tests", "bench"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path(folder))) {
      if (entry.path().extension() != ".cpp" && entry.path().extension() != ".h") continue;
      const std::string file = entry.path().lexically_relative(source_path(""));
      ASSERT_LT(layer_of(file), kLayers.size()) << file << " is in no layer";
      seen.insert(layer_of(file));
      EXPECT_THAT(forbidden_includes(file, must(read_file(entry.path()))), testing::IsEmpty())
          << file;
    }
  }
  EXPECT_EQ(seen.size(), kLayers.size());
}

}  // namespace
}  // namespace encfuzz
