// What a config has that cannot be compared.
#pragma once

#include "project/configs/config.h"

namespace trainargs {

/// Whether the value is a secret and nothing more. Text under any other name is withheld whole
/// too, though it may only hold a secret, as a command line does.
[[nodiscard]] bool is_only_secret(std::string_view key, const Value& value);

/// With dotted keys, each value that is an unknown or a list with one: an object that JSON cannot
/// express, or what only the running job knows. Secrets and machine state are not among them.
[[nodiscard]] Mapping unknown_settings(const Config& config);

}  // namespace trainargs
