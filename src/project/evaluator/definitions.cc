#include "project/evaluator/definitions.h"

namespace trainargs::python {

Definitions::Handle Definitions::store(std::span<const NodeId> sites) {
  if (sites.empty()) return 0;
  if (sites.size() == 1 && sites[0] != 0) return sites[0];
  const Handle handle = kListed | static_cast<Handle>(lists_.size());
  lists_.push_back(static_cast<NodeId>(sites.size()));
  lists_.insert(lists_.end(), sites.begin(), sites.end());
  return handle;
}

std::span<const NodeId> Definitions::load(const Handle& handle) const {
  if ((handle & kListed) == 0) return {&handle, handle == 0 ? 0U : 1U};
  const std::size_t at = handle & ~kListed;
  return std::span(lists_).subspan(at + 1, lists_[at]);
}

std::span<const NodeId> Definitions::top_level(std::string_view name) const {
  for (const auto& [bound, handle] : top_level_) {
    if (bound == name) return load(handle);
  }
  return {};
}

}  // namespace trainargs::python
