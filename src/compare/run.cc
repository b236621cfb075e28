#include "compare/run.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "catalog/fields.h"
#include "compare/unknowns.h"
#include "model/classes/subclass.h"
#include "model/launch/fsdp_run.h"
#include "model/runs/pinned_source.h"
#include "project/configs/detect.h"

namespace trainargs {
namespace {

bool is_time_stamped(std::string_view path) {
  constexpr std::string_view kShape = "aaa00_00-00-00_";
  const std::vector<std::string_view> parts = split(path, "/\\");
  return parts.size() >= 2 && parts[parts.size() - 2] == "runs" &&
         std::ranges::equal(parts.back().substr(0, kShape.size()), kShape, [](char c, char shape) {
           return shape == 'a' ? is_letter(c) : (shape == '0' ? is_digit(c) : c == shape);
         });
}

void flatten(Key&& key, Value&& value, Mapping& out) {
  if (Mapping* members = value.mapping()) {
    for (Entry& entry : *members) flatten(dotted(key, entry.key), std::move(entry.value), out);
  } else if (value.truthy() || value.number() || value.boolean()) {
    // Null, an empty list and no key at all say the same. Unknowns are added on their own.
    out.push_back({std::move(key), std::move(value)});
  }
}

void add_fsdp(const Value& arguments, Release release, Mapping& out) {
  const Value* fsdp = arguments.find("fsdp");
  const Value* config = arguments.find("fsdp_config");
  if (!fsdp || (!fsdp->truthy() && !(config && config->truthy()))) return;
  const Mapping entries = config && config->mapping() ? *config->mapping() : Mapping();
  const FsdpRun run = trainer_fsdp(*fsdp, entries, {release});
  if (run.enabled()) out.push_back({"fsdp", true});
  for (const FsdpKey key : kAllFsdpKeys) {
    if (run.uses(key)) flatten(dotted("fsdp_config", info(key).name), Value(run[key]), out);
  }
}

bool is_hidden(const Entry& entry, const Value& output_dir) {
  return is_automatic_log_folder(entry) || (entry.key == "run_name" && entry.value == output_dir);
}

/// Only the FSDP settings of another program's config are carried. The rest stand as written.
void add_uncarried(const Config& config, Mapping& out) {
  if (const LinkedFile* launch = config.linked(Link::launch_config))
    flatten(kLaunchConfigKey, Value(launch->root), out);
  if (const LinkedFile* deepspeed = config.linked(Link::launcher_deepspeed_config))
    flatten(dotted(kLaunchConfigKey, "deepspeed"), Value(deepspeed->root), out);
  if (!framework_of(config.dialect)) return;
  for (const Entry& entry : config.entries()) {
    const bool is_fsdp = among({"fsdp", "fsdp_config", "fsdp_version"}, entry.key) ||
                         (entry.key == "distributed_type" && entry.value.text() == "FSDP");
    if (!is_fsdp) flatten(Key(entry.key), Value(entry.value), out);
  }
}

void add_uncompared(const Config& config, const Value& carried, Mapping& out) {
  std::ranges::move(unknown_settings(config), std::back_inserter(out));
  for (const std::string_view key : {"deepspeed", "fsdp_config"}) {
    // Still a path, so the file was not found.
    if (const Value* path = carried.find(key); path && !path->text().empty())
      out.push_back(
          {key, Unknown{Unknown::Kind::expansion, concat("what ", path->text(), " holds")}});
  }
  if (config.is_partial)
    out.push_back({"(further arguments)", Unknown{Unknown::Kind::expansion, "from elsewhere"}});
}

/// As opposed to an attribute that a script attached, which nothing would bring back.
bool is_filled_in_by_class(const Config& snapshot, std::string_view key) {
  if (find_field(key)) return !is_stock_class(snapshot.class_name);
  const ClassInfo* known = find_class(snapshot.class_name);
  return known && !Subclass(*known, Stack()).rows(key).empty();
}

Mapping flat_settings(const Config& config, CarriedRun carried, Release release, bool all) {
  const bool is_trainers = config.dialect != Dialect::plain;
  Mapping fsdp;
  if (is_trainers) add_fsdp(carried.settings, release, fsdp);
  Mapping uncompared;
  add_uncompared(config, carried.settings, uncompared);
  const Value* written_to = carried.settings.find("output_dir");
  const Value output_dir = written_to ? *written_to : Value();
  Mapping flat;
  flat.reserve(carried.settings.mapping()->size() + fsdp.size());
  for (Entry& entry : *carried.settings.mapping()) {
    const bool is_fsdp = entry.key == "fsdp" || entry.key == "fsdp_config";
    if (is_trainers && (is_fsdp || (!all && is_hidden(entry, output_dir)))) continue;
    flatten(std::move(entry.key), std::move(entry.value), flat);
  }
  std::ranges::move(fsdp, std::back_inserter(flat));
  for (Entry& entry : carried.machine_state)
    flatten(std::move(entry.key), std::move(entry.value), flat);
  add_uncarried(config, flat);
  std::ranges::move(uncompared, std::back_inserter(flat));
  return flat;
}

/// The release that `--from` gives the config: a snapshot takes it only if its fields agree.
std::optional<Release> stated_release(const Config& config, std::optional<Release> from) {
  if (!from || config.attested) return std::nullopt;
  return !config.is_snapshot || detect_releases(config).contains(*from) ? from : std::nullopt;
}

}  // namespace

bool is_automatic_log_folder(const Entry& entry) {
  return entry.key == "logging_dir" && is_time_stamped(entry.value.text());
}

CompareOptions with_pins(CompareOptions options, PinFinder& pins, const Input& input,
                         const Config& config) {
  options.from = pinned_source(pins, input, config, options.from, options.to).stack;
  return options;
}

std::optional<Release> known_release(const Config& config, std::optional<Release> from) {
  if (const std::optional<Release> stated = stated_release(config, from)) return stated;
  if (config.is_snapshot || config.attested) return source_releases(config).last();
  return std::nullopt;
}

CarriedRun carry_to(const Config& config, Release release, const CompareOptions& options,
                    CarryExtras extras) {
  Stack from = options.from;
  if (!stated_release(config, from.release())) from.set(Library::transformers, {});
  return carry(config, Stack::of(release).filled_from(options.to), from, extras);
}

Run resolve_run(const Config& config, Release release, const CompareOptions& options,
                bool is_of_pair) {
  CarriedRun carried =
      carry_to(config, release, options, {.machine_state = options.all, .keys = is_of_pair});
  Run run{.settings = {}, .is_snapshot = config.is_snapshot};
  if (is_of_pair) {
    if (config.is_snapshot) {
      for (const Entry& entry : config.entries()) run.stated.emplace(entry.key);
    } else {
      run.stated = std::move(carried.minimal_keys);
    }
    run.left_to_class = std::move(carried.omitted_keys);
    std::erase_if(run.left_to_class,
                  [&](const std::string& key) { return !is_filled_in_by_class(config, key); });
    run.class_name = last_part(config.class_name, '.');
  }
  run.settings = flat_settings(config, std::move(carried), release, options.all);
  return run;
}

}  // namespace trainargs
