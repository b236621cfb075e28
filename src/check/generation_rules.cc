// GRPO and RLOO compare the completions of one prompt, so a batch must hold whole groups of them.
#include "catalog/launch_tables.h"
#include "check/launch_rules.h"
#include "run/processes.h"
#include "run/spelling.h"
#include "value/text.h"

namespace trainargs {
namespace {

constexpr std::int64_t kLargestCount = 1'000'000;  // so that no product overflows

/// A batch over all processes, and the field that it must be a multiple of.
struct Misfit {
  std::string_view key;
  std::string message;
  std::string help;
};

class Groups {
 public:
  Groups(const Subject& subject, std::int64_t processes) : subject_(subject), processes_(processes) {}

  /// Nothing if the version starts, or if that cannot be known.
  [[nodiscard]] std::optional<Misfit> misfit(Release version) const {
    const std::int64_t group = count("num_generations", version);
    const std::int64_t step = count(subject_[Field::per_device_train_batch_size]) * processes_;
    if (group == 0 || step == 0) return std::nullopt;
    const std::int64_t stated = count("generation_batch_size", version);
    if (stated % step != 0) {
      return Misfit{"generation_batch_size",
                    concat("`generation_batch_size` ", std::to_string(stated), " is no multiple of ",
                           describe(step, 1)), ""};
    }
    const std::int64_t steps = stated > 0 ? stated / step : steps_per_batch(version);
    if (step * steps % group != 0) return misfit_of("num_generations", group, step, steps, "");
    return kChecksEvaluationGroups.contains(version) ? evaluation_misfit(version, group) : std::nullopt;
  }

 private:
  /// 0 for anything but a count.
  static std::int64_t count(const Value& value) {
    return value.integer() && *value.integer() > 0 && *value.integer() < kLargestCount ? *value.integer() : 0;
  }

  [[nodiscard]] std::int64_t count(std::string_view name, Release version) const {
    const ClassField* row = row_of(subject_.recognized()->subclass.info(), name, version);
    if (!row) return 0;
    if (const Value* written = subject_.config().root.find(name)) return count(*written);
    return row->default_json.empty() ? 0 : count(parse_constant(row->default_json));
  }

  [[nodiscard]] std::int64_t steps_per_batch(Release version) const {
    if (!kGroupsSpanAccumulation.contains(version)) return 1;
    const std::int64_t stated = count("steps_per_generation", version);
    return stated > 0 ? stated : count(subject_[Field::gradient_accumulation_steps]);
  }

  [[nodiscard]] std::optional<Misfit> evaluation_misfit(Release version, std::int64_t group) const {
    const Value& strategy = subject_[Field::eval_strategy];
    if (!strategy.string() || strategy.text() == "no") return std::nullopt;
    const std::int64_t own = count("num_generations_eval", version);
    const std::int64_t step = count(subject_[Field::per_device_eval_batch_size]) * processes_;
    if (step % (own > 0 ? own : group) == 0) return std::nullopt;
    return misfit_of(own > 0 ? "num_generations_eval" : "num_generations", own > 0 ? own : group, step, 1, "in evaluation, ");
  }

  [[nodiscard]] std::string describe(std::int64_t step, std::int64_t steps) const {
    return concat("a batch of ", std::to_string(step * steps), " (", std::to_string(processes_),
                  processes_ == 1 ? " process" : " processes", " with ", std::to_string(step / processes_), " each",
                  steps > 1 ? concat(", over ", std::to_string(steps), " steps") : "", ")");
  }

  [[nodiscard]] Misfit misfit_of(std::string_view key, std::int64_t group, std::int64_t step,
                                 std::int64_t steps, std::string_view when) const {
    return {key, concat(when, describe(step, steps), " cannot hold groups of ", std::to_string(group)),
            concat("`", key, "` must divide ", std::to_string(step * steps),
                   "; change it, the batch size or the number of processes")};
  }

  const Subject& subject_;
  std::int64_t processes_;
};

bool has_unknown_setting(const Subject& subject) {
  for (const std::string_view name : {"generation_batch_size", "steps_per_generation", "num_generations_eval"}) {
    const Value* written = subject.config().root.find(name);
    if (written && is_unknown(*written)) return true;
  }
  return subject.config().is_partial;
}

}  // namespace

void check_generation_groups(const Subject& subject, Diagnostics& findings) {
  const Recognized* found = subject.recognized();
  if (!found || found->subclass.info().library != Library::trl ||
      !among({"GRPOConfig", "RLOOConfig"}, found->subclass.info().name) || has_unknown_setting(subject)) {
    return;
  }
  const Entry* group = find_entry(subject.config().entries(), "num_generations");
  const std::optional<ProcessCount> processes = launched_processes(subject.config());
  const ReleaseSet possible = subject.stack().possible(Library::trl);
  const ReleaseSet versions = possible & kGroupsAreChecked;
  if (!processes || versions.empty() || !(group || found->is_certain)) return;
  const Groups groups(subject, processes->count);
  const std::optional<Misfit> misfit = groups.misfit(versions.last());
  if (!misfit) return;
  bool all_refuse = true;
  for (const Release version : versions) all_refuse = all_refuse && groups.misfit(version);
  const Entry* blamed = find_entry(subject.config().entries(), misfit->key);
  findings
      .add(all_refuse ? Severity::error : Severity::warning, Rule::generation_groups, misfit->key,
           blamed ? blamed->value.span() : processes->span, misfit->message)
      .with_related(blamed ? processes->span : Span(), "the number of processes")
      .with_help(misfit->help);
}

}  // namespace trainargs
