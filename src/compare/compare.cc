#include "compare/compare.h"

#include <algorithm>
#include <unordered_map>

#include "compare/common_libraries.h"
#include "migrate/carry.h"
#include "run/constructor.h"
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

/// The release that `--from` gives the config: a snapshot takes it only if its fields agree.
std::optional<Release> stated_release(const Config& config, std::optional<Release> from) {
  if (!from || config.attested) return std::nullopt;
  return !config.is_snapshot || detect_releases(config).contains(*from) ? from : std::nullopt;
}

std::optional<Release> known_release(const Config& config, std::optional<Release> from) {
  if (const std::optional<Release> stated = stated_release(config, from)) return stated;
  if (config.is_snapshot || config.attested) return source_releases(config).last();
  return std::nullopt;
}

/// Where the configs could meet: the newest release that any of them needs, and the latest too if
/// a written config among them may be meant for that.
ReleaseSet common_releases(std::span<const Config* const> configs, std::optional<Release> from) {
  std::optional<Release> newest;
  for (const Config* config : configs) newest = std::max(newest, known_release(*config, from));
  Release needed = newest.value_or(kLatest);
  ReleaseSet also;
  for (const Config* config : configs) {
    if (config->is_snapshot || config->dialect != Dialect::arguments ||
        known_release(*config, from))
      continue;
    const Value* fsdp_config = config->root.find("fsdp_config");
    needed = std::max(needed, assume_source(config->entries(), fsdp_config, needed));
    if (assume_source(config->entries(), fsdp_config, kLatest) == kLatest)
      also = ReleaseSet::of(kLatest);
  }
  return ReleaseSet::of(needed) | also;
}

Run resolve_run(const Config& config, Release release, const CompareOptions& options) {
  Stack from = options.from;
  if (!stated_release(config, from.release())) from.set(Library::transformers, {});
  CarriedRun carried = carry(config, Stack::of(release).filled_from(options.to), from);
  Run run{.settings = {}, .is_snapshot = config.is_snapshot};
  if (config.is_snapshot) {
    for (const Entry& entry : config.entries()) run.stated.insert(entry.key);
  } else {
    run.stated = std::move(carried.minimal_keys);
  }
  run.left_to_class = std::move(carried.omitted_keys);
  if (is_stock_class(config.class_name))
    std::erase_if(run.left_to_class,
                  [](const std::string& key) { return find_field(key).has_value(); });
  const bool is_trainers = config.dialect != Dialect::plain;
  for (const Entry& entry : *carried.settings.mapping()) {
    if (is_trainers && (among({"fsdp", "fsdp_config"}, entry.key) ||
                        (!options.all && is_hidden(entry, carried.settings)))) {
      continue;
    }
    flatten(entry.key, entry.value, run.settings);
  }
  if (is_trainers) add_fsdp(carried.settings, release, run.settings);
  for (const Entry& entry : carried.machine_state) {
    if (options.all) flatten(entry.key, entry.value, run.settings);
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

}  // namespace

Comparison compare(std::span<const Config* const> configs, const CompareOptions& given) {
  CompareOptions options = given;
  options.to = given.to.filled_from(common_libraries(configs));
  const std::optional<Release> to = options.to.release();
  std::optional<Comparison> nearest;
  // A written config names no release, so it gets the reading that is nearest to the others.
  for (const Release release :
       to ? ReleaseSet::of(*to) : common_releases(configs, options.from.release())) {
    Comparison comparison{release, {}, {}};
    for (const Config* config : configs)
      comparison.runs.push_back(resolve_run(*config, release, options));
    comparison.differences = differences(comparison.runs);
    if (!nearest || comparison.differences.size() < nearest->differences.size())
      nearest = std::move(comparison);
  }
  return std::move(*nearest);
}

std::vector<std::string> edited_keys(const Config& saved, const Config& written) {
  const Release own = source_releases(saved).last();
  ReleaseSet untried = written.attested ? ReleaseSet::of(written.attested->releases.last())
                                        : releases_with_fields(written);
  if (untried.empty()) untried = ReleaseSet::of(own);
  std::optional<std::vector<std::string>> fewest;
  const CompareOptions options{.to = written.origin ? written.origin->target_libraries : Stack()};
  // The likeliest targets first: its own release, then the newest.
  for (Release release = closest(untried, own);; release = untried.last()) {
    const std::array runs{resolve_run(saved, release, options),
                          resolve_run(written, release, options)};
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
