// What the readers of dependency files share.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "syntax/requirements/dependencies.h"

namespace trainargs {

[[nodiscard]] std::string normalized_package(std::string_view name);

/// Whether a repository's URL is not one of Hugging Face's own.
[[nodiscard]] bool is_fork_at(std::string_view url);

/// One requirement as pip takes it: `trl[vllm] >=0.18; python_version > "3.9"`, or a URL.
[[nodiscard]] std::optional<Dependency> parse_requirement(std::string_view text, const Span& span);

/// A line of a requirements file, which may also be a comment or an option.
void read_requirement_line(std::string_view line, const Span& span, Dependencies& found);

/// Where a part of `text` stands in it.
[[nodiscard]] Span span_within(std::string_view text, std::string_view part);

[[nodiscard]] Dependencies read_setup_script(std::string_view text);
[[nodiscard]] Dependencies read_setup_config(std::string_view text);
[[nodiscard]] Dependencies read_pyproject(std::string_view text);
[[nodiscard]] Dependencies read_lock_file(std::string_view text);

}  // namespace trainargs
