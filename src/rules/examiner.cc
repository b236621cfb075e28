#include "rules/examiner.h"

#include <algorithm>

#include "base/text.h"
#include "catalog/classes.h"
#include "model/runs/candidates.h"
#include "model/runs/links.h"
#include "model/runs/load.h"
#include "project/configs/detect.h"
#include "project/configs/dialect.h"
#include "rules/checkpoints/resume.h"
#include "rules/code/module_subject.h"
#include "rules/recipe_launch.h"
#include "rules/suppress.h"
#include "secrets/secrets.h"
#include "syntax/requirements/dependencies.h"

namespace trainargs {
namespace {

/// The keys of a subclass that an origin file names are its own, not slips, unless we know them.
void add_class_fields(const Config& config, std::vector<std::string>& fields) {
  const bool is_subclass =
      config.origin && config.origin->of_snapshot && !is_stock_class(config.class_name);
  if (!is_subclass) return;
  const ClassInfo* known = find_class(config.class_name);
  const bool is_judged = known && config.origin->target_libraries.has(known->library);
  for (const Entry& entry : config.entries()) {
    const std::optional<Field> field = entry.key.field();
    if (!field && is_judged && is_subclass_field(entry.key)) continue;
    if (!field || (info(*field).releases & config.origin->target).empty())
      fields.emplace_back(entry.key);
  }
  std::ranges::sort(fields);
}

/// What `migrate` wrote says itself which versions it is for.
void go_by_origin(const Config& config, CheckOptions& options) {
  if (!config.origin) return;
  if (options.releases().empty() && config.attested)
    options.stack.set(Library::transformers, config.attested->releases);
  options.stack = options.stack.filled_from(config.origin->target_libraries);
  add_class_fields(config, options.extra_fields);
}

bool is_saved_by_a_run(const Config& config) {
  return config.is_snapshot || config.is_tracker_log || config.syntax == Syntax::pickle ||
         (config.origin && config.origin->of_snapshot);
}

bool is_for_trainer(const Input& input) {
  return input.readable &&
         (input.configs.empty() || std::ranges::any_of(input.configs, [](const Config& config) {
            return config.dialect != Dialect::accelerate && config.dialect != Dialect::deepspeed;
          }));
}

/// All that is said of a record: a secret in it, or that it could not be searched for one.
Diagnostics findings_of_record(const Input& input) {
  Diagnostics findings;
  for (const Diagnostic& finding : input.findings.all()) {
    if (finding.rule == Rule::secret_in_file || finding.rule == Rule::unread_file)
      findings.all().push_back(finding);
  }
  return findings;
}

bool takes_part_in_training(const Opened& file) {
  const Judging judging = file.options.judging(kLatest);
  const Subject subject(*file.input.module, file.input.sources, judging, nullptr);
  return ModuleSubject(subject).part() != ProjectIndex::Part::none;
}

/// No class of the project could add a finding to a config that has only the Trainer's fields, so
/// one that passes is not worth a search.
bool needs_project(const Opened& file) {
  const std::vector<Config>& configs = file.input.configs;
  return std::ranges::any_of(configs, lacks_receiver) &&
         (std::ranges::any_of(configs, has_keys_besides_fields) ||
          !check(file.input, file.options).all().empty());
}

void complete_chains(const Opened& file, Input& input) {
  if (file.has_project) file.project->runs.follow_project(file.found, input);
  for (Config& config : input.configs) {
    file.project->runs.add_inquiries(file.found, config);
    config.chain.set(RunLink::library, library_evidence(file.versions, config));
  }
  if (input.module)
    input.module->chain.set(RunLink::library, library_evidence(file.versions, *input.module));
}

}  // namespace

Examiner::Examiner(FileSystem& files, StackChoice target, RuleChoice rules)
    : files_(files),
      target_(target),
      rules_(std::move(rules)),
      settings_(files),
      records_(files),
      pins_(files),
      models_(files) {}

const StackChoice& Examiner::target_of(const std::string& path) {
  return target_.empty() ? settings_.of(path).target : target_;
}

void Examiner::require_settings(const std::string& path) {
  static_cast<void>(settings_.of(path));
  if (target_of(path).basis == VersionSource::installed) static_cast<void>(pins_.installed());
}

bool Examiner::is_live(const std::string& path) {
  return !settings_.excludes(path) &&
         !records_.includes({.path = path, .reach = Reach::discovered});
}

Opened::Role Examiner::role_of(const Found& found, const Input& input) {
  const bool is_saved = std::ranges::any_of(input.configs, is_saved_by_a_run) ||
                        last_part(found.path, '/') == kTrainerStateName;
  if (!is_saved && !records_.includes(found)) return Opened::Role::live;
  const bool is_meant = found.reach == Reach::named || is_named_as_ours(found.path) ||
                        last_part(found.path, '/') == kTrainerStateName || found.failure;
  return is_meant && (found.reach == Reach::named || input.sources[0].syntax != Syntax::python)
             ? Opened::Role::stored
             : Opened::Role::record;
}

void Examiner::choose_versions(Opened& file) {
  const Source& source = file.input.sources[0];
  PinnedVersions& versions = file.versions;
  versions.target = target_of(source.path);
  if (versions.target.basis == VersionSource::installed) {
    versions.pins = pins_.installed();
  } else if (versions.target.basis == VersionSource::pinned || file.role == Opened::Role::live) {
    versions.pins = with_installs(source, pins_.pinned(folder_of(source.path)));
  }
  file.options = settings_.of(source.path).options;
  file.options.stack = versions.stack();
  file.options.has_target = !versions.target.empty();
  if (file.input.configs.size() == 1) go_by_origin(file.input.configs[0], file.options);
}

std::optional<Opened> Examiner::open(Found found) {
  if (found.reach == Reach::discovered && settings_.excludes(found.path)) return std::nullopt;
  if (found.reach == Reach::named && review_pin_file(found.path)) return std::nullopt;
  std::shared_ptr<ProjectModel> project = models_.around(found);
  found.modules = &project->index;
  std::optional<Input> input = load_if_ours(files_, found);
  if (!input) return std::nullopt;
  // Settings of trainargs are the user's word that the recipes below them are the Trainer's.
  found.is_declared = !settings_.of(found.path).folder.empty();
  Opened file{std::move(project), std::move(found), std::move(*input)};
  file.project->runs.follow_scripts(file.found, file.input);
  file.role = role_of(file.found, file.input);
  if (file.role != Opened::Role::record) {
    follow_links(files_, file.input, Severity::note);
    file.project->runs.follow_recipes(file.found, file.input);
  }
  if (!file.input.launches.empty() && file.input.configs.empty() && file.input.recipe_runs.empty())
    return std::nullopt;
  const bool is_only_module =
      file.input.module && file.input.configs.empty() && file.input.findings.all().empty();
  if (file.role == Opened::Role::record)
    return is_only_module ? std::nullopt : std::optional(std::move(file));
  choose_versions(file);
  if (is_only_module) {
    const bool is_wanted = file.found.is_of_whole_project && takes_part_in_training(file);
    if (!is_wanted && check(*file.input.module, file.input.sources, file.options).all().empty())
      return std::nullopt;
    Value no_tree;
    record_secrets(no_tree, file.input.sources[0], 0, file.input.findings);
  }
  file.has_project = needs_project(file);
  complete_chains(file, file.input);
  return file;
}

Opened Examiner::open_words(const std::vector<std::string>& words) {
  Opened file{std::make_shared<ProjectModel>(files_), {""}, read_command_words(words)};
  follow_links(files_, file.input, Severity::note);
  choose_versions(file);
  complete_chains(file, file.input);
  return file;
}

Input Examiner::reopen(const Opened& file, FileSystem& files, std::string_view bytes,
                       Index* index) {
  Found found = file.found;
  if (index) found.modules = index;
  Input edited = load(files, found, bytes);
  file.project->runs.follow_scripts(file.found, edited);
  // A file that a fix has left with few keys is still what it was.
  if (edited.configs.size() == 1 && edited.configs[0].root.mapping() &&
      file.input.configs.size() == 1) {
    edited.configs[0].dialect = file.input.configs[0].dialect;
  }
  follow_links(files, edited, Severity::note);
  complete_chains(file, edited);
  return edited;
}

Diagnostics Examiner::examine(const Opened& file) {
  const Input& input = file.input;
  if (file.role == Opened::Role::record) return findings_of_record(input);
  const bool is_live = file.role == Opened::Role::live;
  Needs needs;
  Diagnostics findings = check(input, file.options, is_live ? &needs : nullptr);
  findings.append(check_resuming_configs(files_, input, file.options));
  findings.append(check_recipe_runs(input, file.options));
  if (is_live && is_for_trainer(input)) {
    review_pins(file, needs);
    cite_pins(file.versions, input, file.options, findings);
  }
  return findings;
}

void Examiner::review_pins(const Opened& file, const Needs& needs) {
  const Source& source = file.input.sources[0];
  const auto& [pins, target] = file.versions;
  review_.find_faults(pins, target.named);
  for (const Need& need : needs) {
    if (const Pin* pin = file.versions.deciding(need.library))
      review_.add_need(*pin, need, file.input.sources[need.span.source]);
  }
  if (target.basis == VersionSource::installed) {
    review_.find_stale(pins_.pinned(folder_of(source.path)), file.options.stack);
  } else {
    review_.find_stale(pins, target.named);
  }
}

void Examiner::review_fixed(const Opened& file) {
  const Source& source = file.input.sources[0];
  const PinnedVersions pinned{with_installs(source, pins_.pinned(folder_of(source.path))), {}};
  CheckOptions options = file.options;
  options.stack = pinned.stack();
  Needs needs;
  static_cast<void>(check(file.input, options, &needs));
  for (const Need& need : needs) {
    const Pin* pin = pinned.deciding(need.library);
    if (pin && !need.is_unmet) review_.add_need(*pin, need, file.input.sources[need.span.source]);
  }
}

bool Examiner::review_pin_file(const std::string& path) {
  if (!dependency_file_kind(path) || !files_.status(path).is_file()) return false;
  std::string folder = folder_of(path);
  if (folder == "requirements/" || folder.ends_with("/requirements/")) folder += "../";
  const Pins& pins = pins_.pinned(folder);
  for (const Library library : kAllLibraries) {
    if (const std::optional<Pin>& pin = pins[library]) review_.include(*pin);
  }
  review_.find_faults(pins, target_of(path).named);
  review_.find_stale(pins, target_of(path).named);
  return true;
}

void Examiner::leave_out_ignored(Diagnostics& findings, const Sources& sources) {
  if (!findings.all().empty()) suppress(findings, rules_for(sources[0].path).left_out(), sources);
}

}  // namespace trainargs
