// Reads a Python file or a notebook.
#pragma once

#include <string_view>

#include "project/configs/config.h"

namespace trainargs {

class Index;

/// With an index, classes are followed into the project's other files. A syntax error is reported
/// only if the file looks like ours.
[[nodiscard]] Input read_python(std::string_view path, std::string_view bytes, Reach reach,
                                const std::shared_ptr<Index>& index);

/// The configs in the Python blocks of a Markdown page, which are one program as a notebook is.
[[nodiscard]] std::vector<Config> python_configs_in_page(const Source& page);

}  // namespace trainargs
