#include "rules/code/library_members.h"

#include "base/text.h"
#include "catalog/trainers.h"
#include "syntax/python/shapes.h"

namespace trainargs {

using python::Kind;
using python::NodeId;

std::vector<LibraryMember> library_members(const python::Lineage& lineage, std::string_view name) {
  std::vector<LibraryMember> found;
  const auto add = [&](std::string_view symbol) {
    if (const ApiMember* member = find_member(symbol, name)) {
      const Library library = *api_library(symbol);
      found.push_back(
          {library, concat(info(library).package, ".", last_part(symbol, '.')), member});
    }
  };
  for (const std::string& symbol : lineage.outside) {
    add(symbol);
    const TrainerInfo* trainer = find_trainer(symbol);
    if (trainer && trainer->library != Library::transformers) add("transformers.Trainer");
  }
  return found;
}

CallShape shape_of_call(const python::Tree& tree, NodeId call) {
  CallShape shape;
  for (const NodeId argument : tree.children(call, 1)) {
    const Kind kind = tree.kind(argument);
    if (kind == Kind::keyword) {
      shape.keywords.push_back(tree.text_of(tree.child(argument)));
    } else if (kind == Kind::starred || kind == Kind::double_starred) {
      shape.unpacks = true;
    } else {
      ++shape.positional;
    }
  }
  return shape;
}

Signature signature_of_method(const python::Tree& tree, NodeId function) {
  Signature signature;
  const NodeId parameters = tree.child(function, 2);
  bool is_after_star = false;
  std::size_t end = tree[parameters].begin;
  for (const NodeId one : tree.children(parameters)) {
    // A bare `*` has no node.
    const std::string_view gap = tree.text.substr(end, tree[one].begin - end);
    is_after_star = is_after_star || among(split(gap, ", \t\r\n"), "*");
    end = tree[one].end;
    if (tree[one].operation == python::tag("**")) {
      signature.takes_more_keywords = true;
    } else if (tree[one].operation != 0) {
      signature.takes_more_positions = is_after_star = true;
    } else if (!is_self(tree, one)) {
      signature.parameters.push_back({tree.text_of(tree.child(one)),
                                      tree.kind(tree.child(one, 2)) != Kind::absent,
                                      is_after_star});
    }
  }
  return signature;
}

ReleaseSet versions_taking(const LibraryMember& method, const CallShape& call) {
  ReleaseSet taking = all_versions(method.library);
  for (const MemberEra& era : method.member->eras) {
    if (era.is_method() && !Signature::parse(era.signature).refusal_of(call).empty())
      taking = taking - era.versions;
  }
  return taking;
}

}  // namespace trainargs
