#include "conformance/observe/atoms.h"

#include <algorithm>
#include <cctype>
#include <optional>

#include "conformance/observe/tokens.h"
#include "tables/io/text.h"
#include "tables/type.h"

namespace encfuzz {
namespace {

using AtomType = Atom::Type;

constexpr unsigned kMaxNesting = 16;

int64_t wrapping_mul(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
}

void classify(const Token& token, const RegisterNames& registers, const Line& line, Atom& atom) {
  if (token.type == Token::Type::integer) {
    atom.type = AtomType::number;
    atom.value = parse_c_integer(token.text).value_or(token.integer);
  } else if (token.type == Token::Type::real) {
    atom.type =
        token.text.find_first_of(".eE") == std::string_view::npos ? AtomType::huge : AtomType::real;
  } else if (token.type == Token::Type::word) {
    atom.type = AtomType::word;
    if (const auto label = line.labels.find(atom.text); label != line.labels.end()) {
      atom.type = AtomType::address;
      atom.instruction = label->second.instruction;
      atom.value = label->second.offset;
    } else if (atom.is('.')) {
      atom.type = AtomType::address;
    } else if (registers.contains(atom.stem())) {
      atom.type = AtomType::reg;
      atom.value = 1;
    }
  }
}

// One for each token, but that `%` is left out, and `$` belongs to what follows it.
std::vector<Atom> plain_atoms(std::string_view text, const RegisterNames& registers,
                              const Line& line) {
  std::vector<Atom> atoms;
  const std::string lowered = lower_case(text);
  const std::vector<Token> tokens = tokenise(text);
  atoms.reserve(tokens.size());
  for (size_t i = 0; i < tokens.size(); ++i) {
    Token token = tokens[i];
    const bool is_prefix = i + 1 < tokens.size() && tokens[i + 1].type != Token::Type::mark &&
                           tokens[i + 1].text.data() == token.text.data() + 1;
    if (is_prefix && token.text == "%" && tokens[i + 1].type == Token::Type::word) continue;
    if (is_prefix && token.text == "$")
      token = {Token::Type::word,
               text.substr(token.text.begin() - text.begin(), tokens[++i].text.size() + 1)};
    // A hint may end a mnemonic: `bdnz+`.
    if (i == 1 && !atoms.empty() && (token.text == "+" || token.text == "-") &&
        token.text.data() == tokens[0].text.end()) {
      atoms[0].text += token.text;
      ++atoms[0].size;
      continue;
    }
    Atom& atom = atoms.emplace_back();
    atom.at = token.text.data() - text.data();
    atom.size = token.text.size();
    atom.text = lowered.substr(atom.at, atom.size);
    classify(token, registers, line, atom);
  }
  return atoms;
}

struct Sum {
  void scale(int64_t factor) {
    constant = wrapping_mul(constant, factor);
    for (Atom& term : terms) term.value = wrapping_mul(term.value, factor);
    address_factor = wrapping_mul(address_factor, factor);
  }

  void add(const Sum& more) {
    constant = wrapping_add(constant, more.constant);
    for (const Atom& term : more.terms) {
      const auto place = std::ranges::lower_bound(terms, term.text, {}, &Atom::text);
      if (place == terms.end() || place->text != term.text) {
        terms.insert(place, term);
      } else {
        place->value = wrapping_add(place->value, term.value);
      }
    }
    addresses.insert(addresses.end(), more.addresses.begin(), more.addresses.end());
    address_factor = wrapping_add(address_factor, more.address_factor);
    numbers.insert(numbers.end(), more.numbers.begin(), more.numbers.end());
  }

  bool is_constant() const { return terms.empty() && addresses.empty(); }

  int64_t constant = 0;
  std::vector<Atom> terms;  // Registers, by name.
  std::vector<const Atom*> addresses;
  int64_t address_factor = 0;
  std::vector<const Atom*> numbers;  // Those that make up the constant.
};

// Reads the longest sum of products that begins at an atom.
class SumReader {
 public:
  SumReader(std::span<const Atom> atoms, size_t first) : next(first), atoms_(atoms) {}

  std::optional<Sum> sum(unsigned depth = 0) {
    std::optional<Sum> all = product(depth);
    // A sign belongs to its number, so `8-2` is two numbers.
    while (all && next < atoms_.size() && (is_at('+') || atoms_[next].text.starts_with('-'))) {
      const size_t start = next;
      const std::optional<Sum> more = product(depth);
      if (!more) {
        next = start;
        break;
      }
      all->add(*more);
      has_operator = true;
    }
    return all;
  }

  size_t next;
  bool has_operator = false;

 private:
  bool is_at(char mark) const { return next < atoms_.size() && atoms_[next].is(mark); }

  std::optional<Sum> product(unsigned depth) {
    std::optional<Sum> all = factor(depth);
    while (all && is_at('*')) {
      const size_t start = next++;
      std::optional<Sum> more = factor(depth);
      if (!more || (!more->is_constant() && !all->is_constant())) {
        next = start;
        break;
      }
      if (!more->is_constant()) all.swap(more);
      all->scale(more->constant);
      if (!all->numbers.empty())
        all->numbers.insert(all->numbers.end(), more->numbers.begin(), more->numbers.end());
      has_operator = true;
    }
    return all;
  }

  std::optional<Sum> factor(unsigned depth) {
    if (next == atoms_.size() || depth > kMaxNesting) return std::nullopt;
    const Atom& atom = atoms_[next++];
    if (atom.type == AtomType::number) return Sum{.constant = atom.value, .numbers = {&atom}};
    if (atom.type == AtomType::reg) return Sum{.terms = {atom}};
    if (atom.type == AtomType::address)
      return Sum{.constant = atom.value, .addresses = {&atom}, .address_factor = 1};
    std::optional<Sum> inner;
    if (atom.is('-') || atom.is('+')) inner = factor(depth + 1);
    if (inner && atom.is('-')) inner->scale(-1);
    if (!atom.is('(')) return inner;
    inner = sum(depth + 1);
    if (!is_at(')')) return std::nullopt;
    ++next;
    return inner;
  }

  std::span<const Atom> atoms_;
};

Atom constant_of(const Sum& sum) {
  Atom constant{.type = AtomType::number,
                .text = std::to_string(sum.constant),
                .value = sum.constant,
                .computed = sum.numbers.size() > 1};
  if (sum.numbers.size() == 1 && !sum.numbers[0]->text.starts_with('-')) {
    constant.at = sum.numbers[0]->at;
    constant.size = sum.numbers[0]->size;
    constant.subtracted = sum.numbers[0]->value != sum.constant;
  }
  return constant;
}

// Most atoms stand alone, and reading each as a sum would be most of the work.
bool may_begin_expression(std::span<const Atom> atoms, size_t first) {
  const Atom& atom = atoms[first];
  if (atom.type == AtomType::mark) return atom.is('(') || atom.is('+') || atom.is('-');
  if (atom.type == AtomType::word || first + 1 == atoms.size()) return false;
  const Atom& next = atoms[first + 1];
  return next.is('+') || next.is('*') || next.text.starts_with('-');
}

// Appends what the atoms from `first` on come to, and gives how many it took: none, if they are no
// expression.
size_t fold(std::string_view text, std::span<const Atom> atoms, size_t first, bool in_list,
            std::vector<Atom>& folded) {
  SumReader reader(atoms, first);
  const std::optional<Sum> sum = reader.sum();
  // In a list, a minus joins the ends of a range.
  if (!sum || reader.next == first + 1 || (in_list && !sum->is_constant())) return 0;
  // Round brackets also mark an address, or the argument of a name.
  if (atoms[first].is('(') ? !sum->is_constant() || !reader.has_operator
                           : !sum->is_constant() && !reader.has_operator)
    return 0;
  if (sum->addresses.size() > 1 || (!sum->addresses.empty() && sum->address_factor != 1)) return 0;
  Atom constant = constant_of(*sum);
  if (!sum->addresses.empty()) {
    constant.type = AtomType::address;
    constant.instruction = sum->addresses[0]->instruction;
  }
  if (sum->terms.empty()) {
    constant.at = atoms[first].at;
    constant.size = atoms[reader.next - 1].at + atoms[reader.next - 1].size - constant.at;
    constant.text = lower_case(text.substr(constant.at, constant.size));
    constant.subtracted = false;
  }
  std::ranges::copy_if(sum->terms, std::back_inserter(folded), &Atom::value);
  if (sum->terms.empty() || constant.value != 0 || constant.type == AtomType::address)
    folded.push_back(std::move(constant));
  return reader.next - first;
}

}  // namespace

std::vector<Atom> atoms_of(std::string_view text, const RegisterNames& registers,
                           const Line& line) {
  std::vector<Atom> atoms = plain_atoms(text, registers, line);
  if (text.find_first_of("+-*") == std::string_view::npos) return atoms;
  std::vector<Atom> folded;
  folded.reserve(atoms.size());
  bool in_list = false;
  for (size_t i = 0; i < atoms.size();) {
    in_list = atoms[i].is('{') || (in_list && !atoms[i].is('}'));
    const size_t taken =
        i > 0 && may_begin_expression(atoms, i) ? fold(text, atoms, i, in_list, folded) : 0;
    if (taken == 0) folded.push_back(std::move(atoms[i]));
    i += std::max<size_t>(taken, 1);
  }
  return folded;
}

bool same_atom(const Atom& a, const Atom& b) {
  if (a.type == AtomType::real || b.type == AtomType::real) {
    const auto token = [](const Atom& atom) {
      return atom.type == AtomType::number ? Token{Token::Type::integer, "0", atom.value}
                                           : tokenise(atom.text)[0];
    };
    return a.is_value() && b.is_value() && same_token(token(a), token(b));
  }
  if (a.type != b.type || a.value != b.value) return false;
  if (a.type == AtomType::number || a.type == AtomType::address) return true;
  // What follows a register's dot may often be left out.
  return a.text == b.text ||
         (a.type == AtomType::reg && (a.stem() == b.text || a.text == b.stem()));
}

bool same_atoms(std::span<const Atom> a, std::span<const Atom> b) {
  return std::ranges::equal(a, b, same_atom);
}

std::vector<size_t> unmatched_atoms(std::span<const Atom> atoms, std::span<const Atom> others) {
  std::vector<size_t> places;
  std::vector<bool> used(others.size());
  for (size_t i = 0; i < atoms.size(); ++i) {
    size_t other = 0;
    while (other < others.size() && (used[other] || !same_atom(atoms[i], others[other]))) ++other;
    if (other < others.size()) {
      used[other] = true;
    } else if (atoms[i].type != AtomType::mark) {
      places.push_back(i);
    }
  }
  return places;
}

bool is_in_list(std::span<const Atom> atoms, size_t at) {
  return std::ranges::count(atoms.first(at), "{", &Atom::text) >
         std::ranges::count(atoms.first(at), "}", &Atom::text);
}

std::string with_piece(std::string_view text, const Atom& atom, std::string_view piece) {
  const bool is_name = !piece.empty() &&
                       (std::isalpha(static_cast<unsigned char>(piece[0])) != 0 || piece[0] == '.');
  const size_t mark = is_name && text.substr(0, atom.at).ends_with('#') ? 1 : 0;
  return std::string(text).replace(atom.at - mark, atom.size + mark, piece);
}

std::string with_number(std::string_view text, const Atom& atom, int64_t number) {
  const bool has_dot = atom.type == AtomType::address && atom.text.starts_with('.');
  return with_piece(text, atom,
                    (has_dot ? number < 0 ? "." : ".+" : "") +
                        std::to_string(atom.subtracted ? wrapping_sub(0, number) : number));
}

std::string with_register(std::string_view text, const Atom& atom, std::string_view name) {
  return std::string(text).replace(atom.at, atom.stem().size(), name);
}

}  // namespace encfuzz
