// Writes a stored run's reports in other formats, beside them.
#pragma once

#include <array>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "oracle/installation.h"
#include "tables/result.h"

namespace encfuzz {

inline constexpr std::array<std::string_view, 4> kFormatNames = {"html", "markdown", "junit",
                                                                 "sarif"};

// Writes the pages of `targets`, and the index and the other formats over every target in `out`.
// No `formats` stands for all. Gives how many of the targets have a new fault.
Result<size_t> render(const Installation& installation, const std::filesystem::path& out,
                      std::span<const std::string> targets,
                      std::span<const std::string> formats = {});

// The page to open first.
std::filesystem::path first_page(const std::filesystem::path& out,
                                 std::span<const std::string> targets);

}  // namespace encfuzz
