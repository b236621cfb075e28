#include "project/configs/nested.h"

#include <algorithm>

#include "base/text.h"
#include "catalog/classes.h"
#include "catalog/fields.h"
#include "project/configs/dialect.h"
#include "syntax/numbers.h"

namespace trainargs {
namespace {

constexpr std::size_t kDeepest = 4;
constexpr std::size_t kMostBlocks = 100;

/// Hydra's own keys, such as `_target_` and `_convert_`, never reach the class.
bool is_directive(const Entry& entry) {
  return entry.key.size() > 2 && entry.key.starts_with('_') && entry.key.ends_with('_');
}

bool names_an_arguments_class(std::string_view target) {
  return (target.starts_with("transformers.") && target.ends_with("TrainingArguments")) ||
         find_class(target);
}

/// A record of a command line has text for every value, numbers included.
bool holds_flags(const Mapping& entries) {
  return std::ranges::all_of(entries, [](const Entry& entry) { return entry.value.string(); }) &&
         std::ranges::any_of(entries, [](const Entry& entry) {
           return entry.value.span().form == Form::quoted && parse_number(entry.value.text());
         });
}

/// Many frameworks have a `training` section with some of the Trainer's names and a class of their
/// own behind it. So a block counts by its target, by its key, or by having no other names at all.
std::optional<Confidence> confidence_in(const Entry& block) {
  if (const Value* target = block.value.find("_target_")) {
    return names_an_arguments_class(target->text()) ? std::optional(Confidence::declared)
                                                    : std::nullopt;
  }
  const Mapping& entries = *block.value.mapping();
  if (holds_flags(entries) || describes_fields(entries) || is_axolotl_config(block.value))
    return std::nullopt;
  const auto fields = static_cast<std::size_t>(std::ranges::count_if(entries, is_field_with_value));
  const bool is_telling = std::ranges::any_of(entries, [](const Entry& entry) {
    return is_field_with_value(entry) && is_trainers_own_name(entry.key);
  });
  const std::string name = with_underscores(lower(block.key));
  if (among(kArgumentsKeys, name) && fields > 0 && (is_telling || fields == entries.size()))
    return is_telling ? Confidence::declared : Confidence::guessed;
  const bool is_pure = is_telling && fields == entries.size() && fields >= kFieldsOfARecipe;
  return is_pure ? std::optional(Confidence::guessed) : std::nullopt;
}

void collect(const Value& parent, const Config& model, std::size_t depth,
             std::vector<Config>& found) {
  if (parent.list()) {
    for (const Value& item : *parent.list()) collect(item, model, depth + 1, found);
  }
  if (!parent.mapping() || depth >= kDeepest) return;
  for (const Entry& entry : *parent.mapping()) {
    // An alias repeats a block that is judged where it is written.
    if (entry.value.span().form == Form::block || found.size() == kMostBlocks) continue;
    const std::optional<Confidence> confidence =
        entry.value.mapping() ? confidence_in(entry) : std::nullopt;
    if (!confidence) {
      collect(entry.value, model, depth + 1, found);
      continue;
    }
    Config& config = found.emplace_back(model);
    config.root = entry.value;
    config.chain.set(RunLink::settings, Evidence{*confidence});
    if (const Value* target = entry.value.find("_target_")) config.class_name = target->text();
    config.is_picked_out = config.class_name.empty();
    std::erase_if(*config.root.mapping(), is_directive);
  }
}

}  // namespace

bool is_composed_by_hydra(const Value& root, const Source& source) {
  const Value* defaults = root.find("defaults");
  // The file of a config group often has no list of its own.
  const auto has = [&](std::string_view mark) { return contains(source.text, mark); };
  return source.syntax == Syntax::yaml && ((defaults && defaults->list()) || root.find("hydra") ||
                                           has("@package ") || has("_target_:") || has(": ???"));
}

std::vector<Config> nested_configs(const Value& root, const Source& source) {
  // The code that picks the block out usually adds arguments of its own.
  Config model{
      .dialect = Dialect::arguments, .syntax = source.syntax, .root = {}, .is_partial = true};
  model.is_composed = is_composed_by_hydra(root, source);
  std::vector<Config> found;
  collect(root, model, 0, found);
  return found;
}

}  // namespace trainargs
