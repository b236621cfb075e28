// The shape of the tables that the build generates from schemas/libraries/.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "catalog/tables.h"

namespace trainargs {

/// In the order of schemas/libraries.json, which the generated tables assert.
enum class Library : std::uint8_t {
  transformers,
  trl,
  accelerate,
  deepspeed,
  sentence_transformers,
  llamafactory,
  ms_swift,
  unsloth,
  peft,
  torch
};
inline constexpr std::size_t kLibraryCount = 10;

/// Major, minor and patch.
using VersionNumber = std::array<int, 3>;

/// What a version's package metadata asks of another library.
struct Requirement {
  Library library;
  std::string_view specifier;  // ">=4.56.2,!=4.57.0"
  ReleaseSet allowed;          // the versions of which some patch satisfies it
  bool optional;               // binds only where that library is used, as an extra does
};

/// A version in the catalog: a minor release, or patches of one that do not differ for us.
/// It stands for every number from `from` up to that of the next version.
struct LibraryVersion {
  std::string_view first;       // "1.10", or "0.23.0"
  std::string_view last;        // "1.10", or "0.23.1"
  std::string_view last_patch;  // "1.10.1", or "0.23.1"
  VersionNumber from;
  std::span<const Requirement> requirements;
};

struct VersionedName {
  std::string_view name;
  ReleaseSet versions;
};

/// What a constructor does to a field: it may fill one that is not set, or rewrite any value.
enum class Computed : std::uint8_t { never, filled, rewritten };

/// What a subclass says of one name, over the versions in which that stays the same.
struct ClassField {
  std::string_view name;
  ReleaseSet versions;
  std::string_view default_json;  // empty if it gives none, or no constant
  std::string_view choices;       // with spaces between; empty if any value will do
  std::uint8_t types;             // 0 if JSON has no name for them
  Computed computed;
  bool declared;  // if not, it only changes the default of its base's field, or assigns to it
};

/// What became of a removed field of a class.
struct ClassDeprecation {
  std::string_view field;
  DeprecationKind kind;
  std::string_view successor;
  std::string_view idle_json;  // a list of the values that say what later versions do anyway
  std::string_view help;
};

/// A value that some versions read as another. Without `value_json`, it stands for how those
/// versions behave without the field.
struct Meaning {
  std::string_view field;
  ReleaseSet versions;
  std::string_view value_json;
  std::string_view means_json;
  std::string_view unless;  // a field that must be off
  std::string_view factor;  // instead of the two values: any number means this field times it
  std::string_view caveat;  // if empty, the two are the same
  bool both_ways;           // those versions do not take what it means
};

/// A test of one field. A list `equals` each of its members.
struct Condition {
  enum class Test : std::uint8_t { is_on, equals, differs, below, above };
  std::string_view field;
  Test test;
  std::string_view json;  // a list of the values to compare with
};

/// Settings with which some versions of a class, or of its trainer, refuse to start.
struct Refusal {
  ReleaseSet versions;
  std::span<const Condition> conditions;  // all must hold, and the first is the one to blame
  std::string_view help;
};

/// A way in which later versions of a class's trainer make another run of the same settings.
struct ClassChange {
  ReleaseSet old_versions;
  std::span<const Condition> conditions;
  bool loses_setting;  // that of the first condition
  std::string_view name;
  std::string_view text;  // of the later versions
  std::string_view help;
};

/// A subclass of TrainingArguments. Its rows leave out those of a base in another library.
struct ClassInfo {
  Library library;
  std::string_view name;
  ReleaseSet versions;
  std::span<const VersionedName> homes;  // the module to import it from
  Library base_library;                  // Transformers, unless it stands on a class of another
  std::string_view base;
  std::span<const ClassField> fields;  // sorted by name
  std::span<const ClassDeprecation> deprecations;
  std::span<const Meaning> meanings;
  std::span<const Refusal> refusals;
  std::span<const ClassChange> changes;
  std::string_view successor;  // of a class that was renamed
  std::string_view help;       // for one that was removed
};

struct FieldPair {
  std::string_view field;
  std::string_view other;
};

/// A `Release` is a place in `versions`; those of Transformers are the places in kReleases.
struct LibraryInfo {
  std::string_view package;  // as on the package index, normalized: "ms-swift"
  std::string_view title;    // as in a sentence: "TRL"
  std::string_view module;   // as in an import; empty if it has no classes
  bool is_framework;         // it reads recipes itself, so no script adds keys to them
  std::span<const LibraryVersion> versions;
  std::span<const ClassInfo> classes;
  Names recipe_classes;                        // those that a recipe may be for, likeliest first
  std::span<const VersionedName> recipe_keys;  // of the dataclasses parsed beside them; sorted
  Names marks;                                 // "key" or "key=value": signs of its recipes
  std::span<const FieldPair> switches;     // fields that start so are read only if the other is on
  std::span<const FieldPair> derived;      // follows from the other, and both at once are refused
  std::span<const FieldPair> filled_from;  // takes the other's value if it is not set
};

/// Versions that install together and then fail, which no metadata says.
struct KnownFault {
  Library library;
  ReleaseSet versions;
  Library other;
  ReleaseSet others;
  std::string_view cause;
};

extern const std::span<const LibraryInfo> kLibraries;
// With versions of Accelerate:
extern const std::span<const VersionedName> kLaunchKeys;
extern const std::span<const VersionedName> kLaunchFlags;
extern const std::span<const KnownFault> kKnownFaults;

}  // namespace trainargs
