// The formats of `list`.
#pragma once

#include "engine/list.h"
#include "report/style.h"
#include "report/table.h"

namespace trainargs {

struct ListingLayout {
  std::size_t width = 0;             // of a line of text; 0 for no limit
  bool columns_were_chosen = false;  // if not, they give way before anything is cut
};

/// Returns how many of the wanted columns had no room.
std::size_t write_listing(const Listing& listing, const Style& style, const ListingLayout& layout,
                          const Output& output);

}  // namespace trainargs
