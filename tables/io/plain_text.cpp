#include "tables/io/plain_text.h"

#include <iconv.h>

#include <algorithm>
#include <array>

#include "tables/io/text.h"

namespace encfuzz {
namespace {

using namespace std::string_view_literals;

constexpr size_t kMaxCharacterSize = 4;

struct Mark {
  std::string_view bytes;
  const char* encoding;
};
// UTF-32's begins with UTF-16's, and every text with the last.
constexpr std::array<Mark, 6> kMarks = {{{"\xff\xfe\0\0"sv, "UTF-32LE"},
                                         {"\0\0\xfe\xff"sv, "UTF-32BE"},
                                         {"\xff\xfe", "UTF-16LE"},
                                         {"\xfe\xff", "UTF-16BE"},
                                         {"\xef\xbb\xbf", "UTF-8"},
                                         {"", "UTF-8"}}};

bool may_become_a_mark(std::string_view bytes) {
  return std::ranges::any_of(kMarks, [&](const Mark& mark) {
    return mark.bytes.size() > bytes.size() && mark.bytes.starts_with(bytes);
  });
}

}  // namespace

Result<> TextDecoder::read_mark(std::string& bytes) {
  const Mark& mark = *std::ranges::find_if(
      kMarks, [&](const Mark& each) { return bytes.starts_with(each.bytes); });
  bytes.erase(0, mark.bytes.size());
  encoding_ = mark.encoding;
  if (encoding_ == "UTF-8"sv) return {};
  iconv_t converter = iconv_open("UTF-8", encoding_);
  if (reinterpret_cast<intptr_t>(converter) == -1)
    return bad_setup("{}: this system's iconv cannot read {}; save it as UTF-8", name_, encoding_);
  converter_ = {converter, iconv_close};
  return {};
}

// What iconv does not take is held.
void TextDecoder::convert(std::string& bytes) {
  std::string text(bytes.size() / 2 * 3, '\0');
  char* from = bytes.data();
  char* to = text.data();
  size_t unread = bytes.size();
  size_t room = text.size();
  iconv(converter_.get(), &from, &unread, &to, &room);
  held_.assign(from, std::min(unread, kMaxCharacterSize));
  text.resize(text.size() - room);
  bytes = std::move(text);
}

void TextDecoder::unify_line_ends(std::string& text) {
  if (!after_return_ && !text.contains('\r')) return;
  size_t size = 0;
  for (const char c : text) {
    if (c != '\n' || !after_return_) text[size++] = c == '\r' ? '\n' : c;
    after_return_ = c == '\r';
  }
  text.resize(size);
}

Result<> TextDecoder::check_lines(std::string_view text) {
  if (first_ == 0 && !trim(text).empty()) first_ = trim(text)[0];
  const size_t null = text.find('\0');
  for (std::string_view rest = text.substr(0, null);; ++line_, column_ = 0) {
    const size_t end = rest.find('\n');
    column_ += std::min(end, rest.size());
    if (column_ > kMaxLineLength && first_ != '{')
      return bad_input("{}:{}: the line is longer than the limit of {} MiB", name_, line_,
                       kMaxLineLength >> 20);
    if (end == std::string_view::npos) break;
    rest.remove_prefix(end + 1);
  }
  if (null == std::string_view::npos) return {};
  return bad_input(
      "{}:{}: a NUL byte: this is not text, or is UTF-16 without a byte-order mark; save it as "
      "UTF-8",
      name_, line_);
}

Result<std::string> TextDecoder::decode(std::string bytes, bool last) {
  bytes.insert(0, std::exchange(held_, {}));
  if (encoding_ == nullptr && !last && may_become_a_mark(bytes)) {
    held_ = std::move(bytes);
    return "";
  }
  if (encoding_ == nullptr) ENCFUZZ_CHECK(read_mark(bytes));
  if (converter_) convert(bytes);
  unify_line_ends(bytes);
  ENCFUZZ_CHECK(check_lines(bytes));
  if (held_.size() >= (last ? 1 : kMaxCharacterSize))
    return bad_input("{}:{}: it begins as {}, but is damaged or cut short here; save it as UTF-8",
                     name_, line_, encoding_);
  return bytes;
}

}  // namespace encfuzz
