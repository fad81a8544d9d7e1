#include "conformance/observe/observer.h"

#include <algorithm>

#include "conformance/observe/field_search.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

bool has_bytes(const Case& each) {
  return each.input.text.empty() && each.input.bytes.size > each.input.lead;
}

const Field* trigger_of(const Inquiry& inquiry, const Item& item, RowId hint) {
  // Each further hang would cost seconds.
  if (item.lead > 0 || manner_of(item) == Manner::hang ||
      inquiry.seen.target.row_cut_to(bytes_of(item)) != kNoRow)
    return nullptr;
  return field_behind_status(inquiry, {0, bytes_of(item), {}}, hint, ENCFUZZ_CRASHED, item.want);
}

// These are asked outside the budget for assembly, or a verdict would depend on that budget.
void ask_controls(const Inquiry& assembler, std::span<CrossTrip> trips) {
  const std::vector<RoundTrip>& assembled = assembler.answers().assembled;
  Questions lines(assembler.oracle, kFirstLane);
  for (size_t i = 0; i < trips.size(); ++i) {
    const Item& decoded = assembler.seen.decoded(assembler.index, i);
    if (trips[i].again == nullptr || !is_valid(decoded)) continue;
    if (assembled.empty() || !assembler.seen.cases[i].assemble) {
      ask_assemble(lines.add(i), assembler.statement(i, decoded.text));
    } else {
      trips[i].control = assembled[i].bytes;
    }
  }
  lines.ask(ENCFUZZ_ASSEMBLE, [&](size_t i, const Item& line) {
    if (is_valid(line)) trips[i].control = bytes_of(line);
  });
}

}  // namespace

Observer::Observer(const Sources& sources, size_t job, Scope scope)
    : seen_{sources, scope, {}, std::vector<Instruction>(kBatchSize), {}, {}},
      excused_deaths_(sources.oracles.size()) {
  seen_.answers.resize(sources.oracles.size());
  for (size_t oracle = 0; oracle < sources.oracles.size(); ++oracle) {
    inquiries_.push_back({seen_, oracle, *sources.oracles.copies[job][oracle],
                          sources.oracles.in_syntaxes[job][oracle]});
    seen_.answers[oracle].refuses_row.resize(sources.target.table.rows.size());
  }
  seen_.witnessed.resize(sources.witnesses.size());
  for (size_t witness = 0; witness < sources.witnesses.size(); ++witness) {
    WitnessAnswers& answers = seen_.witnessed[witness];
    answers.decoded.resize(kBatchSize);
    answers.standings.resize(inquiries_.size());
    std::vector<Survey>& surveys = surveys_.emplace_back();
    for (size_t oracle = 0; oracle < inquiries_.size(); ++oracle)
      surveys.emplace_back(*sources.witnesses[witness], inquiries_, oracle,
                           answers.standings[oracle]);
  }
}

void Observer::decode_by_table() {
  // With no decoder to agree with, a case is of the row that it was made for.
  const bool alone = std::ranges::none_of(
      seen_.oracles.facts, [](const OracleFacts& facts) { return facts.can(ENCFUZZ_DECODE); });
  for (size_t i = 0; i < seen_.cases.size(); ++i) {
    const Case& each = seen_.cases[i];
    if (!each.input.is_plain_bytes()) {
      seen_.target.decoder.decode(Encoding{}, seen_.ours[i]);
    } else if (alone) {
      seen_.ours[i] = seen_.target.decode_as(each.row, each.input.bytes);
    } else {
      seen_.target.decoder.decode(each.input.bytes, seen_.ours[i]);
    }
  }
}

void Observer::decode(const Inquiry& inquiry) {
  const std::span<const Case> cases = seen_.cases;
  const unsigned want = inquiry.want();
  const std::span<Item> items = inquiry.oracle.lane(kDecodedLane).first(cases.size());
  for (size_t first = 0; first < cases.size();) {
    size_t end = first;
    for (; end < cases.size() && has_bytes(cases[end]); ++end) {
      prefetch_ahead(items, end);
      ask_decode(items[end], cases[end].input.bytes, want, cases[end].input.lead);
    }
    inquiry.oracle.run(ENCFUZZ_DECODE, items.subspan(first, end - first));
    for (first = end; first < cases.size() && !has_bytes(cases[first]); ++first) {
      clear(items[first]);
      items[first].status = ENCFUZZ_NOT_CHECKED;
    }
  }
  inquiry.answers().decoded = items;
  if ((want & ENCFUZZ_WANT_DETAIL) != 0)
    inquiry.answers().details = inquiry.oracle.details_of(items);
}

void Observer::follow_up_decodes(const Inquiry& inquiry) {
  Answers& answers = inquiry.answers();
  for (size_t i = 0; i < seen_.cases.size(); ++i) {
    const Item& item = answers.decoded[i];
    if (seen_.only_builds) {
      inquiry.lay_death(i, item);
    } else if (is_decoded(item)) {
      if (!answers.has_any_text && !has_text(item)) answers.has_any_text = prints_any_row(inquiry);
    } else if (item.status == ENCFUZZ_REFUSED) {
      if (const RowId row = seen_.row_of(i); row != kNoRow && !answers.refuses_row[row])
        answers.refuses_row[row] = refuses_whole_row(inquiry, row);
    } else if (Death* death = inquiry.lay_death(i, item)) {
      death->trigger = trigger_of(inquiry, item, seen_.cases[i].row);
    }
  }
}

void Observer::ask_witness(size_t witness) {
  const Specification& specification = *seen_.witnesses[witness];
  for (size_t i = 0; i < seen_.cases.size(); ++i) {
    const Case& each = seen_.cases[i];
    Instruction& specified = seen_.witnessed[witness].decoded[i];
    specification.decoder.decode(each.input.is_plain_bytes() ? each.input.bytes : Encoding{},
                                 specified);
    if (!specified.valid()) continue;
    for (Survey& survey : surveys_[witness]) survey.complete(specified.row, each.whole_row);
    if (!each.whole_row || !seen_.only_witnesses) continue;
    for (const RowId row : specification.rows_with(each.input.bytes.word))
      for (Survey& survey : surveys_[witness]) survey.complete(row, true);
  }
}

void Observer::observe(std::span<const Case> cases) {
  seen_.cases = cases;
  seen_.kept.clear();
  seen_.kept_facts.clear();
  for (Answers& answers : seen_.answers) {
    answers.encoded.clear();
    answers.assembled.clear();
    answers.crossed.clear();
    answers.features.clear();
    answers.matches.clear();
    answers.prints.clear();
    answers.lines.clear();
    answers.deaths.clear();
    answers.printed.clear();
    answers.tried.clear();
    answers.twins.clear();
    answers.executions.clear();
  }
  decode_by_table();
  seen_.trials.clear();
  if (seen_.scope == Scope::everything && !seen_.only_witnesses) seen_.trials = plan_trials(seen_);
  for (const Inquiry& inquiry : inquiries_) decode(inquiry);
  for (const Inquiry& inquiry : inquiries_) {
    follow_up_decodes(inquiry);
    if (seen_.scope != Scope::everything || seen_.only_witnesses) continue;
    ask_round_trips(inquiry, inquiries_);
    try_features(inquiry);
    try_matches(inquiry);
    ask_trials(inquiry);
    find_twins(inquiry);
    ask_executions(inquiry, inquiries_);
    excused_deaths_[inquiry.index] += try_printing(inquiry, inquiries_);
  }
  if (!seen_.only_builds && seen_.target.is_own)
    for (const Inquiry& inquiry : inquiries_) try_lines(inquiry, inquiries_);
  for (size_t witness = 0; witness < surveys_.size(); ++witness) ask_witness(witness);
}

void Observer::cross(size_t oracle, std::span<const CrossQuestion> questions) {
  if (questions.empty()) return;
  const Inquiry& assembler = inquiries_[seen_.oracles.reference];
  std::vector<CrossTrip>& trips = seen_.answers[oracle].crossed;
  trips.resize(seen_.cases.size());
  Questions lines(assembler.oracle, kFirstLane);
  for (const auto& [index, text] : questions) {
    // Capitals throughout are a printer's style, and some assemblers know no register in them.
    const bool shouts = std::ranges::none_of(text, is_lower);
    ask_assemble(lines.add(index), assembler.statement(index, shouts ? lower_case(text) : text));
  }
  Questions decodes(assembler.oracle, kSecondLane);
  Questions own(inquiries_[oracle].oracle, kSecondLane);
  lines.ask(ENCFUZZ_ASSEMBLE, [&](size_t i, const Item& line) {
    take_reply(line, trips[i]);
    const unsigned lead = seen_.cases[i].input.lead;
    if (!is_valid(line) || line.size <= lead || trips[i].bytes == seen_.consumed(oracle, i)) return;
    ask_decode(decodes.add(i), trips[i].bytes, ENCFUZZ_WANT_TEXT, lead);
    ask_decode(own.add(i), trips[i].bytes, ENCFUZZ_WANT_TEXT, lead);
  });
  decodes.ask(ENCFUZZ_DECODE,
              [&](size_t i, const Item& item) { trips[i].again = assembler.keep(item); });
  own.ask(ENCFUZZ_DECODE, [&](size_t i, const Item& item) { trips[i].own = assembler.keep(item); });
  ask_controls(assembler, trips);
}

void Observer::cross_trials(size_t oracle, std::span<const CrossQuestion> questions) {
  assemble_trials(inquiries_[seen_.oracles.reference], questions, seen_.answers[oracle].tried);
}

// The question itself becomes the input, so that `repro` can ask it again.
void Observer::gather_deaths() {
  for (const Inquiry& inquiry : inquiries_) {
    for (const Oracle::Death& each : inquiry.oracle.take_deaths()) {
      const Item& item = each.item;
      Death death{.item = item, .input = {item.lead, bytes_of(item), {}}};
      if (each.operation == ENCFUZZ_ASSEMBLE || (item.size == 0 && has_text(item)))
        death.input = {.text = item.text};
      if (each.operation == ENCFUZZ_DECODE) death.trigger = trigger_of(inquiry, item, kNoRow);
      inquiry.answers().deaths.push_back(std::move(death));
    }
  }
}

const Standing& Observer::standing(size_t witness, size_t oracle, RowId row) {
  surveys_[witness][oracle].complete(row, true);
  return seen_.witnessed[witness].standings[oracle].at(row);
}

void Observer::start_afresh() {
  for (const Inquiry& inquiry : inquiries_) {
    inquiry.oracle.restart();
    for (const auto& copy : inquiry.syntaxes)
      if (copy) copy->restart();
  }
  for (WitnessAnswers& answers : seen_.witnessed)
    for (auto& standings : answers.standings) standings.clear();
}

std::vector<Case> Observer::print_cases(std::span<const Instruction> instructions) {
  std::vector<Case> cases;
  const auto printer = std::ranges::find_if(inquiries_, [](const Inquiry& inquiry) {
    return inquiry.facts().can(ENCFUZZ_PRINT) && inquiry.facts().can(ENCFUZZ_ASSEMBLE);
  });
  if (printer == inquiries_.end()) return cases;
  Questions prints(printer->oracle, kProbeLane);
  for (size_t i = 0; i < std::min(instructions.size(), kBatchSize); ++i)
    if (const uint32_t opcode = printer->facts().opcode_of_row[instructions[i].row];
        opcode != kNone)
      if (const auto operands = printer->facts().own_operands(instructions[i].operands))
        ask_about(prints.add(i), opcode, *operands);
  prints.ask(ENCFUZZ_PRINT, [&](size_t i, const Item& item) {
    // A printer owes nothing to operands that no decoder or assembler would make.
    if (item.status == ENCFUZZ_CRASHED) {
      printer->oracle.claim_death(item);
      ++excused_deaths_[printer->index];
    }
    const std::string_view text = item.text;
    const auto is_garbage = [](char c) {
      return c != '\t' && c != '\n' && (c < ' ' || c > '~' || c == '?');
    };
    if (is_valid(item) && has_text(item) && std::ranges::none_of(text, is_garbage))
      cases.push_back({.input = {.text = printable(text, ENCFUZZ_MAX_TEXT)},
                       .row = instructions[i].row,
                       .whole_row = false,
                       .seeded = false});
  });
  return cases;
}

UnreportedDeaths Observer::take_unreported_deaths(size_t oracle) {
  uint64_t kills = inquiries_[oracle].oracle.take_kills();
  for (const auto& copy : inquiries_[oracle].syntaxes) kills += copy ? copy->take_kills() : 0;
  return {kills, std::exchange(excused_deaths_[oracle], 0)};
}

}  // namespace encfuzz
