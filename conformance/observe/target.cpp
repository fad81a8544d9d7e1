#include "conformance/observe/target.h"

#include <algorithm>

#include "conformance/observe/branch_targets.h"
#include "tables/definition.h"
#include "tables/format/table_reader.h"
#include "tables/import/import.h"
#include "tables/io/file.h"
#include "tables/io/text.h"
#include "tables/operand_sets.h"
#include "tables/scheme.h"

namespace encfuzz {
namespace {

Result<> read_omissions(const std::filesystem::path& folder, Target& target) {
  const std::filesystem::path path = folder / "omitted.tsv";
  if (!path_exists(path)) return {};
  ENCFUZZ_TRY(text, read_text_file(path));
  target.lists_omissions = true;
  for (const std::string_view line : split(text, "\n")) {
    const std::string_view name = line.substr(0, line.find_first_of(" \t"));
    if (name.contains('*')) target.omitted_globs.emplace_back(name);
    target.omitted_opcodes.emplace(name);
  }
  return {};
}

std::vector<std::string> find_extensions(const Target& target, RowId row) {
  const Table& table = target.table;
  std::vector<std::string> names = table.rows[row].features;
  const std::string parts = table.scheme == nullptr || table.rows[row].forms.empty()
                                ? ""
                                : " " + table.scheme->describe(target.plain_encoding(row)) + " ";
  for (const Profile::Extension& extension : target.profile.extensions)
    if (matches_any_glob(extension.opcodes, table.rows[row].name) ||
        matches_any_glob(extension.encodings, parts))
      names.push_back(extension.name);
  return names;
}

}  // namespace

bool is_earlier_release(std::string_view version, std::string_view other) {
  const auto major = parse_integer(cut(version, ".").first);
  return major && major < parse_integer(cut(other, ".").first);
}

bool names_feature(std::span<const std::string> globs, const std::string& feature) {
  return std::ranges::any_of(globs, [&](const std::string& glob) {
    return matches_glob(lower_case(glob), lower_case(feature));
  });
}

Result<std::unique_ptr<const Target>> Target::load(const Installation& installation,
                                                   std::string_view name,
                                                   const TargetChoice& choice) {
  const std::filesystem::path& table_file = choice.table;
  ENCFUZZ_TRY(profile, installation.profile(name));
  profile.add_features(choice.features);
  ENCFUZZ_TRY(table, !table_file.empty() ? import_table_for(table_file, profile)
                     : choice.additions.empty()
                         ? read_target_table(profile)
                         : parse_table({"the table's additions", choice.additions}));
  for (const Match& match : table.matches)
    table.add_row({.name = match.opcode, .line = match.line});
  if (table.rows.empty())
    return bad_input("{}: the table has no rows, so there is nothing to compare",
                     (table_file.empty() ? profile.folder / "table.tbl" : table_file).string());
  // An emitter's fields are not operands, and it is the descriptors that such a folder is for.
  if (table.origin_version == kEmitter) {
    for (Row& row : table.rows) row.forms.clear();
    table.layouts.clear();
  }
  auto target = std::make_unique<Target>(std::move(profile), std::move(table));
  const std::string parent = target->profile.parent();
  target->is_feature_set = !parent.empty() && table_file.empty();
  target->has_additions = !choice.additions.empty();
  const auto is_unwanted = [&](const std::string& name) {
    return names_feature(choice.without, name);
  };
  if (target->is_feature_set || !choice.without.empty())
    for (size_t row = 0; row < target->table.rows.size(); ++row)
      target->left_out.push_back(target->is_parents(row) ||
                                 std::ranges::any_of(target->extensions_of(row), is_unwanted));
  if (table_file.empty()) {
    const std::filesystem::path& folder = target->profile.folder;
    ENCFUZZ_CHECK(read_omissions(folder, *target));
    if (!parent.empty()) ENCFUZZ_CHECK(read_omissions(folder.parent_path() / parent, *target));
    return target;
  }
  target->is_own = false;
  target->table_name += " " + table_file.filename().string();
  const bool may_be_whole = !target->table.matches.empty() || target->table.shows_early_clobber;
  if (!may_be_whole && target->has_encodings) return target;
  ENCFUZZ_TRY(own, load(installation, name));
  if (may_be_whole) target->foreign = own->foreign_rows(target->table);
  if (target->table.matches.empty() && target->has_encodings) return target;
  for (RowId id = 0; id < own->table.rows.size(); ++id) {
    const Row& row = own->table.rows[id];
    target->own_features.insert(row.features.begin(), row.features.end());
    if (!row.forms.empty()) target->own_encodings.emplace(row.name, own->plain_encoding(id));
  }
  return target;
}

Target::Target(Profile its_profile, Table its_table)
    : profile(std::move(its_profile)),
      table(std::move(its_table)),
      decoder(table),
      encoder(decoder),
      generator(decoder),
      generations(profile, table),
      max_length(std::max<unsigned>(profile.max_length, table.max_length())),
      has_encodings(!table.layouts.empty()),
      matches_of_row(table.rows.size()) {
  for (const Match& match : table.matches)
    if (const RowId row = table.row_index.find(match.opcode); row != kNoRow)
      matches_of_row[row].push_back(&match);
  for (const Row& row : table.rows) {
    opens_block.push_back(matches_any_glob(profile.block_opcodes, row.name));
    relatives.push_back(relative_of(profile.relatives, table, row));
    const Profile::Relative* label = relative_of(profile.assembly.labels, table, row);
    labelled.push_back(label != nullptr ? label : relatives.back());
  }
}

bool Target::may_precede(const Encoding& bytes) const {
  const Instruction first = decoder.decode(bytes);
  return first.valid() && first.length == bytes.size && !opens_block[first.row];
}

RowId Target::row_cut_to(const Encoding& bytes) const {
  if (bytes.size == 0 || bytes.size >= max_length) return kNoRow;
  const Instruction padded = decoder.decode(Encoding::of(bytes.word, max_length));
  return padded.valid() && padded.length > bytes.size ? padded.row : kNoRow;
}

bool Target::omits(const std::string& opcode) const {
  return omitted_opcodes.contains(opcode) || matches_any_glob(omitted_globs, opcode);
}

std::vector<std::string> Target::unknown_opcodes(const Table& description) const {
  std::vector<std::string> names;
  for (const Row& row : description.rows)
    if (!row.has(Flag::pseudo) && table.row_index.find(row.name) == kNoRow && !omits(row.name))
      names.push_back(row.name);
  return names;
}

std::vector<bool> Target::foreign_rows(const Table& whole) const {
  std::vector<bool> rows;
  size_t shared = 0;
  for (const Row& row : whole.rows) {
    const bool is_own = table.row_index.find(row.name) != kNoRow;
    shared += is_own ? 1 : 0;
    rows.push_back(!is_own && !row.has(Flag::pseudo) && omits(row.name));
  }
  if (shared * 2 < table.rows.size()) rows.clear();
  return rows;
}

Input Target::input_of(const Encoding& bytes) const {
  if (profile.block_opcodes.empty()) return {.bytes = bytes};
  const Instruction first = decoder.decode(bytes);
  const bool lead = first.valid() && opens_block[first.row] && bytes.size > first.length;
  return {lead ? first.length : uint8_t{0}, bytes, {}};
}

Instruction Target::decode_as(RowId row, const Encoding& bytes) const {
  // A scheme's rows never share an encoding.
  if (table.scheme != nullptr) return decoder.decode(bytes);
  Instruction instruction{.row = row};
  for (; row != kNoRow && instruction.form < table.rows[row].forms.size(); ++instruction.form) {
    const Form& form = table.form_of(instruction);
    if ((bytes.word & form.mask) != form.value) continue;
    instruction.length =
        table.read_operands(table.layout_of(form), bytes.word, instruction.operands);
    if (instruction.length > 0 && instruction.length <= bytes.size) return instruction;
  }
  return decoder.decode(bytes);
}

const std::vector<std::string>& Target::extensions_of(RowId row) const {
  std::call_once(has_extensions_, [&] {
    extensions_.reserve(table.rows.size());
    for (RowId id = 0; id < table.rows.size(); ++id)
      extensions_.push_back(find_extensions(*this, id));
  });
  return extensions_[row];
}

uint8_t Target::edition_of(RowId row) const {
  if (is_feature_set) return profile.edition;
  const auto is_later = [&](const std::string& name) {
    return matches_any_glob(profile.edition_features, name);
  };
  return row != kNoRow && std::ranges::any_of(table.rows[row].features, is_later) ? profile.edition
                                                                                  : 1;
}

bool Target::holds(const Instruction& instruction, const Encoding& bytes) const {
  const Instruction again = decode_as(instruction.row, bytes);
  return again.valid() && again.length == bytes.size &&
         are_encoded_alike(instruction.operands, again.operands);
}

const FormIndex& Target::forms() const {
  std::call_once(indexed_, [&] { forms_ = std::make_unique<FormIndex>(table); });
  return *forms_;
}

std::pair<RowId, const Form*> Target::nearest_form(const Word& bytes, RowId hint) const {
  const std::optional<Word> word = table.unpack(Encoding::of(bytes, kMaxBytes));
  if (!word) return {kNoRow, nullptr};
  std::pair<RowId, const Form*> nearest{kNoRow, nullptr};
  unsigned best = 0;
  RowId last = kNoRow;
  for (const auto& [row, index] : forms().allowing(*word)) {
    if (std::exchange(last, row) == row) continue;
    const Form& form = table.rows[row].forms[index];
    const unsigned score = (form.mask.count() * 2) + (row == hint ? 2 : 1);
    if (score > best) nearest = {row, &form};
    best = std::max(best, score);
  }
  return nearest;
}

bool Target::alike(const Form& form, const Encoding& a, const Encoding& b) const {
  const std::optional<Word> first = table.unpack(a);
  const std::optional<Word> second = table.unpack(b);
  return a.size == b.size && first && second &&
         !((*first ^ *second) & ~table.ignored_bits(form)).any();
}

Encoding Target::transplant(const Encoding& bytes, const Form& form) const {
  return table.pack(table.unpack(bytes).value_or(Word{}).with(form.mask, form.value), bytes.size);
}

}  // namespace encfuzz
