// Reads a Python file or a notebook.
#pragma once

#include <string_view>

#include "project/configs/config.h"

namespace trainargs {

class Index;

/// With an index, classes are followed into the project's other files. A file that does not
/// parse is refused only if it looks like ours, and else has no configs.
[[nodiscard]] Input read_python(std::string_view path, std::string_view bytes, Index* index);

/// The configs in the Python blocks of a Markdown page, which are one program as a notebook is.
[[nodiscard]] std::vector<Config> python_configs_in_page(const Source& page);

/// False only for code that cannot be ours, which spares parsing most of a repository.
[[nodiscard]] bool code_may_be_ours(std::string_view text);

}  // namespace trainargs
