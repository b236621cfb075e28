// Each key of the input's FSDP config, in the target's spelling.
#include "base/json_text.h"
#include "base/text.h"
#include "migrate/fsdp/fsdp_writer.h"
#include "project/configs/spelling.h"
#include "rules/fsdp/fsdp_advice.h"
#include "rules/fsdp/fsdp_value_rules.h"

namespace trainargs {

std::string FsdpWriter::path(const Entry& entry) const { return dotted(input_.parent, entry.key); }

std::string_view FsdpWriter::spelled(FsdpKey key) const {
  const bool was_argument = key == FsdpKey::min_num_params
                                ? has(target_, Field::fsdp_min_num_params)
                                : key == FsdpKey::transformer_layer_cls_to_wrap &&
                                      has(target_, Field::fsdp_transformer_layer_cls_to_wrap);
  return has_config() || was_argument ? trainer_spelling(key, speller_) : "";
}

Value FsdpWriter::value_for(FsdpKey key, const Value* given) const {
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
    const bool misread =
        info(key).any_text_is_true.contains(target_) && given && given->truthy() != meant.truthy();
    // Where a guess says "false" but the target would read true, validation asks the author.
    if (misread && draft_.is_assumed() && is_trainers) return *given;
    if (is_trainers && verbatim() && fsdp_meaning(key, *given) == meant) return *given;
    return info(key).needs_text.contains(target_) ? Value(json_line(meant)) : meant;
  }
  if (key == FsdpKey::backward_prefetch && (!is_trainers || draft_.is_moving()))
    return lower(meant.text());
  if (key == FsdpKey::min_num_params && meant.real() && !verbatim() &&
      *meant.real() < kLargestExact)
    return static_cast<std::int64_t>(*meant.real());
  return is_trainers && key != FsdpKey::auto_wrap_policy && fsdp_meaning(key, *given) == meant
             ? *given
             : meant;
}

void FsdpWriter::record(const Entry& entry, Action action, const Value* after,
                        std::string_view to) {
  const Entry* original = find_entry(*input_.original, entry.key);
  if (original) {
    draft_.record({input_.parent, original->key, action, &original->value, after, to});
  } else if (after &&
             find_entry(draft_.options.set, dotted(kFsdpBlock, without_prefix(entry.key)))) {
    draft_.record({kFsdpBlock, entry.key, Action::added, nullptr, after});
  }
}

void FsdpWriter::put(const Entry& entry, std::string_view name, Value value) {
  const Entry* original = find_entry(*input_.original, entry.key);
  const Value* after = draft_.result.pool.keep(std::move(value).at(entry.value.span()));
  if (!find_entry(config_, name)) config_.push_back({std::string(name), *after, entry.key_span});
  const bool moved = name != entry.key || input_.parent.empty();
  const Action action = !original || *after != original->value
                            ? Action::converted
                            : (name != entry.key ? Action::renamed : Action::kept);
  record(entry, action, after, moved ? draft_.keep_text(dotted(kFsdpBlock, name)) : "");
}

void FsdpWriter::translate(const Entry& entry) {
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

void FsdpWriter::translate_read(const Entry& entry, FsdpKey key) {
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
  if (key == FsdpKey::activation_checkpointing && trainer_recomputes_)
    return record(entry, Action::converted, nullptr, name_of(checkpointing_field(target_)));
  const bool counts = key == FsdpKey::reshard_after_forward
                          ? run_.origin(FsdpKey::sharding_strategy) == &entry || !run_.enabled()
                          : run_.uses(key);
  // What has no bearing stays in a written config, unless the target would stumble over it.
  const bool wrap_criterion = is_wrap_criterion(key);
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
    return put(entry, "reshard_after_forward", value_for(FsdpKey::reshard_after_forward, nullptr));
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
  if (draft_.is_assumed() && input_.reader == FsdpReader::trainer &&
      !trainer_reads(key, entry.key, draft_.source, input_.from_file) &&
      run_[key] != trainer_default(key, draft_.source)) {
    draft_.findings.warning(
        Rule::now_takes_effect, path(entry), entry.key_span,
        concat("Transformers ", name_of(draft_.source), " ignores `", entry.key, "`; as `",
               spelled(key), "` it takes effect in ", name_of(target_)));
  }
  put(entry, spelled(key), value_for(key, &entry.value));
}

bool FsdpWriter::contradicts_the_rest(const Entry& entry, FsdpKey key) const {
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

void FsdpWriter::translate_ignored(const Entry& entry, std::optional<FsdpKey> key) {
  if (verbatim() && !(key && contradicts_the_rest(entry, *key)))
    return put(entry, entry.key, entry.value);
  const std::string_view bare = without_prefix(entry.key);
  const auto stays_ignored = [&](std::string_view name) {
    const bool crashes = name == info(FsdpKey::backward_prefetch).name &&
                         behaves(target_, Behaviour::fsdp_backward_prefetch_crashes);
    return !key || (!crashes && !trainer_reads(*key, name, target_, false));
  };
  const bool is_dead = key && !is_trainer_spelling(*key, entry.key);
  if (input_.reader == FsdpReader::trainer && !input_.is_stored && has_config() && !is_dead) {
    // Validation says that nothing reads it.
    if (stays_ignored(bare)) return put(entry, bare, entry.value);
    const bool would_clash = key && run_.origin(*key);
    if (stays_ignored(entry.key) && !would_clash) return put(entry, entry.key, entry.value);
  }
  const bool harmless = key && fsdp_meaning(*key, entry.value) == run_[*key];
  if (key && is_trainer_spelling(*key, entry.key) && input_.reader == FsdpReader::trainer) {
    check_fsdp_value({entry, path(entry), input_.reader, target_}, *key, draft_.findings);
  }
  if (!harmless && !entry.key.starts_with('_')) {
    warn_left_out(draft_, input_, entry)
        .with_help(key ? concat("to turn it on in ", name_of(target_), ": ",
                                what_would_work(*key, entry.value, target_))
                       : "");
  }
  record(entry, harmless ? Action::same_as_default : Action::unsupported);
}

}  // namespace trainargs
