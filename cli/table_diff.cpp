// encfuzz table diff
#include "cli/commands.h"
#include "conformance/report/table_review_pages.h"
#include "conformance/report/wording.h"
#include "tables/io/file.h"

namespace encfuzz {
namespace {

constexpr size_t kLinesOnScreen = 20;
constexpr size_t kLinesInComment = 20;  // Six such lists fit the 65,536 characters of one.

}  // namespace

Result<Outcome> table_diff_command(const Installation& installation,
                                   const TableDiffArguments& arguments) {
  if (!arguments.out.empty()) ENCFUZZ_CHECK(make_folder(arguments.out));
  ENCFUZZ_TRY(review, review_tables(installation, arguments));
  for (Finding& finding : review.faults.findings) word_finding(finding, review.faults.participants);
  const auto markdown = [&] {
    return review_markdown(review, arguments.all ? SIZE_MAX : kLinesInComment);
  };
  if (!arguments.out.empty()) {
    ENCFUZZ_CHECK(write_file(arguments.out / "table-diff.json", review_json(review)));
    ENCFUZZ_CHECK(write_file(arguments.out / "table-diff.md", markdown()));
    ENCFUZZ_CHECK(write_file(arguments.out / "table-diff.sarif", review_sarif(review)));
  }
  if (arguments.json) {
    fmt::print("{}", review_json(review));
  } else if (arguments.sarif) {
    fmt::print("{}", review_sarif(review));
  } else {
    fmt::print("{}", arguments.markdown
                         ? markdown()
                         : review_text(review, arguments.all ? SIZE_MAX : kLinesOnScreen));
  }
  return review.is_clean() ? Outcome::clean : Outcome::faults;
}

}  // namespace encfuzz
