// Secrets leave the tree as soon as it is read, and their Source remembers them, so that they can
// be kept out of excerpts, patches and messages (secrets/redacted.h).
#pragma once

#include <string>
#include <string_view>

#include "base/diagnostic.h"
#include "base/source.h"
#include "base/value.h"
#include "secrets/secret_scan.h"

namespace trainargs {

/// For a reader, once for each source. Notes in `source` the secrets of its text and of `root`,
/// warns of each, and puts unknowns in their places in `root`. A script, and a file that did not
/// parse, have a null root.
void record_secrets(Value& root, Source& source, std::uint8_t index, Diagnostics& findings);

/// For a tree that is built later, such as a command's flags: puts an unknown in place of each
/// secret, each placeholder for one and each copy of a `known` one, without a warning.
void withhold_secrets(Value& root, const Secrets& known = {});

/// Text with stars over whatever looks like a secret. Offsets stay as they were.
[[nodiscard]] std::string masked(std::string_view text);
/// The same, with stars over the recorded secrets too.
[[nodiscard]] std::string masked(const Source& source);

/// Stars out text[begin, end), but for line breaks.
void star_out(std::string& text, std::size_t begin, std::size_t end);
/// Stars out each occurrence of `secret`.
void star_out(std::string& text, std::string_view secret);

}  // namespace trainargs
