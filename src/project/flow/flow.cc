#include "project/flow/flow.h"

#include <algorithm>
#include <tuple>

#include "syntax/python/shapes.h"

namespace trainargs::python {
namespace {

auto identity_of(const Referent& one) {
  return std::tie(one.is, one.module, one.node, one.symbol, one.lineage, one.made, one.is_dict,
                  one.section, one.is_filtered, one.is_changed);
}

}  // namespace

void merge_into(Referents& all, Referents more) {
  constexpr std::size_t kMostKept = 64;
  for (Referent& one : more) {
    if (all.size() >= kMostKept) one = {};
    const auto same = std::ranges::find(all, identity_of(one), identity_of);
    if (same == all.end()) {
      all.push_back(std::move(one));
    } else {
      same->guard = std::min(same->guard, one.guard);
    }
  }
}

std::string file_named_by(const Referents& texts) {
  const bool is_one = texts.size() == 1 && texts[0].is == Referent::Is::plain;
  return is_one ? std::string(last_part(texts[0].symbol, '/')) : "";
}

std::optional<Spot> own_method(const Lineage& lineage, std::string_view name) {
  for (std::size_t i = 0; i < lineage.own.size(); ++i) {
    if (!lineage.own[i]->members.contains(name)) continue;
    if (const NodeId method = method_of(lineage.homes[i]->tree, lineage.own[i]->node, name))
      return Spot{lineage.homes[i], method};
  }
  return std::nullopt;
}

const Module* Flow::find(const std::string& from, std::string_view name) {
  const Module* found = modules_ ? modules_->find(from, name) : nullptr;
  return found && found->path == home_.path ? &home_ : found;
}

std::optional<std::vector<const Module*>> Flow::users_of(const Module& module,
                                                         std::string_view word) {
  if (!modules_ || !module.cells.empty()) return std::vector<const Module*>();
  std::optional<std::vector<const Module*>> users = modules_->users_of(module, word);
  const auto is_home = [&](const Module* user) { return user->path == home_.path; };
  if (users) std::ranges::replace_if(*users, is_home, &home_);
  return users;
}

std::shared_ptr<const Lineage> Flow::lineage(const Module& module, const std::string& symbol) {
  std::shared_ptr<const Lineage>& kept = lineages_[{&module, symbol}];
  if (!kept) kept = std::make_shared<const Lineage>(lineage_of(symbol, module, this));
  return kept;
}

std::shared_ptr<const Lineage> Flow::lineage_of_class(const Referent& referent) {
  if (referent.is == Referent::Is::own_class) return referent.lineage;
  if (referent.is != Referent::Is::outside || !names_a_class(referent.symbol)) return nullptr;
  std::shared_ptr<const Lineage>& kept = lineages_[{nullptr, referent.symbol}];
  if (!kept) kept = std::make_shared<const Lineage>(Lineage{{}, {referent.symbol}});
  return kept;
}

Referents Flow::values(Spot expression) {
  constexpr std::size_t kMostSteps = 1000;
  constexpr std::size_t kLongestTrace = 100;
  if (open_.empty()) steps_ = 0;
  if (++steps_ > kMostSteps || open_.size() > kLongestTrace) return unknown_referent();
  if (!open_.insert(expression).second) return {};  // a circle adds nothing
  Referents found = values_by_kind(expression);
  open_.erase(expression);
  return found;
}

Referents Flow::values_by_kind(Spot expression) {
  const Tree& tree = expression.tree();
  Referents found;
  switch (expression.kind()) {
    case Kind::name: return name(expression);
    case Kind::group: return values(expression.child());
    case Kind::walrus: return values(expression.child(1));
    case Kind::call: return call(expression);
    case Kind::subscript: return subscript(values(expression.child()), expression.child(1));
    case Kind::attribute:
      for (const Referent& owner : values(expression.child()))
        merge_into(found, member(owner, expression.child(1).text()));
      return found;
    case Kind::conditional:
      found = values(expression.child());
      merge_into(found, values(expression.child(2)));
      return found;
    case Kind::binary: {
      const Tag operation = tree[expression.node].operation;
      if (operation == tag("/")) return values(expression.child(1));  // the end of a path
      if (operation != tag("or") && operation != tag("and") && operation != tag("|")) break;
      found = values(expression.child());
      merge_into(found, values(expression.child(1)));
      return found;
    }
    case Kind::constant:
      if (expression.text() == "None") return {};
      [[fallthrough]];
    case Kind::number:
      return {{.is = Referent::Is::plain, .symbol = std::string(expression.text())}};
    case Kind::string:
      return {
          {.is = Referent::Is::plain, .symbol = literal_text(tree, expression.node).value_or("")}};
    case Kind::tuple:
    case Kind::list:
    case Kind::dict: return written(expression);
    case Kind::other:
      if (expression.child().kind() == Kind::comprehension)
        return comprehension(expression.child());
      break;
    default: break;
  }
  return unknown_referent();
}

/// A dict stands for those that it unpacks too, since it has their keys.
Referents Flow::written(Spot display) {
  Referents found = unpacked_by(display);
  const bool is_copy = display.kind() == Kind::dict && display.child(1).node == 0 && !found.empty();
  if (!is_copy) merge_into(found, {{Referent::Is::literal, display.module, display.node}});
  return found;
}

/// `{k: v for k, v in x.items() if ...}` stands for `x`, with some of its keys.
Referents Flow::comprehension(Spot display) {
  const Tree& tree = display.tree();
  const Spot entry = display.child();
  const Spot clause = display.child(1);
  const std::string_view method =
      clause.child(1).kind() == Kind::call ? final_name(tree, clause.child(1).node) : "";
  const Spot key = method == "items" ? clause.child().child() : clause.child();
  if (entry.kind() != Kind::pair || !among({"items", "keys", ""}, method) ||
      entry.child().text() != key.text())
    return unknown_referent();
  const Spot whole =
      method.empty() ? clause.child(1) : display.at(receiver_of(tree, clause.child(1).node));
  const std::string value = method == "items" ? std::string(clause.child().child(1).text())
                                              : concat(whole.text(), "[", key.text(), "]");
  if (method != "items" && entry.child(1).text() != value) return unknown_referent();
  // The evaluator guards the element if a test asks what a class takes.
  const std::vector<Guard>& guards = display.module->program.guards;
  const bool has_test = display.child(2).node != 0;
  const bool asks_class = guards[entry.node] > guards[display.node];
  Referents found = values(whole);
  for (Referent& one : found) {
    one.is_filtered = one.is_filtered || asks_class;
    one.is_changed = one.is_changed || (has_test && !asks_class) || entry.child(1).text() != value;
  }
  return found;
}

}  // namespace trainargs::python
