#include "rules/script/script.h"

#include <algorithm>

#include "base/text.h"
#include "rules/rules.h"
#include "syntax/python/shapes.h"

namespace trainargs {
namespace {

using python::Kind;
using python::NodeId;

std::vector<NodeId> calls_named(const python::Module& module, std::string_view name) {
  const python::Tree& tree = module.tree;
  std::vector<NodeId> calls;
  for (const NodeId word : module.named(name)) {
    const NodeId callee = tree.is_child(word, Kind::attribute, 1) ? tree.parent(word) : word;
    if (tree.is_child(callee, Kind::call)) calls.push_back(tree.parent(callee));
  }
  return calls;
}

/// Null unless the instance is made here, of a class that behaves as the library's.
const TrainerInfo* plain_trainer(const python::Referent& one, const python::Module& module) {
  if (one.is != python::Referent::Is::instance || one.made != python::Referent::Made::called ||
      one.module != &module || !one.lineage || one.lineage->outside.size() != 1) {
    return nullptr;
  }
  const bool is_changed = std::ranges::any_of(
      std::array{"__init__", "train", "save_model", "evaluate"},
      [&](const char* name) { return own_method(*one.lineage, name).has_value(); });
  return is_changed ? nullptr : find_trainer(one.lineage->outside[0]);
}

bool lies_in(const python::Tree& tree, NodeId node, NodeId outer) {
  return tree[outer].begin <= tree[node].begin && tree[node].end <= tree[outer].end;
}

}  // namespace

std::optional<Script> Script::of(const Subject& subject) {
  const Config& config = subject.config();
  const python::Module* module = config.code ? config.code->module.get() : config.script;
  if (!module) return std::nullopt;
  python::Flow flow(*module, nullptr);
  std::optional<Script> script;
  for (const NodeId call : calls_named(*module, "train")) {
    const NodeId receiver = python::receiver_of(module->tree, call);
    const python::Referents made = receiver ? flow.values({module, receiver}) : python::Referents();
    const TrainerInfo* info = made.size() == 1 ? plain_trainer(made[0], *module) : nullptr;
    if (!info) continue;
    if (script && script->trainer_ != made[0].node) return std::nullopt;
    script = Script(*module, made[0].node, *info);
  }
  if (!script || !config.code) return script;
  const python::Referents given = flow.argument({module, script->trainer_}, "args", 1);
  return given.size() == 1 && given[0].node == config.code->call ? script : std::nullopt;
}

bool Script::mentions(std::string_view word) const { return contains(module_->text, word); }

std::vector<NodeId> Script::calls_of(std::string_view name) const {
  return calls_named(*module_, name);
}

std::vector<NodeId> Script::trainer_calls(std::string_view method) const {
  python::Flow flow(*module_, nullptr);
  std::vector<NodeId> calls = calls_of(method);
  std::erase_if(calls, [&](NodeId call) {
    const NodeId receiver = python::receiver_of(tree(), call);
    return receiver == 0 || std::ranges::count(flow.values({module_, receiver}), trainer_,
                                               &python::Referent::node) == 0;
  });
  return calls;
}

NodeId Script::model_loading() const {
  NodeId model = python::keyword_value(tree(), trainer_, "model");
  if (model == 0) model = tree().child(trainer_, 1);
  std::vector<NodeId> loadings = calls_of("from_pretrained");
  std::erase_if(loadings, [&](NodeId call) {
    const NodeId statement = tree().parent(call);
    const bool is_assigned =
        tree().kind(statement) == Kind::assignment && tree()[call].end < tree()[trainer_].begin &&
        tree().text_of(tree().child(statement)) == tree().text_of(model) &&
        tree().around(call, Kind::function) == tree().around(trainer_, Kind::function);
    return call != model && !is_assigned;
  });
  return loadings.size() == 1 ? loadings[0] : 0;
}

std::string_view Script::keyword(NodeId call, std::string_view name) const {
  const NodeId value = python::keyword_value(tree(), call, name);
  return value == 0 ? "" : tree().text_of(value);
}

bool Script::hides_arguments(NodeId call, std::size_t positional) const {
  std::size_t unnamed = 0;
  for (const NodeId argument : tree().children(call, 1)) {
    const Kind kind = tree().kind(argument);
    if (kind == Kind::starred || kind == Kind::double_starred) return true;
    if (kind != Kind::keyword) ++unnamed;
  }
  return unnamed > positional;
}

Prediction Script::at(NodeId node, const Prediction& what) const {
  for (NodeId outer = node; outer != 0 && !lies_in(tree(), trainer_, outer);) {
    outer = tree().parent(outer);
    const Kind kind = tree().kind(outer);
    if (kind == Kind::branches || kind == Kind::conditional || kind == Kind::try_statement)
      return what.doubted("the script may take another branch");
  }
  return what;
}

std::string Script::place(NodeId node) const {
  const std::string_view name = last_part(module_->path, '/');
  if (!module_->cells.empty()) return std::string(name);
  const auto breaks = std::ranges::count(tree().text.substr(0, tree()[node].begin), '\n');
  return concat(name, ":", std::to_string(breaks + 1));
}

void check_script(const Subject& subject, Findings& findings) {
  const std::optional<Script> script = Script::of(subject);
  if (!script) return;
  check_model_against_launch(subject, *script, findings);
  check_trainer_against_arguments(subject, *script, findings);
}

}  // namespace trainargs
