// The versions on which a project's files can run as they stand, whatever it pins.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "rules/check.h"

namespace trainargs {

/// Those of which we know every name, in the order in which they decide for each other.
inline constexpr std::array kCoreLibraries{Library::transformers, Library::trl, Library::peft,
                                           Library::accelerate};

/// Something in a file that some versions refuse.
struct Limit {
  Library library;
  ReleaseSet refusing;
  bool is_guessed;
  std::string place;
  std::string cause;
};
using Limits = std::vector<Limit>;

[[nodiscard]] Limits limits_of(const Input& input, const CheckOptions& options);
/// Those of findings that have been made already.
[[nodiscard]] Limits limits_in(const Diagnostics& findings, const Sources& sources);

struct Narrowed {
  Stack stack;
  std::vector<const Limit*> unmet{};  // sure ones that would leave no version
};

/// `start` has the libraries that are in use. A guess counts only if it leaves some version.
[[nodiscard]] Narrowed narrowed_by(Stack start, const Limits& limits);

/// Without the versions that work with none of their neighbours'. The newest that are left all work
/// together, so that an installer, which takes those, gets a stack that runs.
[[nodiscard]] Stack without_clashes(Stack stack);

}  // namespace trainargs
