// Finds the DeepSpeed config of a run, a launch config or a file, and has the rules judge it.
#include "check/deepspeed_rules.h"

#include <algorithm>

#include "check/rules.h"
#include "value/text.h"

namespace trainargs {
namespace {

constexpr std::string_view kParent = "deepspeed";

void check_whole_config(const DeepSpeedBlock& block, Diagnostics& findings) {
  check_deepspeed_keys(block, findings);
  check_deepspeed_blocks(block, findings);
}

/// DeepSpeed itself takes "auto" for a default, so only a file that shows its reader is judged.
void check_alone(const Value& root, std::string_view parent, const Judging& judging,
                 Diagnostics& findings) {
  const DeepSpeedBlock block{root, parent, DeepSpeedVersions(judging.stack), false};
  check_whole_config(block, findings);
  if (is_auto(root.find("train_micro_batch_size_per_gpu")))
    check_unfilled_values(block, judging.release, findings);
}

void refuse_beside(const Entry& entry, std::string_view parent, const Span& file, Severity severity,
                   Diagnostics& findings) {
  // The finding stands in the file that is checked, if either place does.
  const bool is_at_key = entry.key_span.source == 0 || file.source != 0;
  findings
      .add(severity, Rule::invalid_launch_config, dotted(parent, entry.key),
           is_at_key ? entry.key_span : file,
           concat("Accelerate refuses `", entry.key,
                  "` in a launch config when a DeepSpeed config is given too"))
      .with_related(is_at_key ? file : entry.key_span,
                    is_at_key ? "the DeepSpeed config" : "the launch config's key")
      .with_help("remove it from the launch config, and set it in the DeepSpeed config");
}

/// Accelerate refuses them beside any DeepSpeed config, that of the Trainer's `deepspeed` too. As
/// flags of the launcher they pass.
void keys_beside_file(const Config& config, const DeepSpeedLaunch& launch, const Span& file,
                      const Stack& stack, Diagnostics& findings) {
  const LinkedFile* linked = config.linked(Link::launch_config);
  const ReleaseSet versions = stack.possible(Library::accelerate);
  const ReleaseSet refusing = versions_that(DeepSpeedBehaviour::refuses_keys_beside_file);
  if ((config.command && !linked) || (versions & refusing).empty()) return;
  const Value& root = linked ? linked->root : config.root;
  const bool is_sure = !stack.has(Library::accelerate) || (versions - refusing).empty();
  const Severity severity = is_sure ? Severity::error : Severity::warning;
  if (const Value* block = root.find("deepspeed_config"); block && block->mapping()) {
    for (const Entry& entry : *block->mapping()) {
      if (std::ranges::count(kDeepSpeedLauncherKeys, entry.key, &FieldPair::field) > 0)
        refuse_beside(entry, "deepspeed_config", file, severity, findings);
    }
  }
  // A `--mixed_precision` flag hides this key, and a launch config alone may yet get one.
  const Entry* precision = find_entry(*root.mapping(), "mixed_precision");
  const Value* winner = launch.setting("mixed_precision");
  if (!precision || !winner || winner->span().source != precision->key_span.source) return;
  const bool may_get_flag = !config.command || launch.is_partial();
  refuse_beside(*precision, "", file, may_get_flag ? Severity::warning : severity, findings);
}

/// The project uses TRL, or the command takes a recipe as TRL's parser does.
bool may_be_for_trl(const Config& command, const Stack& stack) {
  return stack.names(Library::trl) ||
         std::ranges::any_of(command.entries(),
                             [](const Entry& entry) { return entry.key_span.source != 0; });
}

void needs_zero(const DeepSpeedSubject& s) {
  if (s.run.giver == DeepSpeedRun::Giver::launcher_keys || s.run.root.find("zero_optimization") ||
      !s.behaves(DeepSpeedBehaviour::goes_through_accelerate)) {
    return;
  }
  s.report(Severity::error, Rule::deepspeed_mismatch, "", s.run.root.span(), std::nullopt,
           concat("Transformers ", s.arguments.release_name(),
                  " refuses a DeepSpeed config without `zero_optimization`"))
      .with_help(R"(to shard nothing, add "zero_optimization": {"stage": 0})");
}

}  // namespace

DeepSpeedVersions::DeepSpeedVersions(const Stack& stack)
    : are_stated(stack.has(Library::deepspeed) &&
                 stack[Library::deepspeed] != all_versions(Library::deepspeed)),
      possible(Stack(stack)
                   .set(Library::deepspeed, are_stated ? stack[Library::deepspeed] : ReleaseSet())
                   .filled_from(Stack::of(kLatest))
                   .possible(Library::deepspeed)),
      expected(are_stated ? possible : ReleaseSet::of(possible.last())) {}

std::optional<Severity> DeepSpeedVersions::severity(ReleaseSet refusing) const {
  if ((expected & refusing).empty()) return std::nullopt;
  return (possible - refusing).empty() ? Severity::error : Severity::warning;
}

const Value* DeepSpeedSubject::known(Field field) const {
  const Recognized* recognized = arguments.recognized();
  const bool has_other_default = !arguments.written(field) && recognized &&
                                 recognized->subclass.may_set_default(name_of(field));
  return arguments.knows(field) && !has_other_default ? &arguments[field] : nullptr;
}

const Value* DeepSpeedSubject::given(Field field) const {
  return arguments.written(field) ? known(field) : nullptr;
}

bool DeepSpeedSubject::is_doubtful(Field field) const {
  if (arguments.written(field)) return false;
  const Config& config = arguments.config();
  const Recognized* recognized = arguments.recognized();
  if (recognized && info(recognized->subclass.info().library).is_framework) return false;
  // A recipe's script often takes flags too. A config inside the recipe is meant for it as it is.
  if (!config.command) return !config.code && run.root.span().source != 0;
  return config.class_name.empty() && may_be_for_trl(config, arguments.stack()) &&
         std::ranges::any_of(info(Library::trl).classes, [&](const ClassInfo& known) {
           return Subclass(known, arguments.stack()).may_set_default(name_of(field));
         });
}

Diagnostic& DeepSpeedSubject::report(Severity severity, Rule rule, std::string_view path,
                                     const Span& place, std::optional<Field> field,
                                     std::string message) const {
  const Span argument = field ? arguments.span(*field) : Span();
  const std::string key = path.empty() ? std::string(kParent) : dotted(kParent, path);
  if (place.known && place.source == 0) {
    return findings_.add(severity, rule, key, place, std::move(message))
        .with_related(argument, "the Trainer's argument");
  }
  // Many runs share one DeepSpeed file, so the finding stands with the run.
  return findings_
      .add(severity, rule, key, argument.known ? argument : run.named_at, std::move(message))
      .with_related(place, "DeepSpeed's side");
}

void check_deepspeed(const Subject& subject, Diagnostics& findings) {
  const Config& config = subject.config();
  const std::optional<DeepSpeedLaunch> launch = DeepSpeedLaunch::of(config, subject.stack());
  if (launch &&
      versions_that(DeepSpeedBehaviour::goes_through_accelerate).contains(subject.release())) {
    const Entry* own =
        subject.is_on(Field::deepspeed) ? subject.written(Field::deepspeed) : nullptr;
    const Value* file = own ? &own->value : launch->setting("deepspeed_config_file");
    if (file) keys_beside_file(config, *launch, file->span(), subject.stack(), findings);
  }
  const std::optional<DeepSpeedRun> run = deepspeed_run(subject, launch);
  if (!run) return;
  const DeepSpeedBlock block{run->root, kParent, DeepSpeedVersions(subject.stack()), true};
  const DeepSpeedSubject both(subject, *run, launch ? &*launch : nullptr, findings);
  if (run->giver != DeepSpeedRun::Giver::launcher_keys) check_whole_config(block, findings);
  if (both.behaves(DeepSpeedBehaviour::goes_through_accelerate))
    check_unfilled_values(block, subject.release(), findings);
  needs_zero(both);
  check_deepspeed_matches(both);
  check_deepspeed_overrides(both);
}

void check_deepspeed_without_arguments(const Config& config, const Judging& judging,
                                       Diagnostics& findings) {
  if (config.dialect == Dialect::deepspeed) return check_alone(config.root, "", judging, findings);
  const std::optional<DeepSpeedLaunch> launch = DeepSpeedLaunch::of(config);
  if (const Value* name = launch ? launch->setting("deepspeed_config_file") : nullptr)
    keys_beside_file(config, *launch, name->span(), judging.stack, findings);
  if (const LinkedFile* file = config.linked(Link::launcher_deepspeed_config))
    check_alone(file->root, kParent, judging, findings);
}

}  // namespace trainargs
