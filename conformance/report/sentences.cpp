#include "conformance/report/sentences.h"

#include <algorithm>

#include "conformance/report/table_review_wording.h"
#include "oracle/item.h"
#include "tables/hex.h"
#include "tables/io/text.h"

namespace encfuzz {
namespace {

constexpr size_t kWholeText = 72;  // Beyond this, a title does not quote two texts in full.

// By its text, or else by its opcode and operands.
std::string shown(const Side& side) {
  if (!side.text.empty()) return plain(side.text);
  return side.operands.empty() ? side.opcode : side.opcode + " " + side.operands;
}

std::string by_opcode(const Side& side) {
  return side.opcode.empty() ? plain(side.text) : plain(side.opcode + " " + side.operands);
}

std::string with_text(const Side& side) {
  return by_opcode(side) + (side.text.empty() ? "" : " (" + code(side.text) + ")");
}

class Composer {
 public:
  Composer(const Finding& finding, const Participants& participants)
      : d_(finding.example().difference),
        expected_(d_.expected),
        actual_(d_.actual),
        // The side that is suspected goes first.
        mirrored_(finding.example().suspicion.blame == Blame::reference &&
                  d_.against() == Against::oracle),
        who_(name_for_reader(participants.oracles[d_.oracle])),
        hex_(to_hex(d_.input.without_lead())),
        text_(instruction_text(finding)),
        it_(text_.empty() ? d_.opcode : code(text_)) {
    if (d_.against() == Against::oracle)
      other_ = name_for_reader(participants.oracles[d_.counterpart]);
    if (d_.against() == Against::witness) other_ = participants.witnesses[d_.counterpart].name;
    if (d_.input.lead > 0)
      hex_ += fmt::format(" (in the block that {} opens)",
                          to_hex(Encoding::of(d_.input.bytes.word, d_.input.lead)));
  }

  Sentence compose() const {
    const Sort sort = d_.sort;
    if (sort == Sort::fewer_answers) return of_silence();
    if (sort <= Sort::list_past_class) return by_itself();
    if (sort <= Sort::table_operand) return against_table();
    if (sort <= Sort::length) return of_validity();
    if (sort <= Sort::punctuation) return of_text();
    if (sort <= Sort::memory) return of_effects();
    if (sort <= Sort::pseudo_registers) return of_descriptor();
    if (sort <= Sort::collision) return of_encoder();
    if (sort <= Sort::printed_text_refusal) return of_assembler();
    if (sort <= Sort::match_needs_less) return of_features();
    if (sort <= Sort::match_unchecked) return of_matcher();
    if (sort <= Sort::vector_text) return against_source();
    return of_table();
  }

 private:
  // The data of the two sides stand for them, unless `values` gives others.
  template <typename... Arguments>
  Sentence say(fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
    return {fmt::format(format, std::forward<Arguments>(arguments)...), want(), got()};
  }

  Sentence values(std::string expected, std::string actual, Sentence sentence) const {
    if (mirrored_) expected.swap(actual);
    return {std::move(sentence.title), std::move(expected), std::move(actual)};
  }

  std::string want() const { return plain(expected_.datum.text); }
  std::string got() const { return plain(actual_.datum.text); }
  std::string made() const { return to_hex(actual_.bytes); }
  std::string nth() const {
    return d_.place.operand < 0 ? "an operand" : fmt::format("operand {}", d_.place.operand + 1);
  }
  std::string all_of_it() const {
    const std::string text = plain(expected_.text);
    return d_.every_encoding ? fmt::format("every encoding of {}, such as ",
                                           text.empty() ? d_.opcode : code(cut(text, " ").first))
                             : "";
  }
  std::string switches() const {
    return d_.features.value_or("").empty() ? "no optional feature" : *d_.features;
  }

  Sentence of_silence() const {
    if (expected_.datum.is_number())
      return values(want() + " rows", got() + " rows",
                    say("{} answers `{}` for {} rows, where its baseline records {}", who_,
                        d_.place.name, got(), want()));
    return values("an instruction or a refusal", "not checked",
                  say("{} gives no answer for {}{}, though its older build does", who_, hex_,
                      text_.empty() ? "" : " (" + it_ + ")"));
  }

  Sentence of_death() const {
    constexpr std::array doing = {"decodes",
                                  "encodes",
                                  "prints",
                                  "assembles",
                                  "looks up the features of",
                                  "lists the effects of"};
    std::string what = it_;
    if (!d_.input.text.empty() && !expected_.text.empty()) what = code(expected_.text);
    if (text_.empty() && !hex_.empty())
      what = hex_ + (d_.opcode.empty() ? "" : ", which has the opcode bits of " + d_.opcode);
    if (d_.place.type == kCutShort)
      what = fmt::format("{}, which is {} cut short", hex_, d_.opcode);
    what += setting_phrase(d_.input.setting);
    return values(
        "an answer or a refusal", plain(d_.message),
        say("{} {} when it {} {}{}", who_, plain(d_.message), doing[d_.stage],
            what.empty() ? "an instruction" : what, d_.features ? " with " + switches() : ""));
  }

  Sentence by_itself() const {
    if (d_.sort == Sort::death) return of_death();
    if (d_.sort == Sort::no_text)
      return values(text_.empty() ? "a text" : text_, "an empty text",
                    say("{} decodes {} ({}), but prints an empty text", who_, hex_, it_));
    return values("refused", text_,
                  say("{} decodes {} as {}, whose list runs past the last register into {}; it "
                      "should refuse the bytes",
                      who_, hex_, it_, got()));
  }

  Sentence against_table() const {
    using enum Sort;
    const std::string ours = expected_.length == 0 ? "refused" : by_opcode(expected_);
    const auto both = [&](Sentence sentence) {
      return values(ours, actual_.length == 0 ? "refused" : by_opcode(actual_),
                    std::move(sentence));
    };
    switch (d_.sort) {
      case misgivings:
      case marked_invalid: {
        const char* status = d_.sort == misgivings ? "unpredictable" : "invalid";
        return values("valid", status,
                      say("{} marks {} ({}) as {}, but the table has it as a valid {}", who_, it_,
                          hex_, status, expected_.opcode));
      }
      case table_refusal:
        return both(say("{} refuses {}, which the table decodes as {}", who_, hex_, ours));
      case excluded_accepted:
        return both(say("{} decodes {} as {}, but the table's row {} excludes these bytes", who_,
                        hex_, it_, d_.opcode));
      case undescribed_accepted:
        return both(
            say("{} decodes {} as {}, for which the table has no encoding", who_, hex_, it_));
      case table_length:
        return say("{} reads {} for {}; the table's {} has {}", who_,
                   counted(actual_.length, "byte"), it_, expected_.opcode, want());
      case table_opcode:
        return both(
            say("{} decodes {} as {} ({}); the table has {}", who_, hex_, got(), it_, want()));
      case table_operand_count:
        return both(
            say("{} decodes {} operands for {}; the table has {}", who_, got(), it_, want()));
      default:
        return both(
            say("{} decodes {} of {} as {}; the table has {}", who_, nth(), it_, got(), want()));
    }
  }

  Sentence of_validity() const {
    using enum Sort;
    if (d_.sort == length) {
      const auto reading = [](const std::string& name, const Side& side) {
        return fmt::format("{} reads {}{}", name, counted(side.length, "byte"),
                           side.text.empty() ? "" : " as " + code(side.text));
      };
      const std::string first = reading(who_, actual_);
      const std::string second = reading(other_, expected_);
      return values(counted(expected_.length, "byte"), counted(actual_.length, "byte"),
                    say("{} from {}, where {}", mirrored_ ? second : first, hex_,
                        mirrored_ ? first : second));
    }
    const bool refuses = d_.sort == refusal;
    const std::string& refuser = refuses ? who_ : other_;
    const std::string& taker = refuses ? other_ : who_;
    Sentence sentence;
    if (d_.sort == assembled_acceptance) {
      sentence = say(
          "{}'s disassembler refuses {}, which its own assembler makes from {}; {} decodes it so",
          refuser, hex_, it_, taker);
    } else if (refuses != mirrored_) {
      sentence =
          say("{} refuses {}{}, which {} decodes as {}", refuser, all_of_it(), hex_, taker, it_);
    } else {
      sentence = say("{} decodes {} as {}{}; {} refuses these bytes", taker, hex_,
                     it_.empty() ? "an instruction" : it_,
                     d_.sort == misread_acceptance ? ", whose encoding is " + made() : "", refuser);
    }
    return values(refuses ? text_ : "refused", refuses ? "refused" : text_, std::move(sentence));
  }

  Sentence of_text() const {
    const Side& wrong = mirrored_ ? expected_ : actual_;
    const Side& right = mirrored_ ? actual_ : expected_;
    const std::string& first = mirrored_ ? other_ : who_;
    const std::string& second = mirrored_ ? who_ : other_;
    const auto both = [&](Sentence sentence) {
      return values(plain(expected_.text), plain(actual_.text), std::move(sentence));
    };
    if (d_.sort != Sort::operand && (d_.sort != Sort::mnemonic || wrong.text.size() <= kWholeText))
      return both(say("{} prints {} where {} prints {}", first, code(wrong.text), second,
                      code(right.text)));
    return both(say("{} prints {} for {} in {}, which {} prints as {}", first,
                    code(wrong.datum.text), code(right.datum.text), code(wrong.text), second,
                    code(right.text)));
  }

  Sentence of_effects() const {
    const std::string descriptor = other_ + "'s descriptor";
    const std::string& first = mirrored_ ? descriptor : who_;
    const std::string& second = mirrored_ ? who_ : descriptor;
    const std::string one = mirrored_ ? want() : got();
    const std::string two = mirrored_ ? got() : want();
    if (d_.sort == Sort::flow)
      return values(want(), got(),
                    say("{} classes {} as {}, but {} as {}", first, it_, one, second, two));
    if (d_.sort == Sort::memory)
      return values(
          "memory " + want(), "memory " + got(),
          say("{} has memory as {} by {}, but {} has it as {}", first, one, it_, second, two));
    const std::string name = d_.relation == Relation::extra ? got() : want();
    if (d_.sort == Sort::no_access)
      return values(name + " accessed", "no access to " + name,
                    say("{} lists no access to {}, although it is an operand of {}; {} has it",
                        who_, name, it_, descriptor));
    const char* access = d_.sort == Sort::write ? "written" : "read";
    if (d_.relation == Relation::swapped) {
      const char* opposite = d_.sort == Sort::write ? "read" : "written";
      return values(name + " " + access, name + " " + opposite,
                    say("{} lists {} as only {} by {}, but {} as only {}", first, name,
                        mirrored_ ? access : opposite, it_, second, mirrored_ ? opposite : access));
    }
    const bool missing = d_.relation == Relation::missing;
    const std::string listed = name + " " + access;
    const std::string unlisted = name + " not " + access;
    if (missing && d_.place.type == "implied register")
      return values(
          listed, unlisted,
          say("{} does not list {} as {} by {}, although it is", who_, name, access, it_));
    return values(
        missing ? listed : unlisted, missing ? unlisted : listed,
        missing != mirrored_
            ? say("{} does not list {} as {} by {}, but {} does", first, name, access, it_, second)
            : say("{} lists {} as {} by {}, but {} does not", first, name, access, it_, second));
  }

  Sentence of_property(const std::string& opcode, const std::string& property,
                       const std::string& other) const {
    if (got() == "clear")
      return say("{}'s descriptor of {} lacks the flag {}, which {} has", who_, opcode,
                 code(property), other);
    if (got() == "set")
      return say("{}'s descriptor of {} has the flag {}, which {} lacks", who_, opcode,
                 code(property), other);
    return say("{}'s descriptor of {} has {} as its {}, but {} has {}", who_, opcode, code(got()),
               plain(property), other, code(want()));
  }

  Sentence of_descriptor() const {
    using enum Sort;
    switch (d_.sort) {
      case declared_count:
        return say("{} decodes {} operands for {}, but its descriptor of {} declares {}", who_,
                   got(), it_, d_.opcode, want());
      case declared_size:
        return values(got(), want(),
                      say("{}'s descriptor of {} gives a size of {}, but {} takes {}", who_,
                          d_.opcode, counted(expected_.datum.number, "byte"),
                          text_.empty() ? "its encoding" : it_, got()));
      case declared_class:
        return say("{} decodes {} as {} of {}, but its descriptor of {} allows only the class {}",
                   who_, got(), nth(), it_, d_.opcode, want());
      case declared_type:
        return say("{} decodes {} as {} of {}, but its descriptor of {} declares {}", who_, got(),
                   nth(), it_, d_.opcode,
                   actual_.datum.is_number() ? "a register" : "an immediate");
      case declared_tie:
        return say("{} decodes {} as {} of {}, but its descriptor of {} ties that to {}", who_,
                   got(), nth(), it_, d_.opcode, want());
      case no_such_opcode:
        return values(d_.opcode, "no such opcode",
                      say("{} has no opcode {}, which the table has", who_, d_.opcode));
      case row_property:
        return of_property(d_.opcode, d_.place.name, "the table");
      default:
        return of_property(actual_.opcode, actual_.operands, "its pseudo " + expected_.opcode);
    }
  }

  // Of a round trip that ends in another instruction.
  std::string outcome() const {
    if (actual_.length == 0) return fmt::format("{}, which it cannot decode", made());
    if (plain(actual_.text) != text_)
      return fmt::format("{}, which is {}", made(), code(actual_.text));
    if (!actual_.opcode.empty())
      return fmt::format("{}, which has the same text but the opcode {} for {}", made(), got(),
                         want());
    return fmt::format("{}, which has the same text but {} for {} as {}", made(), got(), want(),
                       d_.place.operand < 0 ? "its number of operands" : nth());
  }

  Sentence of_encoder() const {
    using enum Sort;
    const auto both = [&](Sentence sentence) {
      return values(hex_, actual_.bytes.size == 0 ? "refused" : made(), std::move(sentence));
    };
    const std::string again =
        fmt::format("{} decodes {} as {}, but encodes that as", who_, hex_, it_);
    switch (d_.sort) {
      case unencodable:
        return both(say("{} decodes {} as {}, but cannot encode it again", who_, hex_, it_));
      case reencoded_length:
        return both(say("{} {}, of which it decodes only {}", again, made(),
                        counted(expected_.datum.number, "byte")));
      case reencoded_unpredictable:
        return both(say("{} {}, which it holds unpredictable", again, made()));
      case lost_bits:
        return both(say("{} {}, which the table reads with other operands", again, made()));
      case table_encoding:
        return values(to_hex(expected_.bytes), made(),
                      say("{} encodes {} as {}; the table encodes the same operands as {}", who_,
                          it_, made(), to_hex(expected_.bytes)));
      case second_encoding:
        return both(say("{} decodes both {} and {} as {}", who_, hex_, made(), it_));
      case table_unencodable:
        return both(say("{} cannot encode {}, which the table encodes as {}", who_,
                        with_text(expected_), hex_));
      case table_reencoded:
      case collision:
        if (d_.counterpart != kNone)
          return both(say("{} encodes {} as {}, which is {}; it should be {}", who_,
                          with_text(expected_), made(),
                          actual_.text.empty() ? "no instruction" : code(actual_.text), hex_));
        return both(say("{} encodes {} as {}, which the table decodes as {}", who_,
                        by_opcode(expected_), made(),
                        actual_.length == 0 ? "nothing" : by_opcode(actual_)));
      default:
        return both(say("{} {}", again, outcome()));
    }
  }

  Sentence of_assembler() const {
    using enum Sort;
    const std::string refusal_words = "refused: " + plain(d_.message);
    if (d_.sort == own_text_refusal)
      return values(hex_, refusal_words,
                    say("{} decodes {} as {}, but its assembler refuses that text{} ({})", who_,
                        hex_, it_, got().empty() ? "" : " at " + code(got()), plain(d_.message)));
    if (d_.sort == printed_text_refusal)
      return values("accepted", refusal_words,
                    say("{} refuses {}, which {} prints for {} ({})", who_, it_, other_, d_.opcode,
                        plain(d_.message)));
    if (d_.sort == changed_number && d_.allowance == Allowance::warned)
      return values("refused, or " + text_, shown(actual_),
                    say("{} assembles {} as {}, with a warning ({})", who_, it_, code(actual_.text),
                        plain(d_.message)));
    if (d_.sort == changed_number)
      return values(
          "refused, or " + text_, shown(actual_),
          say("{} silently assembles {} as {}; it should refuse {}, which it cannot encode", who_,
              it_, code(actual_.text), want()));
    return values(hex_, made(),
                  say("{} prints {} as {}, but assembles that to {}", who_, hex_, it_, outcome()));
  }

  Sentence of_features() const {
    using enum Sort;
    const std::string& feature = d_.place.type;
    const auto taken = [&](Sentence sentence) {
      return values("refused without " + feature, "accepted with " + switches(),
                    std::move(sentence));
    };
    const auto refused = [&](Sentence sentence) {
      return values("accepted with " + switches(), "refused", std::move(sentence));
    };
    switch (d_.sort) {
      case decoder_needs_more:
        return refused(
            say("{} does not decode {} with {}, which is all that the table's row {} needs", who_,
                it_, switches(), d_.opcode));
      case decoder_needs_less:
        return taken(say("{} decodes {} without the feature {}, which the table's row {} needs",
                         who_, it_, feature, d_.opcode));
      case assembler_needs_more:
        return refused(say("{} decodes {} with {}, but its assembler then refuses it ({})", who_,
                           it_, switches(), plain(d_.message)));
      case assembler_needs_less:
        return taken(say("{} assembles {} without the feature {}, which its decoder needs for it",
                         who_, it_, feature));
      case match_needs_more:
        return refused(
            say("{} does not assemble {} to {} with {}, which is all that its matcher row needs",
                who_, it_, d_.opcode, switches()));
      default:
        return taken(
            say("{} assembles {} without the feature {}, which the matcher row of {} needs", who_,
                it_, feature, d_.opcode));
    }
  }

  Sentence of_matcher() const {
    if (d_.sort == Sort::match_opcode)
      return say("{} assembles {} to {}; the matcher row has {}", who_, it_, got(), want());
    if (d_.sort == Sort::match_unchecked)
      return values("checked", "not checked",
                    say("{} is not checked on the matcher row of {} for {}{}", who_, it_, d_.opcode,
                        d_.place.name.empty() ? "" : ", which needs " + d_.place.name));
    return values(d_.opcode, "refused: " + plain(d_.message),
                  say("{} refuses {} ({}), which the matcher row of {} allows", who_, it_,
                      plain(d_.message), d_.opcode));
  }

  Sentence against_source() const {
    using enum Sort;
    const std::string theirs = expected_.text.empty()
                                   ? expected_.opcode
                                   : fmt::format("{} ({})", code(expected_.text), expected_.opcode);
    const auto both = [&](Sentence sentence) {
      return values(shown(expected_).empty() ? "refused" : shown(expected_),
                    actual_.length == 0 ? "refused" : shown(actual_), std::move(sentence));
    };
    switch (d_.sort) {
      case witness_refusal:
        return both(
            say("{} refuses {}{}, which {} has as {}", who_, all_of_it(), hex_, other_, theirs));
      case witness_acceptance:
        return both(
            say("{} decodes {} as {}, but {} has no such encoding", who_, hex_, it_, other_));
      case witness_length:
        return say("{} reads {} for {}; {} has {} for {}", who_, counted(actual_.length, "byte"),
                   it_, other_, want(), theirs);
      case witness_mnemonic:
        return both(say("{} decodes {} as {}; {} has {}", who_, hex_, it_, other_, theirs));
      case witness_operand:
        return values(want(), text_,
                      say("{} decodes {} as {}; {} has {} in the field {}", who_, hex_, it_, other_,
                          want(), d_.place.type));
      case misplaced_field:
        return values(fmt::format("{} in {}", d_.place.type, bits_named(want())), got(),
                      say("{} has {} in {} of {}, but {} reads those bits as {} in {}", other_,
                          d_.place.type, bits_named(want()), theirs, who_, got(), it_));
      case ignored_field:
        return values(bits_named(want()) + " decoded", "ignored",
                      say("{} ignores {} of {}, which {} has as the field {}", who_,
                          bits_named(want()), theirs, other_, d_.place.type));
      case vector_refusal:
        return values(text_.empty() ? "valid" : text_, "refused",
                      say("{} refuses {}, which {} holds valid", who_, hex_, d_.source));
      default:
        return both(say("{} decodes {} as {}; {} expects {}", who_, hex_, code(actual_.text),
                        d_.source, code(expected_.text)));
    }
  }

  Sentence of_table() const {
    const std::string row = fmt::format("The table's {} ({})", plain(d_.opcode), d_.source);
    const std::string twin = fmt::format("{} ({})", expected_.opcode, want());
    if (d_.sort == Sort::overlap)
      return values("one row", d_.opcode + " and " + expected_.opcode,
                    say("{} and {} both accept {}{}", row, twin, hex_,
                        d_.place.type.empty() ? "; add a guard, or mark one as fallback" : ""));
    if (d_.sort == Sort::repeated_match)
      return values("one row", d_.opcode + " and " + expected_.opcode,
                    say("{} has the syntax and the features of the earlier {}", row, twin));
    if (d_.sort == Sort::empty_form)
      return values(
          "an encoding", "none",
          say("{} has a form with no encoding: its fixed bits, types and guards exclude each other",
              row));
    return values("a sound descriptor", d_.place.name, say("{} {}", row, flaw_of(d_)));
  }

  const Difference& d_;
  const Side& expected_;
  const Side& actual_;
  bool mirrored_;
  std::string who_;
  std::string other_;
  std::string hex_;
  std::string text_;
  std::string it_;  // The instruction, by its text or else its opcode.
};

}  // namespace

std::string instruction_text(const Finding& finding) {
  const Difference& difference = finding.example().difference;
  const bool named_by_source = difference.against() == Against::witness;
  for (const std::string* text :
       {&difference.own_text(), &difference.actual.text, &difference.expected.text})
    if (!trim(*text).empty() && (!named_by_source || text != &difference.expected.text))
      return plain(*text);
  const auto view =
      std::ranges::find_if(finding.views, [](const View& each) { return !each.text.empty(); });
  return view == finding.views.end() ? "" : view->text;
}

Sentence sentence_of(const Finding& finding, const Participants& participants) {
  const Difference& difference = finding.example().difference;
  if (is_of_execution(difference.sort))
    return sentence_of_execution(finding.example(), participants);
  if (is_of_row(difference.sort)) return sentence_of_row(difference, participants);
  if (is_of_line(difference.sort)) return sentence_of_line(difference, participants);
  if (difference.sort >= Sort::unmarked)
    return sentence_of_further_answer(difference, participants);
  return Composer(finding, participants).compose();
}

}  // namespace encfuzz
