#include "conformance/checks/peer_check.h"

#include "conformance/checks/checks.h"

namespace encfuzz {
namespace {

constexpr size_t kUsualDetail = 120;

class PeerCheck {
 public:
  PeerCheck(Batch& batch, size_t party, TextComparer& comparer)
      : batch_(batch), party_(party), reference_(batch.panel.reference), comparer_(comparer) {}

  void run() {
    // Where tokens do not settle it, the reference's assembler reads the party's text.
    Oracle& judge = batch_.oracle(reference_);
    Questions lines(judge, kEncodedLane);
    for (size_t i = 0; i < batch_.cases.size(); ++i)
      if (needs_assembler(i))
        ask_assemble(lines.add(i),
                     statement_of(batch_, reference_, i,
                                  is_decoded(expected(i)) ? std::string_view(comparer_.respelled())
                                                          : theirs(i).text));

    Questions decodes(judge, kRedecodedLane);
    lines.ask(ENCFUZZ_ASSEMBLE, [&](size_t i, const Item& line) {
      const unsigned lead = batch_.cases[i].input.lead;
      if (line.status == ENCFUZZ_CRASHED) {
        leave_unchecked(i, is_decoded(expected(i)) ? Kind::decode : Kind::validity);
      } else if (!is_decoded(expected(i))) {
        report_acceptance(i, line);
      } else if (!is_valid(line) || line.size <= lead) {
        report_text(i);
      } else if (bytes_of(line) != batch_.consumed(reference_, i) &&
                 bytes_of(line) != batch_.controls[i]) {
        ask_decode(decodes.add(i), bytes_of(line), ENCFUZZ_WANT_TEXT, lead);
      }
    });
    decodes.ask(ENCFUZZ_DECODE, [&](size_t i, const Item& again) {
      if (again.status == ENCFUZZ_CRASHED) {
        leave_unchecked(i, Kind::decode);
      } else if (!is_decoded(again) ||
                 !comparer_.same_in_reference(expected(i).text, again.text, opcode(i))) {
        report_text(i);
      }
    });
  }

 private:
  const Item& expected(size_t i) const { return batch_.decoded(reference_, i); }
  const Item& theirs(size_t i) const { return batch_.decoded(party_, i); }

  const std::string& opcode(size_t i) const {
    return batch_.party(reference_).description.rows[expected(i).opcode].name;
  }

  bool same_text(size_t i) {
    return comparer_.equal(expected(i).text, theirs(i).text, opcode(i), expected(i).length);
  }

  void ran(size_t i, Kind kind) {
    batch_.ran(i, party_, kind);
    batch_.ran(i, reference_, kind);
  }

  // The reference died on the question that would have settled it.
  void leave_unchecked(size_t i, Kind kind) {
    batch_.checked_by[party_][i] &= ~bit_of(kind);
    batch_.checked[i] &= ~bit_of(kind);
  }

  bool needs_assembler(size_t i) {
    if (!is_answered(expected(i)) || !is_answered(theirs(i))) return false;
    ran(i, Kind::validity);
    if (!is_decoded(expected(i))) return is_valid(theirs(i));
    if (!is_decoded(theirs(i))) {
      report(i, Kind::validity, Grade::medium, "", "refuses an instruction");
      return false;
    }
    ran(i, Kind::length);
    if (expected(i).length != theirs(i).length) {
      report(i, Kind::length, Grade::high, "",
             theirs(i).length < expected(i).length ? "reads fewer bytes" : "reads more bytes");
      return false;
    }
    if (batch_.scope == Scope::lengths || !has_text(theirs(i)) || !has_text(expected(i)))
      return false;
    ran(i, Kind::decode);
    return !same_text(i);
  }

  void report_text(size_t i) {
    same_text(i);
    auto [operand, shape] = comparer_.difference();
    report(i, Kind::decode, Grade::high, std::move(operand), std::move(shape));
  }

  void report_acceptance(size_t i, const Item& line) {
    Mismatch mismatch =
        describe(i, Kind::validity, Grade::medium, "", "accepts bytes that are refused");
    if (is_valid(line) && bytes_of(line) == batch_.consumed(party_, i)) {
      mismatch.shape = "accepts bytes that the reference assembles but does not decode";
      mismatch.blame = Blame::reference;
      mismatch.evidence = "the reference's own assembler makes these bytes of that text";
    } else if (is_valid(line)) {
      mismatch.shape = "takes refused bytes for an instruction that has another encoding";
      mismatch.blame = Blame::party;
      mismatch.evidence = "its text assembles to other bytes";
    }
    batch_.report(i, std::move(mismatch));
  }

  Mismatch describe(size_t i, Kind kind, Grade grade, std::string operand,
                    std::string shape) const {
    std::string detail;
    detail.reserve(kUsualDetail);
    const auto add_view = [&](const Item& item) {
      detail += is_decoded(item) ? in_quotes(item.text) : "nothing";
      if (is_decoded(item) && kind == Kind::length)
        detail += fmt::format(" ({} bytes)", item.length);
    };
    add_view(theirs(i));
    detail.append("; ").append(batch_.party(reference_).label).append(" has ");
    add_view(expected(i));
    return {.kind = kind,
            .grade = grade,
            .party = party_,
            .stage = "decode",
            .operand = std::move(operand),
            .shape = std::move(shape),
            .detail = std::move(detail),
            .blame = Blame::party_and_reference,
            .evidence = "nothing singles out either"};
  }

  void report(size_t i, Kind kind, Grade grade, std::string operand, std::string shape) {
    Mismatch mismatch = describe(i, kind, grade, std::move(operand), std::move(shape));
    // A decoder may refuse an unpredictable encoding, but one that takes it must read it rightly.
    // Text that calls itself invalid is no measure for another's.
    if (!is_valid(expected(i)) && !batch_.ours[i].valid() &&
        (kind == Kind::validity || expected(i).status == ENCFUZZ_MARKED_INVALID)) {
      mismatch.grade = Grade::unpredictable;
      mismatch.operand.clear();
      mismatch.shape = "differs on an encoding that the reference holds unpredictable";
    } else if (batch_.controls[i] == batch_.consumed(reference_, i)) {
      mismatch.blame = Blame::party;
      mismatch.evidence = "only the reference's text assembles back to these bytes";
    }
    batch_.report(i, std::move(mismatch));
  }

  Batch& batch_;
  size_t party_;
  size_t reference_;
  TextComparer& comparer_;
};

}  // namespace

void check_against_reference(Batch& batch, size_t party, TextComparer& comparer) {
  PeerCheck(batch, party, comparer).run();
}

}  // namespace encfuzz
