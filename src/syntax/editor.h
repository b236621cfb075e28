// Spells edits in a file's own syntax, so that all else in its text stays as it was.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/edit.h"
#include "base/source.h"

namespace trainargs {

/// Puts `text` in place of the bytes from `begin` to `end`.
struct Splice {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string text{};
};
using Splices = std::vector<Splice>;

/// Edits that make just these splices, in the file that is checked or in another.
[[nodiscard]] std::vector<Edit> rewrites(const Splices& splices, const std::string& file = {});

/// The splices that make all of the edits; none if one of them has no local spelling.
[[nodiscard]] Splices splices_for(const Source& source, std::span<const Edit> edits);

/// The text with the splices made. Where two overlap, the bytes go once.
[[nodiscard]] std::string spliced(std::string_view text, Splices splices);

/// The text to read the source again from: that, or for a notebook its outline with the splices.
[[nodiscard]] std::string edited_file(const Source& source, Splices splices);

}  // namespace trainargs
