#include "tables/format/table_reader.h"

#include <algorithm>
#include <set>
#include <utility>

#include "tables/format/alike_rows.h"
#include "tables/format/encoding_reader.h"
#include "tables/format/value_text.h"
#include "tables/hex.h"
#include "tables/io/file.h"
#include "tables/io/text.h"
#include "tables/scheme.h"

namespace encfuzz {
namespace {

constexpr size_t kBytesPerRow = 100;  // Few have less.
constexpr unsigned kMaxBases = 8;
constexpr size_t kMaxRowsReserved = 1 << 17;

Result<uint32_t> read_count(std::string_view text, uint32_t limit) {
  const int64_t count = parse_integer(text).value_or(-1);
  if (count < 0 || count > limit)
    return bad_input("'{}' is not a number from 0 to {}", printable(text, 40), limit);
  return count;
}

Result<> read_hints(std::string_view key, std::string_view value, Hints& hints) {
  if (key == "sched") {
    ENCFUZZ_TRY(number, read_count(value, INT32_MAX));
    hints.scheduling_class = number;
  } else if (key == "tsflags") {
    hints.target_flags = parse_integer(value);
    if (!hints.target_flags) return bad_input("'{}' is not a number", printable(value, 40));
  } else {
    hints.flags = 0;
    for (std::string_view rest = value; !rest.empty(); rest = cut(rest, ",").second) {
      const std::string_view name = cut(rest, ",").first;
      if (name.empty()) continue;
      const auto* hint = std::ranges::find(kHintNames, name);
      if (hint == kHintNames.end()) return bad_input("unknown hint '{}'", printable(name, 40));
      *hints.flags |= 1U << (hint - kHintNames.begin());
    }
  }
  return {};
}

// Reuses `words`: a large table has tens of thousands of lines.
void split_statement(std::string_view line, std::vector<std::string_view>& words) {
  words.clear();
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r'; };
  for (const char* at = line.begin(); at != line.end() && *at != '#';) {
    const char* end = std::find_if(at, line.end(), is_space);
    if (end != at) words.emplace_back(at, end);
    at = std::find_if_not(end, line.end(), is_space);
  }
}

// A list, a range or a repeat as other notations write them, which would pass for one name.
bool looks_like_several(std::string_view word) {
  return word.find_first_of(",;*{}[]<>") != std::string_view::npos || word.contains("..") ||
         word.contains("\u2026") || word.contains("\u2013");
}

// A plugin's register may have a name such as `$t0`, which only `@N` can refer to.
Result<std::vector<std::string>> register_names(std::string_view word) {
  if (word.contains("..")) {
    Registers seen;
    ENCFUZZ_TRY(run, parse_run(word, seen));
    if (!run[0].is_reg()) return bad_input("'{}' is not a register", printable(word, 40));
    return format_operands(run, seen);
  }
  if (looks_like_several(word) || word.find_first_of("-:/@") != std::string_view::npos)
    return bad_input(
        "'{}' is not one register; put spaces between names, and write a range as X0..X31",
        printable(word, 40));
  return std::vector{std::string(word)};
}

// Of two values for one key, the first would be lost. Only features add up.
Result<> check_keys_differ(Words words) {
  for (size_t i = 0; i + 1 < words.size(); ++i) {
    const std::string_view key = words[i].substr(0, words[i].find('=') + 1);
    if (key.empty() || key == "features=" || key.contains(':')) continue;
    for (const std::string_view later : words.subspan(i + 1))
      if (later.starts_with(key)) return bad_input("{} is given twice; give it once", key);
  }
  return {};
}

class TableReader {
 public:
  TableReader(Table& table, const FileNotice& on_base)
      : table_(table), on_base_(on_base), encodings_(table) {}

  Result<> read(TableSource source) {
    std::vector<std::string_view> words;
    bool versioned = false;
    line_ = 0;
    current_ = kNoRow;
    folder_ = std::filesystem::path(source.name).parent_path();
    const bool is_text = is_utf8(source.text);
    for (std::string_view rest = source.text; !rest.empty();) {
      const auto [text, after] = cut(rest, "\n");
      rest = after;
      ++line_;
      split_statement(text, words);
      if (words.empty()) continue;
      if (!is_text && versioned && !std::ranges::all_of(words, is_utf8))
        return bad_input("{}:{}: the line is not UTF-8; save the file as UTF-8", source.name,
                         line_);
      const Result<> read = std::exchange(versioned, true) ? statement(words) : version(words);
      if (!read)
        return bad_input("{}:{}: {}", source.name, line_, printable(read.error().message, 300));
    }
    if (!versioned) return bad_input("{}:1: the file is empty, and so not a table", source.name);
    if (!erratum_.empty())
      return bad_input("{}:{}: an erratum needs a row after it", source.name, line_);
    remove_dropped_rows();
    return {};
  }

 private:
  static Result<> version(Words words) {
    if (words.size() != 2 || words[0] != "encfuzz-table")
      return bad_input("not a table: it must begin with 'encfuzz-table {}'", kTableFormatVersion);
    if (parse_integer(words[1]) != kTableFormatVersion &&
        parse_integer(words[1]) != kDerivedFormatVersion)
      return bad_input("table format {} is unknown to this encfuzz, which reads formats {} and {}",
                       words[1], kTableFormatVersion, kDerivedFormatVersion);
    return {};
  }

  Result<> statement(Words words) {
    const std::string_view keyword = words[0];
    if (words.size() < 2) return bad_input("'{}' is not a whole statement", printable(keyword, 40));
    const std::string_view name = words[1];
    const Words rest = words.subspan(2);
    if (keyword == "row") return row(name, rest);
    if (keyword == "also") return also(words.subspan(1));
    if (keyword == "match") return match(name, rest);
    if (keyword == "converts" && rest.empty()) return converts(name);
    if (keyword == "definition") return definition(name, rest);
    if (keyword == "says") return says(name, rest);
    if (keyword == "type") return encodings_.read_type(name, rest);
    if (keyword == "set") return encodings_.read_set(name, rest);
    if (keyword == "layout") return encodings_.read_layout(name, rest);
    if (keyword == "operands") return signature(name, rest);
    if (keyword == "class") return register_class(name, rest);
    if (keyword == "parts") return parts(words.subspan(1));
    if (keyword == "base") return base(unescape_text(name), rest);
    if (keyword == "drop") return drop(words.subspan(1));
    if (keyword == "likewise" && name == "others" && rest.empty()) return likewise();
    // A base is read in the terms of the table that is derived from it.
    if (depth_ > 0 && keyword == "target") base_targets_[depth_] = name;
    if (depth_ > 0 &&
        (keyword == "units" || keyword == "scheme" || keyword == "target" || keyword == "origin"))
      return {};
    if (keyword == "units") return units(words.subspan(1));
    if (keyword == "scheme" && rest.empty()) return scheme(name);
    if (keyword == "registers") return registers(words.subspan(1));
    if (keyword == "erratum") {
      erratum_.assign(name.begin(), words.back().end());
    } else if (keyword == "target" && rest.empty()) {
      table_.target = name;
    } else if (keyword == "covers" && name == "all" && rest.empty()) {
      table_.complete = true;
    } else if (keyword == "shows" && name == "early-clobber" && rest.empty()) {
      table_.shows_early_clobber = true;
    } else if (keyword == "processor" && rest.empty()) {
      table_.processor = name;
    } else if (keyword == "origin" && rest.size() == 1) {
      table_.origin = name;
      table_.origin_version = rest[0];
    } else {
      return bad_input("unknown statement '{}'", printable(keyword, 40));
    }
    return {};
  }

  Result<> base(const std::string& path, Words files) {
    if (!table_.layouts.empty() || !table_.rows.empty())
      return bad_input("a base must come before the first layout and row");
    if (depth_ == kMaxBases) return bad_input("the table is its own base");
    const std::filesystem::path folder = folder_ / path;
    const uint32_t line = line_;
    ++depth_;
    for (const std::string_view file : files) {
      const std::string name = (folder / file).lexically_normal();
      if (on_base_) on_base_(name);
      ENCFUZZ_TRY(text, read_text_file(name));
      const Result<> done = read({name, text});
      line_ = line;
      ENCFUZZ_CHECK(done);
    }
    --depth_;
    current_ = kNoRow;
    for (Row& row : table_.rows) {
      row.inherited = true;
      row.shared |= base_targets_[depth_ + 1] != table_.target;
    }
    alike_ = alike_rows(table_);
    return {};
  }

  Result<> drop(Words names) {
    for (const std::string_view name : names) {
      const RowId row = table_.row_index.find(name);
      if (row == kNoRow || !table_.rows[row].inherited)
        return bad_input("cannot drop {}: it is no row of the base", printable(name, 60));
      dropped_.insert(row);
    }
    return {};
  }

  void remove_dropped_rows() {
    if (dropped_.empty()) return;
    std::vector<Row> rows = std::exchange(table_.rows, {});
    table_.rows.reserve(rows.size());
    table_.row_index = {};
    std::vector<RowId> new_ids(rows.size());
    for (RowId row = 0; row < rows.size(); ++row) {
      new_ids[row] = table_.rows.size();
      if (!dropped_.contains(row)) table_.add_row(std::move(rows[row]));
    }
    // The errata are still to come, and may say `likewise`.
    for (auto& [likeness, ids] : alike_) {
      std::erase_if(ids, [&](RowId row) { return dropped_.contains(row); });
      for (RowId& row : ids) row = new_ids[row];
    }
    dropped_.clear();
  }

  Result<> likewise() {
    const auto group = alike_.find(likeness_of(replaced_));
    if (current_ == kNoRow || replaced_.name != table_.rows[current_].name ||
        group == alike_.end() || replaced_.forms.size() != table_.rows[current_].forms.size())
      return bad_input(
          "'likewise' needs a row before it that replaces one of the base with as many forms");
    for (const RowId row : group->second)
      if (table_.rows[row].inherited)
        change_likewise(replaced_, table_.rows[current_], table_.rows[row]);
    return {};
  }

  Result<> units(Words words) {
    if (!table_.layouts.empty()) return bad_input("units must come before the first layout");
    const int64_t size = parse_integer(words[0]).value_or(0);
    if (words.size() != 3 || (size != 1 && size != 2 && size != 4 && size != 8) ||
        (words[1] != "little" && words[1] != "big") ||
        (words[2] != "low-first" && words[2] != "high-first"))
      return bad_input("expected 'units 1|2|4|8 little|big low-first|high-first'");
    table_.units = {static_cast<uint8_t>(size), words[1] == "big", words[2] == "high-first"};
    return {};
  }

  Result<> scheme(std::string_view name) {
    if (!table_.layouts.empty()) return bad_input("a scheme must come before the first layout");
    table_.scheme = find_scheme(name);
    if (table_.scheme == nullptr) return bad_input("unknown scheme '{}'", printable(name, 40));
    return {};
  }

  // A register's number is its place here, so one that is not new would shift all that follow.
  Result<> registers(Words words) {
    for (const std::string_view word : words) {
      if (table_.registers.size() == 1 && word == table_.registers.name(0)) continue;
      ENCFUZZ_TRY(names, register_names(word));
      for (const std::string& name : names)
        if (const size_t next = table_.registers.size(); table_.registers.intern(name) != next)
          return bad_input("{} already has a number; list each register once, above its first use",
                           name);
    }
    return {};
  }

  Result<> parts(Words words) {
    ENCFUZZ_TRY(whole, encodings_.read_registers(words.first(1)));
    if (whole.size() != 1)
      return bad_input("'{}' is not one register; give each its own 'parts'", words[0]);
    ENCFUZZ_TRY(ids, encodings_.read_registers(words.subspan(1)));
    if (!table_.parts.try_emplace(whole[0], std::move(ids)).second)
      return bad_input("the parts of {} are given twice", words[0]);
    return {};
  }

  Result<> register_class(std::string_view name, Words words) {
    if (name.contains("..")) return bad_input("a class needs a name before '{}'", name);
    ENCFUZZ_TRY(members, encodings_.read_registers(words));
    if (!classes_.add(name, table_.classes.size()))
      return bad_input("class {} is defined twice", name);
    table_.classes.push_back({std::string(name), std::move(members)});
    return {};
  }

  Result<OperandInfo> operand(std::string_view text) const {
    const std::vector<std::string_view> pieces = split(text, ":");
    if (pieces.empty()) return bad_input("an operand needs a type");
    if (looks_like_several(pieces[0]))
      return bad_input("'{}' is not one operand; write each out, between spaces", text);
    OperandInfo info;
    info.type = pieces[0];
    for (const std::string_view piece : Words(pieces).subspan(1)) {
      if (piece == "predicate") {
        info.predicate = true;
      } else if (piece == "optional-def") {
        info.optional_def = true;
      } else if (piece == "early-clobber") {
        info.early_clobber = true;
      } else if (piece.starts_with("tied=")) {
        ENCFUZZ_TRY(index, read_count(piece.substr(5), 0xffff));
        info.tied_to = index;
      } else if (info.register_class != kNone) {
        return bad_input("'{}' has two classes; an operand has one", text);
      } else {
        info.register_class = classes_.find(piece);
        if (info.register_class == kNone)
          return bad_input("unknown class '{}'; define it above its first use", piece);
      }
    }
    return info;
  }

  Result<> signature(std::string_view name, Words words) {
    Signature signature;
    signature.name = name;
    ENCFUZZ_CHECK(check_keys_differ(words));
    for (const std::string_view word : words) {
      if (word.starts_with("defs=")) {
        ENCFUZZ_TRY(defs, read_count(word.substr(5), 0xffff));
        signature.defs = defs;
      } else {
        ENCFUZZ_TRY(info, operand(word));
        signature.operands.push_back(std::move(info));
      }
    }
    if (!signatures_.add(name, table_.signatures.size()))
      return bad_input("operands {} are defined twice", name);
    table_.signatures.push_back(std::move(signature));
    return {};
  }

  Result<> form_attribute(std::string_view key, std::string_view value, Row& row) const {
    if (row.forms.empty() || (key != "fallback" && key != "example"))
      return bad_input("{} has the unknown attribute '{}'", row.name, printable(key, 40));
    if (key == "fallback") {
      ENCFUZZ_TRY(rank, read_count(value.empty() ? "1" : value, 0xffff));
      row.forms.back().fallback = rank;
    } else {
      ENCFUZZ_TRY(example, parse_hex(value, table_.units));
      row.forms.back().example = example.word;
    }
    return {};
  }

  Result<> row_attribute(std::string_view word, Row& row) {
    const auto [key, value] = cut(word, "=");
    if (const auto* flag = std::ranges::find(kFlagNames, word); flag != kFlagNames.end()) {
      row.flags |= 1U << (flag - kFlagNames.begin());
    } else if (word == "partial") {
      row.partial = true;
    } else if (key == "operands") {
      row.signature = signatures_.find(value);
      if (row.signature == kNone)
        return bad_input("unknown operands '{}'; define them above their first use", value);
    } else if (key == "size") {
      ENCFUZZ_TRY(size, read_count(value, 0xffff));
      row.size = size;
    } else if ((key == "uses" || key == "defs") && value.starts_with('?') && value.size() > 1) {
      (key == "uses" ? row.unseen_uses : row.unseen_defs) = value.substr(1);
    } else if (key == "hints" || key == "sched" || key == "tsflags") {
      return read_hints(key, value, row.hints);
    } else if (key == "uses" || key == "defs") {
      ENCFUZZ_TRY(ids, encodings_.read_registers(split(value, ",")));
      (key == "uses" ? row.implicit_uses : row.implicit_defs) = std::move(ids);
    } else if (key == "features") {
      for (const std::string_view feature : split(value, ",")) row.features.emplace_back(feature);
    } else if (key == "results" || key == "sources") {
      ENCFUZZ_TRY(accesses, parse_accesses(value));
      (key == "results" ? row.usage.results : row.usage.sources) = std::move(accesses);
    } else if (key == "class") {
      row.usage.category = lower_case(value);
    } else if (key == "of") {
      row.pseudo = value;
    } else {
      return form_attribute(key, value, row);
    }
    return {};
  }

  Result<> row(std::string_view name, Words words) {
    if (words.size() < 2)
      return bad_input("{} needs a mnemonic and a layout; write - for one that it lacks", name);
    Row row;
    row.name = name;
    row.line = line_;
    row.erratum = std::exchange(erratum_, {});
    if (words[0] != "-") row.mnemonic = words[0];
    words = words.subspan(1);
    if (words[0] == "-") {
      words = words.subspan(1);
    } else {
      ENCFUZZ_TRY(form, encodings_.read_form(name, words));
      row.forms.push_back(form);
    }
    ENCFUZZ_CHECK(check_keys_differ(words));
    for (const std::string_view word : words) ENCFUZZ_CHECK(row_attribute(word, row));

    current_ = table_.row_index.find(name);
    if (current_ == kNoRow) {
      current_ = table_.rows.size();
      table_.add_row(std::move(row));
    } else if (!row.erratum.empty() || table_.rows[current_].inherited) {
      replaced_ = std::exchange(table_.rows[current_], std::move(row));
      dropped_.erase(current_);
    } else {
      return bad_input("{} is also on line {}; use 'also' for a further encoding", name,
                       table_.rows[current_].line);
    }
    return {};
  }

  Result<> match(std::string_view opcode, Words words) {
    if (words.empty()) return bad_input("a match needs an opcode and a mnemonic");
    Match match{.opcode = std::string(opcode), .line = line_};
    if (words[0] != "-") match.mnemonic = words[0];
    for (const std::string_view word : words.subspan(1)) {
      if (const auto [key, value] = cut(word, "="); key == "requires") {
        for (const std::string_view name : split(value, ",")) match.predicates.emplace_back(name);
      } else {
        match.operands.emplace_back(word);
      }
    }
    table_.matches.push_back(std::move(match));
    return {};
  }

  Result<> converts(std::string_view conversion) {
    if (table_.matches.empty()) return bad_input("'converts' needs a match before it");
    table_.matches.back().conversion = conversion;
    return {};
  }

  Result<> definition(std::string_view name, Words places) {
    const auto [entry, fresh] = table_.definitions.try_emplace(unescape_text(name));
    if (!fresh) return bad_input("{} has a definition already", name);
    definition_ = &entry->second;
    for (const std::string_view place : places) definition_->places.push_back(unescape_text(place));
    return {};
  }

  Result<> says(std::string_view field, Words words) {
    if (definition_ == nullptr) return bad_input("'says' needs a definition before it");
    if (words.empty()) return bad_input("{} needs a value", field);
    const std::string_view value(words[0].begin(), words.back().end());
    if (!definition_->fields.emplace(field, unescape_text(value)).second)
      return bad_input("{} is given twice; give it once", field);
    return {};
  }

  Result<> also(Words words) {
    if (current_ == kNoRow) return bad_input("'also' needs a row before it");
    Row& row = table_.rows[current_];
    ENCFUZZ_TRY(form, encodings_.read_form(row.name, words));
    if (row.forms.size() >= 0xffff) return bad_input("{} has too many encodings", row.name);
    row.forms.push_back(form);
    ENCFUZZ_CHECK(check_keys_differ(words));
    for (const std::string_view word : words) {
      const auto [key, value] = cut(word, "=");
      ENCFUZZ_CHECK(form_attribute(key, value, row));
    }
    return {};
  }

  Table& table_;
  const FileNotice& on_base_;
  EncodingReader encodings_;
  NameIndex classes_;
  NameIndex signatures_;
  std::string erratum_;  // The reason for the next row.
  RowId current_ = kNoRow;
  Definition* definition_ = nullptr;
  uint32_t line_ = 0;

  std::filesystem::path folder_;                  // Of the file that is being read.
  unsigned depth_ = 0;                            // How many bases down that is.
  AlikeRows alike_;                               // Of the base's rows.
  std::map<unsigned, std::string> base_targets_;  // By depth.
  Row replaced_;
  std::set<RowId> dropped_;
};

}  // namespace

Result<Table> parse_table(TableSource source, TableSource errata, const FileNotice& on_base) {
  Table table;
  // Rows are large, and moving them as the vector grows shows in the time to start.
  table.rows.reserve(std::min(source.text.size() / kBytesPerRow, kMaxRowsReserved));
  TableReader reader(table, on_base);
  ENCFUZZ_CHECK(reader.read(source));
  if (!errata.name.empty()) ENCFUZZ_CHECK(reader.read(errata));
  return table;
}

Result<Table> read_table(const std::filesystem::path& path, const std::filesystem::path& errata,
                         const FileNotice& on_base) {
  ENCFUZZ_TRY(text, read_text_file(path));
  if (errata.empty()) return parse_table({path.native(), text}, {}, on_base);
  ENCFUZZ_TRY(corrections, read_text_file(errata));
  return parse_table({path.native(), text}, {errata.native(), corrections}, on_base);
}

}  // namespace encfuzz
