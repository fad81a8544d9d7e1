#include "tables/import/tablegen/inc_reader.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "tables/import/tablegen/descriptor_rows.h"
#include "tables/import/tablegen/matcher_rows.h"
#include "tables/import/tablegen/names.h"
#include "tables/import/tablegen/scanner.h"
#include "tables/io/text.h"

namespace encfuzz::tablegen {
namespace {

// `ARM` for `ARMGenInstrInfo`.
std::string_view target_in_file_name(std::string_view word) {
  for (const std::string_view suffix : {"GenInstrInfo", "GenAsmMatcher"})
    if (word.ends_with(suffix) && is_identifier(word))
      return word.substr(0, word.size() - suffix.size());
  return {};
}

// Other arrays of numbers share the file with the descriptors.
bool is_descriptor_field(std::string_view field) {
  return field.contains("ULL") || field.contains("Base+") || field == "nullptr" ||
         is_numbered(field, "OperandInfo");
}

// Reads `// Inst #12 = NAME` or `// NAME`, which a formatter may have spread over several lines.
std::string_view take_row_name(Scanner& scanner) {
  const auto next = [&] {
    while (scanner.take("//")) {
    }
    return scanner.take_word();
  };
  if (!scanner.take("//") && !scanner.take("/*")) return {};
  scanner.skip_blanks();
  const std::string_view first = scanner.take_word();
  if (first != "Inst") return first;
  if (!next().empty() || !scanner.take("#") || !is_number(next()) || !next().empty() ||
      !scanner.take("="))
    return {};
  return next();
}

class IncReader {
 public:
  IncReader(std::string_view text, Table& table)
      : table_(table), scanner_(text), descriptors_(table), matches_(table) {}

  // Errors begin with their line.
  Result<> read() {
    while (!scanner_.done()) {
      line_ = scanner_.line();
      if (const Result<> read = step(); !read)
        return bad_input("{}: {}", line_, read.error().message);
    }
    ENCFUZZ_CHECK(descriptors_.finish());
    if (table_.rows.empty() && table_.matches.empty())
      return bad_input(
          "1: found no descriptor or matcher row; give the output of llvm-tblgen's "
          "--gen-instr-info, --gen-asm-matcher or --dump-json");
    for (const std::string_view name : {matches_.target(), descriptors_.target(), file_target_})
      if (table_.target.empty()) table_.target = name;
    return {};
  }

 private:
  Result<> step() {
    const char c = scanner_.peek();
    if (is_name_character(c)) return word(scanner_.take_word());
    if (c == '/' && pools_open_ && scanner_.rest().starts_with("/*")) return pool_entries();
    if (scanner_.rest().starts_with("};") && std::exchange(in_table_, false)) pools_open_ = false;
    scanner_.advance();
    return c == '{' ? list() : Result<>();
  }

  // A word outside any row.
  Result<> word(std::string_view word) {
    Scanner ahead = scanner_;
    if (is_rest_of_row(word))
      return bad_input("'{}' belongs to a row whose beginning is missing or damaged",
                       printable(word, 60));
    in_opcodes_ = (in_opcodes_ || word == "PHI") && word != "INSTRUCTION_LIST_END";
    if (in_opcodes_ && opcode(word)) return {};
    if (word.starts_with("MCK_")) {
      if (ahead.take(",") && ahead.take("//") && ahead.line() == line_)
        matches_.declare_class(word, trim(ahead.take_rest_of_line()));
    } else if (is_numbered(word, "OperandInfo") || is_numbered(word, "ImplicitList")) {
      if (!ahead.take("[]") || !ahead.take("=") || !ahead.take("{")) return {};
      scanner_ = ahead;
      return word.starts_with("OperandInfo") ? operand_array(word) : implicit_array(word);
    } else if (word.ends_with("Descs") || word.ends_with("Insts")) {
      ahead.take("[]");
      if (ahead.take("=") && ahead.take("{")) in_table_ = pools_open_ = true;
    } else if (file_target_.empty()) {
      file_target_ = target_in_file_name(word);
    }
    return {};
  }

  // `ADD = 12` in the enumeration of opcodes.
  bool opcode(std::string_view name) {
    Scanner ahead = scanner_;
    if (!ahead.take("=")) return false;
    ahead.skip_blanks();
    const std::string_view number = ahead.take_word();
    if (!is_number(number) || !is_identifier(name)) return false;
    opcodes_.insert(name);
    opcode_names_.emplace(number, name);
    return true;
  }

  bool is_rest_of_row(std::string_view word) const {
    Scanner ahead = scanner_;
    ahead.skip_blanks();
    if (word == "Inst") return ahead.peek() == '#';
    if (word.starts_with("MCK_")) return ahead.peek() == '}';
    if (word.starts_with("AMFBS_")) return ahead.take(",") && ahead.take("{");
    if (word.starts_with("0x"))
      return word.ends_with("ULL") && (ahead.take(",") || ahead.take("}"));
    return word.starts_with("MCID::");
  }

  // After a `{`.
  Result<> list() {
    Scanner ahead = scanner_;
    ahead.skip_space();
    const bool same_line = ahead.line() == line_;
    const std::string_view first = ahead.take_word();
    if (first.starts_with("Feature_")) {
      if (ahead = scanner_; ahead.take_fields(fields_) == '}') matches_.declare_predicates(fields_);
      return {};
    }
    if (!is_number(first)) return {};
    ahead.skip_space();
    if (ahead.peek() == '/' && !ahead.rest().starts_with("//")) {
      scanner_ = ahead;
      return matcher_row();
    }
    const bool line_ends = same_line && (ahead.done() || ahead.line() != line_);
    return ahead.peek() == ',' || line_ends ? descriptor_row() : Result<>();
  }

  static std::unexpected<Error> broken_off() {
    return bad_input("the row breaks off before its closing brace");
  }

  Result<> descriptor_row() {
    Scanner ahead = scanner_;
    const bool closed = ahead.take_fields(fields_) == '}';
    const bool plain = std::ranges::none_of(fields_, is_descriptor_field);
    if (plain && !pools_open_) return {};
    if (!closed) return broken_off();
    const uint32_t last_line = ahead.line();
    ahead.take(",");
    ahead.skip_blanks();
    if (plain && (ahead.line() != last_line || !ahead.rest().starts_with("//"))) return {};
    std::string_view name = take_row_name(ahead);
    if (!is_identifier(name))
      return bad_input("the row lacks the comment with its name, such as '// Inst #1 = ADD'");
    scanner_ = ahead;
    // LLVM 22 names a target's own version of a generic opcode after the record that overrides it.
    if (in_table_ && !opcodes_.contains(name) && opcode_names_.contains(fields_[0]))
      name = opcode_names_[fields_[0]];
    if (const Result<> added = descriptors_.add_row(name, fields_, line_); !added)
      return bad_input("cannot read {}: {}", name, added.error().message);
    return {};
  }

  // At the comment with the mnemonic.
  Result<> matcher_row() {
    const auto mnemonic = scanner_.take_block_comment();
    if (!mnemonic || !scanner_.take(",")) return broken_off();
    const char brace = scanner_.take_fields(fields_);
    // OperandMatchTable says which operands have a parser of their own, and names no opcode.
    if (brace == '}' && fields_.size() == 3 && is_number(fields_[0]) &&
        fields_[1].starts_with("MCK_"))
      return {};
    if (brace == '}') return bad_input("the matcher row has no list of classes");
    if (brace != '{' || scanner_.take_fields(classes_) != '}') return broken_off();
    scanner_.take(",");
    if (!scanner_.take("}")) return broken_off();
    return matches_.add_row(*mnemonic, fields_, classes_, line_);
  }

  Result<> operand_array(std::string_view name) {
    for (uint32_t index = 0; !scanner_.take("}"); ++index) {
      if (!scanner_.take("{") || scanner_.take_fields(fields_) != '}')
        return bad_input("{} breaks off", name);
      ENCFUZZ_CHECK(descriptors_.add_operand(name, index, fields_));
      scanner_.take(",");
    }
    return {};
  }

  Result<> implicit_array(std::string_view name) {
    if (scanner_.take_fields(fields_) != '}') return bad_input("{} breaks off", name);
    if (!fields_.empty() && fields_.back() == "0") fields_.pop_back();
    for (uint32_t index = 0; index < fields_.size(); ++index)
      ENCFUZZ_CHECK(descriptors_.add_implicit(name, index, fields_[index]));
    return {};
  }

  // Each line of a pool begins with its offset: `/* 12 */`.
  Result<> pool_entries() {
    Scanner ahead = scanner_;
    scanner_.advance();
    const std::string_view offset = ahead.take_block_comment().value_or("");
    if (!is_number(offset) || offset.size() > 9) return {};
    for (auto index = static_cast<uint32_t>(parse_integer(offset).value_or(0));; ++index) {
      if (ahead.take("{")) {
        const bool closed = ahead.take_fields(fields_) == '}';
        // In an excerpt, a row may come next.
        if (!fields_.empty() && is_number(fields_[0]) &&
            (fields_.size() != 4 || !fields_[1].contains("MCOI")))
          return {};
        if (!closed) return bad_input("the operand breaks off before its closing brace");
        ENCFUZZ_CHECK(descriptors_.add_operand(kOperandPool, index, fields_));
        ahead.take(",");
      } else {
        const std::string_view name = ahead.take_word();
        if (namespace_of(name).empty()) return {};
        if (!ahead.take(",")) return bad_input("the list of implicit registers breaks off");
        ENCFUZZ_CHECK(descriptors_.add_implicit(kImplicitPool, index, name));
      }
      scanner_ = ahead;
    }
  }

  Table& table_;
  Scanner scanner_;
  DescriptorRows descriptors_;
  MatcherRows matches_;
  Fields fields_;
  Fields classes_;
  std::string_view file_target_;
  uint32_t line_ = 1;  // Where the thing being read begins.
  std::unordered_set<std::string_view> opcodes_;
  std::unordered_map<std::string_view, std::string_view> opcode_names_;  // By number.
  bool in_opcodes_ = false;
  bool in_table_ = false;
  // After the descriptors' table, a whole file has other arrays with offsets and rows of numbers.
  bool pools_open_ = true;
};

}  // namespace

Result<Table> read_inc(TableSource source) {
  Table table;
  if (const Result<> read = IncReader(source.text, table).read(); !read)
    return bad_input("{}:{}", source.name, printable(read.error().message, 300));
  if (table.target.empty()) {
    const std::string_view file = source.name.substr(source.name.rfind('/') + 1);
    table.target = target_in_file_name(cut(file, ".").first);
  }
  return table;
}

}  // namespace encfuzz::tablegen
