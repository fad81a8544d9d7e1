#include "tables/import/mesa/aco_opcodes.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "tables/import/mesa/comparisons.h"
#include "tables/import/mesa/literal.h"
#include "tables/io/text.h"
#include "tables/value.h"

namespace encfuzz::mesa {
namespace {

using Kind = Literal::Kind;
using Arguments = std::map<std::string, const Literal*, std::less<>>;

constexpr int64_t kMaxOperandBits = 1024;
constexpr std::array<std::string_view, 5> kFixedRegisters = {"SCC", "M0", "VCC", "EXEC", "EXEC_LO"};

std::unexpected<Error> unreadable(const Literal& literal, std::string_view expected) {
  return bad_input("{}: expected {}, but found '{}'", literal.line, expected,
                   printable(literal.word, 40));
}

bool mentions(Tokens tokens, std::string_view word) {
  return std::ranges::count(tokens, word, &Token::text) > 0;
}

std::vector<Tokens> statements_of(Tokens tokens) {
  std::vector<Tokens> statements;
  while (!tokens.empty()) {
    const auto end = std::ranges::find_if(tokens.subspan(1), &Token::starts_statement);
    statements.emplace_back(tokens.begin(), end);
    tokens = {end, tokens.end()};
  }
  return statements;
}

class AcoReader {
 public:
  AcoReader(const Listing& listing, unsigned generation)
      : listing_(listing), generation_(generation) {}

  Result<std::vector<Opcode>> read() && {
    const std::vector<Tokens> statements = statements_of(listing_.tokens);
    const auto defines_columns = [](Tokens tokens) { return tokens[0].text == "Opcode"; };
    if (std::ranges::none_of(statements, defines_columns))
      return bad_input(
          "1: the file has no tuple 'Opcode' of generations, so it is cut short or too old; use "
          "Mesa 24.2 or later");
    for (const Tokens statement : statements) ENCFUZZ_CHECK(read_statement(statement));
    if (!unused_tables_.empty())
      return bad_input("{}: no loop gives the table {} a format; the file may be cut short",
                       globals_.at(*unused_tables_.begin()).line, *unused_tables_.begin());
    ENCFUZZ_CHECK(read_comparisons());
    return std::move(opcodes_);
  }

 private:
  Result<> read_statement(Tokens tokens) {
    const std::string_view first = tokens[0].text;
    const std::string_view second = tokens.size() > 2 ? tokens[1].text : "";
    if (first == "class" && second == "InstrClass") {
      for (size_t i = 2; i + 2 < tokens.size(); ++i)
        if (tokens[i + 1].text == "=")
          classes_[fmt::format("InstrClass.{}", tokens[i].text)] =
              parse_literal(tokens.subspan(i + 2, 1)).word;
    } else if (first == "def" && second == "insn") {
      for (const Literal& item : parse_literal(tokens_before(tokens.subspan(1), ":")).items)
        parameters_.push_back(item.keyword.empty() ? item.word : item.keyword);
    } else if (first == "for") {
      return read_loop(tokens);
    } else if (first == "insn") {
      return read_instruction(parse_literal(tokens), {});
    } else if (second == "=" && !mentions(tokens, "insn")) {
      return define(std::string(first), parse_literal(tokens.subspan(2)));
    } else if (first != "import" && first != "from" && first != "class" && first != "def") {
      return bad_input("{}: the statement that begins with '{}' cannot be read as data",
                       tokens[0].line, printable(first, 40));
    }
    return {};
  }

  Result<> define(const std::string& name, Literal value) {
    if (globals_.contains(name))
      return bad_input("{}: {} is defined twice", value.line, printable(name, 40));
    if (value.word == "{" && !value.items.empty() && value.items[0].kind == Kind::list)
      unused_tables_.insert(name);
    globals_.emplace(name, std::move(value));
    return {};
  }

  // What a name stands for, and anything else as it is.
  const Literal& resolve(const Literal& literal) const {
    const auto found = literal.kind == Kind::name ? globals_.find(literal.word) : globals_.end();
    return found == globals_.end() ? literal : found->second;
  }

  // A list of strings, or the fields of a named tuple.
  Result<std::vector<std::string>> strings_of(const std::string& name, uint32_t line) const {
    const auto found = globals_.find(name);
    if (found == globals_.end()) return bad_input("{}: {} is not defined", line, name);
    const Literal& value = found->second;
    const Literal& list =
        value.word.ends_with("namedtuple") && value.items.size() == 2 ? value.items[1] : value;
    if (list.kind != Kind::list) return unreadable(list, "a list of strings");
    std::vector<std::string> strings;
    for (const Literal& item : list.items) {
      if (item.kind != Kind::string) return unreadable(item, "a string");
      strings.push_back(item.word);
    }
    return strings;
  }

  static Result<Arguments> arguments_of(const Literal& call,
                                        const std::vector<std::string>& names) {
    Arguments arguments;
    for (size_t i = 0; i < call.items.size(); ++i) {
      const Literal& item = call.items[i];
      const std::string& name = item.keyword.empty() && i < names.size() ? names[i] : item.keyword;
      if (std::ranges::count(names, name) == 0 || !arguments.emplace(name, &item).second)
        return bad_input("{}: {}() has no place for '{}'", item.line, call.word,
                         printable(name.empty() ? item.word : name, 40));
    }
    return arguments;
  }

  // Of a named tuple that `call` makes.
  Result<const Literal*> field_of(const Literal& call, std::string_view field, Kind kind) const {
    ENCFUZZ_TRY(names, strings_of(call.word, call.line));
    ENCFUZZ_TRY(arguments, arguments_of(call, names));
    const auto found = arguments.find(field);
    if (found == arguments.end() || found->second->kind != kind)
      return bad_input("{}: {}() has no '{}' that can be read as data", call.line, call.word,
                       field);
    return found->second;
  }

  Result<> read_loop(Tokens tokens) {
    // The one over the generations only looks for duplicates.
    const bool is_check = mentions(tokens, "Opcode._fields") && !mentions(tokens, "insn");
    if (is_check || is_known_comparison_loop(tokens)) return {};
    const Tokens head = tokens_before(tokens, ":");
    const Tokens variables = tokens_before(head.subspan(1), "in");
    const auto part = [](Tokens all, size_t from) {
      return from < all.size() ? parse_literal(all.subspan(from)) : Literal{};
    };
    const Literal names = part(variables, 0);
    const Literal source = part(head, variables.size() + 2);
    const Literal body = part(tokens, head.size() + 1);
    const bool has_default = source.is_call("default_class") && source.items.size() == 2;
    const Literal& table_name = has_default ? source.items[0] : source;
    const Literal& table = resolve(table_name);
    if (names.kind != Kind::list || table.kind != Kind::list || !body.is_call("insn"))
      return bad_input(
          "{}: this loop computes instructions in a way that encfuzz does not know, and Mesa's "
          "code is never run; use a release such as 25.0 or 26.1",
          tokens[0].line);
    unused_tables_.erase(table_name.word);
    for (const Literal& entry : table.items) {
      const bool takes_default = has_default && entry.items.size() + 1 == names.items.size();
      if (entry.kind != Kind::list || (entry.items.size() != names.items.size() && !takes_default))
        return bad_input("{}: expected a tuple of {} items, as the loop in line {} takes",
                         entry.line, names.items.size(), tokens[0].line);
      Arguments bound;
      for (size_t i = 0; i < names.items.size(); ++i)
        bound[names.items[i].word] = i < entry.items.size() ? &entry.items[i] : &source.items[1];
      ENCFUZZ_CHECK(read_instruction(body, bound));
    }
    return {};
  }

  // Modifiers do not change an operand's size.
  static const Literal& plain(const Literal& literal, const Arguments& bound) {
    if ((literal.is_call("mods") || literal.is_call("noMods")) && literal.items.size() == 1)
      return plain(literal.items[0], bound);
    const auto found = literal.kind == Kind::name ? bound.find(literal.word) : bound.end();
    return found == bound.end() ? literal : plain(*found->second, {});
  }

  // A generation that `op` does not name has the number of the one before it. -1 is none.
  Result<int64_t> read_number(const Literal& call) const {
    if (!call.is_call("op")) return unreadable(call, "op(...)");
    ENCFUZZ_TRY(columns, strings_of("Opcode", call.line));
    ENCFUZZ_TRY(arguments, arguments_of(call, columns));
    for (const Literal& item : call.items)
      if (item.kind != Kind::number || item.number < -1) return unreadable(item, "an opcode or -1");
    int64_t number = -1;
    const std::string wanted = fmt::format("gfx{}", generation_);
    for (const std::string& column : columns) {
      if (arguments.contains(column)) number = arguments.at(column)->number;
      if (column == wanted) return number;
    }
    return bad_input("{}: this version of Mesa has no opcodes for {}", globals_.at("Opcode").line,
                     wanted);
  }

  Result<Access> read_access(const Literal& item) const {
    if (item.kind == Kind::number && item.number > 0 && item.number <= kMaxOperandBits / 32)
      return Access{.bits = static_cast<unsigned>(item.number * 32)};
    if (item.word == "EXEC_LOHI") return Access{.fixed = "EXEC"};
    if (std::ranges::count(kFixedRegisters, item.word) > 0) return Access{.fixed = item.word};
    const Literal& type = resolve(item);
    if (!type.is_call("SrcDestInfo")) return unreadable(item, "a size, a type or a known register");
    ENCFUZZ_TRY(bits, field_of(type, "bit_size", Kind::number));
    ENCFUZZ_TRY(count, field_of(type, "num_components", Kind::number));
    ENCFUZZ_TRY(fixed, field_of(type, "fixed_reg", Kind::name));
    // A lane mask has one bit for each lane.
    if (bits->number < 2 || count->number < 1 || count->number > kMaxOperandBits / bits->number ||
        (fixed->word != "FixedReg.not_fixed" && fixed->word != "FixedReg.fixed_imm"))
      return unreadable(item, "a type of plain size or a known register");
    // In whole registers, since Mesa has one type for all generations, and only the last have
    // halves.
    return Access{.bits = static_cast<unsigned>(((bits->number * count->number) + 31) / 32 * 32)};
  }

  Result<std::vector<Access>> read_accesses(const Literal* call, const Arguments& bound) const {
    std::vector<Access> accesses;
    if (call == nullptr) return accesses;
    // The two build the same tuple, and Mesa has `dst` for some sources.
    if ((!call->is_call("dst") && !call->is_call("src")) || call->items.size() > kMaxOperands)
      return unreadable(*call, "dst(...) or src(...)");
    for (const Literal& item : call->items) {
      ENCFUZZ_TRY(access, read_access(plain(item, bound)));
      accesses.push_back(access);
    }
    return accesses;
  }

  Result<> read_instruction(const Literal& call, const Arguments& bound) {
    if (!call.is_call("insn")) return unreadable(call, "insn(...)");
    ENCFUZZ_TRY(arguments, arguments_of(call, parameters_));
    const auto argument = [&](const char* name) {
      return arguments.contains(name) ? &plain(*arguments.at(name), bound) : nullptr;
    };
    const Literal* name = argument("name");
    if (name == nullptr || name->kind != Kind::string)
      return unreadable(name == nullptr ? call : *name, "an instruction's name in quotes");
    if (!names_.insert(name->word).second)
      return bad_input("{}: {} is defined twice", name->line, printable(name->word, 40));
    const Literal* format = argument("format");
    if (format != nullptr && !format->word.starts_with("Format."))
      return unreadable(*format, "a Format");
    if (format == nullptr || format->word.starts_with("Format.PSEUDO")) return {};
    const Literal* numbers = argument("opcode");
    ENCFUZZ_TRY(number, read_number(numbers == nullptr ? call : *numbers));
    ENCFUZZ_TRY(results, read_accesses(argument("definitions"), bound));
    ENCFUZZ_TRY(sources, read_accesses(argument("operands"), bound));
    const Literal* category = argument("cls");
    if (category != nullptr && !classes_.contains(category->word))
      return unreadable(*category, "an InstrClass");
    if (number < 0) return {};

    Opcode opcode{.name = name->word,
                  .format = std::string(cut(format->word, ".").second),
                  .number = static_cast<uint64_t>(number),
                  .line = name->line};
    // Where both are empty, Mesa has not filled them in.
    if (!results.empty() || !sources.empty()) opcode.usage = {results, sources, ""};
    if (category != nullptr) opcode.usage.category = classes_.at(category->word);
    if (listing_.comments.contains(name->line)) opcode.comment = listing_.comments.at(name->line);
    opcodes_.push_back(std::move(opcode));
    return {};
  }

  Result<ComparedType> read_compared_type(const Literal& call) const {
    if (!call.is_call("VopcDataType")) return unreadable(call, "VopcDataType(...)");
    ENCFUZZ_TRY(kind, field_of(call, "kind", Kind::string));
    ENCFUZZ_TRY(bits, field_of(call, "size", Kind::number));
    ENCFUZZ_TRY(first, field_of(call, comparison_column(generation_), Kind::number));
    ENCFUZZ_TRY(conditions, strings_of(kind->word == "f" ? "COMPF" : "COMPI", call.line));
    return ComparedType{kind->word, bits->number, first->number, conditions, call.line};
  }

  Result<> read_comparisons() {
    const auto types = globals_.find("dtypes");
    if (types == globals_.end()) return {};
    if (types->second.kind != Kind::list) return unreadable(types->second, "a list of types");
    for (const Literal& item : types->second.items) {
      ENCFUZZ_TRY(type, read_compared_type(resolve(item)));
      std::ranges::move(comparisons_of(type, generation_), std::back_inserter(opcodes_));
    }
    return {};
  }

  const Listing& listing_;
  unsigned generation_;
  std::map<std::string, Literal> globals_;
  std::map<std::string, std::string> classes_;
  std::vector<std::string> parameters_;  // Of `insn`, which differ between versions.
  std::set<std::string> unused_tables_;
  std::set<std::string> names_;
  std::vector<Opcode> opcodes_;
};

}  // namespace

Result<std::vector<Opcode>> read_aco_opcodes(std::string_view text, unsigned generation) {
  ENCFUZZ_TRY(listing, tokenize(text, Language::python));
  return AcoReader(listing, generation).read();
}

}  // namespace encfuzz::mesa
