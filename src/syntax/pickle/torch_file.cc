#include "syntax/pickle/torch_file.h"

#include <algorithm>

#include "base/failure.h"
#include "base/text.h"
#include "rules/grader.h"
#include "secrets/secrets.h"
#include "syntax/pickle/pickle_imports.h"
#include "syntax/pickle/pickle_machine.h"
#include "syntax/pickle/pickle_scalars.h"
#include "syntax/pickle/pickle_values.h"
#include "syntax/pickle/zip.h"

namespace trainargs {
namespace {

using pickle::Graph;
using pickle::Kind;
using pickle::NodeId;

bool is_legacy_magic(const pickle::Node& node) {
  constexpr std::string_view kMagic = "119547037146038801333356";
  if (node.kind != Kind::big_integer) return node.kind == Kind::decimal && node.text == kMagic;
  return pickle::big_integer_value(node.text) == BigInteger{std::string(kMagic)};
}

/// Before 1.6 torch wrote five pickles in a row: magic, version, system, the object, storage keys.
NodeId load_object(std::string_view bytes, Graph& graph) {
  const NodeId first = pickle::load(bytes, graph);
  if (!is_legacy_magic(graph[first])) return first;
  pickle::load(bytes, graph);
  pickle::load(bytes, graph);
  const NodeId object = pickle::load(bytes, graph);
  pickle::load(bytes, graph);
  return object;
}

std::vector<std::string> imports_of(const Graph& graph, Diagnostics& findings) {
  constexpr std::size_t kMostExpected = 256;
  constexpr std::size_t kMostReported = 32;
  std::vector<std::string> expected;
  constexpr std::size_t kUsual = 12;
  expected.reserve(kUsual);
  std::vector<std::string> unexpected;
  for (const NodeId id : graph.globals()) {
    std::string name = graph.name(id);
    if (graph.is_library_class(id) || pickle::is_expected_import(name)) {
      if (expected.size() < kMostExpected) expected.push_back(std::move(name));
    } else if (unexpected.size() < kMostReported && std::ranges::count(unexpected, name) == 0) {
      add_graded(findings, {Effect::advice}, Rule::unexpected_import, {}, {},
                 concat("the pickle names `", masked(name), "`, an unexpected import"))
          .with_help(
              "trainargs ran nothing; do not give this file to torch.load unless you trust it");
      unexpected.push_back(std::move(name));
    }
  }
  return expected;
}

struct LeafCount {
  std::size_t tensors = 0;
  std::size_t others = 0;
};

bool is_tensor(const Value& value) {
  return value.unknown() && value.unknown()->label == pickle::kTensor;
}

void count_leaves(const Value& value, LeafCount& count) {
  if (const Mapping* mapping = value.mapping()) {
    for (const Entry& entry : *mapping) count_leaves(entry.value, count);
  } else if (const List* list = value.list()) {
    for (const Value& item : *list) {
      if (item.unknown() || item.mapping()) count_leaves(item, count);
    }
  } else {
    ++(is_tensor(value) ? count.tensors : count.others);
  }
}

void refuse_weights(const PickledObject& object) {
  if (std::ranges::none_of(object.imports, pickle::is_tensor_builder)) return;
  if (object.root.find("_parameters")) fail_weights("it is a whole torch module");
  LeafCount count;
  count_leaves(object.root, count);
  if (count.tensors > 0 && count.tensors >= count.others) {
    fail_weights(concat("it holds ", count_of(count.tensors, "tensor")));
  }
}

}  // namespace

std::vector<std::string> torch_file_imports(std::string_view bytes, Diagnostics& findings) {
  std::string inflated;
  Graph graph;
  load_object(bytes.starts_with('P') ? extract_torch_pickle(bytes, inflated) : bytes, graph);
  return imports_of(graph, findings);
}

PickledObject read_torch_file(std::string_view bytes, Diagnostics& findings) {
  std::string inflated;
  if (bytes.starts_with('P')) bytes = extract_torch_pickle(bytes, inflated);
  Graph graph;
  const NodeId root = load_object(bytes, graph);
  PickledObject object{{}, pickle::class_of(graph, root), imports_of(graph, findings)};
  object.root = pickle::to_value(graph, root, bytes.size());
  refuse_weights(object);
  return object;
}

}  // namespace trainargs
