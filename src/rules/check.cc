#include "rules/check.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "base/text.h"
#include "catalog/rules.h"
#include "project/configs/detect.h"
#include "rules/doubts.h"
#include "rules/launch/launch_rules.h"
#include "rules/rules.h"

namespace trainargs {
namespace {

/// The releases that could run the config as written: they have its fields, and ignore no FSDP key
/// that would make it another run.
ReleaseSet plausible_releases(const Config& config) {
  const bool standalone = config.dialect == Dialect::fsdp;
  ReleaseSet releases =
      standalone ? info(Field::fsdp_config).releases : releases_with_fields(config);
  const Value* block = config.fsdp_keys();
  const auto require = [&](ReleaseSet needed) {
    if (!(releases & needed).empty()) releases = releases & needed;
  };
  if (config.linked(Link::launch_config))
    require(releases_reading(FsdpKey::activation_checkpointing));
  if (!block || !block->mapping()) return releases;
  for (const Entry& entry : *block->mapping()) {
    const std::optional<FsdpKey> key = find_fsdp_key(entry.key);
    if (key != FsdpKey::version && key != FsdpKey::activation_checkpointing) continue;
    ReleaseSet reading;
    for (const Release release : releases) {
      if (trainer_reads(*key, entry.key, release, standalone || config.linked(Link::fsdp_config))) {
        reading = reading | ReleaseSet::of(release);
      }
    }
    require(reading);
  }
  return releases;
}

struct Verdict {
  Release release;
  Diagnostics findings;

  [[nodiscard]] std::size_t errors() const { return findings.count(Severity::error); }
};

/// The newest of the releases with the fewest errors, if that beats `least`.
std::optional<Verdict> best_fit(const Config& config, const Sources& sources,
                                const CheckOptions& options, ReleaseSet untried,
                                std::size_t least) {
  std::optional<Verdict> best;
  while (!untried.empty() && least > 0) {
    Verdict verdict{untried.last(), judge(config, sources, options.judging(untried.last()))};
    untried = untried - ReleaseSet::of(verdict.release);
    if (verdict.errors() >= least) continue;
    least = verdict.errors();
    best = std::move(verdict);
  }
  return best;
}

/// The releases that still have each field whose removal is an error here.
ReleaseSet before_removals(const Verdict& verdict) {
  ReleaseSet releases = all_releases();
  for (const Diagnostic& found : verdict.findings.all()) {
    if (found.rule != Rule::removed_key || found.severity != Severity::error) continue;
    if (const std::optional<Field> field = find_field(found.key))
      releases = releases & info(*field).releases;
  }
  return releases;
}

std::set<std::string> faulty_keys(const Verdict& verdict) {
  std::set<std::string> keys;
  for (const Diagnostic& found : verdict.findings.all()) {
    if (found.severity == Severity::error) keys.insert(found.key);
  }
  return keys;
}

/// The verdict of one of `others` that is to replace that of the newest release, if any.
std::optional<Verdict> better_fit(const Config& config, const Sources& sources,
                                  const CheckOptions& options, ReleaseSet others,
                                  const Verdict& newest) {
  const ReleaseSet with_fields = before_removals(newest);
  const ReleaseSet likely = others & with_fields;
  if (likely.empty()) return best_fit(config, sources, options, others, newest.errors());
  // Most old configs pass in the last release that has their fields, which spares the later ones.
  Verdict older{likely.last(), judge(config, sources, options.judging(likely.last()))};
  if (older.errors() == 0) return older;
  if (auto better = best_fit(config, sources, options, others, newest.errors())) return better;
  // Where an old name has a wrong value too, the value is what every release refuses.
  if (!with_fields.contains(newest.release) && faulty_keys(older) == faulty_keys(newest))
    return older;
  return std::nullopt;
}

/// Adds, as warnings, the errors of another release that `best` does not have.
void add_refusals(Verdict& best, Verdict other) {
  std::set<std::pair<Rule, std::string>> errors;
  for (const Diagnostic& found : best.findings.all()) {
    if (found.severity == Severity::error) errors.emplace(found.rule, found.key);
  }
  Diagnostics demoted;
  std::set<std::pair<Rule, std::string>> lesser;
  for (Diagnostic& finding : other.findings.all()) {
    if (finding.severity != Severity::error || errors.contains({finding.rule, finding.key}))
      continue;
    finding.severity = Severity::warning;
    if (finding.rule != Rule::removed_key)
      finding.message += concat(" (Transformers ", name_of(best.release), " takes it)");
    // One finding for one key: that it is gone says more than that it was going.
    for (const Rule rule : {Rule::deprecated_key, Rule::ignored_key, finding.rule})
      lesser.emplace(rule, finding.key);
    demoted.all().push_back(std::move(finding));
  }
  std::erase_if(best.findings.all(), [&](const Diagnostic& found) {
    return found.severity != Severity::error && lesser.contains({found.rule, found.key});
  });
  best.findings.append(demoted);
}

void file_encoding(const Input& input, Diagnostics& findings) {
  for (std::size_t index = 0; index < input.sources.size(); ++index) {
    const Source& source = input.sources[index];
    if (source.syntax != Syntax::json ||
        (source.encoding.unit_size == 1 && !source.encoding.byte_order_mark))
      continue;
    findings
        .warning(Rule::file_encoding, {}, span_of(0, 0, static_cast<std::uint8_t>(index)),
                 source.encoding.unit_size == 1
                     ? "Python's json module refuses this file's byte order mark"
                     : "the Trainer reads JSON as UTF-8, and this file is not")
        .with_help("save it as UTF-8 without a byte order mark");
  }
}

/// Findings at one place stay in the order in which the rules ran.
void sort_and_merge(std::vector<Diagnostic>& findings) {
  std::ranges::stable_sort(findings, {}, [](const Diagnostic& found) {
    return std::pair(found.span.source, found.span.begin);
  });
  // Several commands of a script may share a variable or a linked file.
  std::set<std::tuple<std::uint8_t, std::uint32_t, Rule, std::string>> seen;
  std::erase_if(findings, [&](const Diagnostic& found) {
    return !seen.emplace(found.span.source, found.span.begin, found.rule, found.message).second;
  });
}

}  // namespace

Diagnostics judge(const Config& config, const Sources& sources, const Judging& judging) {
  Diagnostics findings;
  if (config.dialect == Dialect::accelerate)
    check_launch_config(config.root, sources, judging.stack, findings);
  if (config.dialect == Dialect::axolotl) {
    check_axolotl_config(config.root, sources, findings);
    check_layers_of_model(config, framework_fsdp(config.root, FsdpReader::axolotl), findings);
  }
  if (config.dialect == Dialect::accelerate || config.dialect == Dialect::deepspeed)
    check_deepspeed_without_arguments(config, judging, findings);
  if (config.code && config.code->guard == python::Guard::deliberate) return findings;
  if (config.dialect == Dialect::code) {
    const auto rules = config.code->use == Code::Use::trainer ? check_trainer : check_attributes;
    rules(Subject(config, sources, judging, nullptr), findings);
  }
  if (config.dialect != Dialect::arguments && config.dialect != Dialect::fsdp) return findings;
  if (may_mean_another_class(config, judging.stack)) return findings;

  const std::optional<Recognized> recognized = recognize(config, judging.stack);
  Subject subject(config, sources, judging, recognized ? &*recognized : nullptr);
  if (config.dialect == Dialect::arguments) {
    check_keys(subject, findings);
    check_class_keys(subject, findings);
    check_flags(subject, findings);
    check_values(subject, findings);
  }
  subject.construct();
  for (const auto family :
       {check_schedule, check_resources, check_deepspeed, check_sharding, check_launcher_flags,
        check_process_count, check_precedence, check_generation_groups, check_wrapped_layers,
        check_trainer_fsdp_keys, check_class_refusals}) {
    family(subject, findings);
  }
  if (config.code) check_call(subject, judging, findings);
  drop_keys_of_missing_class(findings, config, judging.stack);
  return findings;
}

Diagnostics check(const Config& config, const Sources& sources, const CheckOptions& options) {
  const ReleaseSet named = options.releases();
  const Release newest = named.empty() ? kLatest : named.last();
  const auto verdict_of = [&](Release release) {
    return Verdict{release, judge(config, sources, options.judging(release))};
  };
  Verdict best = verdict_of(newest);
  if (config.dialect == Dialect::deepspeed) return std::move(best.findings);
  // The rules for a trainer weigh the versions themselves.
  if (framework_of(config.dialect) || (config.code && config.code->use == Code::Use::trainer))
    return std::move(best.findings);
  if (best.errors() > 0) {
    ReleaseSet others = named.empty() ? plausible_releases(config) : named;
    if (others.empty()) others = all_releases();
    others = others - ReleaseSet::of(newest);
    if (std::optional<Verdict> better = better_fit(config, sources, options, others, best)) {
      add_refusals(*better, std::move(best));
      best = std::move(*better);
    }
  }
  // A range refuses what is too new at its one end, and what is too old at its other.
  if (!named.empty() && named.first() != best.release)
    add_refusals(best, verdict_of(named.first()));
  return std::move(best.findings);
}

Diagnostics check(const Input& input, const CheckOptions& options) {
  Diagnostics findings = input.findings;
  for (const Config& config : input.configs) {
    Diagnostics own = check(config, input.sources, options);
    temper(own, config);
    findings.append(own);
    check_linked_launch_config(config, input.sources, options.stack, findings);
  }
  excuse_placeholders(findings, input.sources);
  if (input.readable) file_encoding(input, findings);
  sort_and_merge(findings.all());
  return findings;
}

}  // namespace trainargs
