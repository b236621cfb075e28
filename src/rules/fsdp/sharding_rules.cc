// FSDP and DeepSpeed against the other arguments, across the files that make up one run.
#include <algorithm>

#include "base/text.h"
#include "model/launch/deepspeed_run.h"
#include "model/launch/fsdp2_limits.h"
#include "project/configs/spelling.h"
#include "rules/rules.h"

namespace trainargs {
namespace {

bool is_launched_as(const Subject& s, std::string_view mode) {
  return s.launch() && s.launch()->is_in_mode(mode);
}
bool uses_fsdp(const Subject& s) { return s.is_on(Field::fsdp) || is_launched_as(s, "FSDP"); }
bool uses_deepspeed(const Subject& s) {
  return s.is_on(Field::deepspeed) || is_launched_as(s, "DEEPSPEED");
}

/// Where the launcher turns FSDP or DeepSpeed on, if the arguments do not.
Span launcher_mode(const Subject& s) {
  const bool is_its_doing = (is_launched_as(s, "FSDP") && !s.is_on(Field::fsdp)) ||
                            (is_launched_as(s, "DEEPSPEED") && !s.is_on(Field::deepspeed));
  return is_its_doing ? s.launch()->mode()->span() : Span();
}

Finding& conflict(const Subject& s, Field field, std::string message, Findings& findings) {
  return findings.add(kCrash, Rule::conflicting_sharding, name_of(field), s.span(field),
                      std::move(message));
}

void two_ways_to_shard(const Subject& s, Findings& findings) {
  if (uses_fsdp(s) && uses_deepspeed(s)) {
    conflict(s, s.is_on(Field::fsdp) ? Field::fsdp : Field::deepspeed,
             "FSDP and DeepSpeed are both on", findings)
        .with_related(launcher_mode(s), "the launcher's choice")
        .with_help("use one of them");
  }
  if (s.is_on(Field::sharded_ddp) && (uses_fsdp(s) || uses_deepspeed(s))) {
    conflict(s, Field::sharded_ddp, "`sharded_ddp` cannot go with FSDP or DeepSpeed", findings);
  }
}

bool names_several_strategies(const Value& fsdp) {
  const std::vector<std::string_view> words = strategy_words(fsdp);
  return std::ranges::adjacent_find(words, std::not_equal_to()) != words.end();
}

void contradicting_words(const Subject& s, Findings& findings) {
  for (const Field field : {Field::fsdp, Field::sharded_ddp}) {
    const std::vector<std::string_view> words = words_of(s[field]);
    const auto both = [&](std::string_view a, std::string_view b) {
      return among(words, a) && among(words, b);
    };
    const bool is_fsdp = field == Field::fsdp;
    if (words.size() == 1 && words[0] == "offload" &&
        (!is_fsdp || s.behaves(Behaviour::fsdp_rejects_lone_offload))) {
      conflict(s, field, "\"offload\" does not work alone", findings)
          .with_help(is_fsdp ? "write \"full_shard offload\"" : "write \"zero_dp_2 offload\"");
    } else if ((both("full_shard", "shard_grad_op") &&
                s.behaves(Behaviour::fsdp_rejects_two_strategies)) ||
               both("zero_dp_2", "zero_dp_3") || (among(words, "simple") && words.size() > 1)) {
      conflict(s, field, concat("`", name_of(field), "` names two strategies"), findings)
          .with_help("keep one");
    } else if (is_fsdp && names_several_strategies(s[field])) {
      findings
          .add(kAdvice, Rule::conflicting_sharding, "fsdp", s.span(field),
               concat("`fsdp` names several strategies, and Transformers ", s.release_name(),
                      " goes by \"", winning_strategy(s[field], s.release()), "\""))
          .with_help("keep one: releases differ in which they take");
    }
  }
}

void strategy_needs_fsdp1(const Subject& s, Findings& findings) {
  if (!s.fsdp_block() || !s.fsdp_block()->run.is_fsdp2() || !s.behaves(Behaviour::fsdp_is_a_switch))
    return;
  if (!s.knows_fsdp_config()) return;  // the version may stand there
  for (const std::string_view word : words_of(s[Field::fsdp])) {
    if (!needs_fsdp1(word)) continue;
    findings
        .add(kCrash, Rule::fsdp_version, "fsdp", s.span(Field::fsdp),
             concat("\"", word, "\" needs FSDP1, and Transformers ", s.release_name(),
                    " uses FSDP2 here"))
        .with_help("put `version: 1` in `fsdp_config`");
  }
}

void fsdp_words_deprecated(const Subject& s, Findings& findings) {
  if (s.release_is_guess() || !s.behaves(Behaviour::fsdp_is_a_switch) || !s.is_on(Field::fsdp) ||
      s[Field::fsdp].boolean())
    return;
  const bool has_version = s.fsdp() && s.fsdp()->origin(FsdpKey::version);
  findings
      .add(has_version ? kNote : kAdvice, Rule::deprecated_key, "fsdp", s.span(Field::fsdp),
           concat("words in `fsdp` are deprecated",
                  has_version ? "" : ", and without a `version` they now mean FSDP2"))
      .with_help(
          has_version
              ? "`trainargs migrate` writes `fsdp: true` and the `fsdp_config` for the same run"
              : "`trainargs upgrade` keeps the run on FSDP1");
}

void fsdp_not_enabled(const Subject& s, Findings& findings) {
  const FsdpBlock* block = s.fsdp_block();
  if (!block || block->run.enabled() || is_launched_as(s, "FSDP")) return;
  // A dump has the keys that the constructor fills in.
  if (std::ranges::all_of(*block->entries,
                          [](const Entry& entry) { return !entry.value.truthy(); }) &&
      s.config().is_snapshot) {
    return;
  }
  const auto is_read = [&](const Entry& entry) {
    return is_read_by_project(s.config(), dotted(block->parent, entry.key));
  };
  if (std::ranges::all_of(*block->entries, is_read)) return;
  findings
      .add(kAdvice, Rule::fsdp_not_enabled, "fsdp_config",
           s.written(Field::fsdp_config) ? s.written(Field::fsdp_config)->key_span : Span(),
           "`fsdp` is not set, so `fsdp_config` does nothing unless the launcher turns FSDP on")
      .with_help("set it; `migrate` takes `--set fsdp=\"full_shard auto_wrap\"`");
}

void double_checkpointing(const Subject& s, Findings& findings) {
  if (!uses_fsdp(s) || !s.is_on(Field::activation_checkpointing)) return;
  const Span span = s.span(Field::activation_checkpointing);
  const std::string_view key = s.key(Field::activation_checkpointing);
  const std::optional<FsdpRun>& run = s.fsdp();
  const Entry* entry = run && (*run)[FsdpKey::activation_checkpointing].truthy()
                           ? run->origin(FsdpKey::activation_checkpointing)
                           : nullptr;
  if (entry && releases_reading(FsdpKey::activation_checkpointing).contains(s.release())) {
    findings
        .add(kCrash, Rule::double_checkpointing, key, span,
             concat("`", key, "` cannot go with FSDP's `", entry->key, "`"))
        .with_related(entry->key_span, "FSDP's own checkpointing")
        .with_help(run->is_fsdp2()
                       ? concat("turn FSDP's own off: ", kRecomputesWithOtherDropout)
                       : concat("turn the argument `", key, "` off: FSDP's own is cheaper"));
  } else if (s.is_on(Field::fsdp) && run && !run->is_fsdp2() &&
             releases_reading(FsdpKey::activation_checkpointing).contains(s.release())) {
    findings
        .add(kAdvice, Rule::double_checkpointing, key, span,
             concat("under FSDP, `", key, "` gathers each block's parameters once more"))
        .with_help("use `activation_checkpointing` in `fsdp_config` in its place");
  }
}

void save_only_model(const Subject& s, Findings& findings) {
  if (!s.is_on(Field::save_only_model)) return;
  const Span span = s.span(Field::save_only_model);
  // Where the Trainer does not refuse it at once, DeepSpeed finds no checkpoint at the end.
  const bool is_refused = uses_fsdp(s) && s.behaves(Behaviour::rejects_sharded_model_only_best);
  if (s.is_on(Field::load_best_model_at_end) && (is_refused || uses_deepspeed(s))) {
    findings
        .add(kCrash, Rule::save_only_model, "save_only_model", span,
             "under FSDP or DeepSpeed, `save_only_model` cannot go with `load_best_model_at_end`")
        .with_related(launcher_mode(s), "the launcher's choice");
  }
  const std::optional<FsdpRun>& run = s.fsdp();
  if (!run || (*run)[FsdpKey::state_dict_type].text() != "SHARDED_STATE_DICT" ||
      !s.behaves(Behaviour::rejects_model_only_sharded_state)) {
    return;
  }
  const Entry* stated = run->origin(FsdpKey::state_dict_type);
  const Entry* version = run->origin(FsdpKey::version);
  const bool may_be_overridden = s.launch() && s.launch()->is_partial && !stated;
  if (may_be_overridden || (stated && holds_unknown(stated->value)) ||
      (s.is_on(Field::fsdp) && !s.knows_fsdp_config()))
    return;
  Finding& finding = findings.add(kCrash, Rule::save_only_model, "save_only_model", span,
                                  concat("`save_only_model` cannot go with a sharded state dict",
                                         stated ? "" : ", which is FSDP2's default"));
  if (stated) {
    finding.with_related(stated->value.span(), "the state dict type")
        .with_help(concat("set `", stated->key, "` to FULL_STATE_DICT"));
  } else {
    finding.with_related(version ? version->value.span() : Span(), "the version of FSDP")
        .with_help("set `fsdp_state_dict_type: FULL_STATE_DICT` in a launch config");
  }
}

bool is_fsdp1(const Subject& s) {
  return s.fsdp() && !s.fsdp()->is_fsdp2() && !(*s.fsdp())[FsdpKey::xla].truthy() &&
         (!s.is_on(Field::fsdp) || s.knows_fsdp_config());
}

void unsavable_optimizer(const Subject& s, Findings& findings) {
  // The run of a snapshot has saved, on one process for all we know.
  if (s.config().is_snapshot || s.config().origin || !is_fsdp1(s) ||
      s[Field::optim].text() != "adafactor" || s[Field::save_only_model].truthy() ||
      !s.knows(Field::save_only_model) ||
      !among({"steps", "epoch", "best"}, s[Field::save_strategy].text())) {
    return;
  }
  findings
      .add(kCrash.doubted_if(
               !s.written(Field::save_strategy) && s.may_be_set_elsewhere("save_strategy"),
               "the run may save no checkpoint"),
           Rule::conflicting_sharding, "optim", s.span(Field::optim),
           "FSDP cannot gather the state of \"adafactor\", so the run dies at its first checkpoint")
      .with_help("choose another optimizer, or turn `save_only_model` on");
}

void recomputing_without_units(const Subject& s, Findings& findings) {
  constexpr Field kRecomputes = Field::activation_checkpointing;
  if (!is_fsdp1(s) || !s.is_on(kRecomputes) || !s.behaves(Behaviour::recomputes_reentrantly) ||
      s[Field::activation_checkpointing_kwargs].truthy() || !s.is_on(Field::fsdp) ||
      (*s.fsdp())[FsdpKey::auto_wrap_policy].text() != "NO_WRAP") {
    return;
  }
  findings
      .add(kCrash.doubted("the script may wrap the model, or choose how it recomputes"),
           Rule::conflicting_wrap, "fsdp", s.span(Field::fsdp),
           concat("`", s.key(kRecomputes), "` dies on layers that FSDP does not wrap"))
      .with_help("add the word \"auto_wrap\"");
}

void batch_size_search(const Subject& s, Findings& findings) {
  if (!s.is_on(Field::auto_find_batch_size)) return;
  const std::optional<DeepSpeedRun> run = deepspeed_run(s, DeepSpeedLaunch::of(s.launch()));
  const bool zero3 =
      run && zero_stage(run->root) == 3 && s.behaves(Behaviour::rejects_zero3_batch_search);
  if (!zero3 &&
      !((uses_fsdp(s) || uses_deepspeed(s)) && s.behaves(Behaviour::rejects_sharded_batch_search)))
    return;
  findings.add(
      kCrash, Rule::batch_size_search, "auto_find_batch_size", s.span(Field::auto_find_batch_size),
      concat("`auto_find_batch_size` cannot go with ", zero3 ? "ZeRO stage 3" : "FSDP or DeepSpeed",
             " in Transformers ", s.release_name()));
}

void conflicting_wrap(const Subject& s, Findings& findings) {
  const FsdpBlock* block = s.fsdp_block();
  if (!block || !block->run.enabled() || !s.behaves(Behaviour::fsdp_rejects_two_wrap_criteria))
    return;
  const Entry* size = block->run[FsdpKey::min_num_params].number() > 0
                          ? block->run.origin(FsdpKey::min_num_params)
                          : nullptr;
  if (s[Field::fsdp_min_num_params].number() > 0) size = s.written(Field::fsdp_min_num_params);
  const bool by_class = !block->run[FsdpKey::transformer_layer_cls_to_wrap].is_null() ||
                        s.is_on(Field::fsdp_transformer_layer_cls_to_wrap);
  if (!size || !by_class) return;
  findings
      .add(kCrash, Rule::conflicting_wrap, size->key, size->value.span(),
           concat("`", size->key, "` cannot go with layer classes to wrap"))
      .with_help("wrap by size or by class");
}

void config_not_json(const Subject& s, Findings& findings) {
  for (const Field field : {Field::fsdp_config, Field::deepspeed}) {
    const std::string_view path = s[field].text();
    const LinkedFile* file =
        field == Field::fsdp_config ? s.config().linked(Link::fsdp_config) : nullptr;
    if ((file ? file->syntax : syntax_by_name(path)) != Syntax::yaml) continue;
    findings
        .add(kCrash, Rule::config_not_json, name_of(field), s.span(field),
             concat(path, " is YAML, and the Trainer reads `", name_of(field),
                    "` files only as JSON"))
        .with_help("convert it; a launch config goes to `accelerate launch --config_file`");
  }
}

}  // namespace

void check_sharding(const Subject& subject, Findings& findings) {
  for (const auto rule :
       {two_ways_to_shard, contradicting_words, strategy_needs_fsdp1, fsdp_words_deprecated,
        fsdp_not_enabled, double_checkpointing, save_only_model, unsavable_optimizer,
        recomputing_without_units, batch_size_search, conflicting_wrap, config_not_json}) {
    rule(subject, findings);
  }
}

}  // namespace trainargs
