// What a move from known versions changes of a run that says nothing about it.
#pragma once

#include "rules/examiner.h"

namespace trainargs {

/// A `changed-default` for each place whose run would take another default in the target, with the
/// fix that writes the old one.
[[nodiscard]] Diagnostics find_changed_defaults(const Opened& file, const Stack& source);

/// A `trainer-change` for each way in which the target trains otherwise, whatever is written.
/// `original` is the file's text before any fix.
[[nodiscard]] Diagnostics find_trainer_changes(const Opened& file, const Stack& source,
                                               std::string_view original);

/// The versions that the file was written for: those named, else the newest that its pins and the
/// project's code allow. An open range tells nothing, and so stands for the target.
[[nodiscard]] Stack source_of_file(const Opened& file, const Stack& named, const Stack& by_code);

}  // namespace trainargs
