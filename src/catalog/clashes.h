// Versions of two libraries that do not work together.
#pragma once

#include <optional>
#include <string>

#include "catalog/stack.h"

namespace trainargs {

struct Clash {
  enum class Kind : std::uint8_t {
    requirement,  // an installer refuses the pair
    extra,        // it binds only where the other library is used
    fault,        // the pair installs, and then fails
  };
  Kind kind;
  std::string cause;   // "it needs Accelerate >=0.21.0"
  ReleaseSet fitting;  // the versions of the other library that would do
};

/// Whether the library stands on Transformers, as TRL does, rather than under it.
[[nodiscard]] bool builds_on_transformers(Library library);

/// Why none of `versions` takes any of `others`, said of the newest of each; nothing if some do.
/// Without a `trainer`, only what breaks all of the library's trainers counts.
[[nodiscard]] std::optional<Clash> find_clash(Library library, ReleaseSet versions, Library other,
                                              ReleaseSet others, std::string_view trainer = {});

}  // namespace trainargs
