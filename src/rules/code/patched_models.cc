#include "rules/code/patched_models.h"

#include <algorithm>

#include "base/text.h"
#include "syntax/python/shapes.h"

namespace trainargs {

Findings find_patched_models(ModuleSubject& code, Release source) {
  const python::Tree& tree = code.tree;
  const auto is_of_a_model = [](const python::Referent& owner) {
    return owner.is == python::Referent::Is::outside &&
           owner.symbol.starts_with("transformers.models.") && contains(owner.symbol, ".modeling_");
  };
  Findings findings;
  if (!contains(code.module.text, "modeling_")) return findings;
  for (python::NodeId node = 0; node < tree.nodes.size(); ++node) {
    if (tree.kind(node) != python::Kind::attribute || !is_target(tree, node) ||
        std::ranges::none_of(code.flow.values(code.at(tree.child(node))), is_of_a_model)) {
      continue;
    }
    const std::optional<Prediction> crash =
        code.unless(Library::transformers, ReleaseSet::of(source), node);
    if (!crash) continue;
    const std::string_view member = tree.text_of(tree.child(node, 1));
    findings
        .add(crash->doubted("trainargs does not know the insides of models"),
             Rule::outdated_override, member, tree.span(tree.child(node, 1)),
             concat("this replaces `", last_part(tree.text_of(tree.child(node)), '.'), ".", member,
                    "` as Transformers ", name_of(source), " has it"))
        .with_help(
            "hold it against the target's; for attention, `attn_implementation` may do instead");
  }
  return findings;
}

}  // namespace trainargs
