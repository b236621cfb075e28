#include "rules/code/import_fixes.h"

#include <algorithm>

#include "base/text.h"
#include "syntax/python/rewrites.h"
#include "syntax/python/shapes.h"

namespace trainargs {
namespace {

using python::Kind;
using python::NodeId;
using Nodes = std::vector<NodeId>;

/// Another package may have got the name only when the library gave it up.
FixNeeds needs_of(const NewPath& to, std::string_view old_path) {
  const Importable old = *find_importable(old_path);
  const std::optional<Importable> found = find_importable(to.path);
  if (found && found->library == old.library) return {old.library, found->versions};
  return {old.library, all_versions(old.library) - (to.path.empty() ? ReleaseSet() : old.versions)};
}

/// Whether other files may import the name from this one.
bool is_passed_on(ModuleSubject& code, std::string_view name) {
  if (code.module.path.ends_with("__init__.py") ||
      contains(code.module.text, concat("\"", name, "\"")) ||
      contains(code.module.text, concat("'", name, "'"))) {
    return true;
  }
  const auto users = code.index ? code.index->users_of(code.module, name) : std::nullopt;
  return users && std::ranges::any_of(*users, [&](const python::Module* user) {
           const auto bound = user->program.exports.find(name);
           return bound == user->program.exports.end() || !api_library(bound->second);
         });
}

/// Has each call give the old defaults. Any other use cannot be told them.
void keep_defaults(ModuleSubject& code, const Successor& successor, const Nodes& uses,
                   Rewriting& fix) {
  for (const NodeId use : successor.keywords.empty() ? Nodes() : uses) {
    const NodeId call = code.tree.parent(use);
    if (!code.tree.is_child(use, Kind::call) || contains(code.tree.text_of(call), "**") ||
        contains(code.tree.text_of(call), "correct_bias") ||
        contains(code.tree.text_of(call), "no_deprecation_warning")) {
      return fix.give_up();
    }
    python::Lines missing;
    for (const std::string_view keyword : split(successor.keywords)) {
      if (keyword_value(code.tree, call, keyword.substr(0, keyword.find('='))) == 0)
        missing.emplace_back(keyword);
    }
    if (!missing.empty()) fix.add(python::add_arguments(code.tree, call, missing));
  }
}

void remove_calls(ModuleSubject& code, const Nodes& uses, Rewriting& fix) {
  for (const NodeId use : uses) {
    const NodeId call = code.tree.parent(use);
    if (!code.tree.is_child(use, Kind::call) || statement_of(code.tree, call) != call)
      return fix.give_up();
    fix.add(python::remove_statement(code.tree, call));
  }
}

/// The statement's text without these aliases; empty if it has no others.
std::string without(const python::Tree& tree, NodeId statement, const Nodes& gone) {
  const bool has_from = tree.kind(statement) == Kind::import_from;
  std::vector<std::string_view> kept;
  for (const NodeId alias : tree.children(statement, has_from ? 1 : 0)) {
    if (std::ranges::count(gone, alias) == 0) kept.push_back(tree.text_of(alias));
  }
  if (kept.empty()) return {};
  const std::string_view text = tree.text_of(statement);
  if (!contains(text, "(") || !contains(text, "\n")) {
    return concat(has_from ? concat("from ", tree.text_of(tree.child(statement)), " ") : "",
                  "import ", join(kept, ", "));
  }
  Splices splices;
  for (const NodeId alias : gone) {
    for (const Splice& splice : python::remove_element(tree, alias))
      splices.push_back({splice.begin - tree[statement].begin, splice.end - tree[statement].begin});
  }
  return spliced(text, std::move(splices));
}

/// What becomes of one alias.
struct Plan {
  enum class Step : std::uint8_t { none, remove, move };
  Step step = Step::none;
  NewPath to{};
  Nodes uses{};
  bool keeps_name = true;  // by an `as`, if its new name is another

  [[nodiscard]] std::string_view caveat() const {
    return step == Step::move && to.successor ? to.successor->caveat : "";
  }
  /// Such aliases share a line, and a fix.
  [[nodiscard]] bool goes_with(const Plan& other) const {
    return step == other.step && caveat() == other.caveat() &&
           (step == Step::remove || to.module() == other.to.module());
  }
};

Plan plan_for(ModuleSubject& code, NodeId alias) {
  const python::Tree& tree = code.tree;
  const std::string path = path_of_alias(tree, alias);
  const std::optional<Importable> old = find_importable(path);
  if (!old || !code.has_lost(old->library, old->versions)) return {};
  Plan plan{Plan::Step::move, NewPath::of(path), uses_of_alias(code.module, alias)};
  const bool has_from = tree.kind(tree.parent(alias)) == Kind::import_from;
  const bool has_as = tree.kind(tree.child(alias, 1)) == Kind::name;
  const std::string_view bound = tree.text_of(site_of_alias(tree, alias));
  if (bound == "*") return plan.to.path.empty() ? Plan() : plan;
  if (!has_from && !has_as) return {};  // it binds the package
  const bool is_shared = is_passed_on(code, bound);
  plan.keeps_name = has_as || is_shared || !code.module.named(plan.to.name()).empty();
  const bool is_idle = plan.to.successor && plan.to.successor->is_idle;
  if (!is_shared && (is_idle || code.module.named(bound).size() == 1)) {
    plan.step = Plan::Step::remove;
  } else if (plan.to.path.empty()) {
    plan.step = Plan::Step::none;
  }
  return plan;
}

/// Changes its uses, and returns the alias as the new import has it.
std::string carry_out(ModuleSubject& code, NodeId alias, const Plan& plan, Rewriting& fix) {
  const std::string_view bound = code.tree.text_of(site_of_alias(code.tree, alias));
  if (plan.step == Plan::Step::remove) {
    remove_calls(code, plan.uses, fix);
    return {};
  }
  if (plan.to.successor) keep_defaults(code, *plan.to.successor, plan.uses, fix);
  if (bound == plan.to.name()) return std::string(bound);
  if (plan.keeps_name) return concat(plan.to.name(), " as ", bound);
  for (const NodeId use : plan.uses)
    fix.add({python::replace_node(code.tree, use, std::string(plan.to.name()))});
  return std::string(plan.to.name());
}

}  // namespace

NewPath NewPath::of(std::string_view old_path) {
  if (const Successor* named = find_successor(old_path)) return {std::string(named->to), named};
  const std::string_view name = last_part(old_path, '.');
  const Successor* of_module = find_successor(old_path.substr(0, old_path.rfind('.')));
  const std::string_view home = of_module ? of_module->to : new_home_of(old_path);
  return {home.empty() ? "" : concat(home, ".", name)};
}

std::string_view NewPath::module() const {
  return std::string_view(path).substr(0, path.rfind('.'));
}

std::string_view NewPath::name() const { return last_part(path, '.'); }

std::string NewPath::help() const {
  if (!path.empty()) return concat("write `from ", module(), " import ", name(), "`");
  return successor ? std::string(successor->help)
                   : "nothing took its place; copy it from the old version, or do without it";
}

std::string path_of_alias(const python::Tree& tree, NodeId alias) {
  const NodeId statement = tree.parent(alias);
  const std::string_view name = tree.text_of(tree.child(alias));
  return tree.kind(statement) == Kind::import
             ? std::string(name)
             : concat(tree.text_of(tree.child(statement)), ".", name);
}

NodeId site_of_alias(const python::Tree& tree, NodeId alias) {
  return tree.child(alias, tree.kind(tree.child(alias, 1)) == Kind::name ? 1 : 0);
}

Nodes uses_of_alias(const python::Module& module, NodeId alias) {
  const NodeId site = site_of_alias(module.tree, alias);
  const std::string_view path = module.tree.text_of(site);
  Nodes uses;
  for (const NodeId node : module.named(path.substr(0, path.find('.')))) {
    if (std::ranges::count(module.program.definitions.reaching(node), site) > 0)
      uses.push_back(node);
  }
  return uses;
}

void offer_import_fix(ModuleSubject& code, NodeId alias, Finding& finding) {
  const python::Tree& tree = code.tree;
  const Plan plan = plan_for(code, alias);
  if (plan.step == Plan::Step::none) return;
  const NodeId statement = tree.parent(alias);
  FixNeeds needs =
      needs_of(plan.step == Plan::Step::move ? plan.to : NewPath(), path_of_alias(tree, alias));
  Rewriting fix(code.module);
  Nodes gone;
  python::Lines moved;
  for (const NodeId other : tree.children(statement)) {
    const Plan its = tree.kind(other) == Kind::alias ? plan_for(code, other) : Plan();
    if (!its.goes_with(plan)) continue;
    gone.push_back(other);
    moved.push_back(carry_out(code, other, its, fix));
    if (its.step == Plan::Step::move)
      needs.versions = needs.versions & needs_of(its.to, path_of_alias(tree, other)).versions;
  }
  python::Lines lines;
  if (std::string rest = without(tree, statement, gone); !rest.empty())
    lines.push_back(std::move(rest));
  if (plan.step == Plan::Step::move) {
    lines.push_back(concat("from ", plan.to.module(), " import ", join(moved, ", ")));
  } else if (plan.uses.empty()) {
    finding.with_help("nothing uses it: delete the import");
  }
  fix.add(python::replace_statement(tree, statement, lines));
  code.offer(finding, fix, needs, plan.caveat());
}

void offer_attribute_fix(ModuleSubject& code, NodeId attribute, std::string_view path,
                         Finding& finding) {
  const NewPath to = NewPath::of(path);
  Rewriting fix(code.module);
  if (to.successor && to.successor->is_idle) {
    remove_calls(code, {attribute}, fix);
  } else if (!to.path.empty()) {
    if (to.successor) keep_defaults(code, *to.successor, {attribute}, fix);
    fix.add({python::replace_node(code.tree, attribute,
                                  fix.import(code.at(attribute), to.module(), to.name()))});
  }
  code.offer(finding, fix, needs_of(to, path), to.successor ? to.successor->caveat : "");
}

}  // namespace trainargs
