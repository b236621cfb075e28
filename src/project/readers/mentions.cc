// Finds where Python code names a setting.
#include <algorithm>

#include "base/not_found.h"
#include "project/flow/flow.h"
#include "project/index/word_filter.h"
#include "project/readers/readers.h"
#include "syntax/python/shapes.h"

namespace trainargs::python {
namespace {

/// Whether the word that starts here stands in a field of a template: `{args.name}`, `$name` or
/// `%(name)s`.
bool is_interpolated(std::string_view text, std::size_t at) {
  while (at > 0 && (is_word_character(text[at - 1]) || contains(".['\"", text.substr(at - 1, 1))))
    --at;
  const std::string_view before = text.substr(0, at);
  return before.ends_with('{') || before.ends_with('$') || before.ends_with("%(");
}

class MentionFinder {
 public:
  MentionFinder(const Module& module, std::string_view name, Modules& modules)
      : module_(module), tree_(module.tree), name_(name), flow_(module, &modules) {}

  std::vector<Mention> run() {
    for (NodeId node = 0; node < tree_.nodes.size(); ++node) {
      if (tree_.kind(node) == Kind::name && tree_.text_of(node) == name_) at_name(node);
      if (tree_.kind(node) == Kind::string && has_word(tree_.text_of(node), name_)) at_string(node);
    }
    for (const ShellText& shell : module_.program.shell) at_magic(shell.span);
    for (const Fault& fault : tree_.faults) at_fault(fault.skipped);
    std::ranges::stable_sort(found_, {}, [](const Mention& one) { return one.span.begin; });
    return std::move(found_);
  }

 private:
  using Way = Mention::Way;

  [[nodiscard]] Span span_at(std::size_t begin) const {
    return span_of(begin, begin + name_.size(), 0);
  }

  Mention& add(Way way, NodeId node, NodeId holder = 0) {
    const std::size_t begin = tree_[node].begin + find_word(tree_.text_of(node), name_);
    Mention& mention = found_.emplace_back(Mention{way, span_at(begin), module_.guard_at(node)});
    if (holder != 0) mention.holders = flow_.values({&module_, holder});
    return mention;
  }

  void at_name(NodeId node) {
    const NodeId parent = tree_.parent(node);
    if (tree_.is_child(node, Kind::attribute, 1)) {
      add(Way::attribute, node, tree_.child(parent)).is_write = is_target(tree_, parent);
    } else if (tree_.is_child(node, Kind::keyword)) {
      const NodeId call = tree_.parent(parent);
      if (flow_.calls({&module_, call}, "dataclasses.replace"))
        add(Way::by_string, node, tree_.child(call, 1)).is_write = true;
    } else if (tree_.is_child(node, Kind::parameter)) {
      Referents unpacked = flow_.unpacked_into({&module_, tree_.parent(tree_.parent(parent))});
      if (!unpacked.empty()) add(Way::key, node).holders = std::move(unpacked);
    }
  }

  void at_string(NodeId node) {
    const NodeId parent = tree_.parent(node);
    if (tree_.kind(parent) == Kind::block) return;  // a docstring
    const std::string text = literal_text(tree_, node).value_or("");
    const bool is_dotted_key = text.ends_with(concat(".", name_)) && !contains(text, " ");
    if (text == name_ || is_dotted_key) return at_key(node);
    if (text == concat("--", name_)) {
      const bool is_sought =
          tree_.kind(parent) == Kind::binary ||
          among({"index", "remove", "count", "startswith"}, final_name(tree_, parent));
      if (is_sought) add(Way::flag, node);
      return;
    }
    const std::string_view spelled = tree_.text_of(node);
    if (is_interpolated(spelled, find_word(spelled, name_))) add(Way::loose, node);
  }

  void at_key(NodeId node) {
    const NodeId parent = tree_.parent(node);
    const std::string_view called =
        tree_.kind(parent) == Kind::call ? final_name(tree_, parent) : "";
    const Tag operation = tree_[parent].operation;
    if (tree_.is_child(node, Kind::subscript, 1)) {
      add(Way::key, node, tree_.child(parent)).is_write = is_target(tree_, parent);
    } else if (among({"get", "pop", "setdefault"}, called) && tree_.is_child(node, Kind::call, 1)) {
      add(Way::key, node, receiver_of(tree_, parent));
    } else if (among({"getattr", "hasattr", "setattr", "delattr"}, called)) {
      Mention& mention = add(Way::by_string, node, tree_.child(parent, 1));
      mention.is_write = called == "setattr";
      if (called == "hasattr" || (called == "getattr" && tree_.child(parent, 3) != 0))
        mention.guard = Guard::deliberate;
    } else if (tree_.is_child(node, Kind::binary) &&
               (operation == tag("in") || operation == tag("not"))) {
      add(Way::key, node, tree_.child(parent, 1));
    } else if (!tree_.is_child(node, Kind::pair) &&
               final_name(tree_, tree_.around(node, Kind::call)) != "add_argument") {
      add(Way::loose, node);
    }
  }

  void at_fault(const Span& skipped) {
    const std::size_t at = find_word(tree_.text.substr(0, skipped.end), name_, skipped.begin);
    if (at != kNone) found_.push_back({Way::loose, span_at(at), Guard::none});
  }

  void at_magic(const Span& span) {
    const std::string_view text = tree_.text.substr(span.begin, span.end - span.begin);
    for (std::size_t at = find_word(text, name_); at != kNone;
         at = find_word(text, name_, at + 1)) {
      if (is_interpolated(text, at))
        found_.push_back({Way::loose, span_at(span.begin + at), Guard::none});
    }
    for (const Span& place : find_text_readers(text, name_)) {
      if (is_interpolated(text, place.begin)) continue;
      found_.push_back({Way::key,
                        span_at(span.begin + place.begin),
                        Guard::none,
                        false,
                        {{.is = Referent::Is::loaded}}});
    }
  }

  const Module& module_;
  const Tree& tree_;
  std::string_view name_;
  Flow flow_;
  std::vector<Mention> found_;
};

}  // namespace

std::vector<Mention> find_mentions(const Module& module, std::string_view name, Modules& modules) {
  return MentionFinder(module, name, modules).run();
}

}  // namespace trainargs::python
