#include "read/pickle_graph.h"

#include <algorithm>

#include "read/failure.h"
#include "read/limits.h"
#include "value/text.h"
#include "value/utf8.h"

namespace trainargs::pickle {

Graph::Graph() {
  constexpr std::size_t kTypical = 512;
  nodes_.reserve(kTypical);
  links_.reserve(kTypical);
  nodes_.emplace_back();  // kAbsent
  links_.push_back({});
}

std::string_view Graph::keep(std::string text) { return kept_.emplace_back(std::move(text)); }

std::vector<NodeId> Graph::items(NodeId container) const {
  const Node& node = nodes_[container];
  std::vector<NodeId> all;
  // Items are nearly always linked in one go, and then this is their number.
  constexpr std::uint32_t kMostReserved = 1024;
  if (node.first_item != 0)
    all.reserve(std::min(node.last_item - node.first_item + 1, kMostReserved));
  append_items(container, all, limits::kPickleObjects);
  return all;
}

bool Graph::append_items(NodeId container, std::vector<NodeId>& out, std::size_t most) const {
  for (std::uint32_t link = nodes_[container].first_item; link != 0; link = links_[link].next) {
    if (out.size() >= most) return false;
    out.push_back(links_[link].item);
  }
  return true;
}

std::string Graph::name(NodeId global) const {
  constexpr std::size_t kLongest = 200;
  const Node& node = nodes_[global];
  if (node.kind != Kind::global) return {};
  std::string_view module = nodes_[node.head].text;
  if (module == "__builtin__") module = "builtins";
  if (module == "copy_reg") module = "copyreg";
  const std::string_view name = nodes_[node.arguments].text;
  std::string whole = module.size() + name.size() <= kLongest
                          ? concat(module, ".", name)
                          : concat(shortened(module, kLongest), ".", shortened(name, kLongest));
  if (find_invalid_utf8(whole) != std::string_view::npos) {
    fail_corrupt("its pickle has a name that is not UTF-8");
  }
  return whole;
}

}  // namespace trainargs::pickle
