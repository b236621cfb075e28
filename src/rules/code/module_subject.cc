#include "rules/code/module_subject.h"

#include <algorithm>

#include "base/text.h"
#include "catalog/trainers.h"
#include "rules/missing_names.h"
#include "rules/rules.h"
#include "syntax/python/rewrites.h"

namespace trainargs {
namespace {

using python::Kind;
using python::NodeId;

/// Whether the statement has run whenever the node runs.
bool comes_before(const python::Tree& tree, NodeId statement, NodeId node) {
  const NodeId block = tree.parent(statement);
  return tree[statement].end <= tree[node].begin &&
         (tree.parent(block) == 0 || tree[node].begin < tree[block].end);
}

/// Such a test asks what is installed, so that its branch may never run.
bool is_under_availability_test(const python::Tree& tree, NodeId node) {
  for (; node != 0; node = tree.parent(node)) {
    if (tree.kind(node) != Kind::block || tree.kind(tree.parent(node)) != Kind::branches) continue;
    NodeId test = tree.child(tree.parent(node));
    while (tree[test].next != node) test = tree[test].next;
    const std::string_view text = tree.text_of(test);
    if (contains(text, "_available(") || contains(text, "_enabled(")) return true;
  }
  return false;
}

}  // namespace

void Rewriting::add(const python::Module& in, const Splices& splices) {
  if (splices.empty()) give_up();
  for (Edit& edit : rewrites(splices, in.path == home_.path ? "" : in.path))
    edits_.push_back(std::move(edit));
}

/// Of two insertions at the end of a line, the one that continues the line goes first.
std::vector<Edit> Rewriting::edits() const {
  std::vector<Edit> edits = is_possible_ ? edits_ : std::vector<Edit>();
  std::ranges::stable_sort(edits, {}, [](const Edit& edit) {
    return edit.replacement.text().find_first_of("\r\n") == 0;
  });
  return edits;
}

std::string Rewriting::import(python::Spot at, std::string_view module, std::string_view name) {
  const python::Tree& tree = at.tree();
  const auto& exports = at.module->program.exports;
  std::string path = concat(module, ".", name);
  const auto bound = exports.find(name);
  if (bound != exports.end() && bound->second == path) return std::string(name);
  const std::string_view package = module.substr(0, module.find('.'));
  const auto whole = exports.find(package);
  const bool has_package = whole != exports.end() && whole->second == package;
  const bool is_taken = !at.module->named(name).empty() && bound != exports.end();
  NodeId last = 0;
  for (NodeId node = 0; node < at.node; ++node) {
    const bool has_from = tree.kind(node) == Kind::import_from;
    if ((!has_from && tree.kind(node) != Kind::import) || !comes_before(tree, node, at.node))
      continue;
    last = node;
    const NodeId alias = tree.last_child(node);
    if (is_taken || !has_from || tree.text_of(tree.child(node)) != module ||
        tree.text_of(alias) == "*" || contains(tree.text_of(node), "\\")) {
      continue;
    }
    add(*at.module, python::add_elements_after(tree, alias, {std::string(name)}));
    return std::string(name);
  }
  // Of these libraries, only torch imports its modules along with itself.
  if (has_package && (module == package || package == "torch")) return path;
  const python::Lines line{is_taken ? concat("import ", module)
                                    : concat("from ", module, " import ", name)};
  add(*at.module, last != 0 ? python::insert_after(tree, last, line)
                            : python::insert_before(tree, top_statement_of(tree, at.node), line));
  return is_taken ? path : std::string(name);
}

std::string ModuleSubject::version_that_lost(Library library, ReleaseSet having) const {
  Release gone = newest_of(library);
  while (!having.contains({static_cast<std::uint8_t>(gone.index - 1)})) --gone.index;
  return title_of(library, gone);
}

const python::Training& ModuleSubject::training() {
  if (!training_) training_ = index ? find_training(module, *index) : python::Training{&module};
  return *training_;
}

ProjectIndex::Part ModuleSubject::part() {
  if (!part_) {
    part_ = !index || training().trains() ? ProjectIndex::Part::sure
                                          : project()->part_in_training(module);
    const auto is_ours = [](const auto& bound) {
      return !library_class(bound.second).empty() || find_trainer(bound.second);
    };
    if (std::ranges::any_of(module.program.exports, is_ours))
      part_ = std::max(*part_, ProjectIndex::Part::maybe);
  }
  return *part_;
}

std::optional<Prediction> ModuleSubject::unless(Library library, ReleaseSet having, NodeId node,
                                                const Prediction& what) {
  const Versions may_meet = versions(library);
  if ((may_meet.expected - having).empty()) return std::nullopt;
  const python::Guard guard = module.guard_at(node);
  // A project's own copy of a library is not the one that we know.
  if (guard == python::Guard::deliberate || part() == ProjectIndex::Part::none ||
      (index && index->find(module.path, info(library).package))) {
    return std::nullopt;
  }
  return may_meet.unless(having, what)
      .resting_on(RunLink::library)
      .doubted_if(guard != python::Guard::none, kMayBeCaught)
      .doubted_if(is_under_availability_test(tree, node),
                  "it runs only where something is installed")
      .doubted_if(library == Library::trl && module.program.packages.contains("unsloth"),
                  "Unsloth patches TRL, and may bring it back")
      .doubted_if(part() == ProjectIndex::Part::maybe, "a run may never import this file");
}

void ModuleSubject::offer(Finding& finding, const Rewriting& fix, const FixNeeds& needs,
                          std::string_view caveat) const {
  const ReleaseSet refusing = versions(needs.library).possible - needs.versions;
  if (refusing.contains(newest_of(needs.library)) || fix.edits().empty()) return;
  finding.fix = fix.edits();
  finding.fix_is_safe = refusing.empty() && caveat.empty();
  finding.with_more_help(caveat);
  if (!refusing.empty()) {
    finding.with_more_help(
        refusal_of_fix(title_of(needs.library, refusing.last()), subject.has_target()));
  }
}

void check_module(const Subject& subject, Findings& findings) {
  ModuleSubject code(subject);
  for (const auto rules : {check_imports, check_argument_attributes, check_members, check_overrides,
                           check_model_loading, check_trackers_in_branches, check_field_collisions,
                           check_redeclared_fields}) {
    rules(code, findings);
  }
}

}  // namespace trainargs
