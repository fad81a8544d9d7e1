// Who an oracle is. Everything that treats oracles differently goes by this.
#pragma once

#include <string>
#include <string_view>

namespace encfuzz {

// The libraries whose own tools and test formats encfuzz can write for.
inline constexpr std::string_view kLlvm = "llvm";
inline constexpr std::string_view kCapstone = "capstone";
inline constexpr std::string_view kPtxas = "ptxas";
inline constexpr std::string_view kZydis = "zydis";
inline constexpr std::string_view kBinutils = "binutils";
inline constexpr std::string_view kGas = "gas";
inline constexpr std::string_view kQemu = "qemu";

inline bool is_emulator_series(std::string_view series) {
  return series.substr(0, series.rfind('-')) == kQemu;
}

struct Identity {
  // The product and the major version, which rules and baselines go by: `capstone-4`.
  std::string series() const { return product + "-" + version.substr(0, version.find('.')); }

  // It is none of the libraries that encfuzz comes with.
  bool is_users() const {
    return product != kLlvm && product != kCapstone && product != kPtxas && product != kZydis &&
           product != kBinutils && product != kGas && product != kQemu;
  }

  // Oracles of one lineage share code or tables, so their agreement proves little.
  std::string_view lineage() const {
    if (product == kGas) return kBinutils;
    return product == kCapstone ? kLlvm : product;
  }

  // `22.1.8`, or `22.1.8 (5f1c0d9e3b27)`.
  std::string full_version() const {
    return commit.empty() ? version : version + " (" + commit + ")";
  }

  friend bool operator==(const Identity&, const Identity&) = default;

  std::string label;    // What the run calls it, and unique in it: `capstone-4`, `fork`.
  std::string product;  // What its plugin does: `capstone`.
  std::string version;
  std::string digest;       // Of its build. It is costly, and empty until something needs it.
  std::string commit = {};  // Of its library, if that is known.
};

}  // namespace encfuzz
