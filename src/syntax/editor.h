// Spells edits in a file's own syntax, so that all else in its text stays as it was.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/edit.h"
#include "base/source.h"
#include "syntax/splice.h"

namespace trainargs {

/// Edits that make just these splices, in the file that is checked or in another.
[[nodiscard]] std::vector<Edit> rewrites(const Splices& splices, const std::string& file = {});

/// The splices that make all of the edits; none if one of them has no local spelling.
[[nodiscard]] Splices splices_for(const Source& source, std::span<const Edit> edits);

/// The text to read the source again from: that, or for a notebook its outline with the splices.
[[nodiscard]] std::string edited_file(const Source& source, Splices splices);

}  // namespace trainargs
