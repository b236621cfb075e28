#include "syntax/pickle/pickle_graph.h"

#include <algorithm>
#include <bit>

#include "base/failure.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/utf8.h"

namespace trainargs::pickle {

namespace {

constexpr NodeId kTypicalNodes = 512;
constexpr std::size_t kTypicalGlobals = 16;
constexpr std::size_t kLongestName = 200;

}  // namespace

Graph::Graph() {
  nodes_.reserve(kTypicalNodes);
  add({});  // kAbsent
  items_.reserve(kTypicalNodes);
  globals_.reserve(kTypicalGlobals);
}

NodeId Graph::add(const Node& node) {
  const NodeId id = size();
  if (id > limits::kPickleObjects)
    fail_limit("the number of objects in the pickle", limits::kPickleObjects);
  if (node.kind == Kind::global) globals_.push_back(id);
  nodes_.push_back(node);
  return id;
}

std::string_view Graph::keep(std::string text) { return kept_.emplace_front(std::move(text)); }

void Graph::append(NodeId container, std::span<const NodeId> items) {
  if (items.empty()) return;
  item_total_ += items.size();
  if (item_total_ > limits::kPickleObjects) {
    fail_limit("the number of items in the pickle", limits::kPickleObjects);
  }
  Node& node = nodes_[container];
  const auto end = static_cast<std::uint32_t>(items_.size());
  const std::uint32_t had = node.item_count;
  node.item_count += static_cast<std::uint32_t>(items.size());
  if (had == 0) {  // nearly always, all items come at once
    node.first_item = end;
    items_.insert(items_.end(), items.begin(), items.end());
    return;
  }
  // Each move doubles the room, so that adding one by one stays linear.
  if (!node.has_room || node.item_count > std::bit_ceil(had)) {
    items_.resize(end + std::bit_ceil(node.item_count));
    std::copy_n(items_.begin() + node.first_item, had, items_.begin() + end);
    node.first_item = end;
    node.has_room = true;
  }
  std::ranges::copy(items, items_.begin() + node.first_item + had);
}

bool Graph::is_library_class(NodeId global) const {
  const Node& node = nodes_[global];
  if (node.kind != Kind::global) return false;
  const std::string_view module = nodes_[node.head].text;
  const std::string_view name = nodes_[node.arguments].text;
  return (module.starts_with("transformers.") || module.starts_with("accelerate.")) &&
         module.size() + name.size() <= kLongestName && !name.empty() && is_upper(name[0]) &&
         name.find('.') == std::string_view::npos;
}

std::string Graph::name(NodeId global) const {
  const Node& node = nodes_[global];
  if (node.kind != Kind::global) return {};
  std::string_view module = nodes_[node.head].text;
  if (module == "__builtin__") module = "builtins";
  if (module == "copy_reg") module = "copyreg";
  const std::string_view name = nodes_[node.arguments].text;
  std::string whole =
      module.size() + name.size() <= kLongestName
          ? concat(module, ".", name)
          : concat(shortened(module, kLongestName), ".", shortened(name, kLongestName));
  if (find_invalid_utf8(whole) != std::string_view::npos) {
    fail_corrupt("its pickle has a name that is not UTF-8");
  }
  return whole;
}

}  // namespace trainargs::pickle
