#include "rules/checkpoints/resuming.h"

#include <algorithm>

#include "base/json_text.h"
#include "base/text.h"
#include "model/trainer_ways.h"
#include "project/configs/detect.h"

namespace trainargs {
namespace {

struct Attempt {
  const Checkpoint& checkpoint;
  Release release;
  const Resumer& resumer;
  Findings& findings;

  /// The releases that may have saved it; empty if nothing tells.
  [[nodiscard]] ReleaseSet savers() const {
    return checkpoint.arguments ? source_releases(*checkpoint.arguments) : ReleaseSet();
  }
  [[nodiscard]] bool has_file(std::string_view name) const {
    return std::ranges::count(checkpoint.file_names, name) > 0;
  }
  Finding& add(const Prediction& what, Rule rule, std::string message) const {
    return findings.add(what.on(Library::transformers, ReleaseSet::of(release), resumer.possible)
                            .doubted(what.effect >= Effect::lost_setting ? resumer.doubt : ""),
                        rule, resumer.key, resumer.span, std::move(message));
  }
  void report(const Prediction& what, std::string_view file, std::string_view event,
              std::string help) const {
    add(what, Rule::cannot_resume, concat(file, ": Transformers ", name_of(release), " ", event))
        .with_help(std::move(help));
  }
};

void rng_state(const Attempt& attempt) {
  if (!attempt.checkpoint.rng_state) return;
  const auto& [name, imports, suspicions, fault] = *attempt.checkpoint.rng_state;
  for (const Diagnostic& found : suspicions.all())
    attempt.add({found.claim.effect}, found.rule, concat(name, ": ", found.message))
        .with_help(found.help);
  const std::string deletion =
      concat("delete `", name == "rng_state.pth" ? name : "rng_state_*.pth",
             "`, which costs only the state of the random numbers");
  const std::string_view torch = kResuming.restricting_torch;
  if (!fault.empty()) {
    attempt.report(kCrash, name, concat("cannot read it: ", fault), deletion);
  } else if (!kResuming.allow_numpy_in_rng_state.contains(attempt.release)) {
    attempt.report(kNote, name, concat("dies loading it under torch ", torch, " or later"),
                   concat("use an older torch, or ", deletion));
  } else if (std::ranges::count(imports, kResuming.old_numpy_import) > 0) {
    const ReleaseSet& restricting = kResuming.always_restrict_rng_state;
    const bool always = restricting.contains(attempt.release);
    // Whoever saved it with such a release has kept NumPy 1 so far, and may still have it.
    const bool is_sure = always && (attempt.savers() & restricting).empty();
    attempt.report(kCrash.doubted_if(!is_sure, "you may have older ones installed"), name,
                   concat("dies loading it under NumPy 2",
                          always ? "" : concat(" and torch ", torch, " or later"),
                          ", as a new install has: NumPy 1 wrote it, and its import `",
                          kResuming.old_numpy_import, "` is not allowed"),
                   concat("install \"numpy<2\" to resume, or ", deletion));
  }
}

void trainer_state(const Attempt& attempt) {
  constexpr std::string_view kFile = "trainer_state.json";
  const Value& state = attempt.checkpoint.state;
  std::vector<std::string_view> unknown;
  for (const Spelling& key : kResuming.state_keys) {
    if (state.find(key.text) && !key.releases.contains(attempt.release))
      unknown.push_back(key.text);
  }
  if (!unknown.empty()) {
    attempt.report(kCrash, kFile, "dies on keys of a later release",
                   concat("remove `", join(unknown, "`, `"), "` from the file"));
  }
  const Value* batch = state.find("train_batch_size");
  if (kResuming.need_batch_size_in_state.contains(attempt.release) &&
      (!batch || batch->is_null())) {
    const Value* saved = attempt.checkpoint.saved(Field::per_device_train_batch_size);
    const Value* gpus = saved ? attempt.checkpoint.arguments->root.find("_n_gpu") : nullptr;
    // Without a launcher, one process feeds all its GPUs from one batch.
    const bool is_plain = saved && saved->integer() && !(gpus && gpus->number() > 1);
    attempt.report(kCrash, kFile, "dies for want of `train_batch_size`",
                   concat("add `\"train_batch_size\": ", is_plain ? json_line(*saved) : "N",
                          "` to the file", is_plain ? "" : ", with the batch size of one process"));
  }
  if (kResuming.need_control_in_state.contains(attempt.release) &&
      !state.find_path("stateful_callbacks.TrainerControl")) {
    attempt.report(kCrash, kFile,
                   "dies at its next save, for want of the state of `TrainerControl`",
                   R"(add `"stateful_callbacks": {"TrainerControl": {}}` to the file)");
  }
}

void weights_format(const Attempt& attempt) {
  constexpr std::string_view kFile = "model.safetensors";
  if (!attempt.checkpoint.has_file_like(kFile) || attempt.checkpoint.has_file_like("pytorch_model"))
    return;
  if (!kResuming.read_safetensors.contains(attempt.release)) {
    attempt.report(kCrash, kFile, "does not resume from this format",
                   "save the weights beside it as pytorch_model.bin");
  } else if (!kResuming.read_safetensors_by_default.contains(attempt.release)) {
    attempt.report(kNote, kFile, "reads it only with `save_safetensors`", "set that to true");
  }
}

/// The saved state is a list for each group, so it fits only the groups that it was saved from.
void optimizer_groups(const Attempt& attempt) {
  constexpr std::string_view kFile = "optimizer.pt";
  // An adapter trains no norms.
  if (attempt.savers().empty() || !attempt.has_file(kFile) ||
      attempt.checkpoint.has_file_like("adapter_")) {
    return;
  }
  const Release saver = closest(attempt.savers(), attempt.release);
  const std::vector<std::size_t> families =
      families_of(attempt.checkpoint.architecture, saver, attempt.release);
  for (const TrainerChange& change : kTrainerChanges) {
    if (!change.regroups_optimizer) continue;
    const std::vector<Shift> found =
        shifts(change, {saver, default_settings(saver)},
               {attempt.release, default_settings(attempt.release)}, families);
    if (found.empty()) continue;
    attempt.report(kCrash.doubted_if(families.size() != 1, "your model may be of another kind"),
                   kFile,
                   concat("dies on it for models like ", describe_families(found[0].families),
                          ", as it lays out the optimizer differently from ", name_of(saver), " (",
                          change.name, ")"),
                   concat("finish the run on ", name_of(saver), ", or delete `", kFile,
                          "`, which starts the optimizer and the schedule afresh"));
    return;
  }
}

void missing_files(const Attempt& attempt) {
  const Checkpoint& checkpoint = attempt.checkpoint;
  if (checkpoint.has_file_like("global_step")) return;  // DeepSpeed keeps all in its own folder
  const auto has_any = [&](std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(
        starts, [&](std::string_view start) { return checkpoint.has_file_like(start); });
  };
  // Only advice: this may be a partial copy, or the layout of a Trainer of someone's own.
  if (!has_any({"model", "pytorch_model", "adapter_model"})) {
    attempt.report(kAdvice, "model.safetensors", "finds no weights here to resume from",
                   "copy the whole checkpoint");
  } else if (!has_any({"optimizer", "rank"}) || !attempt.has_file("scheduler.pt")) {
    attempt.report(
        kAdvice, "optimizer.pt",
        "starts the optimizer and the schedule afresh without this file and scheduler.pt",
        "a run with `save_only_model` saves neither");
  }
}

/// The state's default stands in for an interval that an old checkpoint does not record.
void unrecorded_intervals(const Attempt& attempt) {
  if (!kResuming.take_intervals_from_state.contains(attempt.release)) return;
  const Value& fallback = *default_settings(attempt.release)[Field::save_steps];
  std::vector<std::string> members;
  for (const Field field : {Field::logging_steps, Field::eval_steps, Field::save_steps}) {
    const Value* saved = attempt.checkpoint.saved(field);
    if (saved && saved->number() >= 1 && *saved != fallback &&
        !attempt.checkpoint.state.find(name_of(field))) {
      members.push_back(concat("\"", name_of(field), "\": ", json_line(*saved)));
    }
  }
  if (members.empty()) return;
  attempt
      .add(kAdvice, Rule::resume_mismatch,
           concat("trainer_state.json: Transformers ", name_of(attempt.release),
                  " will log, evaluate and save every ", json_line(fallback),
                  " steps, as the file records no intervals"))
      .with_help(concat("add `", join(members, ", "), "` to the file"));
}

}  // namespace

bool Checkpoint::has_file_like(std::string_view start) const {
  return std::ranges::any_of(file_names,
                             [&](const std::string& name) { return name.starts_with(start); });
}

bool Checkpoint::is_made_for_resuming() const {
  return has_file_like("rng_state") || has_file_like("optimizer") || has_file_like("scheduler.pt");
}

const Value* Checkpoint::saved(Field field) const {
  return arguments ? arguments->root.find(name_of(field)) : nullptr;
}

void check_obstacles(const Checkpoint& checkpoint, const Resumer& resumer, Findings& findings) {
  for (const auto rule :
       {rng_state, trainer_state, weights_format, optimizer_groups, unrecorded_intervals}) {
    rule({checkpoint, resumer.possible.last(), resumer, findings});
  }
}

void check_resumable(const Checkpoint& checkpoint, const Resumer& resumer, Findings& findings) {
  const Release release = resumer.possible.last();
  Findings found;
  check_obstacles(checkpoint, resumer, found);
  missing_files({checkpoint, release, resumer, found});
  const bool is_in_doubt = std::ranges::any_of(found.all(), [](const Finding& finding) {
    return finding.rule != Rule::resume_mismatch && finding.prediction.effect != Effect::note;
  });
  if (!is_in_doubt) {
    findings.add(kNote, Rule::can_resume, {}, {},
                 concat("Transformers ", name_of(release), " resumes from this checkpoint",
                        kResuming.refuse_old_torch.contains(release)
                            ? concat(", given torch ", kResuming.restricting_torch, " or later")
                            : ""));
  }
  findings.add_new(found);
}

}  // namespace trainargs
