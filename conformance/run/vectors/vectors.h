// Reads the encodings that other projects' tests and object files have for a target.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "tables/format/table_reader.h"
#include "tables/profile.h"

namespace encfuzz {

// The bytes of one instruction, or of several in a row.
struct Vector {
  std::vector<uint8_t> bytes;
  std::vector<std::string> texts;  // What the file expects of each instruction, if it says.
  uint32_t line = 0;
  bool claimed = false;  // The file holds the bytes valid.
  bool section = false;  // Of an object file, where instructions may follow on data.
};

struct VectorFile {
  std::filesystem::path path;
  std::string format;
  std::vector<Vector> vectors;
  size_t incomplete = 0;  // Encodings with a fixup in place of some bits, which are left out.
  std::string skipped;    // Why it has no vectors for the target.
};

// Of files, and of all the files under folders.
Result<std::vector<VectorFile>> read_vector_files(std::span<const std::filesystem::path> paths,
                                                  const Profile& profile);

// Each format's reader. They set `skipped` only if they have a reason of their own.
Result<> read_lit_test(TableSource source, const Profile& profile, VectorFile& file);
Result<> read_capstone_list(TableSource source, const Profile& profile, VectorFile& file);
Result<> read_capstone_yaml(TableSource source, const Profile& profile, VectorFile& file);
Result<> read_elf(TableSource source, const Profile& profile, VectorFile& file);

}  // namespace encfuzz
