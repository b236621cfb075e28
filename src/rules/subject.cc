#include "rules/subject.h"

#include "base/text.h"
#include "catalog/classes.h"
#include "catalog/trainers.h"

namespace trainargs {
namespace {

const ClassInfo* class_in_code(const Config& config) {
  return config.code || config.command ? find_class(config.class_name) : nullptr;
}

}  // namespace

bool may_mean_another_class(const Config& config, const Stack& stack) {
  const ClassInfo* known = class_in_code(config);
  if (!known) return false;
  const ReleaseSet others = versions_using(known->library, known->name) - known->versions;
  return !others.empty() && !(others & stack.possible(known->library)).empty();
}

bool is_read_by_project(const Config& config, std::string_view key) {
  return config.chain.of_key(key).confidence == Confidence::guessed;
}

Subject::Subject(const Config& config, const Sources& sources, const Judging& judging,
                 const Recognized* recognized, const NameSet* assigned)
    : Reading(config, judging.release, judging.extra_fields,
              recognized && recognized->is_certain ? &recognized->subclass : nullptr),
      sources_(sources),
      judging_(judging),
      recognized_(recognized),
      assigned_(assigned || !config.code ? assigned : &config.code->assigned),
      launch_(accelerate_launch(config, judging.stack)) {}

void Subject::forget_assigned() {
  if (!assigned_) return;
  for (const std::string& key : *assigned_) {
    if (const std::optional<Field> field = find_field(key)) forget(*field);
  }
}

bool Subject::is_own_key(std::string_view key) const {
  if (Reading::is_own_key(key)) return true;
  const ClassInfo* known =
      config().code && config().code->is_patched ? class_in_code(config()) : nullptr;
  const ClassInfo* patched =
      known ? find_class(Library::unsloth, concat("Unsloth", known->name)) : nullptr;
  return patched && !versions_declaring(*patched, key).empty();
}

bool Subject::is_closed() const {
  return config().code ||
         (!parser().closed_in.empty() && parser().extra_names == Parser::ExtraNames::refused);
}

bool Subject::names_missing_class() const {
  const ClassInfo* known = find_class(config().class_name);
  return known && (class_in_code(config()) || is_closed()) &&
         (stack().possible(known->library) & known->versions).empty();
}

bool Subject::may_be_set_elsewhere(std::string_view key) const {
  if (config().is_partial) return true;
  const OwnClass* own = config().own_class.get();
  if (!own || !own->declared.contains(key)) return false;
  const std::optional<Field> field = find_field(key);
  return !field || !own->is_default(key, *default_settings(release())[*field]);
}

}  // namespace trainargs
