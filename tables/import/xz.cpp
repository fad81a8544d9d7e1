#include "tables/import/xz.h"

#include <lzma.h>

#include <memory>

#include "tables/io/file.h"
#include "tables/io/plain_text.h"

namespace encfuzz {
namespace {

constexpr size_t kStep = size_t{1} << 20;

}  // namespace

Result<std::string> read_text_or_xz(const std::filesystem::path& path) {
  ENCFUZZ_TRY(packed, read_file(path));
  if (!packed.starts_with("\3757zXZ")) return plain_text(path, std::move(packed));
  lzma_stream stream = LZMA_STREAM_INIT;
  const std::unique_ptr<lzma_stream, decltype(&lzma_end)> closer(&stream, lzma_end);
  lzma_ret status = lzma_stream_decoder(&stream, kMaxFileSize, LZMA_CONCATENATED);
  stream.next_in = reinterpret_cast<const uint8_t*>(packed.data());
  stream.avail_in = packed.size();
  std::string text;
  while (status == LZMA_OK && text.size() < kMaxFileSize) {
    text.resize(stream.total_out + kStep);
    stream.next_out = reinterpret_cast<uint8_t*>(text.data()) + stream.total_out;
    stream.avail_out = kStep;
    status = lzma_code(&stream, LZMA_FINISH);
  }
  if (status != LZMA_STREAM_END)
    return bad_input("{}: the xz data is damaged, cut short, or over a gigabyte", path.string());
  text.resize(stream.total_out);
  return plain_text(path, std::move(text));
}

}  // namespace encfuzz
