// The source and the target release of a migration.
#include "base/text.h"
#include "migrate/draft.h"
#include "project/configs/detect.h"

namespace trainargs {
namespace {

void detect_source(Draft& draft) {
  Migration& result = draft.result;
  const Config& config = draft.config;
  draft.basis = Basis::snapshot;
  result.source_releases = source_releases(config);
  result.evidence = config.attested ? config.attested->evidence : "fields";
  const std::optional<Release> from = draft.options.from.release();
  if (from && !detect_releases(config).contains(*from) && !config.is_tracker_log) {
    draft.findings.warning(Rule::assumed_source, {}, {},
                           concat("--from says ", name_of(*from), ", but the fields are those of ",
                                  describe(detect_releases(config))));
  }
}

void assume(Draft& draft) {
  const Config& config = draft.config;
  const Release target = draft.options.to.release().value_or(kLatest);
  draft.result.evidence = "assumed";
  Mapping arguments = config.dialect == Dialect::arguments ? config.entries() : Mapping();
  if (const Entry* fsdp = find_entry(draft.options.set, "fsdp"))
    set_member(arguments, "fsdp", fsdp->value);
  if (config.dialect == Dialect::fsdp) set_member(arguments, "fsdp_config", Mapping());
  draft.result.source_releases =
      ReleaseSet::of(assume_source(arguments, config.fsdp_keys(), target));
}

}  // namespace

void choose_releases(Draft& draft) {
  Migration& result = draft.result;
  const std::optional<Release> from = draft.options.from.release();
  const std::optional<Release> to = draft.options.to.release();
  if (draft.config.is_snapshot) {
    detect_source(draft);
  } else if (const std::optional<Attestation>& attested = draft.config.attested) {
    draft.basis = Basis::stated;
    result.source_releases = attested->releases;
    result.evidence = attested->evidence;
  } else if (from) {
    draft.basis = Basis::stated;
  } else {
    assume(draft);
  }
  if (from) {
    result.source_releases = ReleaseSet::of(*from);
    result.evidence = "--from";
  }
  draft.target = to.value_or(draft.is_snapshot() ? result.source_releases.last() : kLatest);
  draft.source = closest(result.source_releases, draft.target);
  draft.targets =
      to || !draft.is_snapshot() ? ReleaseSet::of(draft.target) : result.source_releases;
  result.target = draft.target;
  const Config& config = draft.config;
  draft.seq2seq = config.root.find("predict_with_generate") &&
                  (!config.is_snapshot || config.root.find("sortish_sampler")) &&
                  config.class_name != "transformers.training_args.TrainingArguments";
}

}  // namespace trainargs
