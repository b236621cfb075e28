// The declared steps of schemas/deprecations.json: forwards each folds an old field into its
// successor, and backwards it unfolds the successor again.
#include <algorithm>
#include <cmath>

#include "base/json_text.h"
#include "base/text.h"
#include "migrate/draft.h"
#include "model/renames.h"

namespace trainargs {
namespace {

std::string_view folder_name(const Value& path) {
  const std::vector<std::string_view> parts = split(path.text(), "/\\");
  return parts.empty() ? "" : parts.back();
}

/// An old field that the author did not write must not overwrite its successor with a default.
bool has_own_value(const Draft& draft, Field field) {
  const Value* value = draft.wanted[field];
  return draft.slots[field].stated ||
         (value != default_settings(draft.source)[field] && value != &draft.target_default(field));
}

/// The constructor goes by the old name only while the new one is null.
void fold_alias(Draft& draft, const Deprecation& deprecation) {
  if (draft[deprecation.successor].is_null()) draft.clear(deprecation.successor);
  const bool is_overruled =
      draft.wanted[deprecation.successor] != &draft.target_default(deprecation.successor) &&
      draft.slots[deprecation.successor].input && has(draft.source, deprecation.successor);
  if (draft[deprecation.field].is_null() || (is_overruled && !draft.slots[deprecation.field].fixed))
    return;
  if (draft.slots[deprecation.field].stated ||
      draft[deprecation.field] != draft.target_default(deprecation.field))
    draft.move(deprecation.field, deprecation.successor, draft[deprecation.field], Action::renamed);
}

void fold_rename(Draft& draft, const Deprecation& deprecation) {
  if (deprecation.successor_wins) return fold_alias(draft, deprecation);
  const Value& old = draft[deprecation.field];
  // A value that changes nothing is still its author's, unless the successor is there too.
  const bool stands_alone = draft.slots[deprecation.field].stated &&
                            !draft.slots[deprecation.successor].input &&
                            keeps_meaning_when_renamed(old);
  if (overrides_successor(old) || stands_alone)
    draft.move(deprecation.field, deprecation.successor, old, Action::renamed);
}

void fold_value(Draft& draft, const Deprecation& deprecation) {
  std::optional<Value> folded =
      folded_value(deprecation, draft[deprecation.field], draft[deprecation.successor]);
  if (!folded) return;
  if (deprecation.step == StepKind::member && draft[deprecation.successor].string()) {
    draft.cannot_carry(name_of(deprecation.field), draft.span(deprecation.field),
                       concat("`", name_of(deprecation.field),
                              "` belongs in the file that `accelerator_config` names"),
                       "put it there");
    return;
  }
  draft.move(deprecation.field, deprecation.successor, std::move(*folded), Action::converted);
}

void fold_hub_repository(Draft& draft, const Deprecation& deprecation) {
  const std::string_view owner = draft[Field::push_to_hub_organization].text();
  const std::string_view folder = folder_name(draft[Field::output_dir]);
  std::string_view name = draft[Field::push_to_hub_model_id].text();
  if (owner.empty() && name == folder && draft.is_snapshot())
    draft.clear(Field::push_to_hub_model_id, Action::derived);
  if (!draft[deprecation.field].truthy()) return;
  if (name.empty()) name = folder;
  const Value repository = owner.empty() ? std::string(name) : concat(owner, "/", name);
  for (const Field part : {Field::push_to_hub_model_id, Field::push_to_hub_organization}) {
    if (draft[part].truthy())
      draft.move(part, deprecation.successor, repository, Action::converted);
  }
}

void drop_overridden_ratio(Draft& draft) {
  if (!draft[Field::warmup_ratio].truthy()) return;
  draft.findings.note(Rule::ignored_key, "warmup_ratio", draft.span(Field::warmup_ratio),
                      "`warmup_ratio` is left out: `warmup_steps` overrides it");
  draft.clear(Field::warmup_ratio, Action::unsupported);
}

/// Before warmup_steps took a ratio, a fraction was a number of steps like any other.
void settle_warmup_steps(Draft& draft) {
  const Value& steps = draft[Field::warmup_steps];
  if (draft.is_assumed() || draft.slots[Field::warmup_steps].fixed || !(steps.number() > 0) ||
      behaves(draft.source, Behaviour::warmup_steps_take_a_ratio)) {
    return;
  }
  if (draft.is_moving() && draft.is_snapshot() && !draft.slots[Field::warmup_ratio].stated)
    drop_overridden_ratio(draft);
  if (!steps.real() || !(*steps.real() < kLargestExact) ||
      std::ceil(*steps.real()) == *steps.real())
    return;
  const Value whole = static_cast<std::int64_t>(std::ceil(*steps.real()));
  draft.findings.warning(
      Rule::replaced_value, "warmup_steps", draft.span(Field::warmup_steps),
      concat("`warmup_steps` ", brief(steps), " was no ratio in Transformers ",
             name_of(draft.source), " but a number of steps: ", brief(whole), " is written"));
  draft.set(Field::warmup_steps, whole);
}

/// With load_best_model_at_end, the oldest Trainers saved at each evaluation and ignored
/// save_steps.
void save_at_evaluations(Draft& draft) {
  constexpr Behaviour kOld = Behaviour::best_model_saves_at_evaluations;
  if (draft.is_assumed() || !behaves(draft.source, kOld) || behaves(draft.target, kOld) ||
      draft.target < draft.source || !draft[Field::load_best_model_at_end].truthy()) {
    return;
  }
  const auto follow = [&](Field field, const Value& value) {
    if (draft.slots[field].fixed || draft[field] == value) return;
    draft.findings.note(Rule::replaced_value, name_of(field), draft.span(field),
                        concat("`", name_of(field), "` becomes ", brief(value),
                               ": with `load_best_model_at_end`, Transformers ",
                               name_of(draft.source), " saved at each evaluation"));
    draft.set(field, value);
  };
  const Value& strategy = draft[evaluation_field(draft.target)];
  if (strategy.text() == "no" && draft[Field::save_strategy].text() == "epoch") return;
  follow(Field::save_strategy, strategy);
  if (strategy.text() == "steps")
    follow(Field::save_steps,
           draft[draft[Field::eval_steps].truthy() ? Field::eval_steps : Field::logging_steps]);
}

void fold_warmup(Draft& draft) {
  const Value& ratio = draft[Field::warmup_ratio];
  const bool decides = ratio_decides_warmup(ratio, draft[Field::warmup_steps], draft.source);
  if (behaves(draft.source, Behaviour::warmup_steps_take_a_ratio) &&
      has(draft.source, Field::warmup_ratio)) {
    if (decides) draft.move(Field::warmup_ratio, Field::warmup_steps, ratio, Action::converted);
  } else if (draft.slots[Field::warmup_steps].fixed || !decides) {
    drop_overridden_ratio(draft);
  } else if (ratio.number() == 1 && draft[Field::max_steps].number() > 0) {
    draft.move(Field::warmup_ratio, Field::warmup_steps, draft[Field::max_steps],
               Action::converted);
  } else if (ratio.number() >= 1) {
    draft.cannot_carry("warmup_ratio", draft.span(Field::warmup_ratio),
                       concat("in ", draft.target_name(), " a warm-up of ", brief(ratio),
                              " is a number of steps, not the whole run"),
                       "choose `--set warmup_steps=N` with the run's number of steps");
    draft.clear(Field::warmup_ratio, Action::unsupported);
  } else if (ratio.truthy() ||
             (draft.slots[Field::warmup_ratio].stated && !draft.slots[Field::warmup_steps].input)) {
    draft.move(Field::warmup_ratio, Field::warmup_steps, ratio, Action::converted);
  }
}

void fold(Draft& draft, const Deprecation& deprecation) {
  switch (deprecation.step) {
    case StepKind::rename: return fold_rename(draft, deprecation);
    case StepKind::hub_repository: return fold_hub_repository(draft, deprecation);
    case StepKind::warmup: return fold_warmup(draft);
    case StepKind::word:
      if (behaves(draft.target, Behaviour::debug_is_words)) fold_value(draft, deprecation);
      return;
    case StepKind::member:
    case StepKind::on_off:
    case StepKind::list_item: return fold_value(draft, deprecation);
    case StepKind::none:
    case StepKind::fsdp: return;
  }
}

void unfold_member(Draft& draft, const Deprecation& deprecation) {
  const Value* member = draft[deprecation.successor].find(name_of(deprecation.field));
  if (!member) return;
  Mapping rest = *draft[deprecation.successor].mapping();
  erase_member(rest, name_of(deprecation.field));
  draft.move(deprecation.successor, deprecation.field, *member, Action::converted);
  if (!rest.empty()) draft.set(deprecation.successor, std::move(rest));
}

void unfold(Draft& draft, const Deprecation& deprecation) {
  const Value& value = draft[deprecation.successor];
  const bool is_set = draft.slots[deprecation.successor].input ||
                      draft.slots[deprecation.successor].stated ||
                      draft.slots[deprecation.field].moved_to == deprecation.successor;
  switch (deprecation.step) {
    case StepKind::rename:
      // A choice that only the successor has is given up under the successor's name.
      if (is_set && (info(deprecation.field).choices.empty() ||
                     releases_with_choice(deprecation.successor, value.text()).empty() ||
                     !releases_with_choice(deprecation.field, value.text()).empty())) {
        draft.move(deprecation.successor, deprecation.field, value, Action::renamed);
      }
      return;
    case StepKind::member: return unfold_member(draft, deprecation);
    case StepKind::on_off:
      if (value.text() == deprecation.value)
        draft.move(deprecation.successor, deprecation.field, true, Action::converted);
      return;
    case StepKind::list_item:
      if (value.list() && std::ranges::count(*value.list(), Value(deprecation.value)) > 0) {
        List rest = *value.list();
        std::erase(rest, Value(deprecation.value));
        draft.move(deprecation.successor, deprecation.field, true, Action::converted);
        if (!rest.empty()) draft.set(deprecation.successor, std::move(rest));
      }
      return;
    case StepKind::hub_repository:
      if (const std::size_t slash = value.text().find('/'); value.truthy()) {
        if (slash != std::string_view::npos)
          draft.set(Field::push_to_hub_organization, value.text().substr(0, slash));
        draft.move(deprecation.successor, Field::push_to_hub_model_id, last_part(value.text(), '/'),
                   Action::converted);
      }
      return;
    default: return;
  }
}

void unfold_warmup(Draft& draft) {
  const Value& steps = draft[Field::warmup_steps];
  if (!steps.real() || *steps.real() < 0 || !(*steps.real() < kLargestExact)) return;
  if (*steps.real() > 0 && *steps.real() < 1) {
    draft.move(Field::warmup_steps, Field::warmup_ratio, steps, Action::converted);
  } else {
    draft.set(Field::warmup_steps, static_cast<std::int64_t>(*steps.real()));
  }
}

}  // namespace

void apply_steps(Draft& draft) {
  settle_warmup_steps(draft);
  const Release later = std::max(draft.source, draft.target);
  for (const Deprecation& deprecation : kDeprecations) {
    if (deprecation.step == StepKind::none || deprecation.step == StepKind::fsdp) continue;
    Slot& slot = draft.slots[deprecation.field];
    // Where both names still stand, the old one wins, so the other's value would be a spare key.
    if (deprecation.step == StepKind::rename && draft.is_snapshot() && draft.is_moving() &&
        !slot.stated && !has_taken_over(deprecation, later) && has(later, deprecation.successor)) {
      fold_rename(draft, deprecation);
    }
    if (!has_taken_over(deprecation, later) &&
        !(deprecation.applies.contains(later) && draft.slots[deprecation.successor].input))
      continue;
    if (draft.is_snapshot() && has_taken_over(deprecation, draft.source) && !slot.fixed) {
      // The constructor has done the folding, and the Trainer went by the successor.
      if (draft[deprecation.field] != *default_settings(draft.source)[deprecation.field])
        slot.action = Action::derived;
    } else if (draft.is_snapshot() || has_own_value(draft, deprecation.field)) {
      fold(draft, deprecation);
    }
    const bool stays =
        deprecation.step == StepKind::word && !behaves(draft.target, Behaviour::debug_is_words);
    if (!stays && !draft.keeps(name_of(deprecation.field))) draft.clear(deprecation.field);
  }
  if (!draft.needs_converting()) return;
  save_at_evaluations(draft);
  for (std::size_t index = kDeprecations.size(); index-- > 0;) {
    const Deprecation& deprecation = kDeprecations[index];
    if (deprecation.step == StepKind::warmup) {
      const bool was_ratio =
          draft.is_assumed() || behaves(draft.source, Behaviour::warmup_steps_take_a_ratio);
      if (was_ratio && !behaves(draft.target, Behaviour::warmup_steps_take_a_ratio))
        unfold_warmup(draft);
    } else if (draft.target < info(deprecation.successor).releases.first() &&
               (has(draft.target, deprecation.field) ||
                deprecation.field == Field::evaluation_strategy)) {
      unfold(draft, deprecation);
    }
  }
}

}  // namespace trainargs
