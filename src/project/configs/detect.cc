#include "project/configs/detect.h"

#include <algorithm>
#include <bitset>
#include <limits>

#include "base/text.h"
#include "catalog/classes.h"
#include "catalog/fields.h"
#include "catalog/fsdp_keys.h"
#include "model/reading.h"

namespace trainargs {
namespace {

using FieldSet = std::bitset<kFieldCount>;

/// Neighbouring releases with the same fields of TrainingArguments.
struct Shape {
  FieldSet fields;
  ReleaseSet releases;
};

const std::vector<Shape>& shapes() {
  static const std::vector<Shape> kShapes = [] {
    std::array<FieldSet, kReleaseCount + 1> toggled{};
    for (const Field field : kAllFields) {
      if (info(field).seq2seq_only) continue;
      toggled.at(info(field).releases.first().index).set(index_of(field));
      toggled.at(info(field).releases.last().index + 1U).set(index_of(field));
    }
    std::vector<Shape> all;
    FieldSet fields;
    for (const Release release : all_releases()) {
      if (toggled.at(release.index).any()) all.push_back({fields ^= toggled.at(release.index), {}});
      all.back().releases = all.back().releases | ReleaseSet::of(release);
    }
    return all;
  }();
  return kShapes;
}

FieldSet base_fields_in(const Mapping& attributes) {
  FieldSet present;
  for (const Entry& entry : attributes) {
    const std::optional<Field> field = entry.key.field();
    if (field && !info(*field).seq2seq_only) present.set(index_of(*field));
  }
  return present;
}

bool has_nearly_all(const FieldSet& present, const Shape& shape) {
  constexpr std::size_t kPercent = 85;
  return (present & shape.fields).count() * 100 >= shape.fields.count() * kPercent &&
         (present & shape.fields).count() * 100 >= present.count() * kPercent;
}

bool is_whole(const FieldSet& present) {
  return std::any_of(shapes().rbegin(), shapes().rend(),
                     [&](const Shape& shape) { return has_nearly_all(present, shape); });
}

ReleaseSet by_fields(const FieldSet& present) {
  const std::vector<Shape>& all = shapes();
  for (const Shape& shape : all) {
    if (shape.fields == present) {
      ReleaseSet exact;
      for (const Shape& same : all) exact = same.fields == present ? exact | same.releases : exact;
      return exact;
    }
  }
  for (std::size_t i = 1; i < all.size(); ++i) {
    const Shape& before = all[i - 1];
    const Shape& after = all[i];
    const bool between = (before.fields & after.fields & ~present).none() &&
                         (present & ~(before.fields | after.fields)).none();
    // With all of the later release's fields, the rest is what a script or subclass put back.
    if (between && (after.fields & ~present).any()) {
      return ReleaseSet::of(before.releases.last()) | ReleaseSet::of(after.releases.first());
    }
  }
  // Scripts add attributes more often than they delete them.
  const std::size_t weight_of_missing = is_whole(present) ? 3 : 0;
  ReleaseSet best;
  std::size_t least = std::numeric_limits<std::size_t>::max();
  for (const Shape& shape : all) {
    const std::size_t cost =
        weight_of_missing * (shape.fields & ~present).count() + (present & ~shape.fields).count();
    if (cost < least) best = {};
    if (cost <= least) best = best | shape.releases;
    least = std::min(least, cost);
  }
  return best;
}

/// Keeps the releases that behave as the file shows, if there are any.
void narrow(ReleaseSet& candidates, Behaviour behaviour, bool shown) {
  const ReleaseSet fitting =
      shown ? candidates & releases_that(behaviour) : candidates - releases_that(behaviour);
  if (!fitting.empty()) candidates = fitting;
}

void narrow_by_traces(ReleaseSet& candidates, const Config& snapshot) {
  const Value& root = snapshot.root;
  if (const Value* level = root.find("log_level")) {
    narrow(candidates, Behaviour::stores_log_levels_as_numbers, level->integer() != nullptr);
  }
  if (const Value* fsdp = root.find("fsdp")) {
    narrow(candidates, Behaviour::fsdp_is_a_switch, fsdp->list() == nullptr);
  }
  const Value* best = root.find("load_best_model_at_end");
  const Value* evaluation = root.find("evaluation_strategy");
  const Value* saving = root.find("save_strategy");
  if (best && best->truthy() && evaluation && saving && *evaluation != *saving) {
    narrow(candidates, Behaviour::best_model_saves_at_evaluations, true);
  }
  if (snapshot.syntax != Syntax::pickle || !root.find("_n_gpu")) return;
  narrow(candidates, Behaviour::stores_distributed_state,
         root.find("distributed_state") != nullptr);
  narrow(candidates, Behaviour::stores_deepspeed_plugin, root.find("deepspeed_plugin") != nullptr);
  if (std::ranges::count(snapshot.imports, "transformers.trainer_utils.SaveStrategy") > 0) {
    narrow(candidates, Behaviour::save_strategy_has_own_enum, true);
  } else if (const Value* hub = root.find("hub_private_repo"); hub && *hub == Value(false)) {
    // A script may have replaced the enum, so the old default must point the same way.
    narrow(candidates, Behaviour::save_strategy_has_own_enum, false);
  }
}

/// The releases in which the argument, as written, is neither unknown nor deprecated.
ReleaseSet current_in(Field field, const Value& value) {
  ReleaseSet releases = info(field).releases;
  if (const Deprecation* deprecation = deprecation_of(field)) {
    for (const Release release : info(field).releases) {
      if (has_taken_over(*deprecation, release)) releases = releases - ReleaseSet::of(release);
    }
  }
  if (field == Field::logging_dir)
    releases = releases - releases_that(Behaviour::logging_dir_ignored);
  if (field == Field::fsdp && !value.boolean() && value.truthy()) {
    return releases - releases_that(Behaviour::fsdp_is_a_switch);
  }
  const ReleaseSet with_choice = releases_with_choice(field, value.text());
  return with_choice.empty() ? releases : releases & with_choice;
}

}  // namespace

bool is_stock_class(std::string_view class_name) {
  return class_name == "transformers.training_args.TrainingArguments" ||
         class_name == "transformers.training_args_seq2seq.Seq2SeqTrainingArguments";
}

bool is_snapshot(const Config& config) {
  if (is_stock_class(config.class_name) || find_class(config.class_name)) {
    // TRL's first PPOConfig was no subclass of TrainingArguments.
    if (!config.root.find("ppo_epochs")) return true;
  }
  constexpr std::size_t kFewestAttributes = 25;
  return config.entries().size() >= kFewestAttributes &&
         is_whole(base_fields_in(config.entries())) &&
         config.root.find("per_device_train_batch_size");
}

ReleaseSet detect_releases(const Config& snapshot) {
  ReleaseSet candidates = by_fields(base_fields_in(snapshot.entries()));
  if (candidates.first() != candidates.last()) narrow_by_traces(candidates, snapshot);
  return candidates;
}

ReleaseSet source_releases(const Config& snapshot) {
  return snapshot.attested ? snapshot.attested->releases : detect_releases(snapshot);
}

ReleaseSet releases_with_fields(const Config& config) {
  ReleaseSet releases = all_releases();
  for (const Entry& entry : config.entries()) {
    const std::optional<Field> field = entry.key.field();
    if (field && !is_borrowed_name(config, entry.key)) releases = releases & info(*field).releases;
  }
  return releases;
}

Release assume_source(const Mapping& arguments, const Value* fsdp_config, Release target) {
  // A key that a release lacks weighs more than any number of deprecated ones.
  constexpr std::size_t kWeightOfUnknown = kFieldCount;
  std::array<std::size_t, kReleaseCount> cost{};
  const ReleaseSet all = all_releases();
  const auto charge = [&](ReleaseSet free, std::size_t weight) {
    for (const Release release : all - free) cost.at(release.index) += weight;
  };
  for (const Entry& entry : arguments) {
    const std::optional<Field> field = entry.key.field();
    if (!field) continue;
    charge(info(*field).releases, kWeightOfUnknown);
    if (!entry.value.is_null()) charge(current_in(*field, entry.value), 1);
  }
  if (fsdp_config && (fsdp_config->find("version") || fsdp_config->find("fsdp_version"))) {
    charge(releases_reading(FsdpKey::version), 1);
  }
  const std::size_t least = *std::ranges::min_element(cost);
  ReleaseSet best;
  for (const Release release : all) {
    if (cost.at(release.index) == least) best = best | ReleaseSet::of(release);
  }
  return closest(best, target);
}

}  // namespace trainargs
