// The keys of the Trainer's own FSDP config.
#include "base/json_text.h"
#include "base/text.h"
#include "rules/fsdp/fsdp_advice.h"
#include "rules/fsdp/fsdp_value_rules.h"
#include "rules/rules.h"

namespace trainargs {
namespace {

struct Item {
  const Subject& subject;
  const FsdpBlock& block;
  FsdpEntry at;
  std::optional<FsdpKey> key;

  [[nodiscard]] bool read_as(std::string_view name) const {
    return key && trainer_reads(*key, name, subject.release(), block.from_file);
  }
  [[nodiscard]] bool is_projects() const { return is_read_by_project(subject.config(), at.path); }
  [[nodiscard]] bool is_ignored_for_its_prefix() const {
    return !read_as(at.entry.key) && read_as(without_prefix(at.entry.key));
  }
};

void fsdp_prefix(const Item& item, Findings& findings) {
  const Entry& entry = item.at.entry;
  const std::string_view bare = without_prefix(entry.key);
  const bool crashes =
      item.block.from_file && item.subject.behaves(Behaviour::fsdp_file_prefixes_crash);
  const bool needed = item.read_as(entry.key) && !item.read_as(bare);
  if (bare == entry.key || (needed && !crashes)) return;
  // A key that is not read by either name has its own finding, with a remedy that works.
  if (!crashes && (item.is_projects() || !item.read_as(bare))) return;
  const bool ignored = item.is_ignored_for_its_prefix();
  std::string message = concat("the Trainer's name for `", entry.key, "` has no prefix");
  if (crashes) {
    message = concat("a prefixed key crashes Transformers ", item.subject.release_name(),
                     ": \"dictionary keys changed during iteration\"");
  } else if (ignored) {
    message = concat("Transformers ", item.subject.release_name(), " ignores `", entry.key,
                     "` here, for its prefix");
  }
  Finding& finding = findings.add(crashes ? kCrash : kAdvice, Rule::fsdp_prefix, item.at.path,
                                  entry.key_span, std::move(message));
  finding.with_help(concat("write `", bare, "`"));
  const Entry* twin = find_entry(*item.block.entries, bare);
  if (!twin) {
    // ms-swift reads fsdp_version by that very name.
    finding.with_fix(rename_key(entry, bare),
                     !ignored && entry.key != "fsdp_version" && !bare.starts_with(kFsdpPrefix));
  } else if (twin->value == entry.value) {
    finding.with_fix(remove_entry(entry), entry.key != "fsdp_version");
  }
}

void ignored_key(const Item& item, FsdpKey key, Findings& findings) {
  const Entry& entry = item.at.entry;
  const Release release = item.subject.release();
  if (key == FsdpKey::backward_prefetch && entry.key == info(key).name &&
      item.subject.behaves(Behaviour::fsdp_backward_prefetch_crashes) && item.block.run.enabled()) {
    findings.add(kCrash, Rule::ignored_key, item.at.path, entry.key_span,
                 concat("the Trainer of Transformers ", name_of(release),
                        " crashes on `backward_prefetch`"));
    return;
  }
  if (item.is_projects()) return;
  // Without `fsdp` the file does not say what the strategy is.
  const bool harmless = fsdp_meaning(key, entry.value) == item.block.run[key] &&
                        (key != FsdpKey::sharding_strategy || item.subject.is_on(Field::fsdp));
  Finding& finding =
      findings.add(harmless ? kNote : kAdvice, Rule::ignored_key, item.at.path, entry.key_span,
                   concat("the Trainer of Transformers ", name_of(release), " does not read `",
                          entry.key, "`", harmless ? ", though it does the same anyway" : ""));
  finding.with_help(what_would_work(key, entry.value, release));
  const std::string_view spelled = trainer_spelling(key, release);
  if (item.read_as(spelled) && !item.block.run.origin(key))
    finding.with_fix(rename_key(entry, spelled), false);
}

void switch_spelling(const Item& item, FsdpKey key, Findings& findings) {
  const Entry& entry = item.at.entry;
  const Release release = item.subject.release();
  if (info(key).any_text_is_true.contains(release) &&
      word_as_boolean(entry.value.text()) == false) {
    findings
        .add(kLostSetting, Rule::string_read_as_true, item.at.path, entry.value.span(),
             concat("the string ", brief(entry.value), " is read as true, and turns `", entry.key,
                    "` on"))
        .with_help("write false, without quotes")
        .with_fix(replace_value(entry.value, false), false);
  }
  if (info(key).needs_text.contains(release) && !entry.value.string() && item.block.run.enabled() &&
      !item.block.run[FsdpKey::xla].truthy()) {
    const std::string text = json_line(entry.value.truthy());
    findings
        .add(kCrash, Rule::needs_string, item.at.path, entry.value.span(),
             concat("Transformers ", name_of(release), " needs a string for `", entry.key, "`"))
        .with_help(concat("write \"", text, "\""))
        .with_fix(replace_value(entry.value, text));
  }
}

void fsdp1_key_under_fsdp2(const Item& item, FsdpKey key, Findings& findings) {
  const FsdpRun& run = item.block.run;
  if (!info(key).fsdp1_only || !run.is_fsdp2() || item.is_projects()) return;
  const bool by_default = !run.origin(FsdpKey::version);
  findings
      .add(kAdvice, Rule::ignored_key, item.at.path, item.at.entry.key_span,
           concat("`", item.at.entry.key, "` has no effect under FSDP2",
                  by_default ? concat(", the default of Transformers ", item.subject.release_name())
                             : ""))
      .with_help(by_default ? "add `version: 1` to stay on FSDP1" : "remove it");
}

/// Whether the Trainer hands this setting to Accelerate.
bool is_handed_on(const Item& item, FsdpKey key) {
  const FsdpRun& run = item.block.run;
  return run.enabled() && run.uses(key) && !run[FsdpKey::xla].truthy() &&
         item.subject.behaves(Behaviour::fsdp_goes_through_accelerate);
}

void wrap_size(const Item& item, Findings& findings) {
  const Value& size = item.at.entry.value;
  if (!(size.number() > 0)) return;
  if (is_handed_on(item, FsdpKey::min_num_params) && size.real() && *size.real() < kLargestExact) {
    const auto whole = static_cast<std::int64_t>(*size.real());
    findings
        .add(kCrash.of_type(), Rule::wrong_type, item.at.path, size.span(),
             concat("Accelerate takes `", item.at.entry.key, "` only as an integer"))
        .with_help(concat("write ", std::to_string(whole)))
        .with_fix(replace_value(size, whole));
  } else if (item.block.run.enabled() && !item.block.run.uses(FsdpKey::min_num_params) &&
             item.subject.behaves(Behaviour::fsdp_is_a_switch) &&
             !item.subject.release_is_guess()) {
    findings
        .add(kAdvice, Rule::ignored_key, item.at.path, item.at.entry.key_span,
             concat("`", item.at.entry.key, "` counts only with the policy SIZE_BASED_WRAP"))
        .with_help("set `auto_wrap_policy` to it under FSDP1, or remove the size");
  }
}

/// The names are joined with commas and split again, and each part must then be a class.
void wrap_classes(const Item& item, Findings& findings) {
  const Value& classes = item.at.entry.value;
  if (!is_handed_on(item, FsdpKey::transformer_layer_cls_to_wrap)) return;
  if (classes.list() && classes.list()->empty()) {
    findings
        .add(kCrash, Rule::wrong_type, item.at.path, classes.span(),
             "Accelerate takes an empty list for a class without a name, and does not find it")
        .with_help("leave the key out, and the model's own layers are wrapped")
        .with_fix(remove_entry(item.at.entry), false);
  }
  for (const Value& names : classes.list() ? std::span(*classes.list()) : std::span(&classes, 1)) {
    if (!contains(names.text(), " ")) continue;
    const std::string tight = join(split(names.text(), ", "), ",");
    findings
        .add(kCrash.of_value(), Rule::wrong_type, item.at.path, names.span(),
             "Accelerate takes a space for a part of the class's name, and does not find it")
        .with_help(concat("write \"", tight, "\""))
        .with_fix(replace_value(names, tight));
  }
}

void check_item(const Item& item, std::optional<bool> says_fsdp2, Findings& findings) {
  if (item.block.from_file && item.at.entry.key == "fsdp_config" && item.at.entry.value.mapping()) {
    findings
        .add(kLostSetting, Rule::unknown_key, item.at.path, item.at.entry.key_span,
             "the Trainer reads the keys at the top of this file, and none below `fsdp_config`")
        .with_help("take them out of that mapping");
    return;
  }
  if (!item.key) {
    if (!item.is_projects()) report_unknown_fsdp_key(item.at, findings);
    return;
  }
  const FsdpKey key = *item.key;
  const bool read = item.read_as(item.at.entry.key);
  const bool ever_read = is_trainer_spelling(key, item.at.entry.key);
  if (ever_read && !check_fsdp_value(item.at, key, findings)) return;
  if (ever_read && (read || says_fsdp2)) {
    check_against_version(item.at, key, says_fsdp2.value_or(item.block.run.is_fsdp2()), findings);
  }
  if (read) {
    switch_spelling(item, key, findings);
    fsdp1_key_under_fsdp2(item, key, findings);
    if (key == FsdpKey::min_num_params) wrap_size(item, findings);
    if (key == FsdpKey::transformer_layer_cls_to_wrap) wrap_classes(item, findings);
  } else if (!item.is_ignored_for_its_prefix()) {
    ignored_key(item, key, findings);
  }
}

void unsynced_loading(const Subject& subject, const FsdpBlock& block, Findings& findings) {
  const FsdpRun& run = block.run;
  const Entry* sync = run.origin(FsdpKey::sync_module_states);
  if (!sync || run[FsdpKey::sync_module_states].truthy() ||
      !run[FsdpKey::cpu_ram_efficient_loading].truthy() || !run.enabled() ||
      !run.uses(FsdpKey::sync_module_states) ||
      !subject.behaves(Behaviour::fsdp_rejects_unsynced_ram_loading)) {
    return;
  }
  findings
      .add(kCrash, Rule::unsynced_loading, dotted(block.parent, sync->key), sync->value.span(),
           concat("`cpu_ram_efficient_loading` needs `", sync->key, "`"))
      .with_help("turn this on, or that off");
}

void fsdp1_deprecated(const Subject& subject, const FsdpBlock& block, Findings& findings) {
  const FsdpRun& run = block.run;
  const Entry* version = run.origin(FsdpKey::version);
  if (!version || !run.enabled() || run.is_fsdp2() || !run.uses(FsdpKey::version) ||
      subject.release_is_guess() || !subject.behaves(Behaviour::fsdp1_is_deprecated)) {
    return;
  }
  findings
      .add(kNote, Rule::deprecated_key, dotted(block.parent, version->key), version->value.span(),
           concat("Transformers ", subject.release_name(),
                  " still runs FSDP1, but has announced its removal"))
      .with_help(needs_fsdp1(run[FsdpKey::sharding_strategy].text())
                     ? "under FSDP2, a `parallelism_config` with dp_replicate_size takes the place "
                       "of this strategy"
                     : "`trainargs migrate --fsdp-version 2` writes the run for FSDP2");
}

}  // namespace

void check_trainer_fsdp_keys(const Subject& subject, Findings& findings) {
  if (const Entry* classes = subject.written(Field::fsdp_transformer_layer_cls_to_wrap)) {
    check_layer_classes(classes->value, classes->key, findings);
  }
  const FsdpBlock* block = subject.fsdp_block();
  if (!block) return;
  // A stated version shows what the values are meant for, even to a release that ignores it.
  std::optional<bool> says_fsdp2;
  for (const Entry& entry : *block->entries) {
    if (without_prefix(entry.key) == "version")
      says_fsdp2 = fsdp_meaning(FsdpKey::version, entry.value) == Value(2);
  }
  check_twins(*block->entries, block->parent, findings);
  for (const Entry& entry : *block->entries) {
    const FsdpEntry at{entry, dotted(block->parent, entry.key), FsdpReader::trainer,
                       subject.release()};
    const Item item{subject, *block, at, find_fsdp_key(entry.key)};
    check_item(item, says_fsdp2, findings);
    fsdp_prefix(item, findings);
  }
  unsynced_loading(subject, *block, findings);
  fsdp1_deprecated(subject, *block, findings);
}

}  // namespace trainargs
