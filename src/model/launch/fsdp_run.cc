#include "model/launch/fsdp_run.h"

#include <algorithm>

#include "base/text.h"
#include "catalog/fields.h"
#include "project/configs/spelling.h"
#include "syntax/numbers.h"

namespace trainargs {
namespace {

using KeyMeaning = std::optional<Value>;

KeyMeaning switch_meaning(const Value& value) {
  if (value.boolean() || value.number() == 0 || value.number() == 1) return value.truthy();
  const std::optional<bool> word = word_as_boolean(value.text());
  return word ? KeyMeaning(*word) : std::nullopt;
}

KeyMeaning choice_meaning(FsdpKey key, const Value& value) {
  const std::span<const std::string_view> choices = info(key).choices;
  const KeyMeaning number = value.integer() ? value : parse_integer(value.text());
  if (key == FsdpKey::sharding_strategy && number && number->integer()) {
    const auto index = static_cast<std::size_t>(*number->integer()) - 1;
    return index < choices.size() ? KeyMeaning(choices[index]) : std::nullopt;
  }
  std::string name = upper(value.text());
  return among(choices, name) ? KeyMeaning(std::move(name)) : std::nullopt;
}

KeyMeaning classes_meaning(const Value& value) {
  List classes;
  for (const Value& item : value.list() ? *value.list() : List{value}) {
    if (!item.string()) return std::nullopt;
    for (const std::string_view name : split(item.text(), ",")) classes.emplace_back(name);
  }
  return classes.empty() ? Value() : Value(std::move(classes));
}

/// Applies the words of the `fsdp` argument; a key of the config wins over a word.
void apply_words(FsdpRun& run, const Value& fsdp, Release release, bool words_choose_wrapping) {
  const std::vector<std::string_view> words = words_of(fsdp);
  if (among(words, "offload") && !run.origin(FsdpKey::cpu_offload))
    run.set(FsdpKey::cpu_offload, true);
  if (const std::string_view strategy = winning_strategy(fsdp, release); !strategy.empty())
    run.set(FsdpKey::sharding_strategy, upper(strategy));
  if (!words_choose_wrapping || run.origin(FsdpKey::auto_wrap_policy)) return;
  const bool by_size = run[FsdpKey::min_num_params].number() > 0;
  const bool wraps = among(words, "auto_wrap");
  run.set(FsdpKey::auto_wrap_policy,
          !wraps ? "NO_WRAP" : (by_size ? "SIZE_BASED_WRAP" : "TRANSFORMER_BASED_WRAP"));
}

/// reshard_after_forward is FSDP2's name for the choice between two of FSDP1's strategies.
void apply_reshard(FsdpRun& run, bool counts_under_fsdp1) {
  const Entry* entry = run.origin(FsdpKey::reshard_after_forward);
  const Value& reshard = run[FsdpKey::reshard_after_forward];
  if (run.is_fsdp2() && reshard.boolean()) {
    run.set(FsdpKey::sharding_strategy, *reshard.boolean() ? "FULL_SHARD" : "SHARD_GRAD_OP", entry);
  } else if (!run.is_fsdp2() && reshard.string() && counts_under_fsdp1) {
    run.set(FsdpKey::sharding_strategy, reshard, entry);
  }
}

void read_entries(FsdpRun& run, const Mapping& config, const TrainerReading& reading) {
  for (const Entry& entry : config) {
    const std::optional<FsdpKey> key = find_fsdp_key(entry.key);
    if (!key) continue;
    const ReleaseSet readers = releases_reading(*key);
    const bool read =
        reading.meant_for
            ? is_trainer_spelling(*key, entry.key) &&
                  (readers.contains(reading.release) || readers.contains(*reading.meant_for))
            : trainer_reads(*key, entry.key, reading.release, reading.from_file);
    if (!read || (run.origin(*key) && !entry.key.starts_with(kFsdpPrefix))) continue;
    const bool misread =
        !reading.meant_for && info(*key).any_text_is_true.contains(reading.release);
    KeyMeaning meaning = misread && !is_unknown(entry.value) ? KeyMeaning(entry.value.truthy())
                                                             : fsdp_meaning(*key, entry.value);
    run.set(*key, std::move(meaning).value_or(run[*key]), &entry);
  }
}

}  // namespace

void FsdpRun::set(FsdpKey key, Value value, const Entry* origin) {
  values_.at(slot(key)) = std::move(value);
  origins_.at(slot(key)) = origin;
}

bool FsdpRun::uses(FsdpKey key) const {
  const bool wrap_criterion = is_wrap_criterion(key);
  if ((*this)[FsdpKey::xla].truthy()) return wrap_criterion || info(key).name.starts_with("xla");
  if (wrap_criterion) {
    return (*this)[FsdpKey::auto_wrap_policy].text() ==
           (key == FsdpKey::min_num_params ? "SIZE_BASED_WRAP" : "TRANSFORMER_BASED_WRAP");
  }
  return key != FsdpKey::reshard_after_forward && !(info(key).fsdp1_only && is_fsdp2());
}

bool needs_fsdp1(std::string_view strategy) {
  const std::string name = upper(strategy);
  return among(info(FsdpKey::sharding_strategy).choices, name) &&
         !among({"FULL_SHARD", "SHARD_GRAD_OP"}, name);
}

std::optional<Value> fsdp_meaning(FsdpKey key, const Value& value) {
  switch (info(key).kind) {
    case FsdpKind::on_off: return switch_meaning(value);
    case FsdpKind::choice: return choice_meaning(key, value);
    case FsdpKind::classes: return value.is_null() ? value : classes_meaning(value);
    case FsdpKind::count: return value.number() ? KeyMeaning(value) : std::nullopt;
    case FsdpKind::mapping: return value.mapping() ? KeyMeaning(value) : std::nullopt;
    case FsdpKind::version:
      if (value.number() == 1 || value.text() == "1") return 1;
      return value.number() == 2 || value.text() == "2" ? KeyMeaning(2) : std::nullopt;
    case FsdpKind::reshard:
      if (KeyMeaning on = switch_meaning(value); on && value != Value(1)) return on;
      return choice_meaning(FsdpKey::sharding_strategy, value);
    case FsdpKind::any: break;
  }
  return value;
}

std::vector<std::string_view> strategy_words(const Value& fsdp) {
  std::vector<std::string_view> words = words_of(fsdp);
  std::erase_if(words, [](std::string_view word) {
    return !among(info(FsdpKey::sharding_strategy).choices, upper(word));
  });
  return words;
}

std::string_view winning_strategy(const Value& fsdp, Release release) {
  const std::vector<std::string_view> words = strategy_words(fsdp);
  if (words.empty()) return {};
  if (behaves(release, Behaviour::fsdp_ranks_strategy_words)) {
    return *std::ranges::min_element(words, {}, [](std::string_view word) {
      return std::ranges::find(info(FsdpKey::sharding_strategy).choices, upper(word));
    });
  }
  return behaves(release, Behaviour::fsdp_takes_first_strategy_word) ? words.front() : words.back();
}

bool trainer_reads(FsdpKey key, std::string_view name, Release release, bool from_file) {
  const bool strips = behaves(release, from_file ? Behaviour::fsdp_strips_file_prefixes
                                                 : Behaviour::fsdp_strips_inline_prefixes);
  const std::string_view spelled = trainer_spelling(key, release);
  return !spelled.empty() && spelled == (strips ? without_prefix(name) : name);
}

FsdpRun trainer_fsdp(const Value& fsdp, const Mapping& config, const TrainerReading& reading) {
  const Release release = reading.release;
  const bool is_switch = behaves(release, Behaviour::fsdp_is_a_switch);
  FsdpRun run;
  run.enable(fsdp.truthy());
  for (const FsdpKey key : kAllFsdpKeys)
    run.set(key, trainer_default(key, reading.meant_for.value_or(release)));
  if (reading.meant_for) {
    // Configs without a version were written when there was only FSDP1.
    run.set(FsdpKey::version, fsdp == Value(true) ? trainer_default(FsdpKey::version, release) : 1);
    if (fsdp.truthy())
      run.set(FsdpKey::auto_wrap_policy, trainer_default(FsdpKey::auto_wrap_policy, release));
  }
  read_entries(run, config, reading);
  apply_words(run, fsdp, reading.meant_for.value_or(release),
              !is_switch && (fsdp.truthy() || !reading.meant_for));
  if (!behaves(release, Behaviour::fsdp_finds_layer_classes) && !reading.meant_for &&
      run[FsdpKey::auto_wrap_policy].text() == "TRANSFORMER_BASED_WRAP" &&
      run[FsdpKey::transformer_layer_cls_to_wrap].is_null()) {
    run.set(FsdpKey::auto_wrap_policy, "NO_WRAP");
  }
  const bool ignores_word = behaves(release, Behaviour::fsdp2_ignores_strategy_word);
  if (run.is_fsdp2() && ignores_word && !reading.meant_for)
    run.set(FsdpKey::sharding_strategy, "SHARD_GRAD_OP");
  apply_reshard(run, !ignores_word);
  if (run.is_fsdp2() && !is_switch && !reading.meant_for)
    run.set(FsdpKey::state_dict_type, "SHARDED_STATE_DICT");
  return run;
}

FsdpRun framework_fsdp(const Value& root, FsdpReader reader) {
  const bool launcher = reader == FsdpReader::accelerate;
  // The launcher keeps the defaults that the Trainer had while `fsdp` was a list of words. axolotl
  // hands its block to a recent Trainer, and only insists on FSDP1.
  const Release last_with_words =
      (all_releases() - releases_that(Behaviour::fsdp_is_a_switch)).last();
  FsdpRun run;
  for (const FsdpKey key : kAllFsdpKeys) {
    const std::string_view own = info(key).accelerate_default_json;
    run.set(key, launcher && !own.empty()
                     ? parse_constant(own)
                     : trainer_default(key, launcher ? last_with_words : kLatest));
  }
  run.set(FsdpKey::version, 1);
  const auto read = [&](FsdpKey key, const Entry& entry) {
    if (!entry.value.is_null())
      run.set(key, fsdp_meaning(key, entry.value).value_or(run[key]), &entry);
  };
  const Value* block = root.find("fsdp_config");
  for (const Entry& entry :
       block && block->mapping() ? std::span(*block->mapping()) : std::span<const Entry>()) {
    const std::optional<FsdpKey> key = find_fsdp_key(entry.key);
    if (key && spelling(*key, reader, kLatest) == without_prefix(entry.key)) read(*key, entry);
  }
  if (launcher) {
    const Value* type = root.find("distributed_type");
    // Without a type, the block shows what was meant.
    run.enable(type ? type->text() == "FSDP" : block && block->truthy());
    if (run.is_fsdp2()) run.set(FsdpKey::sharding_strategy, "FULL_SHARD");
  } else {
    if (const Entry* version = find_entry(*root.mapping(), "fsdp_version"))
      read(FsdpKey::version, *version);
    const Value* words = root.find("fsdp");
    run.enable((block && block->truthy()) || (words && words->truthy()));
    if (words) apply_words(run, *words, kLatest, false);
  }
  apply_reshard(run, !launcher);
  if (launcher && run.is_fsdp2() && !run.origin(FsdpKey::state_dict_type)) {
    run.set(FsdpKey::state_dict_type, "SHARDED_STATE_DICT");
  }
  return run;
}

}  // namespace trainargs
