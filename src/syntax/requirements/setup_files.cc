// setup.py and setup.cfg.
#include <algorithm>
#include <utility>

#include "base/failure.h"
#include "base/not_found.h"
#include "base/text.h"
#include "syntax/python/limits.h"
#include "syntax/python/tree.h"
#include "syntax/requirements/readers.h"
#include "syntax/requirements/requirement.h"

namespace trainargs {
namespace {

/// The names under which a setup.py lists what is always installed.
bool lists_requirements(std::string_view name) {
  return std::ranges::all_of(split(name, "_"), [](std::string_view word) {
    return among({"install", "requires", "required", "requirements", "reqs", "deps", "dependencies",
                  "pkgs", "packages", "base", "core"},
                 word);
  });
}

/// Scripts build their lists in too many ways to follow, so each string that reads as a requirement
/// counts, in the group of the name that it is given to.
class SetupReader {
 public:
  struct Context {
    std::string_view owner{};
    bool is_conditional = false;
    bool is_template = false;  // more is added to a string here, or filled in
  };

  explicit SetupReader(const python::Tree& tree) : tree_(tree) {}
  Dependencies take() { return std::move(found_); }

  void read(python::NodeId node, Context context) {
    using python::Kind;
    const python::NodeId first = tree_.child(node);
    const bool was_template = std::exchange(context.is_template, false);
    std::size_t skipped = 0;
    switch (tree_.kind(node)) {
      case Kind::string: return take_string(node, context, was_template);
      case Kind::formatted: return take_string(node, context, contains(tree_.text_of(node), "{"));
      case Kind::assignment:
      case Kind::annotated:
      case Kind::augmented:
      case Kind::keyword:
      case Kind::pair:
        if (!name_of(first).empty()) context.owner = name_of(first);
        skipped = 1;
        break;
      case Kind::call:
        if (adds_to_list(first)) context.owner = name_of(tree_.child(first));
        break;
      case Kind::subscript: return read(first, context);  // its index is a key to look up
      case Kind::function: context.owner = name_of(tree_.child(node, 1)); break;
      case Kind::binary:
      case Kind::joined:
      case Kind::attribute: context.is_template = true; break;
      case Kind::conditional: context.is_conditional = true; break;
      case Kind::branches:
        if (!tree_.text_of(first).starts_with("__name__")) context.is_conditional = true;
        break;
      default: break;
    }
    for (const python::NodeId child : tree_.children(node, skipped)) {
      const bool is_docstring =
          tree_.kind(node) == Kind::block && tree_.kind(child) == Kind::string;
      if (!is_docstring) read(child, context);
    }
  }

 private:
  [[nodiscard]] std::string_view unquoted(python::NodeId string) const {
    const std::string_view text = tree_.text_of(string);
    const std::size_t begin = text.find_first_not_of(text.back(), text.find(text.back()));
    if (begin == kNone) return {};
    return text.substr(begin, text.find_last_not_of(text.back()) + 1 - begin);
  }

  /// Of `deps`, `self.deps`, `extras["rl"]` or a dict's key.
  [[nodiscard]] std::string_view name_of(python::NodeId node) const {
    using python::Kind;
    if (tree_.kind(node) == Kind::attribute || tree_.kind(node) == Kind::subscript)
      node = tree_.child(node, 1);
    if (tree_.kind(node) == Kind::string) return unquoted(node);
    return tree_.kind(node) == Kind::name ? tree_.text_of(node) : "";
  }

  [[nodiscard]] bool adds_to_list(python::NodeId callee) const {
    return tree_.kind(callee) == python::Kind::attribute &&
           among({"append", "extend", "insert"}, name_of(callee));
  }

  void take_string(python::NodeId node, const Context& context, bool is_template) {
    constexpr std::size_t kLongestName = 100;
    const std::string_view content = unquoted(node);
    std::optional<Dependency> one = parse_requirement(content, span_within(tree_.text, content));
    if (!one || context.owner.empty()) return;
    const std::string owner = lower(context.owner.substr(0, kLongestName));
    // Without a version it may as well be a keyword, the key of a look-up, or prose.
    const bool asks_for_version = one->specifier.empty()
                                      ? one->versions != VersionRange::any()
                                      : one->specifier.find_first_of("<>=!~@") == 0;
    const python::NodeId parent = tree_.parent(node);
    const bool is_handed_on =
        tree_.kind(parent) == python::Kind::call && !adds_to_list(tree_.child(parent));
    if (!asks_for_version && (!lists_requirements(owner) || is_handed_on || one->is_misread()))
      return;
    if (is_template) one->versions.reset();
    if (!lists_requirements(owner)) one->group = owner;
    one->is_conditional = one->is_conditional || context.is_conditional;
    found_.all.push_back(std::move(*one));
  }

  const python::Tree& tree_;
  Dependencies found_;
};

}  // namespace

Dependencies read_setup_script(std::string_view text) {
  if (text.size() > limits::kPythonBytes)
    fail_limit("the size of a Python file", limits::kPythonBytes);
  python::Tree tree{text};
  const python::NodeId module = python::parse({text, span_of(0, text.size(), 0)}, tree);
  if (!tree.faults.empty())
    throw ReadFailure(Rule::syntax_error, tree.faults[0].message, {}, tree.faults[0].at);
  SetupReader reader(tree);
  reader.read(module, {});
  return reader.take();
}

Dependencies read_setup_config(std::string_view text) {
  constexpr std::size_t kLongestKey = 100;
  Dependencies found;
  std::string_view section;
  std::string_view key;
  for (const std::string_view line : split(text, "\r\n")) {
    std::string_view value = trim(line);
    if (value.empty() || value.starts_with('#') || value.starts_with(';')) continue;
    if (line.starts_with('[')) {
      section = value;
      key = {};
      continue;
    }
    if (line[0] != ' ' && line[0] != '\t') {
      const std::size_t sign = std::min(line.find_first_of("=:"), line.size() - 1);
      key = trim(line.substr(0, std::min(sign, kLongestKey)));
      value = trim(line.substr(sign + 1));
    }
    const bool is_required = section == "[options]" && key == "install_requires";
    if (!is_required && section != "[options.extras_require]") continue;
    if (is_required && value.starts_with("file:")) {
      for (const std::string_view path : split(value.substr(value.find(':') + 1), ", "))
        found.includes.push_back({std::string(path), span_within(text, path)});
    } else if (std::optional<Dependency> dependency =
                   parse_requirement(value.substr(0, value.find(" #")), span_within(text, value))) {
      if (!is_required) dependency->group = key;
      found.all.push_back(std::move(*dependency));
    }
  }
  return found;
}

}  // namespace trainargs
