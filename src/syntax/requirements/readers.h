// One reader for each kind of dependency file. Those that parse a syntax throw ReadFailure.
#pragma once

#include <string>
#include <string_view>

#include "syntax/requirements/dependencies.h"

namespace trainargs {

[[nodiscard]] Dependencies read_setup_script(std::string_view text);
[[nodiscard]] Dependencies read_setup_config(std::string_view text);

[[nodiscard]] Dependencies read_pyproject(std::string_view text);
[[nodiscard]] Dependencies read_uv_settings(std::string_view text);
[[nodiscard]] Dependencies read_pixi(std::string_view text);
[[nodiscard]] Dependencies read_pipfile(std::string_view text);
[[nodiscard]] Dependencies read_script_header(std::string_view code);

[[nodiscard]] Dependencies read_conda_environment(std::string_view text);

[[nodiscard]] Dependencies read_toml_lock(std::string_view text);
[[nodiscard]] Dependencies read_pipfile_lock(std::string_view text);
[[nodiscard]] Dependencies read_conda_lock(std::string_view text);

/// Its RUN, ARG and ENV instructions as a script in which all stands where it stood.
[[nodiscard]] std::string dockerfile_as_shell(std::string_view text);

}  // namespace trainargs
