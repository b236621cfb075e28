// Reads an input from disk, with the files that it names and those beside it.
#pragma once

#include <optional>
#include <string>

#include "cli/walk.h"
#include "migrate/migration.h"
#include "run/config.h"

namespace trainargs {

/// An input that could not be read.
[[nodiscard]] Input failed_input(const std::string& path, Diagnostic cause);

/// A failure to read is a finding of the result.
[[nodiscard]] Input load(const Found& found);

/// Reads the FSDP config and the launch config that each written config names. One that is not
/// found gives a finding of this severity.
void follow_links(Input& input, Severity if_missing);

/// Gives every config of the input this FSDP config, in place of any that it names.
void attach_fsdp_config(Input& input, const std::string& path);

/// The release that config.json or the model card names, where a snapshot fits several.
[[nodiscard]] std::optional<Sibling> sibling_release(const Found& found, const Config& config);

}  // namespace trainargs
