// Code that takes settings out of a config by name, and makes the arguments from them.
#pragma once

#include <functional>
#include <string_view>

#include "base/text.h"

namespace trainargs::python {

/// The names in `x.name`, `x["name"]`, `x.get("name")` and `getattr(x, "name")`, if the code calls
/// a class that `is_arguments` knows by its bare name. Reads on what that call made do not count.
[[nodiscard]] NameSet names_looked_up(std::string_view text,
                                      const std::function<bool(std::string_view)>& is_arguments);

}  // namespace trainargs::python
