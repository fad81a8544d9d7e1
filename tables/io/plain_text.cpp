#include "tables/io/plain_text.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "tables/io/text.h"

namespace encfuzz {

void TextDecoder::read_mark(std::string& bytes) {
  UErrorCode status = U_ZERO_ERROR;
  int32_t size = 0;
  encoding_ =
      ucnv_detectUnicodeSignature(bytes.data(), static_cast<int32_t>(bytes.size()), &size, &status);
  bytes.erase(0, size);
  // UTF-8 stays as it is, so that a byte that is none harms only where it matters.
  if (encoding_ == nullptr || encoding_ == std::string_view("UTF-8")) return;
  converter_ = {ucnv_open(encoding_, &status), ucnv_close};
  ucnv_setToUCallBack(converter_.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
}

// Up to the first damage, if there is any.
bool TextDecoder::convert(std::string& bytes, bool last) {
  UErrorCode status = U_ZERO_ERROR;
  std::u16string units(bytes.size() + 2, 0);
  const char* from = bytes.data();
  char16_t* to = units.data();
  ucnv_toUnicode(converter_.get(), &to, to + units.size(), &from, from + bytes.size(), nullptr,
                 static_cast<UBool>(last), &status);
  bytes.clear();
  icu::UnicodeString(units.data(), static_cast<int32_t>(to - units.data())).toUTF8String(bytes);
  return U_SUCCESS(status) != 0;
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
  if (!started_) {
    bytes.insert(0, std::exchange(held_, {}));
    // A mark has up to four bytes, and no line's end among them.
    started_ = last || bytes.size() >= 4 || bytes.contains('\n');
    if (!started_) return std::exchange(held_, bytes);
    read_mark(bytes);
  }
  const bool is_whole = !converter_ || convert(bytes, last);
  unify_line_ends(bytes);
  ENCFUZZ_CHECK(check_lines(bytes));
  if (!is_whole)
    return bad_input("{}:{}: it begins as {}, but is damaged or cut short here; save it as UTF-8",
                     name_, line_, encoding_);
  return bytes;
}

}  // namespace encfuzz
