// The shape of the tables that the build generates from schemas/.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/release_set.h"
#include "catalog_ids.h"

namespace trainargs {

static_assert(kReleaseCount <= 2 * ReleaseSet::kWord);

struct ReleaseInfo {
  std::string_view name;
  int major_number;
  int minor_number;
  std::span<const Field> order;
};

using Types = unsigned;
inline constexpr Types kNullType = 1U << 0U;
inline constexpr Types kBooleanType = 1U << 1U;
inline constexpr Types kIntegerType = 1U << 2U;
inline constexpr Types kNumberType = 1U << 3U;
inline constexpr Types kStringType = 1U << 4U;
inline constexpr Types kArrayType = 1U << 5U;
inline constexpr Types kObjectType = 1U << 6U;

/// How HfArgumentParser reads a flag. `on_off` may stand bare; `boolean` needs its value.
enum class FlagKind : std::uint8_t { on_off, boolean, integer, number, text, optional_text, list };

/// A `machine` default depends on what is installed.
enum class DefaultKind : std::uint8_t { constant, required, machine };

/// The releases over which a field's type and default stay the same.
struct FieldEra {
  ReleaseSet releases;
  Types types;
  FlagKind flag;
  DefaultKind default_kind;
  std::string_view default_json;
};

struct Choice {
  std::string_view value;
  std::string_view enum_name;
  ReleaseSet releases;
};

/// What is asked of every field of every file fills the first cache line.
struct alignas(64) FieldInfo {
  ReleaseSet releases;
  std::span<const FieldEra> eras;
  std::span<const Choice> choices;
  bool seq2seq_only;
  bool affects_model;
  bool takes_words;  // several choices in one string
  bool choices_unenforced;
  std::optional<double> minimum;
  std::optional<double> maximum;
  std::string_view name;
  std::string_view about;
};

struct Spelling {
  std::string_view text;
  ReleaseSet releases;
};

enum class FsdpKind : std::uint8_t {
  on_off,
  choice,
  version,
  reshard,
  classes,
  count,
  mapping,
  any
};

/// One FSDP setting, with the name that each reader has for it (empty if it has none).
struct FsdpKeyInfo {
  std::string_view name;
  std::string_view about;
  std::string_view noun;
  FsdpKind kind;
  std::span<const std::string_view> choices;
  std::span<const Spelling> trainer;
  std::span<const Spelling> defaults_json;
  ReleaseSet any_text_is_true;
  ReleaseSet needs_text;
  std::string_view accelerate;
  std::string_view axolotl;
  std::string_view accelerate_default_json;
  std::span<const std::string_view> mistaken;  // names that people write and nothing reads
  bool fsdp1_only;
};

enum class DeprecationKind : std::uint8_t { renamed, converted, no_effect, cannot_be_carried };
enum class StepKind : std::uint8_t {
  none,
  rename,
  on_off,
  list_item,
  word,
  member,
  hub_repository,
  warmup,
  fsdp
};

/// What became of a removed or deprecated field.
struct Deprecation {
  Field field;
  DeprecationKind kind;
  StepKind step;
  Field successor;
  ReleaseSet applies;  // narrows the releases in which the successor can take over
  std::string_view value;
  std::string_view help;
  std::string_view goes_in;  // the first release without the field, which may be yet to come
  bool successor_wins;       // the old name counts only while the new one is null
};

/// The choice that stands in for one that a release lacks. Without a caveat they mean the same.
struct Substitute {
  Field field;
  std::string_view value;
  std::string_view becomes;
  std::string_view caveat;
};

struct RuleInfo {
  std::string_view name;
  std::string_view text;
};

using Names = std::span<const std::string_view>;

extern const std::span<const ReleaseInfo> kReleases;
extern const std::span<const FieldInfo> kFields;
extern const std::span<const FieldInfo> kAcceleratorOptions;
extern const std::span<const ReleaseSet> kBehaviours;
extern const std::span<const FsdpKeyInfo> kFsdpKeys;
extern const std::span<const Deprecation> kDeprecations;
extern const std::span<const Substitute> kSubstitutes;
extern const std::span<const RuleInfo> kRules;
extern const Names kMachineState;
extern const Names kScriptMachineState;
extern const Names kDumpMachineState;
extern const Names kSharedNames;    // fields of a few releases that recipes have always had too
extern const Names kCommonWords;    // fields whose names stand in all sorts of files
extern const Names kArgumentsKeys;  // under which a larger config keeps Trainer arguments
extern const Names kTelltaleFlags;
extern const Names kTiedToTorch;           // packages; a final "-" stands for any ending
extern const Names kHandWrittenLoopFlags;  // of scripts that borrow the Trainer's names
extern const Names kRecipeKeys;
extern const Names kLayerClasses;

}  // namespace trainargs
