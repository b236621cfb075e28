// Completes the translated keys, so that the target's FSDP does what the input's did.
#include <algorithm>

#include "base/text.h"
#include "migrate/fsdp/fsdp_writer.h"
#include "project/configs/spelling.h"

namespace trainargs {

void FsdpWriter::write() {
  choose_version();
  refuse_what_the_target_lacks();
  fit_to_fsdp2();
  report_loading_change();
  // Accelerate wraps nothing by a size of 0, where the word auto_wrap would wrap by class.
  if (!is_switch_ && run_[FsdpKey::auto_wrap_policy].text() == "SIZE_BASED_WRAP" &&
      run_[FsdpKey::min_num_params].number() == 0) {
    run_.set(FsdpKey::auto_wrap_policy, "NO_WRAP", run_.origin(FsdpKey::auto_wrap_policy));
  }
  for (const Entry& entry : *input_.block) translate(entry);
  for (const Entry& entry : *input_.original) {
    if (find_entry(*input_.block, entry.key)) continue;
    const bool secret =
        entry.value.unknown() && entry.value.unknown()->kind != Unknown::Kind::object;
    draft_.record(
        {input_.parent, entry.key, secret ? Action::secret : Action::unsupported, &entry.value});
  }
  write_switch();
  if (run_.enabled() || (!input_.is_stored && !config_.empty())) reconcile();
  if (input_.is_stored && run_.enabled() && !verbatim()) prune();
  finish();
}

void FsdpWriter::write_switch() {
  Slot& slot = draft_.slots[Field::fsdp];
  const Value& given = draft_[Field::fsdp];
  const std::vector<std::string_view> words = words_of(given);
  const bool understood = std::ranges::none_of(
      words, [](std::string_view word) { return releases_with_choice(Field::fsdp, word).empty(); });
  if (!run_.enabled()) {
    if (draft_.is_moving()) draft_.clear(Field::fsdp);
    return;
  }
  if (!understood || slot.dropped || (verbatim() && !slot.fixed)) return;
  if (is_switch_) return draft_.set(Field::fsdp, true);
  const auto has_origin = [&](FsdpKey key) { return run_.origin(key) != nullptr; };
  if (!words.empty() && input_.reader == FsdpReader::trainer && !version_changed_ &&
      !behaves(draft_.source, Behaviour::fsdp_is_a_switch) &&
      !has_origin(FsdpKey::sharding_strategy) && !run_.is_fsdp2() &&
      run_[FsdpKey::sharding_strategy] == input_.run[FsdpKey::sharding_strategy] &&
      (!draft_.is_moving() || strategy_words(given).size() < 2) &&
      (!draft_.needs_converting() ||
       among(words, "auto_wrap") == (run_[FsdpKey::auto_wrap_policy].text() != "NO_WRAP"))) {
    return draft_.set(Field::fsdp, join(words, " "));
  }
  draft_.set(Field::fsdp,
             concat(lower(run_[FsdpKey::sharding_strategy].text()),
                    run_[FsdpKey::cpu_offload].truthy() ? " offload" : "",
                    run_[FsdpKey::auto_wrap_policy].text() == "NO_WRAP" ? "" : " auto_wrap"));
}

void FsdpWriter::reconcile() {
  for (const FsdpKey key : kAllFsdpKeys) {
    const bool is_known = run_.enabled() || !is_word_setting(key);
    if (!run_.uses(key) || !is_known || run_[key].is_null()) continue;
    // The wrap policy follows from keys that come later.
    if (key == FsdpKey::auto_wrap_policy && !is_switch_) continue;
    add_if_different(key);
  }
  if (run_.enabled() && run_.uses(FsdpKey::auto_wrap_policy) && !is_switch_)
    add_if_different(FsdpKey::auto_wrap_policy);
}

void FsdpWriter::add_if_different(FsdpKey key) {
  FsdpRun now = trainer_fsdp(draft_[Field::fsdp], config_, {speller_});
  if (!has_config())
    now.set(FsdpKey::backward_prefetch, trainer_default(FsdpKey::backward_prefetch, target_));
  if (now[key] == run_[key]) return;
  const FsdpKey carrier = key == FsdpKey::sharding_strategy ? FsdpKey::reshard_after_forward : key;
  const std::string_view name = spelled(carrier);
  const bool unsayable = key == FsdpKey::backward_prefetch && run_[key].text() == "NO_PREFETCH" &&
                         behaves(target_, Behaviour::fsdp_always_prefetches_backward);
  if (name.empty() || unsayable) {
    if (key != FsdpKey::version && key != FsdpKey::sharding_strategy &&
        !info(key).name.starts_with("xla"))
      warn_dropped(key);
    return;
  }
  if (find_entry(config_, name)) return;
  // A twin that is still there is one that nothing read, and it would now clash.
  const std::string twin =
      name.starts_with(kFsdpPrefix) ? std::string(without_prefix(name)) : concat(kFsdpPrefix, name);
  if (const Entry* ignored = find_entry(config_, twin)) {
    warn_left_out(draft_, input_, *ignored);
    take_back(twin, Action::unsupported);
  }
  const Value* value = draft_.result.pool.keep(value_for(carrier, nullptr));
  config_.push_back({std::string(name), *value});
  draft_.record({kFsdpBlock, name, Action::added, nullptr, value});
  if (key == FsdpKey::version && draft_.is_assumed() && input_.reader == FsdpReader::trainer &&
      !version_changed_) {
    draft_.findings
        .note(Rule::assumed_source, "fsdp_config.version", {},
              concat("the config names no version, so it is taken for FSDP1; ",
                     draft_.target_name(), " would default to FSDP2"))
        .with_help("`--fsdp-version 2` upgrades it");
  }
}

void FsdpWriter::prune() {
  const FsdpRun whole = trainer_fsdp(draft_[Field::fsdp], config_, {speller_});
  for (std::size_t index = config_.size(); index-- > 0;) {
    const std::string name(config_[index].key);
    const std::string key = dotted(kFsdpBlock, name);
    Mapping rest = config_;
    erase_member(rest, name);
    const FsdpRun without = trainer_fsdp(draft_[Field::fsdp], rest, {speller_});
    const std::optional<FsdpKey> known = find_fsdp_key(name);
    if (!known || !fsdp_meaning(*known, config_[index].value) ||
        find_entry(draft_.options.set, key) ||
        std::ranges::any_of(kAllFsdpKeys, [&](FsdpKey other) {
          return whole.uses(other) && whole[other] != without[other];
        })) {
      continue;
    }
    take_back(name, Action::same_as_default);
  }
}

void FsdpWriter::take_back(const std::string& name, Action action) {
  erase_member(config_, name);
  const auto is_about = [&](const Change& change) {
    return change.to.empty() ? change.parent == kFsdpBlock && change.key == name
                             : change.to == dotted(kFsdpBlock, name);
  };
  std::vector<Change>& changes = draft_.result.changes;
  std::erase_if(changes, [&](const Change& change) { return !change.before && is_about(change); });
  for (Change& change : changes) {
    if (is_about(change)) change = {change.parent, change.key, action, change.before};
  }
}

void FsdpWriter::move_keys_to_arguments() {
  for (const Entry& entry : config_) {
    const std::optional<Field> field = entry.key.field();
    const List* classes = entry.value.list();
    if (!field || !has(target_, *field)) continue;
    if (classes && classes->size() > 1) {
      draft_.findings.warning(
          Rule::dropped_setting, dotted(kFsdpBlock, entry.key), entry.key_span,
          concat(draft_.target_name(), " wraps one layer class only: the first is kept"));
    }
    draft_.set(*field, classes && !classes->empty() ? classes->front() : entry.value);
    draft_.slots[*field].moved_to.reset();
    draft_.slots[Field::fsdp_config].moved_to = field;
  }
  draft_.clear(Field::fsdp_config, Action::converted);
}

void FsdpWriter::finish() {
  for (const std::string_view key : {"distributed_type", "fsdp_version"}) {
    const Entry* entry =
        input_.reader == FsdpReader::trainer ? nullptr : find_entry(draft_.config.entries(), key);
    if (entry &&
        draft_.config.dialect == (key == "fsdp_version" ? Dialect::axolotl : Dialect::accelerate)) {
      draft_.record({{},
                     entry->key,
                     Action::converted,
                     &entry->value,
                     nullptr,
                     key == "fsdp_version" ? "fsdp_config.version" : "fsdp"});
    }
  }
  if (run_.enabled() && !run_.is_fsdp2() && run_.uses(FsdpKey::sharding_strategy) &&
      run_[FsdpKey::sharding_strategy].text() != "FULL_SHARD" &&
      behaves(target_, Behaviour::fsdp1_strategy_needs_environment)) {
    draft_.findings
        .warning(Rule::launcher_setting, "fsdp", {},
                 concat(draft_.target_name(),
                        " hands an FSDP1 strategy to Accelerate in a field that Accelerate "
                        "overrides with FULL_SHARD"))
        .with_help(concat("set the environment variable FSDP_SHARDING_STRATEGY=",
                          run_[FsdpKey::sharding_strategy].text()));
  }
  if (!has_config()) return move_keys_to_arguments();
  Slot& slot = draft_.slots[Field::fsdp_config];
  if (slot.dropped) return;
  const bool stays_empty =
      verbatim() && draft_[Field::fsdp_config].mapping() && is_switch_ && !run_.enabled();
  if (config_.empty() && !stays_empty && (!slot.stated || !slot.input))
    return draft_.clear(Field::fsdp_config, Action::derived);
  draft_.set(Field::fsdp_config, std::move(config_));
}

void carry_fsdp(Draft& draft) {
  if (const std::optional<FsdpInput> input = gather_fsdp(draft)) FsdpWriter(draft, *input).write();
}

}  // namespace trainargs
