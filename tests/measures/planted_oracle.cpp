// A plugin that wraps one of the build's own, and goes wrong as ENCFUZZ_PLANTED says.
//
// That variable holds faults between semicolons, each `MASK VALUE ACTION [ARGUMENT...]`. A fault
// strikes the decodes whose first eight bytes, as a little-endian number, have VALUE under MASK.
//
//   flip BITS                   decodes the input with these bits flipped
//   swap BIT BIT...             decodes it with each pair of bits exchanged
//   refuse | length N           refuses it, or adds N to its length
//   operand I AND TIMES PLUS    changes operand I
//   flow BITS | unread | write R   flips effect bits, drops the last read, or adds a write
//   describe ROW WORD           adds a word to a row of the description
//   soft | pass | mute | opcode N   answers with a soft failure, not checked, no text, or opcode N
//   digit | unwrite             changes the last digit of the operands, or drops the last write
//   replace OLD NEW | upper     changes each OLD in the text, or its case
//   fact KEY PLUS | unfact KEY  adds to the detail's first fact of that encfuzz_key, or drops it
//   low-address BITS            decodes it at the address's low bits
//   unsteady OLD NEW            as replace, but only after another instruction
//   in-syntax OLD NEW           as replace, but only in a syntax that the plugin has an option for
//   overread                    decodes it as if zeros followed the bytes
//   crash | abort | exit | hang | nonsense | silence
//   crash-after                 crashes once it has answered
//   crash-printing | crash-assembling WORD   on every `print`, or on each line that has the word
//   refuse-assembling WORD      refuses each line that has the word
//   misencode                   flips a bit of each encoding
//   rename ROW NAME             gives a row of the description another name
//   assembling FLAW             gives the assembler a flaw of planted_assembler.h
//   only-assemble               hides every other ability, and the description
//
// `every N`, `share N` or `once FOLDER` before an action limits it to each Nth decode of a process,
// to one instruction in N by a hash of its bytes, or to the decode that makes the folder.
//
// A copy of the plugin takes its faults from the file beside it with `.faults` after its name, if
// there is one. So two builds can differ in one run.
#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "oracle/encfuzz_oracle.h"
#include "tests/measures/planted_assembler.h"

namespace {

struct Fault {
  uint64_t mask = 0;
  uint64_t value = 0;
  uint64_t period = 1;
  uint64_t share = 1;
  std::string marker;
  std::string action;
  std::vector<std::string> words;

  uint64_t number(size_t i) const { return std::stoull(words.at(i), nullptr, 0); }
};

std::filesystem::path own_path() {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&own_path), &self);
  return self.dli_fname;
}

const std::vector<Fault>& faults() {
  static const std::vector<Fault> all = [] {
    std::vector<Fault> parsed;
    const char* text = std::getenv("ENCFUZZ_PLANTED");
    std::istringstream variable(text != nullptr ? text : "");
    std::ifstream file(own_path() += ".faults");
    std::istream& list = file ? static_cast<std::istream&>(file) : variable;
    for (std::string line; std::getline(list, line, ';');) {
      std::istringstream words(line);
      Fault& fault = parsed.emplace_back();
      words >> std::hex >> fault.mask >> fault.value >> fault.action;
      if (fault.action == "every") words >> std::dec >> fault.period >> fault.action;
      if (fault.action == "share") words >> std::dec >> fault.share >> fault.action;
      if (fault.action == "once") words >> fault.marker >> fault.action;
      for (std::string word; words >> word;) fault.words.push_back(word);
    }
    return parsed;
  }();
  return all;
}

void* inner_symbol(const char* name) {
  static void* library = [] {
    const char* folder = std::getenv("ENCFUZZ_INNER");  // For a copy of this plugin.
    const auto beside = own_path().parent_path() / "../oracles";
    const auto path = (folder != nullptr ? folder : beside) / INNER;
    return dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  }();
  if (library == nullptr) std::abort();
  return dlsym(library, name);
}

const encfuzz_oracle& inner() {
  static const encfuzz_oracle* oracle =
      reinterpret_cast<decltype(&encfuzz_oracle_v1)>(inner_symbol("encfuzz_oracle_v1"))();
  return *oracle;
}

uint64_t before_decoding(const Fault& fault, uint64_t word) {
  if (fault.action == "crash") std::raise(SIGSEGV);
  if (fault.action == "abort") std::abort();
  if (fault.action == "exit") _exit(0);
  while (fault.action == "hang") pause();
  if (fault.action == "flip") return word ^ fault.number(0);
  for (size_t i = 0; fault.action == "swap" && i + 1 < fault.words.size(); i += 2)
    if ((((word >> fault.number(i)) ^ (word >> fault.number(i + 1))) & 1) != 0)
      word ^= (uint64_t{1} << fault.number(i)) | (uint64_t{1} << fault.number(i + 1));
  return word;
}

bool is_in_share(const Fault& fault, const encfuzz_item& item) {
  uint64_t hash = 0;
  for (size_t i = 0; i < item.length; ++i)
    hash = (hash ^ (hash >> 29) ^ item.bytes[i]) * 0x9e3779b97f4a7c15 + 1;
  return fault.share == 1 || (item.length > 0 && (hash >> 32) % fault.share == 0);
}

bool& has_other_syntax() {
  static bool has = false;
  return has;
}

void change_text(const Fault& fault, encfuzz_item& item) {
  std::string text = item.text;
  if (fault.action == "upper")
    std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::toupper(c); });
  if (fault.action == "replace" || fault.action == "unsteady" ||
      (fault.action == "in-syntax" && has_other_syntax()))
    for (size_t at = 0; (at = text.find(fault.words.at(0), at)) != std::string::npos;
         at += fault.words.at(1).size())
      text.replace(at, fault.words[0].size(), fault.words.at(1));
  // The 0 of 0x is no digit of the number.
  for (size_t at = text.size(), first = text.find_first_of(" \t", 1);
       fault.action == "digit" && at-- > first && first != std::string::npos;) {
    if (std::isdigit(static_cast<unsigned char>(text[at])) == 0 || text[at + 1] == 'x') continue;
    text[at] ^= 1;
    break;
  }
  item.text[text.copy(item.text, sizeof item.text - 1)] = '\0';
}

void after_decoding(const Fault& fault, encfuzz_item& item) {
  if (!is_in_share(fault, item)) return;
  if (fault.action == "refuse") item.status = ENCFUZZ_REFUSED;
  if (fault.action == "crash-after") std::raise(SIGSEGV);
  if (fault.action == "pass") item.status = ENCFUZZ_NOT_CHECKED;
  if (fault.action == "silence") item.status = ENCFUZZ_PENDING;
  if (fault.action == "nonsense") {
    item.status = ENCFUZZ_VALID;
    item.length = 200;
  }
  if (item.status != ENCFUZZ_VALID) return;
  change_text(fault, item);
  if (fault.action == "unwrite" && item.write_count > 0) --item.write_count;
  if (fault.action == "mute") item.text[0] = '\0';
  if (fault.action == "opcode") item.opcode = fault.number(0);
  if (fault.action == "soft") item.status = ENCFUZZ_SOFT_FAIL;
  if (fault.action == "length") item.length += fault.number(0);
  if (fault.action == "flow") item.effects ^= fault.number(0);
  if (fault.action == "unread" && item.read_count > 0) --item.read_count;
  if (fault.action == "write" && item.write_count < ENCFUZZ_MAX_EFFECTS)
    item.writes[item.write_count++] = fault.number(0);
  if (fault.action == "operand" && fault.number(0) < item.operand_count) {
    int64_t& value = item.operands[fault.number(0)].value;
    value = static_cast<int64_t>(((value & fault.number(1)) * fault.number(2)) + fault.number(3));
  }
}

void change_facts(const Fault& fault, encfuzz_detail& detail) {
  if (fault.action != "fact" && fault.action != "unfact") return;
  encfuzz_fact* end = detail.facts + detail.count;
  encfuzz_fact* fact = std::ranges::find(detail.facts, end, fault.number(0), &encfuzz_fact::key);
  if (fact == end) return;
  if (fault.action == "fact") fact->value += static_cast<int64_t>(fault.number(1));
  if (fault.action == "unfact") detail.count = std::copy(fact + 1, end, fact) - detail.facts;
}

// `details` may be null.
void decode_with(void* state, encfuzz_item* items, encfuzz_detail* details, size_t count) {
  static const auto inner_detail =
      reinterpret_cast<decltype(&encfuzz_detail_v1)>(inner_symbol("encfuzz_detail_v1"));
  for (encfuzz_item* item = items; item != items + count; ++item) {
    uint64_t original = 0;
    std::memcpy(&original, item->bytes, sizeof original);
    uint64_t own = 0;
    std::memcpy(&own, item->bytes + item->lead,
                std::min<size_t>(sizeof own, ENCFUZZ_MAX_BYTES - item->lead));
    static uint64_t decodes = 0;
    ++decodes;
    std::vector<const Fault*> striking;
    for (const Fault& fault : faults())
      if ((item->lead > 0) == (fault.action == "unsteady") && (own & fault.mask) == fault.value &&
          decodes % fault.period == 0 &&
          (fault.marker.empty() || std::filesystem::create_directory(fault.marker)))
        striking.push_back(&fault);
    uint64_t word = original;
    for (const Fault* fault : striking) word = before_decoding(*fault, word);
    std::memcpy(item->bytes, &word, sizeof word);
    const uint8_t size = item->size;
    for (const Fault* fault : striking) {
      if (fault->action == "low-address" && item->address != 0)
        item->address &= (uint64_t{1} << fault->number(0)) - 1;
      if (fault->action == "overread") item->size = ENCFUZZ_MAX_BYTES;
    }
    encfuzz_detail* detail = details == nullptr ? nullptr : &details[item - items];
    if (detail != nullptr) inner_detail(state, item, detail, 1);
    if (detail == nullptr) inner().decode(state, item, 1);
    item->size = size;
    for (const Fault* fault : striking)
      if (detail != nullptr) change_facts(*fault, *detail);
    std::memcpy(item->bytes, &original, sizeof original);
    for (const Fault* fault : striking) after_decoding(*fault, *item);
  }
}

void decode(void* state, encfuzz_item* items, size_t count) {
  decode_with(state, items, nullptr, count);
}

void* open_oracle(const encfuzz_config* config, char* message) {
  has_other_syntax() = encfuzz_option(config, "capstone.syntax") != nullptr;
  return inner().open(config, message);
}

void print(void* state, encfuzz_item* items, size_t count) {
  for (const Fault& fault : faults())
    if (fault.action == "crash-printing") std::raise(SIGSEGV);
  inner().print(state, items, count);
}

void assemble(void* state, encfuzz_item* items, size_t count) {
  for (encfuzz_item* item = items; item != items + count; ++item) {
    for (const Fault& fault : faults())
      if (fault.action == "crash-assembling" &&
          std::strstr(item->text, fault.words.at(0).c_str()) != nullptr)
        std::raise(SIGSEGV);
    if (std::ranges::any_of(faults(), [&](const Fault& fault) {
          return fault.action == "refuse-assembling" &&
                 std::strstr(item->text, fault.words.at(0).c_str()) != nullptr;
        })) {
      item->status = ENCFUZZ_REFUSED;
    } else if (const auto fault = std::ranges::find(faults(), "assembling", &Fault::action);
               fault != faults().end()) {
      const encfuzz_item answer =
          encfuzz::assemble_with(fault->words.at(0), item->text, [&](const std::string& text) {
            encfuzz_item other = *item;
            other.text[text.copy(other.text, sizeof other.text - 1)] = '\0';
            inner().assemble(state, &other, 1);
            return other;
          });
      const std::string text = item->text;
      std::memcpy(static_cast<void*>(item), &answer, sizeof answer);
      item->text[text.copy(item->text, text.size())] = '\0';
    } else {
      inner().assemble(state, item, 1);
    }
  }
}

void encode(void* state, encfuzz_item* items, size_t count) {
  inner().encode(state, items, count);
  for (const Fault& fault : faults())
    for (encfuzz_item* item = items; item != items + count && fault.action == "misencode"; ++item)
      item->bytes[1] ^= 1;
}

bool only_assembles() { return std::ranges::count(faults(), "only-assemble", &Fault::action) > 0; }

// A word such as `defs=@3` joins the row's `defs`, if it has any.
void add_to_row(std::string& text, const std::string& row, const std::string& word) {
  const size_t begin = text.find("\nrow " + row + " ");
  const size_t end = text.find('\n', begin + 1);
  constexpr std::string_view key = "defs=";
  const size_t list = text.find(key, begin);
  if (word.starts_with(key) && list < end)
    text.insert(list + key.size(), word.substr(key.size()) + ",");
  else
    text.insert(end, " " + word);
}

void describe(void* state, encfuzz_write write, void* sink) {
  std::string text;
  inner().describe(
      state,
      [](void* to, const char* piece, size_t size) {
        static_cast<std::string*>(to)->append(piece, size);
      },
      &text);
  for (const Fault& fault : faults())
    if (fault.action == "rename")
      text.replace(text.find("\nrow " + fault.words.at(0) + " ") + 5, fault.words[0].size(),
                   fault.words.at(1));
  for (const Fault& fault : faults())
    if (fault.action == "describe") add_to_row(text, fault.words.at(0), fault.words.at(1));
  write(sink, text.data(), text.size());
}

}  // namespace

const encfuzz_oracle* encfuzz_oracle_v1() {
  static const encfuzz_oracle wrapper = [] {
    encfuzz_oracle oracle = inner();
    oracle.open = open_oracle;
    oracle.decode = decode;
    oracle.describe = only_assembles() ? nullptr : describe;
    if (oracle.encode != nullptr) oracle.encode = encode;
    if (oracle.print != nullptr) oracle.print = print;
    if (oracle.assemble != nullptr) oracle.assemble = assemble;
    return oracle;
  }();
  return &wrapper;
}

uint32_t encfuzz_abilities_v1(void* state) {
  const auto abilities =
      reinterpret_cast<decltype(&encfuzz_abilities_v1)>(inner_symbol("encfuzz_abilities_v1"));
  if (only_assembles()) return ENCFUZZ_CAN_ASSEMBLE | ENCFUZZ_CAN_LAY_OUT;
  // The other faults spare what follows a lead, which would be a fault of its own.
  const bool follows =
      faults().empty() || std::ranges::count(faults(), "unsteady", &Fault::action) > 0;
  return abilities(state) & ~(follows ? 0 : ENCFUZZ_CAN_FOLLOW);
}

void encfuzz_detail_v1(void* state, encfuzz_item* items, encfuzz_detail* details, size_t count) {
  decode_with(state, items, details, count);
}
