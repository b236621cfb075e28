#include "engine/check.h"

#include <algorithm>

#include "base/text.h"
#include "engine/checkpoint.h"
#include "fix/fixer.h"
#include "fix/fsdp_flags.h"
#include "fix/notebook_file.h"
#include "fix/save_fixed.h"
#include "model/runs/candidates.h"
#include "model/runs/links.h"
#include "model/runs/load.h"
#include "project/configs/detect.h"
#include "rules/checkpoints/resume.h"
#include "rules/recipe_launch.h"
#include "rules/suppress.h"
#include "syntax/encoding.h"

namespace trainargs {
namespace {

std::string describe_judge(const CheckOptions& options) {
  const bool is_latest = std::ranges::all_of(kAllLibraries, [&](Library library) {
    return options.stack[library] == ReleaseSet::of(newest(library));
  });
  if (is_latest) return concat("Transformers ", name_of(kLatest));
  return options.stack.empty() ? "any release of Transformers" : describe(options.stack);
}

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

}  // namespace

Walk Checker::walk(const std::vector<std::string>& paths, std::vector<std::string> excludes) {
  const std::string first = paths.empty() ? "" : paths[0];
  static_cast<void>(projects_.of(first));
  if (target_of(first).basis == VersionSource::installed) static_cast<void>(pins_.installed());
  return {files_, paths, std::move(excludes), Sought::configs};
}

CheckOptions Checker::options_for(const Input& input) {
  CheckOptions options = projects_.of(input.sources[0].path).options;
  options.stack = stack_of(input);
  if (input.configs.size() != 1) return options;
  const Config& config = input.configs[0];
  if (options.releases().empty() && config.origin && config.attested)
    options.stack.set(Library::transformers, config.attested->releases);
  if (config.origin) options.stack = options.stack.filled_from(config.origin->target_libraries);
  add_class_fields(config, options.extra_fields);
  return options;
}

void Checker::drop_ignored(Diagnostics& findings, const Sources& sources) {
  if (findings.all().empty()) return;
  suppress(findings, rules_for(sources).left_out(), sources);
}

CheckedFile Checker::check_text(const Found& found, Input input) {
  follow_links(files_, input, Severity::note);
  classes_.follow_scripts(input);
  const CheckOptions options = options_for(input);
  // Most files have no finding that a class of the project could answer, and need no survey of it.
  Diagnostics by_rules = check(input, options);
  const bool assumes_class = may_have_own_class(input) && !by_rules.all().empty() &&
                             classes_.assume_any_class(found, input);
  if (assumes_class) by_rules = check(input, options);
  const Reread reread = [&](const std::string& text) {
    Input edited = load(files_, found, encode_text(text, input.sources[0].encoding));
    classes_.follow_scripts(edited);
    if (assumes_class) classes_.assume_any_class(found, edited);
    // A file that a fix has left with few keys is still what it was.
    if (edited.configs.size() == 1 && edited.configs[0].root.mapping())
      edited.configs[0].dialect = input.configs[0].dialect;
    follow_links(files_, edited, Severity::note);
    return edited;
  };
  const auto complete = [&](const Input& current, Diagnostics findings) {
    findings.append(check_resuming_configs(files_, current, options));
    drop_ignored(findings, current.sources);
    if (!options.releases().empty()) offer_fsdp_flags(current, options.releases().last(), findings);
    prove_fixes(current, findings, options, reread);
    return findings;
  };
  const Examine examine = [&](const Input& current) {
    return complete(current, check(current, options));
  };
  CheckedFile checked{{}, complete(input, std::move(by_rules)), describe_judge(options)};
  const bool may_fix =
      request_.fixing == Fixing::preview || (request_.fixing == Fixing::write && found.path != "-");
  std::optional<Fixed> fixed =
      may_fix ? make_fixes(input, checked.findings,
                           request_.unsafe_fixes ? Proven::unsafe : Proven::safe, options, reread,
                           examine)
              : std::nullopt;
  review_pins(input, options, checked);
  if (fixed) review_fixed(input, fixed->input, options);
  checked.sources = std::move(input.sources);
  if (!fixed) return checked;
  Sources& after = fixed->input.sources;
  std::optional<NotebookChange> change = change_notebook(files_, checked.sources[0], after[0]);
  if (after[0].notebook && !change) {
    checked.findings.error(Rule::write_failed, {}, {}, "the notebook changed while it was checked");
  } else if (request_.fixing == Fixing::preview) {
    if (change) checked.stored = std::move(change->before);
    checked.preview = std::move(change ? change->after : after[0]);
    checked.fixed = fixed->count;
  } else if (const std::string cause = save_fixed(files_, found, change ? change->after : after[0]);
             !cause.empty()) {
    checked.findings.error(Rule::write_failed, {}, {}, concat("cannot write the fixes: ", cause))
        .with_help("`--diff` prints them as a patch");
  } else {
    return {std::move(after), std::move(fixed->findings), checked.judged_by, fixed->count, {},
            checked.pin_files};
  }
  return checked;
}

std::optional<CheckedFile> Checker::check_path(Found found) {
  found.modules = &classes_.modules();
  if (request_.in_hook) found.reach = Reach::discovered;
  if (found.reach == Reach::discovered && projects_.excludes(found.path)) return std::nullopt;
  if (found.reach == Reach::named && review_pin_file(found.path)) return std::nullopt;
  std::optional<Input> input = load_if_ours(files_, found);
  if (!input) return std::nullopt;
  const bool is_state = last_part(found.path, '/') == kTrainerStateName;
  if (!is_state && !is_judged_by_migrating(*input)) {
    const Source& source = input->sources[0];
    const std::optional<CheckOptions> launching =
        source.syntax == Syntax::shell && may_launch_a_recipe(source.text)
            ? std::optional(options_for(*input))
            : std::nullopt;
    CheckedFile checked = check_text(found, std::move(*input));
    take_linked_fixes(checked);
    drop_repeats(found, checked);
    if (launching) {
      check_recipe_launches(files_, classes_, *launching, checked.sources, checked.findings);
      drop_ignored(checked.findings, checked.sources);
    }
    trainers_.weigh(found, checked.findings);
    // In a search, a linked file's own warnings come when it has its turn. One between files has
    // none.
    std::erase_if(checked.findings.all(), [&](const Diagnostic& finding) {
      return !found.is_argument && finding.span.source != 0 &&
             finding.severity != Severity::error && finding.related.empty();
    });
    if (checked.sources[0].notebook) add_own_pin_findings(checked);
    return checked;
  }
  const CheckOptions options = options_for(*input);
  if (!options.releases().empty()) learn_architecture(files_, found, *input);
  Diagnostics findings = input->findings;
  if (is_state) findings.append(check_resuming_from(files_, found, *input, options));
  findings.append(is_state ? check_trainer_state(files_, found, *input)
                           : check_snapshot(files_, found, *input, options));
  drop_ignored(findings, input->sources);
  CheckedFile checked{{}, std::move(findings), describe_judge(options)};
  checked.pin_files = files_gone_by(target_of(found.path).named, pins_of(*input));
  checked.sources = std::move(input->sources);
  return checked;
}

CheckedFile Checker::check_words(const std::vector<std::string>& words) {
  Input input = read_command_words(words);
  follow_links(files_, input, Severity::note);
  const CheckOptions options = options_for(input);
  Diagnostics findings = check(input, options);
  findings.append(check_resuming_configs(files_, input, options));
  drop_ignored(findings, input.sources);
  for (Diagnostic& finding : findings.all()) finding.fix.clear();  // there is no file to edit
  CheckedFile checked{{}, std::move(findings), describe_judge(options)};
  review_pins(input, options, checked);
  checked.sources = std::move(input.sources);
  return checked;
}

}  // namespace trainargs
