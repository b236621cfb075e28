// What can be imported from each version of a library, and what its classes have: schemas/api/.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "catalog/stack.h"

namespace trainargs {

// Lists of names are sorted, with a space between two.
struct ApiNames {
  ReleaseSet versions;
  std::string_view names;
};

struct ApiMove {
  std::string_view home;  // in the newest version
  std::string_view names;
};

struct ApiModule {
  std::string_view name;
  ReleaseSet versions;
  std::span<const ApiNames> groups;  // of a model, only the names that are gone
  std::span<const ApiMove> moves;
};

struct MemberEra {
  ReleaseSet versions;
  std::string_view signature;  // see catalog/signature.h; "." for an attribute
  std::string_view calls;      // by the class itself, with a comma between two

  [[nodiscard]] bool is_method() const { return signature != "."; }
};

struct ApiMember {
  std::string_view name;  // "transformers.Trainer.log", or the class alone
  std::span<const MemberEra> eras;

  [[nodiscard]] ReleaseSet versions() const;
  /// Null if the version lacks the member.
  [[nodiscard]] const MemberEra* in(Release version) const;
};

/// What some versions of a library use whenever they train, and some of its neighbour's lack.
struct LackedUse {
  Library library;
  ReleaseSet versions;
  Library other;
  ReleaseSet others;
  std::string_view use;      // "transformers.Cache", or "transformers.Trainer.__init__(tokenizer)"
  std::string_view trainer;  // if only this one of the library's makes the use
};

/// What some versions of a library ask of a package that is none of ours, or of Python.
struct OtherRequirement {
  Library library;
  ReleaseSet versions;
  std::string_view package;
  std::string_view specifier;
};

// The first two are sorted by name.
extern const std::span<const ApiModule> kApiModules;
extern const std::span<const ApiMember> kApiMembers;
extern const std::span<const LackedUse> kLackedUses;
extern const std::span<const OtherRequirement> kOtherRequirements;

/// The library whose names we know, if the dotted path starts with one.
[[nodiscard]] std::optional<Library> api_library(std::string_view path);

struct Importable {
  Library library;
  ReleaseSet versions;
  std::size_t length;  // of the part of the path that names it; attributes may follow
};

/// The last module or name on the path that some version has. Nothing outside these libraries.
[[nodiscard]] std::optional<Importable> find_importable(std::string_view path);

/// The module in which the newest version has what "module.name" stood for; else empty.
[[nodiscard]] std::string_view new_home_of(std::string_view path);

/// For a class by any of its paths. The class itself for an empty name; null if no version has it.
[[nodiscard]] const ApiMember* find_member(std::string_view class_path, std::string_view name);

}  // namespace trainargs
