// One requirement, in each of its notations.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "syntax/requirements/dependencies.h"

namespace trainargs {

[[nodiscard]] std::string normalized_package(std::string_view name);

[[nodiscard]] Dependency with_specifier(std::string_view name, std::string_view specifier,
                                        Notation notation, const Span& span);
[[nodiscard]] Dependency at_version(std::string_view name, std::string_view version,
                                    const Span& span);

/// As pip takes it: `trl[vllm] >=0.18; python_version > "3.9"`, a URL, or the path of a wheel.
[[nodiscard]] std::optional<Dependency> parse_requirement(std::string_view text, const Span& span);

/// `conda-forge::transformers=4.36.2=pyhd8ed1ab_0`, `transformers >=4.36`.
[[nodiscard]] Dependency parse_conda_requirement(std::string_view text, const Span& span);

/// A line of a requirements file, which may also be a comment or an option.
void read_requirement_line(std::string_view line, const Span& span, Dependencies& found);

/// Where a part of `text` stands in it.
[[nodiscard]] Span span_within(std::string_view text, std::string_view part);

}  // namespace trainargs
