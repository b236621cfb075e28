// Past any of these an input is refused. docs/inputs.md states them.
#pragma once

#include <cstddef>

namespace trainargs::limits {

inline constexpr std::size_t kMiB = std::size_t{1} << 20U;

inline constexpr std::size_t kFileBytes = 32 * kMiB;  // also of a pickle once inflated
inline constexpr std::size_t kTextBytes = 8 * kMiB;
inline constexpr std::size_t kHistoryBytes = 1024 * kMiB;  // of a file that grows with a run
inline constexpr std::size_t kYamlBytes = kMiB / 2;        // yaml-cpp takes 200 times that to parse
inline constexpr std::size_t kScriptBytes = kMiB;
inline constexpr std::size_t kDepth = 64;
inline constexpr std::size_t kPickleObjects = 1'000'000;
inline constexpr std::size_t kZipEntries = 10'000;
inline constexpr std::size_t kBlockKeys = 1000;  // of an FSDP config or an accelerator config
// Each proof of a fix reads the file again. Past these, the rest wait for the next pass.
inline constexpr std::size_t kProofs = 64;
inline constexpr std::size_t kProvedBytes = kMiB;
// With every alias and shared reference counted each time that it is used:
inline constexpr std::size_t kExpandedValues = 200'000;
inline constexpr std::size_t kExpandedTextBytes = 8 * kMiB;

}  // namespace trainargs::limits
