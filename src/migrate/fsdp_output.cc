// Writes the target's `fsdp` and `fsdp_config` for the run that the input gave.
#include <algorithm>

#include "check/fsdp_advice.h"
#include "check/fsdp_value_rules.h"
#include "migrate/fsdp_input.h"
#include "run/spelling.h"
#include "value/json_text.h"
#include "value/text.h"

namespace trainargs {
namespace {

constexpr std::string_view kBlock = "fsdp_config";

/// Settings that old releases take as words of `fsdp`.
bool is_word_setting(FsdpKey key) {
  return key == FsdpKey::sharding_strategy || key == FsdpKey::reshard_after_forward ||
         key == FsdpKey::cpu_offload || key == FsdpKey::auto_wrap_policy;
}

class Writer {
 public:
  Writer(Draft& draft, const FsdpInput& input)
      : draft_(draft),
        input_(input),
        run_(input.run),
        target_(draft.target),
        // Before there was a config, its two keys were arguments; they are moved out at the end.
        speller_(std::max(target_, info(Field::fsdp_config).releases.first())),
        is_switch_(behaves(target_, Behaviour::fsdp_is_a_switch)) {}

  void write() {
    choose_version();
    refuse_what_the_target_lacks();
    for (const Entry& entry : *input_.block) translate(entry);
    for (const Entry& entry : *input_.original) {
      if (find_entry(*input_.block, entry.key)) continue;
      const bool secret = entry.value.gap() && entry.value.gap()->kind != Gap::Kind::object;
      draft_.record(
          {input_.parent, entry.key, secret ? Action::secret : Action::unsupported, &entry.value});
    }
    write_switch();
    if (run_.enabled() || (!input_.is_stored && !config_.empty())) reconcile();
    if (input_.is_stored && run_.enabled() && !verbatim()) prune();
    finish();
  }

 private:
  [[nodiscard]] bool verbatim() const {
    return input_.is_stored && !draft_.moving && !version_changed_;
  }
  [[nodiscard]] bool has_config() const { return has(target_, Field::fsdp_config); }
  [[nodiscard]] std::string path(const Entry& entry) const {
    return dotted(input_.parent, entry.key);
  }

  [[nodiscard]] std::string_view spelled(FsdpKey key) const {
    const bool was_argument = key == FsdpKey::min_num_params
                                  ? has(target_, Field::fsdp_min_num_params)
                                  : key == FsdpKey::transformer_layer_cls_to_wrap &&
                                        has(target_, Field::fsdp_transformer_layer_cls_to_wrap);
    return has_config() || was_argument ? trainer_spelling(key, speller_) : "";
  }

  void refuse(FsdpKey key, std::string message, std::string help) {
    const Entry* entry = run_.origin(key);
    draft_.findings
        .error(Rule::cannot_carry, entry ? path(*entry) : "fsdp",
               entry ? entry->value.span() : draft_.span(Field::fsdp), std::move(message))
        .with_help(std::move(help));
  }

  void choose_version() {
    const std::optional<int> version = draft_.options.fsdp_version;
    if (!version || Value(*version) == run_[FsdpKey::version]) return;
    version_changed_ = true;
    run_.set(FsdpKey::version, *version, run_.origin(FsdpKey::version));
  }

  void refuse_what_the_target_lacks() {
    const std::string strategy = lower(run_[FsdpKey::sharding_strategy].text());
    if (!has(target_, Field::fsdp)) {
      refuse(FsdpKey::version, concat(draft_.target_name(), " has no FSDP"),
             "`--drop fsdp --drop fsdp_config` leaves it out");
    } else if (run_.is_fsdp2() && spelled(FsdpKey::version).empty()) {
      refuse(FsdpKey::version,
             concat("the Trainer of ", draft_.target_name(), " cannot turn FSDP2 on"),
             "`--fsdp-version 1` writes the nearest FSDP1 run, and `--to` picks a later release");
      run_.set(FsdpKey::version, 1, run_.origin(FsdpKey::version));
      version_changed_ = true;
    } else if (run_.is_fsdp2() && run_.has_fsdp1_strategy() &&
               (version_changed_ || run_.enabled())) {
      refuse(FsdpKey::sharding_strategy,
             concat("FSDP2 has no ", upper(strategy),
                    ": it would shard over all devices, and the replication would be lost"),
             "stay on FSDP1 with `--fsdp-version 1`, or give FSDP2 a `parallelism_config` with "
             "dp_replicate_size");
    } else if (run_.enabled() && !releases_with_choice(Field::fsdp, strategy).contains(target_)) {
      refuse(FsdpKey::sharding_strategy, concat(draft_.target_name(), " has no \"", strategy, "\""),
             "choose another with `--set fsdp=...`, or a later release with `--to`");
      // What --best-effort writes; it also spares the reader a second error for the same word.
      run_.set(FsdpKey::sharding_strategy,
               strategy == "hybrid_shard" ? "FULL_SHARD" : "SHARD_GRAD_OP",
               run_.origin(FsdpKey::sharding_strategy));
    }
    if (version_changed_ && run_.is_fsdp2() &&
        run_[FsdpKey::state_dict_type].text() == "LOCAL_STATE_DICT") {
      refuse(FsdpKey::state_dict_type, "FSDP2 has no LOCAL_STATE_DICT",
             "choose `--set fsdp_config.state_dict_type=SHARDED_STATE_DICT`");
    }
    for (const FsdpKey key : {FsdpKey::xla, FsdpKey::xla_fsdp_v2}) {
      if (run_[key].truthy() && spelled(key).empty()) {
        refuse(key, concat(draft_.target_name(), " has no `", info(key).name, "`"),
               "pick a later release with `--to`");
      }
    }
  }

  /// The run's setting in a form that the target reads rightly; the input's own where that does.
  [[nodiscard]] Value value_for(FsdpKey key, const Value* given) const {
    const Value& meant = run_[key];
    const std::string strategy = lower(run_[FsdpKey::sharding_strategy].text());
    const bool is_trainers = given && input_.reader == FsdpReader::trainer;
    if (key == FsdpKey::reshard_after_forward) {
      if (is_trainers && !version_changed_ &&
          !behaves(draft_.source, Behaviour::fsdp2_ignores_strategy_word))
        return *given;
      if (is_trainers && verbatim()) return *given;
      return run_.is_fsdp2() ? Value(strategy == "full_shard") : Value(strategy);
    }
    if (info(key).kind == FsdpKind::on_off) {
      const bool misread = info(key).any_text_is_true.contains(target_) && given &&
                           given->truthy() != meant.truthy();
      // Where a guess says "false" but the target would read true, validation asks the author.
      if (misread && draft_.assumed && is_trainers) return *given;
      if (is_trainers && verbatim() && fsdp_meaning(key, *given) == meant) return *given;
      return info(key).needs_text.contains(target_) ? Value(json_line(meant)) : meant;
    }
    if (key == FsdpKey::backward_prefetch && (!is_trainers || draft_.moving))
      return lower(meant.text());
    if (key == FsdpKey::min_num_params && meant.real() && !verbatim() && *meant.real() < 1e15)
      return static_cast<std::int64_t>(*meant.real());
    return is_trainers && key != FsdpKey::auto_wrap_policy && fsdp_meaning(key, *given) == meant
               ? *given
               : meant;
  }

  void record(const Entry& entry, Action action, const Value* after = nullptr,
              std::string_view to = {}) {
    const Entry* original = find_entry(*input_.original, entry.key);
    if (original) {
      draft_.record({input_.parent, original->key, action, &original->value, after, to});
    } else if (after && find_entry(draft_.options.set, dotted(kBlock, without_prefix(entry.key)))) {
      draft_.record({kBlock, entry.key, Action::added, nullptr, after});
    }
  }

  void put(const Entry& entry, std::string_view name, Value value) {
    const Entry* original = find_entry(*input_.original, entry.key);
    const Value* after = draft_.result.pool.keep(std::move(value).at(entry.value.span()));
    if (!find_entry(config_, name)) config_.push_back({std::string(name), *after, entry.key_span});
    const bool moved = name != entry.key || input_.parent.empty();
    const Action action = !original || *after != original->value
                              ? Action::converted
                              : (name != entry.key ? Action::renamed : Action::kept);
    record(entry, action, after, moved ? draft_.keep_text(dotted(kBlock, name)) : "");
  }

  void translate(const Entry& entry) {
    const std::optional<FsdpKey> key = find_fsdp_key(entry.key);
    const bool fills = !behaves(draft_.source, Behaviour::fsdp_is_a_switch) || run_.enabled();
    if (input_.is_stored && fills && is_filled_in(entry)) return record(entry, Action::derived);
    const Entry* origin = key ? run_.origin(*key) : nullptr;
    if (origin && without_prefix(origin->key) == without_prefix(entry.key) &&
        (origin == &entry || !input_.is_stored)) {
      translate_read(entry, *key);
    } else {
      translate_ignored(entry, key);
    }
  }

  void translate_read(const Entry& entry, FsdpKey key) {
    if (!fsdp_meaning(key, entry.value) &&
        !(input_.is_stored && info(key).any_text_is_true.contains(draft_.source))) {
      if (input_.reader != FsdpReader::trainer &&
          check_fsdp_value({entry, path(entry), input_.reader, target_}, key, draft_.findings))
        return;
      if (input_.reader != FsdpReader::trainer || is_unknown(entry.value))
        return record(entry, Action::unsupported);
      return put(entry, spelled(key).empty() ? without_prefix(entry.key) : spelled(key),
                 entry.value);  // validation reports it
    }
    if (verbatim()) return put(entry, entry.key, value_for(key, &entry.value));
    const bool counts = key == FsdpKey::reshard_after_forward
                            ? run_.origin(FsdpKey::sharding_strategy) == &entry || !run_.enabled()
                            : run_.uses(key);
    // What has no bearing stays in a written config, unless the target would stumble over it.
    const bool wrap_criterion =
        key == FsdpKey::min_num_params || key == FsdpKey::transformer_layer_cls_to_wrap;
    const bool stumbles = version_changed_ || (wrap_criterion && run_.enabled() && !is_switch_ &&
                                               behaves(draft_.source, Behaviour::fsdp_is_a_switch));
    if (!counts && (input_.is_stored || input_.reader != FsdpReader::trainer || stumbles) &&
        (run_.enabled() || !wrap_criterion)) {
      if (version_changed_ && info(key).fsdp1_only && run_[key] != trainer_default(key, target_)) {
        draft_.findings.warning(Rule::dropped_setting, path(entry), entry.key_span,
                                concat("FSDP2 has no `", entry.key, "`"));
      }
      return record(entry, Action::unsupported);
    }
    if (key == FsdpKey::sharding_strategy && is_switch_)
      return put(entry, "reshard_after_forward",
                 value_for(FsdpKey::reshard_after_forward, nullptr));
    if (spelled(key).empty() || (key == FsdpKey::reshard_after_forward && !is_switch_ &&
                                 !run_.is_fsdp2() && run_.enabled())) {
      if (is_word_setting(key) && run_.enabled())
        return record(entry, Action::converted, nullptr, "fsdp");
      if (run_[key] == trainer_default(key, target_)) return record(entry, Action::same_as_default);
      if (!run_.enabled() || trainer_default(key, target_).is_null()) warn_dropped(key);
      return record(entry, Action::unsupported);
    }
    if (input_.is_stored && run_.enabled() && run_[key] == trainer_default(key, target_))
      return record(entry, Action::same_as_default);
    if (draft_.assumed && input_.reader == FsdpReader::trainer &&
        !trainer_reads(key, entry.key, draft_.source, input_.from_file) &&
        run_[key] != trainer_default(key, draft_.source)) {
      draft_.findings.warning(
          Rule::now_takes_effect, path(entry), entry.key_span,
          concat("Transformers ", name_of(draft_.source), " ignores `", entry.key, "`; as `",
                 spelled(key), "` it takes effect in ", name_of(target_)));
    }
    put(entry, spelled(key), value_for(key, &entry.value));
  }

  /// Whether `check` would fail the output for a key that the run merely ignored.
  [[nodiscard]] bool contradicts_the_rest(const Entry& entry, FsdpKey key) const {
    Diagnostics findings;
    for (const Entry& other : *input_.block) {
      if (&other == &entry || is_filled_in(other)) continue;
      if (without_prefix(other.key) == without_prefix(entry.key) && other.value != entry.value)
        return true;
      if (without_prefix(other.key) == "version") {
        check_against_version({entry, path(entry), input_.reader, target_}, key,
                              fsdp_meaning(FsdpKey::version, other.value) == Value(2), findings);
      }
    }
    return findings.has_errors();
  }

  void translate_ignored(const Entry& entry, std::optional<FsdpKey> key) {
    if (verbatim() && !(key && contradicts_the_rest(entry, *key)))
      return put(entry, entry.key, entry.value);
    const std::string_view bare = without_prefix(entry.key);
    const auto stays_ignored = [&](std::string_view name) {
      return !key || !trainer_reads(*key, name, target_, false);
    };
    if (input_.reader == FsdpReader::trainer && !input_.is_stored && has_config()) {
      // Validation says that nothing reads it.
      if (stays_ignored(bare)) return put(entry, bare, entry.value);
      if (stays_ignored(entry.key)) return put(entry, entry.key, entry.value);
    }
    const bool harmless = key && fsdp_meaning(*key, entry.value) == run_[*key];
    if (key && is_trainer_spelling(*key, entry.key) && input_.reader == FsdpReader::trainer) {
      check_fsdp_value({entry, path(entry), input_.reader, target_}, *key, draft_.findings);
    }
    if (!harmless && !entry.key.starts_with('_')) {
      draft_.findings
          .warning(Rule::ignored_key, path(entry), entry.key_span,
                   concat("`", entry.key, "` is left out: it had no effect where it stood"))
          .with_help(key ? concat("to turn it on in ", name_of(target_), ": ",
                                  what_would_work(*key, entry.value, target_))
                         : "");
    }
    record(entry, harmless ? Action::same_as_default : Action::unsupported);
  }

  void warn_dropped(FsdpKey key) {
    const Entry* entry = run_.origin(key);
    const std::string name = entry ? path(*entry) : dotted(kBlock, info(key).name);
    if (draft_.findings.mentions(Rule::dropped_setting, name)) return;
    draft_.findings
        .warning(Rule::dropped_setting, name, entry ? entry->key_span : Span(),
                 concat("the Trainer of ", draft_.target_name(), " cannot be given `",
                        info(key).name, "` ", brief(run_[key])))
        .with_help(key == FsdpKey::auto_wrap_policy && run_.enabled()
                       ? "name the classes to wrap"
                       : what_would_work(key, run_[key], target_));
  }

  void write_switch() {
    Slot& slot = draft_.slots[Field::fsdp];
    const Value& given = draft_[Field::fsdp];
    const std::vector<std::string_view> words = words_of(given);
    const bool understood = std::ranges::none_of(words, [](std::string_view word) {
      return releases_with_choice(Field::fsdp, word).empty();
    });
    if (!run_.enabled()) {
      if (draft_.moving) draft_.clear(Field::fsdp);
      return;
    }
    if (!understood || slot.dropped || (verbatim() && !slot.fixed)) return;
    if (is_switch_) return draft_.set(Field::fsdp, true);
    const auto has_origin = [&](FsdpKey key) { return run_.origin(key) != nullptr; };
    if (!words.empty() && input_.reader == FsdpReader::trainer && !version_changed_ &&
        !behaves(draft_.source, Behaviour::fsdp_is_a_switch) &&
        !has_origin(FsdpKey::sharding_strategy) && !run_.is_fsdp2() &&
        run_[FsdpKey::sharding_strategy] == input_.run[FsdpKey::sharding_strategy] &&
        ((!draft_.moving && !draft_.assumed) ||
         among(words, "auto_wrap") == (run_[FsdpKey::auto_wrap_policy].text() != "NO_WRAP"))) {
      return draft_.set(Field::fsdp, join(words, " "));
    }
    draft_.set(Field::fsdp,
               concat(lower(run_[FsdpKey::sharding_strategy].text()),
                      run_[FsdpKey::cpu_offload].truthy() ? " offload" : "",
                      run_[FsdpKey::auto_wrap_policy].text() == "NO_WRAP" ? "" : " auto_wrap"));
  }

  /// Adds a key for each setting in which the target would still do something else.
  void reconcile() {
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

  void add_if_different(FsdpKey key) {
    FsdpRun now = trainer_fsdp(draft_[Field::fsdp], config_, {speller_});
    if (!has_config())
      now.set(FsdpKey::backward_prefetch, trainer_default(FsdpKey::backward_prefetch, target_));
    if (now[key] == run_[key]) return;
    const FsdpKey carrier =
        key == FsdpKey::sharding_strategy ? FsdpKey::reshard_after_forward : key;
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
    const std::string twin = name.starts_with(kFsdpPrefix) ? std::string(without_prefix(name))
                                                           : concat(kFsdpPrefix, name);
    if (const Entry* ignored = find_entry(config_, twin)) {
      draft_.findings.warning(Rule::ignored_key, dotted(input_.parent, twin), ignored->key_span,
                              concat("`", twin, "` is left out: it had no effect where it stood"));
      take_back(twin, Action::unsupported);
    }
    const Value* value = draft_.result.pool.keep(value_for(carrier, nullptr));
    config_.push_back({std::string(name), *value});
    draft_.record({kBlock, name, Action::added, nullptr, value});
    if (key == FsdpKey::version && draft_.assumed && input_.reader == FsdpReader::trainer &&
        !version_changed_) {
      draft_.findings
          .note(Rule::assumed_source, "fsdp_config.version", {},
                concat("the config names no version, so it is taken for FSDP1; ",
                       draft_.target_name(), " would default to FSDP2"))
          .with_help("`--fsdp-version 2` upgrades it");
    }
  }

  /// Takes out each key of a snapshot without which the target does the same.
  void prune() {
    const FsdpRun whole = trainer_fsdp(draft_[Field::fsdp], config_, {speller_});
    for (std::size_t index = config_.size(); index-- > 0;) {
      const std::string name = config_[index].key;
      const std::string key = dotted(kBlock, name);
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

  /// Takes a key out of the output again, and mends the report.
  void take_back(const std::string& name, Action action) {
    erase_member(config_, name);
    const auto is_about = [&](const Change& change) {
      return change.to.empty() ? change.parent == kBlock && change.key == name
                               : change.to == dotted(kBlock, name);
    };
    std::vector<Change>& changes = draft_.result.changes;
    std::erase_if(changes,
                  [&](const Change& change) { return !change.before && is_about(change); });
    for (Change& change : changes) {
      if (is_about(change)) change = {change.parent, change.key, action, change.before};
    }
  }

  void move_keys_to_arguments() {
    for (const Entry& entry : config_) {
      const std::optional<Field> field = find_field(entry.key);
      const List* classes = entry.value.list();
      if (!field) continue;
      if (classes && classes->size() > 1) {
        draft_.findings.warning(
            Rule::dropped_setting, dotted(kBlock, entry.key), entry.key_span,
            concat(draft_.target_name(), " wraps one layer class only: the first is kept"));
      }
      draft_.set(*field, classes && !classes->empty() ? classes->front() : entry.value);
      draft_.slots[*field].moved_to.reset();
      draft_.slots[Field::fsdp_config].moved_to = field;
    }
    draft_.clear(Field::fsdp_config, Action::converted);
  }

  void finish() {
    for (const std::string_view key : {"distributed_type", "fsdp_version"}) {
      const Entry* entry =
          input_.reader == FsdpReader::trainer ? nullptr : find_entry(draft_.config.entries(), key);
      if (entry && draft_.config.dialect ==
                       (key == "fsdp_version" ? Dialect::axolotl : Dialect::accelerate)) {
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

  Draft& draft_;
  const FsdpInput& input_;
  FsdpRun run_;
  Release target_;
  Release speller_;
  bool is_switch_;
  bool version_changed_ = false;
  Mapping config_;
};

}  // namespace

void carry_fsdp(Draft& draft) {
  if (const std::optional<FsdpInput> input = gather_fsdp(draft)) Writer(draft, *input).write();
}

}  // namespace trainargs
