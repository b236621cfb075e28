// The release to compare on depends on all runs. So the snapshots of a large store are read twice:
// for their versions, and then for their settings.
#include "engine/diff.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <unordered_map>

#include "compare/meeting.h"
#include "compare/trainers.h"
#include "model/runs/load.h"
#include "secrets/pooled_secrets.h"

namespace trainargs {
namespace {

using Turn = std::function<void()>;
using SharedInput = std::shared_ptr<const Input>;

constexpr std::size_t kMostReadOnce = 16;

SharedInput read_runs(FileSystem& files, const Found& found) {
  return std::make_shared<const Input>(as_runs(files, load_run(files, found)));
}

/// The first reading.
class RunCensus {
 public:
  RunCensus(const CompareOptions& options, PinFinder& pins) : options_(options), pins_(pins) {}

  Turn take(SharedInput input, const std::string& path, bool must_hold) {
    std::vector<Versions> versions;
    versions.reserve(input->configs.size());
    for (const Config& config : input->configs)
      versions.push_back(Versions::of(config, with_pins(options_, pins_, *input, config).from));
    const auto is_known = [](const Versions& run) { return run.release.has_value(); };
    if (!must_hold && std::ranges::all_of(versions, is_known)) input = nullptr;
    return [this, path, input = std::move(input), versions = std::move(versions)] {
      versions_.insert(versions_.end(), versions.begin(), versions.end());
      if (!input || !held_.emplace(path, input).second) return;
      for (std::size_t i = 0; i < versions.size(); ++i) {
        if (!versions[i].release) unversioned_.push_back(&input->configs[i]);
      }
    };
  }

  [[nodiscard]] SharedInput held(const std::string& path) const {
    const auto found = held_.find(path);
    return found == held_.end() ? nullptr : found->second;
  }
  [[nodiscard]] std::size_t runs() const { return versions_.size(); }
  [[nodiscard]] Stack libraries() const { return common_libraries(versions_); }
  [[nodiscard]] ReleaseSet releases() const { return common_releases(versions_, unversioned_); }

 private:
  const CompareOptions& options_;
  PinFinder& pins_;
  std::vector<Versions> versions_;
  std::unordered_map<std::string, SharedInput> held_;
  std::vector<const Config*> unversioned_;  // these point into `held_`
};

/// The second reading.
class Comparison {
 public:
  Comparison(const RunCensus& census, const CompareOptions& options, PinFinder& pins)
      : options_(options), pins_(pins), is_of_pair_(census.runs() == 2) {
    options_.to = options.to.filled_from(census.libraries());
    const std::optional<Release> to = options_.to.release();
    for (const Release release : to ? ReleaseSet::of(*to) : census.releases())
      trials_.push_back({release});
  }

  Turn take(const Input& input) {
    auto part = std::make_shared<Part>();
    for (std::size_t i = 0; i < input.configs.size(); ++i) {
      part->labels.push_back(run_label(input, i));
      part->sizes.push_back(RunSize::of(input.configs[i]));
      const CompareOptions options = with_pins(options_, pins_, input, input.configs[i]);
      for (const Trial& trial : trials_)
        part->runs.push_back(resolve_run(input.configs[i], trial.release, options, is_of_pair_));
    }
    if (is_of_pair_) part->configs = input.configs;
    if (!input.findings.all().empty()) part->findings.emplace_back(input.sources, input.findings);
    part->secrets = secrets_of(input.sources);
    return [this, part] { add(std::move(*part)); };
  }

  ComparedRuns finish() && {
    // A written config names no release, so it gets the reading that is nearest to the others.
    for (Trial& trial : trials_) {
      std::vector<Setting> differences = std::move(trial.comparer).differences();
      if (&trial != trials_.data() && differences.size() >= result_.differences.size()) continue;
      result_.release = trial.release;
      result_.differences = std::move(differences);
    }
    for (std::string& label : result_.labels) secrets_.hide_in(label);
    for (Setting& setting : result_.differences) {
      secrets_.hide_in(setting.key);
      for (Value& value : setting.values) secrets_.hide_in(value);
    }
    if (pair_.size() == 2) {
      if (Diagnostics changes = compare_trainers(pair_[0], pair_[1]); !changes.all().empty())
        result_.findings.emplace_back(Sources{{result_.labels[1]}}, std::move(changes));
    }
    return std::move(result_);
  }

 private:
  struct Trial {
    Release release;
    Comparer comparer{};
  };

  /// What one input adds.
  struct Part {
    std::vector<std::string> labels;
    std::vector<RunSize> sizes;
    std::vector<Run> runs;  // for each config, one for each trial
    std::vector<Config> configs;
    StoreFindings findings;
    std::vector<std::string> secrets;
  };

  void add(Part part) {
    for (std::size_t i = 0; i < part.runs.size(); ++i)
      trials_[i % trials_.size()].comparer.add(std::move(part.runs[i]));
    std::ranges::move(part.labels, std::back_inserter(result_.labels));
    std::ranges::move(part.sizes, std::back_inserter(result_.sizes));
    std::ranges::move(part.findings, std::back_inserter(result_.findings));
    std::ranges::move(part.configs, std::back_inserter(pair_));
    secrets_.add(part.secrets);
  }

  CompareOptions options_;
  PinFinder& pins_;
  bool is_of_pair_;
  std::vector<Trial> trials_;
  std::vector<Config> pair_;
  PooledSecrets secrets_;
  ComparedRuns result_;
};

}  // namespace

ComparedRuns compare_runs(const Store& store, const std::optional<std::vector<std::string>>& words,
                          const CompareOptions& options) {
  FileSystem& files = store.files;
  Walk walk = store.walk();
  const bool is_small = walk.count() <= kMostReadOnce;
  Walk again = walk;

  PinFinder pins(files);
  RunCensus census(options, pins);
  store.for_each(walk, [&](const Found& found) {
    const bool is_stream =
        found.is_argument && (found.path == "-" || !files.status(found.path).is_file());
    return census.take(read_runs(files, found), found.path, is_small || is_stream);
  });
  const SharedInput command =
      words ? std::make_shared<const Input>(as_runs(files, read_command_words(*words))) : nullptr;
  if (command) census.take(command, "--", true)();

  Comparison comparison(census, options, pins);
  store.for_each(again, [&](const Found& found) {
    const SharedInput held = census.held(found.path);
    return comparison.take(*(held ? held : read_runs(files, found)));
  });
  if (command) comparison.take (*command)();
  return std::move(comparison).finish();
}

}  // namespace trainargs
