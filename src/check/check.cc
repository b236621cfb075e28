#include "check/check.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "check/rules.h"
#include "run/detect.h"
#include "value/text.h"

namespace trainargs {
namespace {

/// The releases that could run the config as written: they have its fields, and ignore no FSDP key
/// that would make it another run.
ReleaseSet plausible_releases(const Config& config) {
  const bool standalone = config.dialect == Dialect::fsdp;
  ReleaseSet releases =
      standalone ? info(Field::fsdp_config).releases : releases_with_fields(config.entries());
  const Value* block = config.fsdp_keys();
  const auto require = [&](ReleaseSet needed) {
    if (!(releases & needed).empty()) releases = releases & needed;
  };
  if (config.launch_file) require(releases_reading(FsdpKey::activation_checkpointing));
  if (!block || !block->mapping()) return releases;
  for (const Entry& entry : *block->mapping()) {
    const std::optional<FsdpKey> key = find_fsdp_key(entry.key);
    if (key != FsdpKey::version && key != FsdpKey::activation_checkpointing) continue;
    ReleaseSet reading;
    for (const Release release : releases) {
      if (trainer_reads(*key, entry.key, release, standalone || config.fsdp_file)) {
        reading = reading | ReleaseSet::of(release);
      }
    }
    require(reading);
  }
  return releases;
}

/// The findings for the newest release with the fewest errors, if that beats `least`.
std::optional<Diagnostics> judge_for_best_fit(const Config& config, const Sources& sources,
                                              Judging judging, std::size_t least) {
  ReleaseSet untried = plausible_releases(config);
  if (untried.empty()) untried = all_releases();
  std::optional<Diagnostics> best;
  for (untried = untried - ReleaseSet::of(kLatest); !untried.empty() && least > 0;) {
    judging.release = untried.last();
    untried = untried - ReleaseSet::of(judging.release);
    Diagnostics findings = judge(config, sources, judging);
    if (findings.count(Severity::error) >= least) continue;
    least = findings.count(Severity::error);
    best = std::move(findings);
  }
  return best;
}

Diagnostics judge_without_target(const Config& config, const Sources& sources,
                                 const Judging& judging) {
  Diagnostics newest = judge(config, sources, judging);
  if (!newest.has_errors()) return newest;
  std::optional<Diagnostics> best =
      judge_for_best_fit(config, sources, judging, newest.count(Severity::error));
  if (!best) return newest;
  std::set<std::pair<Rule, std::string>> errors;
  for (const Diagnostic& found : best->all()) {
    if (found.severity == Severity::error) errors.emplace(found.rule, found.key);
  }
  Diagnostics demoted;
  std::set<std::string> keys;
  for (Diagnostic& finding : newest.all()) {
    if (finding.severity != Severity::error || errors.contains({finding.rule, finding.key}))
      continue;
    finding.severity = Severity::warning;
    if (!contains(finding.message, "Transformers "))
      finding.message += concat(" in Transformers ", name_of(kLatest));
    keys.insert(finding.key);
    demoted.all().push_back(std::move(finding));
  }
  // One finding for one key: that it is gone says more than that it was going.
  std::erase_if(best->all(), [&](const Diagnostic& found) {
    return found.severity != Severity::error && keys.contains(found.key) &&
           (found.rule == Rule::deprecated_key || found.rule == Rule::ignored_key);
  });
  best->append(demoted);
  return std::move(*best);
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

void sort_and_merge(std::vector<Diagnostic>& findings) {
  const auto identity = [](const Diagnostic& found) {
    return std::tie(found.span.source, found.span.begin, found.rule, found.message);
  };
  std::ranges::stable_sort(findings, {}, identity);
  // Several commands of a script may share a variable or a linked file.
  const auto same = [&](const Diagnostic& left, const Diagnostic& right) {
    return identity(left) == identity(right);
  };
  findings.erase(std::unique(findings.begin(), findings.end(), same), findings.end());
}

}  // namespace

Diagnostics judge(const Config& config, const Sources& sources, const Judging& judging) {
  Diagnostics findings;
  if (config.dialect == Dialect::accelerate) check_launch_config(config.root, sources, findings);
  if (config.dialect == Dialect::axolotl) check_axolotl_config(config.root, sources, findings);
  if (config.dialect != Dialect::arguments && config.dialect != Dialect::fsdp) return findings;

  Subject subject(config, sources, judging);
  if (config.dialect == Dialect::arguments) {
    check_keys(subject, findings);
    check_flags(subject, findings);
    check_values(subject, findings);
  }
  subject.construct();
  for (const auto family :
       {check_schedule, check_resources, check_sharding, check_trainer_fsdp_keys}) {
    family(subject, findings);
  }
  return findings;
}

Diagnostics check(const Input& input, const CheckOptions& options) {
  Diagnostics findings = input.findings;
  std::vector<std::string> extra_fields = options.extra_fields;
  std::ranges::sort(extra_fields);
  const Judging judging{options.target.value_or(kLatest), !options.target, extra_fields};
  for (const Config& config : input.configs) {
    const bool has_releases =
        config.dialect == Dialect::arguments || config.dialect == Dialect::fsdp;
    findings.append(options.target || !has_releases
                        ? judge(config, input.sources, judging)
                        : judge_without_target(config, input.sources, judging));
    if (config.launch_file && config.launch_file->root.mapping()) {
      check_launch_config(config.launch_file->root, input.sources, findings);
    }
  }
  if (input.readable) file_encoding(input, findings);
  sort_and_merge(findings.all());
  return findings;
}

}  // namespace trainargs
