// What a class of the project has from the libraries' classes that it stands on.
#pragma once

#include <vector>

#include "catalog/api.h"
#include "catalog/signature.h"
#include "project/flow/flow.h"

namespace trainargs {

struct LibraryMember {
  Library library;
  std::string class_name;  // "transformers.Trainer"
  const ApiMember* member;
};

/// The nearest class first: TRL's trainers stand on the Trainer.
[[nodiscard]] std::vector<LibraryMember> library_members(const python::Lineage& lineage,
                                                         std::string_view name);

[[nodiscard]] CallShape shape_of_call(const python::Tree& tree, python::NodeId call);
[[nodiscard]] Signature signature_of_method(const python::Tree& tree, python::NodeId function);

/// The versions in which the member is a method that takes the call, or is no method.
[[nodiscard]] ReleaseSet versions_taking(const LibraryMember& method, const CallShape& call);

}  // namespace trainargs
