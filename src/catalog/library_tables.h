// The shape of the tables that the build generates from schemas/libraries/.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "catalog/tables.h"

namespace trainargs {

/// In the order of schemas/libraries.json, which the generated tables assert.
enum class Library : std::uint8_t {
  transformers,
  trl,
  accelerate,
  deepspeed,
  sentence_transformers,
  llamafactory,
  ms_swift,
  unsloth
};
inline constexpr std::size_t kLibraryCount = 8;

/// Major, minor and patch.
using VersionNumber = std::array<int, 3>;

/// What a version's package metadata asks of another library.
struct Requirement {
  Library library;
  std::string_view specifier;  // ">=4.56.2,!=4.57.0"
  ReleaseSet allowed;          // the versions of which some patch satisfies it
  bool optional;               // binds only where that library is used, as an extra does
};

/// A version in the catalog: a minor release, or patches of one that do not differ for us.
/// It stands for every number from `from` up to that of the next version.
struct LibraryVersion {
  std::string_view first;  // "1.10", or "0.23.0"
  std::string_view last;   // "1.10", or "0.23.1"
  VersionNumber from;
  std::span<const Requirement> requirements;
};

/// A `Release` is a place in `versions`; those of Transformers are the places in kReleases.
struct LibraryInfo {
  std::string_view package;  // as on the package index, normalized: "ms-swift"
  std::string_view title;    // as in a sentence: "TRL"
  std::span<const LibraryVersion> versions;
};

extern const std::span<const LibraryInfo> kLibraries;

}  // namespace trainargs
