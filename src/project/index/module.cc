#include "project/index/module.h"

#include <algorithm>

#include "syntax/python/shapes.h"

namespace trainargs::python {
namespace {

/// An order of words in which most pairs differ by their length alone.
struct ShorterFirst {
  bool operator()(std::string_view left, std::string_view right) const {
    return left.size() != right.size() ? left.size() < right.size() : left < right;
  }
};

}  // namespace

Module::Module(std::string file, std::string code, std::vector<Cell> code_cells)
    : path(std::move(file)),
      text(std::move(code)),
      cells(std::move(code_cells)),
      tree{text},
      program(cells.empty() ? read_program(tree) : read_cells(tree, cells)) {
  tree.nodes.shrink_to_fit();
  program.objects.shrink_to_fit();
  for (ObjectId id = 0; id < program.objects.size(); ++id) {
    if (program.objects[id].node != 0) calls_.push_back(id);
  }
  std::ranges::sort(calls_, {}, [&](ObjectId id) { return program.objects[id].span.begin; });
}

std::shared_ptr<const Module> module_from(std::string path, Source source) {
  return std::make_shared<const Module>(
      std::move(path), std::move(source.text),
      source.notebook ? std::move(source.notebook->cells) : std::vector<Cell>());
}

std::span<const NodeId> Module::named(std::string_view word) const {
  const auto spelling = [&](NodeId node) { return tree.text_of(node); };
  std::call_once(sorted_, [&] {
    for (NodeId node = 0; node < tree.nodes.size(); ++node) {
      if (tree.kind(node) == Kind::name || tree.kind(node) == Kind::path) names_.push_back(node);
    }
    std::ranges::stable_sort(names_, ShorterFirst(), spelling);
  });
  return {std::ranges::lower_bound(names_, word, ShorterFirst(), spelling),
          std::ranges::upper_bound(names_, word, ShorterFirst(), spelling)};
}

Guard Module::guard_at(NodeId node) const {
  Guard guard = Guard::none;
  for (; node != 0; node = tree.parent(node)) guard = std::max(guard, program.guards[node]);
  return guard;
}

const Object* Module::object_at(NodeId call) const {
  if (tree.kind(call) != Kind::call) return nullptr;
  const Object* object = object_named_at(tree[name_of_callee(tree, call)].begin);
  return object && object->node == call ? object : nullptr;
}

const Object* Module::object_named_at(std::size_t offset) const {
  const auto offset_of = [&](ObjectId id) { return std::size_t{program.objects[id].span.begin}; };
  const auto found = std::ranges::lower_bound(calls_, offset, {}, offset_of);
  return found != calls_.end() && offset_of(*found) == offset ? &program.objects[*found] : nullptr;
}

}  // namespace trainargs::python
