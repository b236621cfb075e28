// Turns `--to`, `--from` and `target` into a stack, with the help of the pins.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "project/pins/pins.h"

namespace trainargs {

/// Where the versions come from that a stack does not name.
enum class VersionSource : std::uint8_t { unstated, pinned, installed };

struct StackChoice {
  Stack named{};
  VersionSource basis = VersionSource::unstated;

  [[nodiscard]] bool empty() const { return named.empty() && basis == VersionSource::unstated; }
};

/// "4.57,trl=0.24", "pinned", "installed,trl=latest". Throws UsageError for a version that we
/// cannot place; adds a warning for one after the catalog.
[[nodiscard]] StackChoice stack_argument(std::string_view text, std::vector<std::string>& warnings);

/// For `check`: the named versions, then the pinned ones, then the releases of Transformers that
/// go with those.
[[nodiscard]] Stack stack_to_check(const Stack& named, const Pins& pins);

/// The files whose pins `stack_to_check` went by.
[[nodiscard]] std::vector<std::string> files_gone_by(const Stack& named, const Pins& pins);

/// For a command that works on one stack: the newest that the choice allows. The pins are those of
/// `paths`, or else of the working folder. Throws UsageError if there are none, or they differ.
[[nodiscard]] Stack single_stack(FileSystem& files, const StackChoice& choice,
                                 const std::vector<std::string>& paths);

}  // namespace trainargs
