// Follows up what an assembler made of a text: what the bytes are, and what it makes of texts that
// differ in one piece. Where two such texts give the same bytes, it has lost that piece.
#include <algorithm>
#include <bit>

#include "conformance/observe/questions.h"

namespace encfuzz {
namespace {

constexpr size_t kMaxTwinned = 3;  // Pieces of one line.

// Reads each instruction of the bytes that `bytes_of_trial` gives, until one does not decode.
template <typename Bytes, typename Into>
void read_instructions(const Inquiry& reader, std::vector<LineTrial>& trials,
                       const Bytes& bytes_of_trial, const Into& list_of_trial) {
  for (;;) {
    std::vector<Encoding> rests;
    std::vector<RowId> rows;
    std::vector<std::vector<ReadBack>*> lists;
    for (LineTrial& trial : trials) {
      const Encoding bytes = bytes_of_trial(trial);
      std::vector<ReadBack>& list = list_of_trial(trial);
      size_t done = 0;
      for (const ReadBack& each : list) done = each.length == 0 ? bytes.size : done + each.length;
      if (done >= bytes.size) continue;
      rests.push_back(Encoding::of(bytes.bytes().subspan(done)));
      lists.push_back(&list);
      rows.push_back(trial.row);
    }
    if (rests.empty()) return;
    std::vector<ReadBack> read = read_back(reader, rests, rows);
    for (size_t i = 0; i < read.size(); ++i) lists[i]->push_back(std::move(read[i]));
  }
}

// An operator or a function that `atoms_of` does not know may rightly drop some of a number's bits.
bool is_whole_operand(std::span<const Atom> atoms, size_t at) {
  const auto is_among = [&](size_t place, std::string_view marks) {
    return place < atoms.size() && atoms[place].type == Atom::Type::mark &&
           marks.contains(atoms[place].text);
  };
  const bool is_argument =
      at >= 3 && atoms[at - 2].type == Atom::Type::word &&
      (is_among(at - 1, "(") || (is_among(at - 1, ":") && is_among(at - 3, ":")));
  return !is_argument && !is_among(at - 1, "+-*/%<>&|^~!") && !is_among(at + 1, "+-*/%<>&|^@");
}

// What an assembler that cuts or rounds the number would be left with, the likeliest first. Of an
// expression, its own value comes before those.
std::vector<int64_t> numbers_near(const Atom& atom, const LineTrial& trial) {
  std::vector<int64_t> numbers;
  const auto add = [&](int64_t other) {
    if (std::ranges::count(numbers, other) == 0 &&
        (atom.type != Atom::Type::number || atom.computed || other != atom.value))
      numbers.push_back(other);
  };
  const int64_t number = atom.value;
  if (atom.computed) add(number);
  for (const size_t at : unmatched_atoms(trial.read, trial.written))
    if (trial.read[at].type == Atom::Type::number) add(trial.read[at].value);
  add(0);
  if (atom.type != Atom::Type::number) return numbers;
  for (const int64_t other : {int64_t{static_cast<int32_t>(number)}, number & ~1, number & ~3})
    add(other);
  const int width = std::bit_width(static_cast<uint64_t>(number < 0 ? ~number : number));
  for (int bit = std::max(width - 1, 0); bit <= std::min(width, 62); ++bit)
    add(wrapping_add(number, (number < 0 ? 1 : -1) * (int64_t{1} << bit)));
  return numbers;
}

void add_twin(LineTrial& trial, LineTwin::Sort sort, size_t atom, Atom instead,
              std::string_view instruction) {
  trial.twins.push_back({sort, atom, std::move(instead), trial.line.with_first(instruction), {}});
}

void plan_value_twins(LineTrial& trial) {
  using enum Atom::Type;
  const std::string& text = trial.line.first;
  size_t varied = 0;
  for (const size_t at : unmatched_atoms(trial.written, trial.read)) {
    const Atom& atom = trial.written[at];
    if (at == 0 || atom.size == 0 || atom.type == address || varied++ >= kMaxTwinned) continue;
    if (atom.type == word) {
      add_twin(trial, LineTwin::Sort::symbol, at, {}, with_piece(text, atom, kSymbol));
    } else if (atom.type == reg) {
      const bool is_repeated =
          is_in_list(trial.written, at) && std::ranges::count(trial.written, reg, &Atom::type) >
                                               std::ranges::count(trial.read, reg, &Atom::type);
      for (const Atom& other : trial.read)
        if (!is_repeated && other.type == reg && other.stem() != atom.stem())
          add_twin(trial, LineTwin::Sort::value, at, other,
                   with_register(text, atom, other.stem()));
    } else if (is_whole_operand(trial.written, at)) {
      for (const int64_t value : numbers_near(atom, trial))
        add_twin(trial, LineTwin::Sort::value, at,
                 {.type = number, .text = std::to_string(value), .value = value},
                 with_number(text, atom, value));
    }
  }
}

void plan_twins(const Inquiry& inquiry, const Reply& reply, LineTrial& trial) {
  const Line& line = trial.line;
  if (trial.written.empty() || reply.relocated) return;
  const auto add_label = [&](size_t at, int64_t distance) {
    trial.twins.push_back(
        {LineTwin::Sort::label,
         at,
         {},
         with_label(distance, with_piece(line.first, trial.written[at], kLabel))});
  };
  const RowId last = trial.instructions.empty() ? kNoRow : trial.instructions.back().ours.row;
  const bool is_relative = last != kNoRow && inquiry.seen.target.labelled[last] != nullptr;
  for (size_t at = 1; at < trial.written.size(); ++at) {
    const Atom& atom = trial.written[at];
    if (atom.type != Atom::Type::address || atom.size == 0) continue;
    if (reply.is_valid()) {
      if (is_relative) continue;
      add_twin(trial, LineTwin::Sort::symbol, at, {}, with_piece(line.first, atom, kSymbol));
      if (line.instructions == 1) add_label(at, wrapping_add(atom.value, 4));
    } else if (atom.text.starts_with('.') && line.source == line.first) {
      add_label(at, atom.value);
    }
  }
  for (const Profile::Synonyms& list : inquiry.seen.target.profile.assembly.synonyms)
    if (std::find(list.mnemonics.begin() + 1, list.mnemonics.end(), trial.written[0].text) !=
        list.mnemonics.end()) {
      add_twin(trial, LineTwin::Sort::synonym, 0, {.text = list.mnemonics[0]},
               with_piece(line.first, trial.written[0], list.mnemonics[0]));
      trial.twins.back().synonyms = &list;
    }
  if (!reply.is_valid() || line.instructions != 1) return;
  plan_value_twins(trial);
  if (!trial.read.empty() && (reply.warned || !same_atom(trial.read[0], trial.written[0])))
    trial.twins.push_back({.sort = LineTwin::Sort::printed, .text = text_of(trial.instructions)});
}

void ask_twins(const Inquiry& inquiry, std::vector<LineTrial>& trials) {
  std::vector<std::pair<size_t, LineTwin*>> all;
  for (LineTrial& trial : trials)
    for (LineTwin& twin : trial.twins) all.emplace_back(trial.index, &twin);
  by_lanes(all, [&](std::span<const std::pair<size_t, LineTwin*>> some) {
    Questions lines(inquiry.oracle, kFirstLane);
    for (size_t i = 0; i < some.size(); ++i) inquiry.ask_line(some[i].second->text, i, lines);
    lines.ask(ENCFUZZ_ASSEMBLE, [&](size_t i, const Item& item) {
      const auto& [index, twin] = some[i];
      if (Death* death = inquiry.lay_death(index, item)) death->line = twin->text;
      take_reply(item, twin->reply);
    });
  });
}

bool explains_refusals(const Inquiry& inquiry) {
  Questions lines(inquiry.oracle, kFirstLane);
  inquiry.ask_line("no_such_instruction", 0, lines);
  bool explains = false;
  lines.ask(ENCFUZZ_ASSEMBLE, [&](size_t, const Item& item) {
    explains = item.status == ENCFUZZ_REFUSED && item.message[0] != '\0';
  });
  return explains;
}

// Finds out, for the rows of which only the printer assembles a line, whether this oracle takes
// their plain text.
void try_plain_texts(const Inquiry& inquiry, const Inquiry& printer) {
  const Target& target = inquiry.seen.target;
  Answers& answers = inquiry.answers();
  std::vector<RowId> rows;
  std::vector<Encoding> plain;
  for (const LineTrial& trial : answers.lines) {
    const RowId row = target.decoder.decode(printer.answers().assembled[trial.index].bytes).row;
    if (row == kNoRow || !answers.assembled[trial.index].is_refusal() ||
        !answers.lacks_row.try_emplace(row, false).second)
      continue;
    rows.push_back(row);
    plain.push_back(target.plain_encoding(row));
  }
  const std::vector<ReadBack> read = read_back(printer, plain);
  Questions lines(inquiry.oracle, kFirstLane);
  for (size_t i = 0; i < read.size(); ++i) inquiry.ask_line(read[i].text, i, lines);
  lines.ask(ENCFUZZ_ASSEMBLE, [&](size_t i, const Item& item) {
    answers.lacks_row[rows[i]] = item.status == ENCFUZZ_REFUSED;
  });
}

}  // namespace

void Inquiry::ask_line(std::string_view text, size_t at, Questions& lines) const {
  const Line line = Line::parse(text, seen.target.profile.assembly.comment);
  const bool lays_out = facts().can_lay_out();
  if (line.source.empty() || line.source.size() >= ENCFUZZ_MAX_TEXT ||
      (!lays_out && !line.labels.empty()))
    return;
  Item& item = lines.add(at);
  ask_assemble(item, line.source);
  if (lays_out) item.want = ENCFUZZ_WANT_LAYOUT;
}

void try_lines(const Inquiry& inquiry, std::span<const Inquiry> all) {
  const Observations& seen = inquiry.seen;
  Answers& answers = inquiry.answers();
  std::vector<LineTrial>& trials = answers.lines;
  for (size_t i = 0; i < answers.assembled.size(); ++i)
    if (const Reply& reply = answers.assembled[i];
        !seen.cases[i].input.text.empty() && (reply.is_valid() || reply.is_refusal()))
      trials.push_back(
          {i, Line::parse(seen.cases[i].input.text, seen.target.profile.assembly.comment)});
  const size_t printer = seen.oracles.printer();
  if (trials.empty() || printer == kNone) return;

  const Inquiry& reader = inquiry.facts().gives_text() ? inquiry : all[printer];
  const auto reply_of = [&](const LineTrial& trial) -> const Reply& {
    return answers.assembled[trial.index];
  };
  // An object file does not say which opcode its assembler chose.
  if (const OracleFacts& facts = inquiry.facts(); facts.can_vary_features() && facts.has_opcodes())
    for (LineTrial& trial : trials)
      if (reply_of(trial).is_valid() && trial.line.source == trial.line.first)
        trial.row = facts.row_of_opcode[reply_of(trial).opcode];
  read_instructions(
      reader, trials, [&](const LineTrial& trial) { return reply_of(trial).bytes; },
      [](LineTrial& trial) -> auto& { return trial.instructions; });
  const RegisterNames& registers = register_names(reader);
  for (LineTrial& trial : trials) {
    const Reply& reply = reply_of(trial);
    trial.written = atoms_of(trial.line.first, registers, trial.line);
    trial.read = atoms_of(text_of(trial.instructions), registers);
    plan_twins(inquiry, reply, trial);
    if (reply.is_refusal() && reply.message.empty() && !answers.explains_refusals)
      answers.explains_refusals = explains_refusals(inquiry);
  }
  ask_twins(inquiry, trials);

  read_instructions(
      reader, trials,
      [&](const LineTrial& trial) {
        const LineTwin* twin = trial.twin(LineTwin::Sort::printed);
        return twin != nullptr && twin->reply.bytes != reply_of(trial).bytes ? twin->reply.bytes
                                                                             : Encoding{};
      },
      [](LineTrial& trial) -> auto& { return trial.reassembled; });
  const std::vector<RoundTrip>& theirs = seen.answers[printer].assembled;
  if (inquiry.index == printer || theirs.empty()) return;
  try_plain_texts(inquiry, all[printer]);
  read_instructions(
      all[printer], trials,
      [&](const LineTrial& trial) {
        return theirs[trial.index].bytes != reply_of(trial).bytes ? reply_of(trial).bytes
                                                                  : Encoding{};
      },
      [](LineTrial& trial) -> auto& { return trial.by_printer; });
}

}  // namespace encfuzz
