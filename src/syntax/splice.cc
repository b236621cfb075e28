#include "syntax/splice.h"

#include <algorithm>

namespace trainargs {

Splices in_order(Splices splices) {
  std::ranges::stable_sort(splices, {}, &Splice::begin);
  Splices apart;
  for (Splice& splice : splices) {
    if (apart.empty() || splice.begin >= apart.back().end)
      apart.push_back(std::move(splice));
    else
      apart.back().end = std::max(apart.back().end, splice.end);
  }
  return apart;
}

std::string spliced(std::string_view text, Splices splices) {
  std::string out;
  std::size_t copied = 0;
  for (const Splice& splice : in_order(std::move(splices))) {
    (out += text.substr(copied, splice.begin - copied)) += splice.text;
    copied = splice.end;
  }
  return out += text.substr(copied);
}

}  // namespace trainargs
