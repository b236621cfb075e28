#include "engine/list.h"

#include <algorithm>
#include <iterator>
#include <memory>

#include "base/limits.h"
#include "catalog/fields.h"
#include "model/runs/load.h"
#include "project/configs/detect.h"
#include "project/configs/spelling.h"
#include "secrets/pooled_secrets.h"
#include "syntax/document.h"

namespace trainargs {
namespace {

const Value* member(const Value& settings, std::string_view name) {
  const Value* value = settings.find(name);
  return value ? value : settings.find_path(name);
}

/// A renamed field answers to both its names.
const Value* under_either_name(const Value& settings, std::string_view name) {
  if (const Value* value = member(settings, name)) return value;
  const std::optional<Field> field = find_field(name);
  for (const Deprecation& deprecation : kDeprecations) {
    if (deprecation.step != StepKind::rename ||
        (field != deprecation.field && field != deprecation.successor))
      continue;
    if (const Value* value = settings.find(
            name_of(field == deprecation.field ? deprecation.successor : deprecation.field)))
      return value;
  }
  return nullptr;
}

Value carried_settings(const Config& config, const CompareOptions& options) {
  const std::optional<Release> own = known_release(config, options.from.release());
  const Release release = options.to.release().value_or(
      own ? *own : assume_source(config.entries(), config.fsdp_keys(), kLatest));
  // A launch config or an FSDP config sets no argument, so it has no default for one.
  return config.dialect == Dialect::arguments ? carry_to(config, release, options).settings
                                              : Value();
}

List chosen_settings(const Config& config, const Value& carried,
                     std::span<const std::string> columns) {
  List values;
  for (const std::string& name : columns) {
    const Value* written = member(config.root, name);
    // Carrying leaves out machine state, secrets and what only the running job knows.
    const bool is_opaque = written && (written->unknown() || is_unknown(*written));
    const Value* value = is_opaque ? written : under_either_name(carried, name);
    if (!value && (!find_field(name) || config.dialect != Dialect::arguments)) value = written;
    values.push_back(value ? *value : Value());
  }
  return values;
}

bool is_of_secret(const Diagnostic& finding) { return finding.rule == Rule::secret_in_file; }

ListedRun unreadable_run(const Input& input, bool has_secret) {
  const Diagnostic& error =
      *std::ranges::find(input.findings.all(), Severity::error, &Diagnostic::severity);
  return {.label = input.sources[0].path,
          .has_secret = has_secret ? std::optional(true) : std::nullopt,
          .failure = error.rule,
          .cause = error.message};
}

std::vector<ListedRun> runs_of(const Input& input, std::span<const std::string> columns,
                               const CompareOptions& options, PinFinder& pins, bool for_page) {
  const bool has_secret = std::ranges::any_of(input.findings.all(), is_of_secret);
  std::vector<ListedRun> runs;
  if (input.findings.has_errors()) {
    runs.push_back(unreadable_run(input, has_secret));
    runs[0].settings.resize(columns.size());
  }
  for (const Config& config : input.configs) {
    const bool has_release =
        config.dialect == Dialect::arguments && (config.is_snapshot || config.attested);
    Value carried = carried_settings(config, with_pins(options, pins, input, config));
    runs.push_back({run_label(input, runs.size()), config.class_name,
                    has_release ? source_releases(config) : ReleaseSet(), RunSize::of(config),
                    has_secret, chosen_settings(config, carried, columns)});
    if (for_page) runs.back().all_settings = std::move(carried);
  }
  return runs;
}

/// The means of equal stretches, few enough that thousands of runs fit on one page.
std::vector<LoggedLoss> losses_beside(FileSystem& files, const std::string& path) {
  constexpr std::size_t kMostPoints = 40;
  const std::vector<LoggedLoss> all = read_loss_history(
      files.read_start(concat(folder_of(path), kTrainerStateName), limits::kHistoryBytes)
          .value_or(""));
  const std::size_t width = (all.size() + kMostPoints - 1) / kMostPoints;
  std::vector<LoggedLoss> means;
  for (std::size_t first = 0; first < all.size(); first += width) {
    const std::span<const LoggedLoss> some =
        std::span(all).subspan(first, std::min(width, all.size() - first));
    double sum = 0;
    for (const LoggedLoss& one : some) sum += one.loss;
    means.push_back({some.back().step, sum / static_cast<double>(some.size())});
  }
  return means;
}

}  // namespace

Listing list_runs(const Store& store, std::vector<std::string> columns,
                  const CompareOptions& options, bool for_page) {
  Listing listing{std::move(columns)};
  PooledSecrets secrets;
  PinFinder pins(store.files);
  Walk walk = store.walk();
  store.for_each(walk, [&](const Found& found) -> std::function<void()> {
    Input input = as_runs(store.files, load_run(store.files, found));
    auto part = std::make_shared<Listing>();
    part->runs = runs_of(input, listing.columns, options, pins, for_page);
    if (for_page && part->runs.size() == 1)
      part->runs[0].losses = losses_beside(store.files, found.path);
    std::vector<std::string> own_secrets = secrets_of(input.sources);
    std::erase_if(input.findings.all(), is_of_secret);
    if (!input.findings.all().empty())
      part->findings.emplace_back(std::move(input.sources), std::move(input.findings));
    return [&, part, own_secrets = std::move(own_secrets)] {
      std::ranges::move(part->runs, std::back_inserter(listing.runs));
      std::ranges::move(part->findings, std::back_inserter(listing.findings));
      secrets.add(own_secrets);
    };
  });
  for (ListedRun& run : listing.runs) {
    for (std::string* text : {&run.label, &run.class_name, &run.cause}) secrets.hide_in(*text);
    for (Value& value : run.settings) secrets.hide_in(value);
    secrets.hide_in(run.all_settings);
  }
  return listing;
}

}  // namespace trainargs
