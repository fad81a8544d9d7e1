// Makes one table of all that TableGen wrote for a back end.
#pragma once

#include <array>
#include <filesystem>

#include "tables/result.h"
#include "tables/table.h"

namespace encfuzz::tablegen {

enum class Output : uint8_t { dump, descriptors, matcher, emitter, writer };
inline constexpr size_t kOutputs = 5;

struct Outputs {
  std::filesystem::path& operator[](Output output) { return files[static_cast<size_t>(output)]; }
  const std::filesystem::path& operator[](Output output) const {
    return files[static_cast<size_t>(output)];
  }

  std::array<std::filesystem::path, kOutputs> files;  // Empty where there is none.
};

// By back end, since lib/Target/AMDGPU has R600's files too. Empty if the folder has none.
Result<std::map<std::string, Outputs>> find_outputs(const std::filesystem::path& folder);

Result<Table> import_outputs(const Outputs& outputs, const std::optional<Units>& given);

}  // namespace encfuzz::tablegen
