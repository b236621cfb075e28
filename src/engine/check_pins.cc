// The part of `check` that goes by a project's pins.
#include <algorithm>
#include <set>

#include "base/text.h"
#include "engine/check.h"
#include "engine/checkpoint.h"
#include "project/configs/dialect.h"
#include "syntax/requirements/dependencies.h"

namespace trainargs {
namespace {

/// What a finished run left behind, as opposed to what the project is going to run.
bool is_record(const Input& input) {
  return is_judged_by_migrating(input) ||
         std::ranges::any_of(input.configs, [](const Config& config) {
           return config.is_snapshot || (config.origin && config.origin->of_snapshot);
         });
}

bool is_for_trainer(const Input& input) {
  return input.readable &&
         (input.configs.empty() || std::ranges::any_of(input.configs, [](const Config& config) {
            return config.dialect != Dialect::accelerate && config.dialect != Dialect::deepspeed;
          }));
}

/// A hook prints no line on what it judged by, so an error that a pin causes says so itself.
void blame_pin(const Input& input, CheckOptions options, const Pin& pin, Diagnostics& findings) {
  options.stack = {};
  std::set<std::pair<Rule, std::string>> anyway;
  const Diagnostics unpinned = check(input, options);
  for (const Diagnostic& finding : unpinned.all()) {
    if (finding.severity == Severity::error) anyway.emplace(finding.rule, finding.key);
  }
  for (Diagnostic& finding : findings.all()) {
    if (finding.severity != Severity::error || anyway.contains({finding.rule, finding.key}))
      continue;
    finding.with_more_help(concat(pin.place(), " pins Transformers ", describe(pin.versions)));
  }
}

/// People fork a library to give it more arguments, choices and defaults.
void defer_to_fork(const std::string& fork, Diagnostics& findings) {
  std::erase_if(findings.all(),
                [](const Diagnostic& found) { return found.rule == Rule::missing_output_dir; });
  for (Diagnostic& finding : findings.all()) {
    const bool may_be_added =
        finding.rule == Rule::unknown_key || finding.rule == Rule::invalid_choice;
    if (may_be_added && finding.severity == Severity::error && finding.span.source == 0)
      finding.with_doubt(concat(fork, ", which may take it"));
  }
}

bool calls_into(const Input& input, Library library) {
  const std::string package = concat(info(library).package, ".");
  return std::ranges::any_of(input.configs, [&](const Config& config) {
    return config.code && config.code->symbol.starts_with(package);
  });
}

void defer_to_forks(const Input& input, const Pins& pins, Diagnostics& findings) {
  for (const Library library : {Library::transformers, Library::trl}) {
    const std::optional<Pin>& pin = pins[library];
    const std::optional<Pin>& unknown = pins.unknown_repository();
    const std::string_view title = info(library).title;
    if (pin && pin->is_fork) {
      defer_to_fork(concat(pin->place(), " has its own ", title), findings);
    } else if (!pin && unknown && calls_into(input, library)) {
      defer_to_fork(concat(unknown->place(), " may install a fork of ", title), findings);
    }
  }
}

}  // namespace

const StackChoice& Checker::target_of(const std::string& path) {
  return request_.target.empty() ? projects_.of(path).target : request_.target;
}

Pins Checker::pins_of(const Input& input) {
  const std::string& path = input.sources[0].path;
  const VersionSource basis = target_of(path).basis;
  if (basis == VersionSource::installed) return pins_.installed();
  if (basis == VersionSource::unstated && is_record(input)) return {};
  return with_installs(input.sources[0], pins_.pinned(folder_of(path)));
}

Stack Checker::stack_of(const Input& input) {
  return stack_to_check(target_of(input.sources[0].path).named, pins_of(input));
}

void Checker::review_pins(const Input& input, const CheckOptions& options, CheckedFile& checked) {
  const std::string& path = input.sources[0].path;
  const StackChoice& target = target_of(path);
  const Pins pins = pins_of(input);
  checked.pin_files = files_gone_by(target.named, pins);
  if (!is_for_trainer(input) || is_record(input)) return;
  // With this option, a notebook overrules the packages' requirements on purpose.
  const bool overrules = input.sources[0].notebook && contains(input.sources[0].text, "--no-deps");
  if (!overrules) review_.find_clashes(pins, target.named);
  if (target.basis == VersionSource::installed) {
    review_.find_stale(pins_.pinned(folder_of(path)), options.stack);
    return;
  }
  review_.find_stale(pins, target.named);
  defer_to_forks(input, pins, checked.findings);
  const std::optional<Pin>& pin = pins[Library::transformers];
  if (pin && pins.stack().has(Library::transformers) && !target.named.has(Library::transformers) &&
      checked.findings.has_errors()) {
    blame_pin(input, options, *pin, checked.findings);
  }
}

void Checker::review_fixed(const Input& before, const Input& after, const CheckOptions& options) {
  const Pins pins =
      with_installs(before.sources[0], pins_.pinned(folder_of(before.sources[0].path)));
  const std::optional<Pin>& pin = pins[Library::transformers];
  const ReleaseSet allowed = pins.stack()[Library::transformers];
  if (!pin || (allowed & options.releases()).empty() || is_record(before)) return;
  CheckOptions oldest = options;
  oldest.stack = Stack::of(allowed.first());
  if (check(after, oldest).count(Severity::error) > check(before, oldest).count(Severity::error))
    review_.report_outgrown(*pin, options.releases());
}

void Checker::add_own_pin_findings(CheckedFile& notebook) {
  std::optional<ReviewedFile> reviewed = review_.take(notebook.sources[0].path);
  if (!reviewed) return;
  drop_ignored(reviewed->findings, {*reviewed->source});
  if (reviewed->source->text != notebook.sources[0].text) {  // fixes have moved the pins
    for (Diagnostic& finding : reviewed->findings.all())
      finding.span.source = static_cast<std::uint8_t>(notebook.sources.size());
    notebook.sources.push_back(*reviewed->source);
  }
  notebook.findings.append(reviewed->findings);
}

bool Checker::review_pin_file(const std::string& path) {
  const std::optional<DependencyFile> kind = dependency_file_kind(path);
  if (!kind || !files_.status(path).is_file()) return false;
  std::string folder = folder_of(path);
  if (folder == "requirements/" || folder.ends_with("/requirements/")) folder += "../";
  const Pins& pins = pins_.pinned(folder);
  const Stack& target = target_of(path).named;
  for (const Library library : kAllLibraries) {
    if (const std::optional<Pin>& pin = pins[library]) review_.include(*pin);
  }
  review_.find_clashes(pins, target);
  review_.find_stale(pins, target);
  return true;
}

std::vector<CheckedFile> Checker::pin_files() {
  std::vector<CheckedFile> all;
  for (ReviewedFile& file : review_.results()) {
    CheckedFile checked{{*file.source}, std::move(file.findings)};
    const bool had_findings = !checked.findings.all().empty();
    drop_ignored(checked.findings, checked.sources);
    if (!had_findings || !checked.findings.all().empty()) all.push_back(std::move(checked));
  }
  return all;
}

}  // namespace trainargs
