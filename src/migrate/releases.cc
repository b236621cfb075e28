// The source, the target and the class of a migration.
#include <algorithm>

#include "migrate/draft.h"
#include "run/detect.h"
#include "value/text.h"

namespace trainargs {
namespace {

void detect_source(Draft& draft) {
  Migration& result = draft.result;
  const Config& config = draft.config;
  draft.basis = Basis::snapshot;
  result.source_releases = source_releases(config);
  result.evidence = config.attested ? config.attested->evidence : "fields";
  const std::optional<Release> from = draft.options.from;
  if (from && !detect_releases(config).contains(*from) && !config.is_tracker_log) {
    draft.findings.warning(Rule::assumed_source, {}, {},
                           concat("--from says ", name_of(*from), ", but the fields are those of ",
                                  describe(detect_releases(config))));
  }
}

void assume(Draft& draft) {
  const Config& config = draft.config;
  const Release target = draft.options.to.value_or(kLatest);
  draft.result.evidence = "assumed";
  Mapping arguments = config.dialect == Dialect::arguments ? config.entries() : Mapping();
  if (const Entry* fsdp = find_entry(draft.options.set, "fsdp"))
    set_member(arguments, "fsdp", fsdp->value);
  if (config.dialect == Dialect::fsdp) set_member(arguments, "fsdp_config", Mapping());
  draft.result.source_releases =
      ReleaseSet::of(assume_source(arguments, config.fsdp_keys(), target));
}

void classify(Draft& draft) {
  const Config& config = draft.config;
  draft.seq2seq = config.root.find("predict_with_generate") &&
                  (!config.is_snapshot || config.root.find("sortish_sampler")) &&
                  config.class_name != "transformers.training_args.TrainingArguments";
  if (!config.is_snapshot || config.is_tracker_log || is_stock_class(config.class_name)) return;
  if (const SubclassInfo* known = find_subclass(config.class_name)) {
    if (config.origin) {
      draft.subclass.emplace(*known, config.origin->library_versions);
    } else {
      draft.subclass.emplace(*known, config.entries());
    }
  }
  if (draft.subclass && draft.subclass->fits()) {
    draft.result.subclass_versions = draft.subclass->describe();
    if (draft.is_moving()) {
      draft.findings.note(
          Rule::subclass_fields, {}, {},
          concat("only the fields of Transformers were moved; those of the subclass are as in ",
                 draft.result.subclass_versions));
    }
    return;
  }
  // A dump names no class, and is of a subclass if it has keys of its own.
  draft.unknown_class =
      !config.class_name.empty() || std::ranges::any_of(config.entries(), [&](const Entry& entry) {
        return !find_field(entry.key) && !is_machine_state(entry.key, config);
      });
  if (!draft.unknown_class) return;
  draft.findings.note(
      Rule::unknown_class, {}, {},
      concat(
          "the defaults of ", config.class_name.empty() ? "this subclass" : config.class_name,
          " are not known: its own fields are kept, and so are those that subclasses often change",
          draft.is_moving() ? "; only the fields of Transformers were moved" : ""));
}

}  // namespace

void choose_releases(Draft& draft) {
  Migration& result = draft.result;
  const MigrateOptions& options = draft.options;
  if (draft.config.is_snapshot) {
    detect_source(draft);
  } else if (const std::optional<Attestation>& attested = draft.config.attested) {
    draft.basis = Basis::stated;
    result.source_releases = attested->releases;
    result.evidence = attested->evidence;
  } else if (options.from) {
    draft.basis = Basis::stated;
  } else {
    assume(draft);
  }
  if (options.from) {
    result.source_releases = ReleaseSet::of(*options.from);
    result.evidence = "--from";
  }
  draft.target = options.to.value_or(draft.is_snapshot() ? result.source_releases.last() : kLatest);
  draft.source = closest(result.source_releases, draft.target);
  draft.targets =
      options.to || !draft.is_snapshot() ? ReleaseSet::of(draft.target) : result.source_releases;
  result.target = draft.target;
  classify(draft);
}

}  // namespace trainargs
