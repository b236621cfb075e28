// Accelerate launch configs and axolotl configs.
#include <algorithm>

#include "base/json_text.h"
#include "base/text.h"
#include "catalog/fields.h"
#include "catalog/launch_tables.h"
#include "project/configs/spelling.h"
#include "rules/fsdp/fsdp_value_rules.h"
#include "rules/launch/launch_rules.h"
#include "rules/rules.h"
#include "syntax/numbers.h"

namespace trainargs {
namespace {

constexpr std::string_view kBlock = "fsdp_config";

std::string_view name_of(FsdpReader reader) {
  return reader == FsdpReader::accelerate ? "Accelerate" : "axolotl";
}

void not_read(const FsdpEntry& at, FsdpKey key, const FsdpRun& run, Findings& findings) {
  const std::string_view spelled = spelling(key, at.reader, kLatest);
  const bool harmless = fsdp_meaning(key, at.entry.value) == run[key];
  const Prediction what = harmless ? kNote : kAdvice;
  if (spelled.empty()) {
    findings.add(what, Rule::ignored_key, at.path, at.entry.key_span,
                 concat(name_of(at.reader), " does not read `", at.entry.key, "`"));
    return;
  }
  const std::string name = concat(at.reader == FsdpReader::accelerate ? kFsdpPrefix : "", spelled);
  const bool renamed = key == FsdpKey::backward_prefetch;
  Finding& finding = findings.add(
      what, renamed ? Rule::deprecated_key : Rule::ignored_key, at.path, at.entry.key_span,
      renamed ? concat("`", at.entry.key, "` was renamed, and is ignored from Accelerate 1.0")
              : concat(name_of(at.reader), " does not read `", at.entry.key, "`"));
  finding.with_help(concat("write `", name, "`"));
  if (!run.origin(key)) finding.with_fix(rename_key(at.entry, name), false);
}

void no_effect_in_this_version(const FsdpEntry& at, FsdpKey key, const FsdpRun& run,
                               Findings& findings) {
  const bool fsdp1_key = info(key).fsdp1_only || key == FsdpKey::sharding_strategy;
  const bool fsdp2_key =
      key == FsdpKey::reshard_after_forward && at.reader == FsdpReader::accelerate;
  if (run.is_fsdp2() ? !fsdp1_key : !fsdp2_key) return;
  const Value& strategy = run[FsdpKey::sharding_strategy];
  const std::optional<Value> meaning = fsdp_meaning(key, at.entry.value);
  const bool harmless =
      meaning == strategy || (fsdp2_key && meaning == Value(strategy.text() == "FULL_SHARD"));
  findings
      .add(harmless ? kNote : kAdvice, Rule::ignored_key, at.path, at.entry.key_span,
           concat("`", at.entry.key, "` has no effect under FSDP", run.is_fsdp2() ? "2" : "1"))
      .with_help(fsdp2_key ? "`fsdp_sharding_strategy` chooses the strategy" : "remove it");
}

void classes_as_one_string(const FsdpEntry& at, Findings& findings) {
  const Value& value = at.entry.value;
  if (!value.list() && !contains(value.text(), " ")) return;
  std::vector<std::string_view> names;
  for (const std::string_view item : value.list() ? words_of(value) : std::vector{value.text()}) {
    for (const std::string_view name : split(item, ", ")) names.push_back(name);
  }
  findings
      .add(kCrash.of_type(), Rule::wrong_type, at.path, value.span(),
           concat(name_of(at.reader),
                  " takes layer classes as one string, with commas and no spaces"))
      .with_help(concat("write ", join(names, ",")))
      .with_fix(replace_value(value, join(names, ",")));
}

void axolotl_prefix(const FsdpEntry& at, const Mapping& block, Findings& findings) {
  const std::string_view bare = without_prefix(at.entry.key);
  if (bare == at.entry.key || bare == "version") return;
  Finding& finding = findings
                         .add(kAdvice, Rule::fsdp_prefix, at.path, at.entry.key_span,
                              concat("axolotl has deprecated the prefix of `", at.entry.key, "`"))
                         .with_help(concat("write `", bare, "`"));
  if (!find_entry(block, bare))
    finding.with_fix(rename_key(at.entry, bare), !bare.starts_with(kFsdpPrefix));
}

void check_block(const Value& root, FsdpReader reader, const FsdpRun& run, Findings& findings) {
  const Value* block = root.find(kBlock);
  if (!block || block->is_null() || is_unknown(*block)) return;
  if (!block->mapping()) {
    findings.add(kCrash.of_type(), Rule::wrong_type, kBlock, block->span(),
                 concat("`fsdp_config` takes a mapping, not ", kind_name(*block)));
    return;
  }
  check_twins(*block->mapping(), kBlock, findings);
  for (const Entry& entry : *block->mapping()) {
    const FsdpEntry at{entry, dotted(kBlock, entry.key), reader, kLatest};
    const std::optional<FsdpKey> key = find_fsdp_key(entry.key);
    if (!key) {
      report_unknown_fsdp_key(at, findings);
    } else if (spelling(*key, reader, kLatest) != without_prefix(entry.key)) {
      not_read(at, *key, run, findings);
    } else if (check_fsdp_value(at, *key, findings)) {
      check_against_version(at, *key, run.is_fsdp2(), findings);
      no_effect_in_this_version(at, *key, run, findings);
      if (key == FsdpKey::transformer_layer_cls_to_wrap) classes_as_one_string(at, findings);
    }
    if (reader == FsdpReader::axolotl) axolotl_prefix(at, *block->mapping(), findings);
  }
}

void launch_config_words(const Value& root, const Sources& sources, const Stack& stack,
                         Findings& findings) {
  if (!root.find("distributed_type")) {
    Span start = root.span();
    start.end = start.begin;
    findings
        .add(kCrash, Rule::invalid_launch_config, "distributed_type", start,
             "the launch config has no `distributed_type`")
        .with_help("add one, such as FSDP");
  }
  for (const Entry& entry : *root.mapping()) {
    if (entry.value != Value(false)) continue;
    if (entry.key == "mixed_precision")
      report_yaml_boolean(entry, sources, findings,
                          launcher_crash_unless(kPrecisionMayBeFalse, stack));
    // False is none of the modes, and so starts one process, but it brings no default count.
    if (entry.key == "distributed_type") {
      report_yaml_boolean(entry, sources, findings, root.find("num_processes") ? kAdvice : kCrash);
    }
  }
}

void unsynced_loading(const FsdpRun& run, Findings& findings) {
  const Entry* sync = run.origin(FsdpKey::sync_module_states);
  if (!sync || sync->value.truthy() || !run[FsdpKey::cpu_ram_efficient_loading].truthy()) return;
  findings
      .add(kCrash, Rule::unsynced_loading, dotted(kBlock, sync->key), sync->value.span(),
           concat("`fsdp_cpu_ram_efficient_loading`",
                  run.origin(FsdpKey::cpu_ram_efficient_loading) ? "" : ", which is on by default,",
                  " needs `", sync->key, "`"))
      .with_help("turn this on, or write `fsdp_cpu_ram_efficient_loading: false`");
}

void strategy_spelling(const FsdpRun& run, const Stack& stack, Findings& findings) {
  constexpr FsdpKey kStrategy = FsdpKey::sharding_strategy;
  const Entry* entry = run.origin(kStrategy);
  if (!entry || run.is_fsdp2() || find_fsdp_key(entry->key) != kStrategy ||
      !entry->value.string() || parse_integer(entry->value.text()) ||
      !fsdp_meaning(kStrategy, entry->value)) {
    return;
  }
  const ReleaseSet taking =
      entry->value == run[kStrategy] ? kStrategyMayBeAName : kStrategyMayBeLowerCase;
  const ReleaseSet refusing = expected_launchers(stack) - taking;
  if (refusing.empty()) return;
  const auto number = std::ranges::find(info(kStrategy).choices, run[kStrategy].text()) -
                      info(kStrategy).choices.begin() + 1;
  findings
      .add(launcher_crash_unless(taking, stack), Rule::invalid_choice, dotted(kBlock, entry->key),
           entry->value.span(),
           concat(name_launchers(refusing), " crashes on the strategy ", brief(entry->value)))
      .with_help(concat("every version takes its number, ", std::to_string(number)));
}

/// axolotl's schema is narrower than the Trainer, to which it then hands the block.
void refused_by_axolotl(const FsdpRun& run, Findings& findings) {
  const auto refuse = [&](Rule rule, FsdpKey key, std::string_view why) -> Finding& {
    const Entry& entry = *run.origin(key);
    return findings.add(
        kCrash, rule, dotted(kBlock, entry.key), entry.value.span(),
        concat("axolotl refuses ", brief(entry.value), " for `", entry.key, "`", why));
  };
  const Entry* policy = run.origin(FsdpKey::auto_wrap_policy);
  if (policy && policy->value.text() == "NO_WRAP") {
    refuse(Rule::invalid_choice, FsdpKey::auto_wrap_policy, "")
        .with_help("the choices are TRANSFORMER_BASED_WRAP, SIZE_BASED_WRAP");
  }
  const Entry* size = run.origin(FsdpKey::min_num_params);
  if (policy && policy->value.text() == "SIZE_BASED_WRAP" && !size)
    refuse(Rule::conflicting_wrap, FsdpKey::auto_wrap_policy, " without `min_num_params`");
  if (size && size->value.number() && size->value.number() < 1)
    refuse(Rule::out_of_range, FsdpKey::min_num_params, ": it must be at least 1");
  if (run.origin(FsdpKey::reshard_after_forward) && !run.is_fsdp2() &&
      run[FsdpKey::reshard_after_forward].string()) {
    refuse(Rule::wrong_type, FsdpKey::reshard_after_forward, ": it takes true or false")
        .with_help("under FSDP1, name the strategy in `fsdp`");
  }
}

}  // namespace

void check_launch_config(const Value& root, const Sources& sources, const Stack& stack,
                         Findings& findings) {
  check_launch_keys(root, stack, findings);
  launch_config_words(root, sources, stack, findings);
  check_launch_values(root, stack, findings);
  const Value read = as_launcher_reads(root, stack);
  const FsdpRun run = framework_fsdp(read, FsdpReader::accelerate);
  const Entry* block = find_entry(*root.mapping(), kBlock);
  const Value* type = root.find("distributed_type");
  if (run.enabled() || !type || is_unknown(*type)) {
    check_block(read, FsdpReader::accelerate, run, findings);
    unsynced_loading(run, findings);
    strategy_spelling(run, stack, findings);
  } else if (block && block->value.truthy() && type->span().source == block->key_span.source) {
    findings
        .add(kAdvice, Rule::fsdp_not_enabled, kBlock, block->key_span,
             concat("`fsdp_config` does nothing while `distributed_type` is ", brief(*type)))
        .with_help("set `distributed_type: FSDP`, or launch with `--use_fsdp`");
  }
}

void check_linked_launch_config(const Config& config, const Sources& sources, const Stack& stack,
                                Findings& findings) {
  const LinkedFile* file = config.linked(Link::launch_config);
  const std::optional<AccelerateLaunch> launch = accelerate_launch(config, stack);
  if (!file || !launch) return;
  Value root = file->root;
  if (root.find("distributed_type") && launch->mode()->span().source != file->source)
    set_member(*root.mapping(), "distributed_type", *launch->mode());
  check_launch_config(root, sources, stack, findings);
}

void check_axolotl_config(const Value& root, const Sources& sources, Findings& findings) {
  const FsdpRun run = framework_fsdp(root, FsdpReader::axolotl);
  check_block(root, FsdpReader::axolotl, run, findings);
  refused_by_axolotl(run, findings);
  for (const Entry& entry : *root.mapping()) {
    const std::optional<Field> field = entry.key.field();
    if (field && entry.value == Value(false) && !releases_with_choice(*field, "no").empty()) {
      report_yaml_boolean(entry, sources, findings);
    }
  }
}

}  // namespace trainargs
