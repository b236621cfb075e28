#include "read/pickle_graph.h"

#include <algorithm>

#include "read/failure.h"
#include "read/limits.h"
#include "value/text.h"
#include "value/utf8.h"

namespace trainargs::pickle {

namespace {

constexpr NodeId kTypicalNodes = 512;

}  // namespace

Graph::Graph() {
  add({});  // kAbsent
  links_.reserve(kTypicalNodes);
  links_.push_back({});
}

void Graph::grow() {
  if (size_ > limits::kPickleObjects) {
    fail_limit("the number of objects in the pickle", limits::kPickleObjects);
  }
  const NodeId room = std::clamp<NodeId>(2 * room_, kTypicalNodes, limits::kPickleObjects + 1);
  std::unique_ptr<Node[], Free> larger(static_cast<Node*>(::operator new(room * sizeof(Node))));
  std::uninitialized_copy_n(nodes_.get(), size_, larger.get());
  nodes_ = std::move(larger);
  room_ = room;
}

std::string_view Graph::keep(std::string text) { return kept_.emplace_front(std::move(text)); }

void Graph::append(NodeId container, std::span<const NodeId> items) {
  if (items.empty()) return;
  auto link = static_cast<std::uint32_t>(links_.size());
  if (link + items.size() - 1 > limits::kPickleObjects) {
    fail_limit("the number of items in the pickle", limits::kPickleObjects);
  }
  links_.resize(link + items.size());
  Node& node = nodes_[container];
  (node.last_item == 0 ? node.first_item : links_[node.last_item].next) = link;
  for (const NodeId item : items) {
    links_[link] = {item, link + 1};
    ++link;
  }
  node.last_item = link - 1;
  links_.back().next = 0;
}

std::vector<NodeId> Graph::items(NodeId container) const {
  const Node& node = nodes_[container];
  if (node.first_item == 0) return {};
  // Items are nearly always linked in one go, and then this is their number.
  constexpr std::uint32_t kMostReserved = 1024;
  std::vector<NodeId> all(std::min(node.last_item - node.first_item + 1, kMostReserved));
  std::size_t count = 0;
  for (std::uint32_t link = node.first_item; link != 0; link = links_[link].next) {
    if (count == all.size()) all.resize(2 * count);
    all[count++] = links_[link].item;
  }
  all.resize(count);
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
