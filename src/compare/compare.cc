#include "compare/compare.h"

#include <algorithm>
#include <unordered_map>

#include "migrate/migration.h"
#include "run/detect.h"
#include "run/fsdp_run.h"
#include "value/text.h"

namespace trainargs {
namespace {

/// The constructor's own folder for logs: ".../runs/Jan02_03-04-05_host".
bool is_time_stamped(std::string_view path) {
  constexpr std::string_view kShape = "aaa00_00-00-00_";
  const std::vector<std::string_view> parts = split(path, "/\\");
  return parts.size() >= 2 && parts[parts.size() - 2] == "runs" &&
         std::ranges::equal(parts.back().substr(0, kShape.size()), kShape, [](char c, char shape) {
           return shape == 'a' ? is_letter(c) : (shape == '0' ? is_digit(c) : c == shape);
         });
}

void flatten(const std::string& key, const Value& value, Mapping& out) {
  if (!value.mapping()) {
    // Null, an empty list and no key at all say the same.
    if (value.truthy() || value.number() || value.boolean() || value.gap())
      out.push_back({key, value});
    return;
  }
  for (const Entry& entry : *value.mapping()) flatten(dotted(key, entry.key), entry.value, out);
}

void add_fsdp(const Value& arguments, Release release, Mapping& out) {
  const Value* fsdp = arguments.find("fsdp");
  const Value* config = arguments.find("fsdp_config");
  if (!fsdp || (!fsdp->truthy() && !(config && config->truthy()))) return;
  const Mapping entries = config && config->mapping() ? *config->mapping() : Mapping();
  const FsdpRun run = trainer_fsdp(*fsdp, entries, {release});
  if (run.enabled()) out.push_back({"fsdp", true});
  if (config && config->string()) out.push_back({"fsdp_config", *config});
  for (const FsdpKey key : kAllFsdpKeys) {
    if (run.uses(key)) flatten(dotted("fsdp_config", info(key).name), run[key], out);
  }
}

bool is_hidden(const Entry& entry, const Value& arguments) {
  const Value* output_dir = arguments.find("output_dir");
  return (entry.key == "logging_dir" && is_time_stamped(entry.value.text())) ||
         (entry.key == "run_name" && output_dir && entry.value == *output_dir);
}

/// Whether one run has its class's default, and the other says nothing: it is a written config, or
/// of a version of the class that lacks the field.
bool leaves_to_class(const Run& other, const Run& snapshot, std::string_view key) {
  const std::string_view top = top_key(key);
  if (!snapshot.is_snapshot || !snapshot.left_to_class.contains(top)) return false;
  return !other.stated.contains(top) && !(other.is_snapshot && find_field(top));
}

}  // namespace

ReleaseSet common_releases(std::span<const Config* const> configs) {
  std::optional<Release> newest;
  for (const Config* config : configs) {
    if (config->is_snapshot)
      newest = std::max(newest.value_or(Release()), detect_releases(*config).last());
  }
  Release needed = newest.value_or(kLatest);
  ReleaseSet also;
  for (const Config* config : configs) {
    if (config->is_snapshot || config->dialect != Dialect::arguments) continue;
    const Value* fsdp_config = config->root.find("fsdp_config");
    needed = std::max(needed, assume_source(config->entries(), fsdp_config, needed));
    if (assume_source(config->entries(), fsdp_config, kLatest) == kLatest)
      also = ReleaseSet::of(kLatest);
  }
  return ReleaseSet::of(needed) | also;
}

Run resolve_run(const Config& config, const Sources& sources, Release release, bool all) {
  Run run{.settings = {}, .is_snapshot = config.is_snapshot};
  MigrateOptions options{.to = release, .best_effort = true};
  const Migration minimal = migrate(config, sources, options);
  for (const Entry& entry : config.is_snapshot ? config.entries() : *minimal.output.mapping()) {
    run.stated.insert(entry.key);
  }
  for (const Change& change : minimal.changes) {
    const bool is_own_or_overridden = !is_stock_class(config.class_name) || !find_field(change.key);
    if (change.parent.empty() && !change.after && is_own_or_overridden)
      run.left_to_class.emplace(change.key);
  }
  options.resolve = true;
  const Migration resolved = migrate(config, sources, options);
  const bool is_trainers = resolved.target.has_value();
  for (const Entry& entry : *resolved.output.mapping()) {
    if (is_trainers &&
        (among({"fsdp", "fsdp_config"}, entry.key) || (!all && is_hidden(entry, resolved.output))))
      continue;
    flatten(entry.key, entry.value, run.settings);
  }
  if (is_trainers) add_fsdp(resolved.output, release, run.settings);
  for (const Field field : is_trainers ? fields_of(release) : std::span<const Field>()) {
    if (info(field).seq2seq_only && !resolved.output.find(name_of(field))) {
      flatten(std::string(name_of(field)), *default_settings(release)[field], run.settings);
    }
  }
  for (const Change& change : resolved.changes) {
    if (change.action == Action::runtime && all)
      flatten(dotted(change.parent, change.key), *change.before, run.settings);
  }
  for (const Entry& entry : config.entries()) {
    if (entry.value.gap() && entry.value.gap()->kind == Gap::Kind::expansion)
      run.settings.push_back(entry);
  }
  merge_duplicates(run.settings);
  return run;
}

std::vector<Difference> differences(std::span<const Run> runs) {
  std::vector<Difference> rows;
  std::unordered_map<std::string_view, std::size_t> row_of;
  for (std::size_t column = 0; column < runs.size(); ++column) {
    for (const Entry& entry : runs[column].settings) {
      const auto [found, is_new] = row_of.emplace(entry.key, rows.size());
      if (is_new) rows.push_back({entry.key, std::vector<const Value*>(runs.size())});
      rows[found->second].values[column] = &entry.value;
    }
  }
  std::erase_if(rows, [&](const Difference& row) {
    if (runs.size() == 2 && (leaves_to_class(runs[0], runs[1], row.key) ||
                             leaves_to_class(runs[1], runs[0], row.key))) {
      return true;
    }
    return std::ranges::all_of(row.values, [&](const Value* value) {
      return value && row.values[0] && *value == *row.values[0];
    });
  });
  return rows;
}

std::vector<std::string> edited_keys(const Input& snapshot, const Input& json) {
  const Config& saved = snapshot.configs.at(0);
  const Config& written = json.configs.at(0);
  const Release own = detect_releases(saved).last();
  ReleaseSet untried = releases_with_fields(written.entries());
  if (untried.empty() || !saved.is_snapshot) untried = ReleaseSet::of(own);
  std::optional<std::vector<std::string>> fewest;
  // The likeliest targets first: its own release, then the newest.
  for (Release release = closest(untried, own);; release = untried.last()) {
    const std::array runs{resolve_run(saved, snapshot.sources, release, false),
                          resolve_run(written, json.sources, release, false)};
    std::vector<std::string> keys;
    for (Difference& row : differences(runs)) {
      const std::optional<Field> field = find_field(row.key);
      // What the release lacks was reported when the file was made.
      if (!field || has(release, *field)) keys.push_back(std::move(row.key));
    }
    if (!fewest || keys.size() < fewest->size()) fewest = std::move(keys);
    untried = untried - ReleaseSet::of(release);
    if (fewest->empty() || untried.empty()) return *fewest;
  }
}

}  // namespace trainargs
