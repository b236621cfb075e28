// What a repository, an archive or a wheel says of the package in it.
#pragma once

#include <string_view>

#include "syntax/requirements/dependencies.h"

namespace trainargs {

/// Whether a repository's URL is not one of Hugging Face's own.
[[nodiscard]] bool is_fork_at(std::string_view url);

/// By its extension: a wheel, a source archive or a conda package.
[[nodiscard]] bool names_package_file(std::string_view path);

/// A release's tag is that release. A branch or a commit leaves the versions unknown.
[[nodiscard]] Dependency at_revision(std::string_view name, std::string_view repository,
                                     std::string_view revision, const Span& span);

/// Without a name, it is the one that the URL gives, if any. The URL may be a path.
[[nodiscard]] Dependency at_url(std::string_view name, std::string_view url, const Span& span);

}  // namespace trainargs
