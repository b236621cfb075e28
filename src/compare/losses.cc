#include "compare/losses.h"

#include <algorithm>
#include <cmath>

#include "base/json_text.h"
#include "compare/run.h"
#include "compare/unknowns.h"
#include "model/classes/subclass.h"
#include "model/launch/fsdp_run.h"
#include "model/machine.h"
#include "model/renames.h"
#include "model/restore.h"
#include "project/configs/detect.h"
#include "project/configs/spelling.h"
#include "secrets/secret_scan.h"

namespace trainargs {
namespace {

/// Whether equal values would mean the same: the JSON is for the pickle's own class and versions.
std::string other_versions(const Config& pickle, const Origin& origin) {
  if (origin.class_name != pickle.class_name) return "the JSON is for another class";
  if (!pickle.is_snapshot) return {};
  if (origin.target.empty() || (origin.target & detect_releases(pickle)).empty())
    return concat("the JSON is not for its own release, ", describe(detect_releases(pickle)));
  for (const Library library : kAllLibraries) {
    const ReleaseSet own = origin.source_libraries[library];
    const ReleaseSet target = origin.target_libraries[library];  // empty: it stays as it was
    if (!own.empty() && !target.empty() && (own & target).empty())
      return concat("the JSON is not for its own ", info(library).title, ", ",
                    describe(library, own));
  }
  return {};
}

/// The library's fields as the release reads them, each old name folded into its new one.
Settings folded_fields(const Config& snapshot, Release release, ValuePool& pool) {
  Settings settings = default_settings(release);
  for (const Entry& entry : snapshot.entries()) {
    const std::optional<Field> field = entry.key.field();
    if (!field || !has(release, *field)) continue;
    const Value* value = spellings_of(*field, entry.value, release, true, pool).canonical;
    if (*value != *settings[*field]) settings[*field] = value;
  }
  fold_old_fields(settings, release, pool);
  return settings;
}

/// How much of a value has to come back.
enum class Fidelity : std::uint8_t {
  exact,
  attributes,  // the library builds its own objects from mappings
  deepspeed,   // and the Trainer fills in each "auto" again
};

class LossFinder {
 public:
  LossFinder(const Config& pickle, const Config& stored)
      : pickle_(pickle), stored_(stored), rebuilt_(stored) {
    restore_snapshot(rebuilt_);
    const ClassInfo* known = find_class(pickle.class_name);
    is_known_subclass_ = known && stored.origin->target_libraries.has(known->library);
    if (!pickle.is_snapshot) return;
    release_ = stored.origin->target.last();
    saved_fields_ = folded_fields(pickle, *release_, pool_);
    rebuilt_fields_ = folded_fields(rebuilt_, *release_, pool_);
  }

  std::vector<std::string> find() && {
    for (const Entry& entry : pickle_.entries()) compare_attribute(entry);
    for (const Entry& entry : stored_.entries()) {
      if (!pickle_.root.find(entry.key)) lose(entry.key, "is only in the JSON");
    }
    // Machine state by its name, but then the only record of how the run was sharded.
    const Value* plugin = pickle_.root.find("deepspeed_plugin");
    if (release_ && plugin && !plugin->is_null() && !saved_fields_[Field::deepspeed]->truthy())
      lose("deepspeed_plugin", "has the launcher's DeepSpeed settings");
    return std::move(losses_);
  }

 private:
  void lose(std::string_view key, std::string_view how) {
    losses_.push_back(concat("`", key, "` ", how));
  }

  const Value* stated(std::string_view key) const {
    const Entry* left_out = find_entry(stored_.origin->left_out, key);
    return left_out ? &left_out->value : stored_.root.find(key);
  }

  /// What a file leaves out comes back only if we know the defaults of the class.
  bool knows_defaults() const {
    return is_stock_class(pickle_.class_name) || is_known_subclass_ || pickle_.own_class;
  }

  /// The constructor copies such a field into its successor, which is compared.
  bool is_superseded(Field field) const {
    const Deprecation* deprecation = deprecation_of(field);
    return deprecation && deprecation->step != StepKind::none &&
           has_taken_over(*deprecation, *release_);
  }

  void compare_attribute(const Entry& entry) {
    const std::string_view key = entry.key;
    const bool is_empty_secret =
        is_secret_key(key) && (entry.value.is_null() || entry.value == Value(""));
    if (is_empty_secret || is_machine_state(key, pickle_) || is_automatic_log_folder(entry)) return;
    const std::optional<Field> field = entry.key.field();
    if (!field || !release_ || !has(*release_, *field) || !rebuilt_.root.find(key)) {
      // `migrate` spells the member of a library's enum as that library takes it.
      const bool is_member = is_known_subclass_ && entry.value.span().form == Form::enum_name;
      return compare({}, key, is_member ? Value(lower(entry.value.text())) : entry.value,
                     rebuilt_.root.find(key), Fidelity::exact);
    }
    const Value& saved = *saved_fields_[*field];
    if (!knows_defaults() && !stated(key) && !is_superseded(*field) && !holds_unknown(saved))
      return lose(key, "is left to a class whose defaults are not known");
    compare_field(*field, saved, *rebuilt_fields_[*field]);
  }

  void compare_field(Field field, const Value& saved, const Value& rebuilt) {
    const Deprecation* deprecation = deprecation_of(field);
    if (deprecation && deprecation->step == StepKind::fsdp && is_superseded(field)) return;
    const bool is_fsdp = field == Field::fsdp || field == Field::fsdp_config;
    if (is_fsdp && !holds_unknown(saved) && !(field == Field::fsdp_config && saved.string()))
      return compare_fsdp(field);
    // The pickle has the path of a DeepSpeed config, and what was read from there.
    const Value* read = pickle_.root.find_path("hf_deepspeed_config.config");
    if (field == Field::deepspeed && saved.string() && read)
      return compare({}, name_of(field), *read, &rebuilt, Fidelity::deepspeed);
    compare({}, name_of(field), saved, &rebuilt, Fidelity::attributes);
  }

  FsdpRun fsdp_of(const Settings& settings) const {
    static const Mapping kNoKeys;
    const Mapping* keys = settings[Field::fsdp_config]->mapping();
    return trainer_fsdp(*settings[Field::fsdp], keys ? *keys : kNoKeys, {*release_});
  }

  /// The constructor fills in keys of its own, so these two are compared by what they do.
  void compare_fsdp(Field field) {
    const FsdpRun saved = fsdp_of(saved_fields_);
    const FsdpRun rebuilt = fsdp_of(rebuilt_fields_);
    if (field == Field::fsdp) {
      const auto is_kept = [&](FsdpKey key) {
        return saved[key] == rebuilt[key] || !(saved.uses(key) || saved[key].truthy());
      };
      if (saved.enabled() != rebuilt.enabled() || !std::ranges::all_of(kAllFsdpKeys, is_kept))
        lose("fsdp", "or `fsdp_config` has other settings in the JSON");
      return;
    }
    const Mapping* keys = saved_fields_[field]->mapping();
    if (!keys) return;
    for (const Entry& entry : *keys) {
      const std::optional<FsdpKey> key = find_fsdp_key(entry.key);
      if (key && (saved.origin(*key) == &entry || saved[*key] == entry.value)) continue;
      compare(name_of(field), entry.key, entry.value, rebuilt_fields_[field]->find(entry.key),
              Fidelity::exact);
    }
  }

  void compare(std::string_view parent, std::string_view name, const Value& saved,
               const Value* rebuilt, Fidelity fidelity) {
    if (is_only_secret(name, saved)) return;
    const std::string key = dotted(parent, name);
    if (const std::string how = inexpressible(saved, fidelity); !how.empty()) return lose(key, how);
    if (fidelity == Fidelity::deepspeed && saved.number() &&
        (rebuilt ? rebuilt->text() == "auto" : std::isinf(*saved.number())))
      return;
    if (!rebuilt) return lose(key, "is in neither file");
    if (!saved.mapping() || !rebuilt->mapping()) {
      if (saved != *rebuilt) lose(key, concat("is ", brief(*rebuilt), " in the JSON"));
      return;
    }
    for (const Entry& member : *saved.mapping())
      compare(key, member.key, member.value, rebuilt->find(member.key), fidelity);
    for (const Entry& member : *rebuilt->mapping()) {
      if (!saved.find(member.key)) lose(dotted(key, member.key), "is only in the JSON");
    }
  }

  /// Why JSON cannot give the value back; empty if it can. The members of a mapping are not judged.
  static std::string inexpressible(const Value& value, Fidelity fidelity) {
    if (const Unknown* unknown = value.unknown()) {
      return unknown->kind == Unknown::Kind::object ? concat("holds ", unknown->label)
                                                    : "is withheld whole for a secret in it";
    }
    const Form form = value.span().form;
    if (value.mapping() && form == Form::foreign) return "has keys that are no text";
    if (value.mapping() && form == Form::object && fidelity == Fidelity::exact)
      return "holds an object, and JSON has no classes";
    if (value.list() && form == Form::foreign) return "holds a set";
    return value.list() ? inexpressible_within(value, fidelity) : "";
  }

  static std::string inexpressible_within(const Value& value, Fidelity fidelity) {
    std::string how;
    const auto judge = [&](const Value& part) {
      if (how.empty()) how = inexpressible(part, fidelity);
      if (how.empty() && part.mapping()) how = inexpressible_within(part, fidelity);
    };
    if (value.list()) std::ranges::for_each(*value.list(), judge);
    if (value.mapping()) std::ranges::for_each(*value.mapping(), judge, &Entry::value);
    return how;
  }

  const Config& pickle_;
  const Config& stored_;
  Config rebuilt_;  // with what the class fills in
  bool is_known_subclass_ = false;
  std::optional<Release> release_;  // of a snapshot, as are the fields
  ValuePool pool_;
  Settings saved_fields_;
  Settings rebuilt_fields_;
  std::vector<std::string> losses_;
};

}  // namespace

std::vector<std::string> losses(const Config& pickle, const Config& stored) {
  if (!stored.origin) return {"its origin file cannot be read"};
  if (std::string clause = other_versions(pickle, *stored.origin); !clause.empty())
    return {std::move(clause)};
  return LossFinder(pickle, stored).find();
}

}  // namespace trainargs
