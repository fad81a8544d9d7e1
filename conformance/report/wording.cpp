#include "conformance/report/wording.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "conformance/observe/tokens.h"
#include "conformance/report/notices.h"
#include "conformance/report/prover.h"
#include "conformance/report/reproduction_text.h"
#include "conformance/report/sentences.h"
#include "conformance/report/space_map.h"
#include "conformance/triage/shape.h"
#include "oracle/parallel.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr size_t kMaxClauses = 2;  // In a title.

// By Allowance.
constexpr std::array<std::string_view, kAllowanceNames.size()> kAllowanceReasons = {
    "",
    "The table marks this row as partial, so it does not claim to be exact.",
    "The table or the specification does not claim to describe these encodings.",
    "The architecture leaves this encoding unpredictable, so a decoder may refuse it.",
    "The oracle is older than what it is compared with, and its opcodes and operands have changed "
    "since.",
    "The oracle has no such opcode or extension at all.",
    "The other side has no such opcode or extension at all.",
    "The row is for another mode or processor than the target's.",
    "It may be another name for the same instruction.",
    "It only guides code generation, and does not change what the instruction does.",
    "The operands were guessed from the descriptor, and may mean nothing.",
    "The two have one text, so an assembler has to choose between them."};

std::string_view reason_of(const Difference& difference) {
  if (difference.allowance != Allowance::none)
    return kAllowanceReasons[static_cast<size_t>(difference.allowance)];
  switch (difference.facts().grade) {
    case Grade::second_encoding:
      return "One instruction may have several encodings or opcodes.";
    case Grade::unpredictable:
      if (difference.sort == Sort::unmarked)
        return "The architecture lets a processor run such an encoding, and a decoder need not "
               "warn of it.";
      return "The oracle still decodes it as the table does, and only warns of it.";
    case Grade::skew:
      return "The two are of different versions.";
    default:
      return "";
  }
}

std::string clause_text(const Clause& clause) {
  using enum Clause::Test;
  std::string subject =
      clause.bits.empty() ? fmt::format("operand {}", clause.operand + 1)
                          : fmt::format("the {} in {}", clause.is_register ? "register" : "operand",
                                        bits_named(clause.bits));
  if (!clause.field.empty()) subject = clause.field;
  const std::vector<std::string>& values = clause.values;
  switch (clause.test) {
    case one_of:
      return fmt::format("{} is {}", subject, fmt::join(values, " or "));
    case none_of:
      return fmt::format("{} is not {}", subject, fmt::join(values, " or "));
    case negative:
      return subject + " is negative";
    case at_least:
      return fmt::format("{} is {} or more", subject, values[0]);
    case at_most:
      return fmt::format("{} is {} or less", subject, values[0]);
    case between:
      return fmt::format("{} is from {} to {}", subject, values[0], values[1]);
    case same_as:
      return fmt::format("{} is the same as {} {}", subject,
                         clause.bits.empty() ? "operand" : "that in bits", values[0]);
    case some:
      break;
  }
  return subject + " has certain values, in no simple pattern";
}

std::string evidence_of(const Finding& finding, const Participants& participants) {
  const Suspicion& suspicion = finding.example().suspicion;
  switch (suspicion.evidence) {
    case Evidence::none:
      return "nothing singles out either";
    case Evidence::death:
      return "it died";
    case Evidence::contradiction:
      return finding.example().difference.sort == Sort::odd_sibling
                 ? "the forms of one instruction should agree"
                 : "it contradicts itself";
    case Evidence::one_text:
      return "it prints this text for other bytes too, which are the text's encoding";
    case Evidence::own_assembler:
      return "its own assembler makes these bytes";
    case Evidence::own_text:
      return "its own text has the register";
    case Evidence::table_changed:
      return "the table was lifted from this oracle, so it has changed or the lift was inexact";
    case Evidence::partial_row:
      return "the row is partial";
    case Evidence::erratum:
      return "an erratum corrects the table here";
    case Evidence::witness:
      return participants.witnesses[suspicion.source].name + " sides against it";
    case Evidence::other_decoder:
      return participants.oracles[suspicion.source].label +
             ", which is of another lineage, sides against it";
    case Evidence::earlier_answers:
      return "it used to answer";
    case Evidence::read_back:
      return "only the other side's bytes decode to the line";
    case Evidence::execution:
      return "running the instruction sides against it";
    case Evidence::rule:
      break;
  }
  return finding.reason;
}

std::vector<std::string> suspects_of(const Example& example, const Participants& participants) {
  const Difference& difference = example.difference;
  const std::string& own = participants.oracles[difference.oracle].label;
  const uint32_t reference = participants.reference_for(difference);
  std::string other = "table";
  if (reference != kNone &&
      (difference.against() == Against::oracle || example.suspicion.blame == Blame::reference))
    other = participants.oracles[reference].label;
  switch (example.suspicion.blame) {
    case Blame::oracle:
      return {own};
    case Blame::reference:
      return {other};
    case Blame::table:
      return {"table"};
    case Blame::both:
      break;
  }
  if (difference.against() == Against::witness)
    other = participants.witnesses[difference.counterpart].name;
  const bool alone =
      difference.against() == Against::itself || difference.against() == Against::vector;
  return alone ? std::vector{own} : std::vector{own, other};
}

void word_verdicts(Report& report) {
  for (RowVerdict& verdict : report.verdicts) {
    for (size_t oracle = 0; oracle < verdict.opinions.size(); ++oracle) {
      RowVerdict::Opinion& opinion = verdict.opinions[oracle];
      if (opinion.status == RowVerdict::Status::confirmed) continue;
      opinion.reason = "no case reached the row";
      if (opinion.gap == RowVerdict::Gap::no_encoding)
        opinion.reason = "the source gives no encoding";
      if (opinion.gap == RowVerdict::Gap::no_answer)
        opinion.reason =
            report.participants.oracles[oracle].label + " answers for none of its encodings";
      if (const Finding* finding = report.find(opinion.finding))
        opinion.reason = finding->words.summary;
    }
  }
}

}  // namespace

void word_finding(Finding& finding, const Participants& participants) {
  Wording& words = finding.words;
  if (!words.summary.empty()) return;
  const Difference& difference = finding.example().difference;
  if (finding.reason.empty()) finding.reason = reason_of(difference);
  Sentence sentence = sentence_of(finding, participants);
  const std::string text = instruction_text(finding);
  std::vector<std::string> clauses(finding.condition.size());
  std::ranges::transform(finding.condition, clauses.begin(), clause_text);
  words = {.summary = std::move(sentence.title),
           .mnemonic = text.empty() ? difference.opcode : text.substr(0, text.find(' ')),
           .expected = std::move(sentence.expected),
           .actual = std::move(sentence.actual),
           .condition = fmt::to_string(fmt::join(clauses, ", and ")),
           .proof = proof_text(difference),
           .detail = detail_of(difference, participants),
           .evidence = evidence_of(finding, participants),
           .suspects = suspects_of(finding.example(), participants),
           .stage = stage_of(difference, participants),
           .operand = operand_of(difference),
           .shape = shape_of(difference, participants),
           .aspect = std::string(kAspectNames[static_cast<size_t>(difference.facts().aspect)]),
           .relation = std::string(kRelationNames[static_cast<size_t>(difference.relation)])};
  if (difference.kind() == Kind::decode && difference.against() == Against::oracle) {
    words.expected_piece = difference.expected.datum.text;
    words.actual_piece = difference.actual.datum.text;
    // A report's texts have one space for each run of blanks.
    if (difference.offset > 0)
      words.column = plain(difference.expected.text.substr(0, difference.offset)).size();
  }

  std::vector<std::string> remarks;
  // A rule's name says more than the condition of one example.
  if (!finding.rule.empty()) {
    words.summary =
        fmt::format("{}{}: {}", finding.rule,
                    finding.feature.empty() ? "" : " (" + finding.feature + ")", words.summary);
  } else if (!clauses.empty() && clauses.size() <= kMaxClauses &&
             std::ranges::count(finding.condition, Clause::Test::some, &Clause::test) == 0) {
    remarks.push_back("when " + words.condition);
  }
  if (const size_t opcodes = finding.opcodes().size(); opcodes > 1)
    remarks.push_back(counted(opcodes, "opcode"));
  if (!remarks.empty()) words.summary += fmt::format(" ({})", fmt::join(remarks, "; "));
}

std::string_view differing_piece(const Finding& finding, const View& view) {
  const Wording& words = finding.words;
  if (view.text != words.expected && view.text != words.actual) return {};
  const auto reference =
      std::ranges::find_if(finding.views, [](const View& each) { return !each.text.empty(); });
  if (reference == finding.views.end()) return {};
  // The same word may stand elsewhere too, and a dialect may have more tokens or fewer before it.
  const ptrdiff_t place = std::ranges::count_if(tokenise(reference->text), [&](const Token& token) {
    return token.text.data() + 1 < reference->text.data() + words.column;
  });
  const std::string& piece =
      view.text == reference->text ? words.expected_piece : words.actual_piece;
  const std::vector<Token> tokens = tokenise(view.text);
  const Token* nearest = nullptr;
  const auto distance = [&](const Token* token) { return std::abs(token - tokens.data() - place); };
  for (const Token& token : tokens)
    if (token.text == piece && (nearest == nullptr || distance(&token) < distance(nearest)))
      nearest = &token;
  return nearest == nullptr ? std::string_view() : nearest->text;
}

void word_report(const Setup& setup, Report& report) {
  const Target& target = *setup.target;
  for (Finding& finding : report.findings) {
    word_finding(finding, report.participants);
    const Input& input = finding.input();
    if (input.text.empty() && input.bytes.size > 0)
      finding.words.diagram = format_diagram(target, input);
  }
  Prover prover(setup);
  parallel_for(setup.oracles.copies.size(), report.findings.size(),
               [&](size_t, size_t index) { prover.add_commands(report.findings[index]); });
  word_verdicts(report);
  report.notices = notices_of(report);
  const SpaceMap map(target.table);
  report.map_bits = map.bit_numbers();
  for (Report::RowLabel& label : report.labels)
    label.cells = map.cells_of(target.table.rows[target.table.row_index.find(label.name)]);
}

}  // namespace encfuzz
