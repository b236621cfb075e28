#pragma once

#include <string>

#include "engine/list.h"

namespace trainargs {

/// The runs as a page, on which some can be chosen to compare their losses and settings.
[[nodiscard]] std::string listing_page(const Listing& listing);

}  // namespace trainargs
