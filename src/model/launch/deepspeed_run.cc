#include "model/launch/deepspeed_run.h"

#include "base/text.h"
#include "catalog/deepspeed.h"
#include "syntax/numbers.h"

namespace trainargs {
namespace {

using Giver = DeepSpeedRun::Giver;

/// Without a file, the launcher's settings are the config. With one, they fill its "auto".
void fill_from_launcher(const DeepSpeedLaunch& launch, DeepSpeedRun& run) {
  for (const auto& [name, path] : kDeepSpeedLauncherKeys) {
    const Value* setting = launch.setting(name);
    if (!setting) continue;
    // It passes them on as text, so "2" is 2. Any other word but "auto" is not for comparing.
    std::optional<Value> value = setting->string() ? parse_number(setting->text()) : *setting;
    if (!value && name != path) value = lower(setting->text());
    if (value && (run.giver == Giver::launcher_keys || is_auto(run.find(path))))
      set_path(run.root, path, std::move(*value).at(setting->span()));
  }
}

}  // namespace

std::optional<DeepSpeedLaunch> DeepSpeedLaunch::of(const Config& config) {
  return of(config.dialect == Dialect::accelerate ? AccelerateLaunch{config.root}
                                                  : accelerate_launch(config));
}

std::optional<DeepSpeedLaunch> DeepSpeedLaunch::of(const std::optional<AccelerateLaunch>& launch) {
  if (!launch || !launch->is_in_mode("DEEPSPEED")) return std::nullopt;
  return DeepSpeedLaunch(*launch);
}

const Value* DeepSpeedLaunch::setting(std::string_view name) const {
  const Value* block = launch_.root.find("deepspeed_config");
  const Value* value = block ? block->find(name) : nullptr;
  if (!value) value = launch_.root.find(name);
  return value && !value->is_null() ? value : nullptr;
}

const Value* DeepSpeedRun::find(std::string_view path) const {
  const Value* value = root.find_path(path);
  return value && !value->is_null() ? value : nullptr;
}

std::optional<DeepSpeedRun> deepspeed_run(const Reading& reading,
                                          const std::optional<DeepSpeedLaunch>& launch) {
  const Config& config = reading.config();
  if (reading.is_on(Field::deepspeed)) {
    const LinkedFile* file = config.linked(Link::deepspeed_config);
    const Value& root = file ? file->root : reading[Field::deepspeed];
    if (!root.mapping() || (file && file->syntax != Syntax::json)) return std::nullopt;
    return DeepSpeedRun{Giver::arguments, root, reading.span(Field::deepspeed)};
  }
  if (!config.command || !launch || launch->is_partial() || !reading.knows(Field::deepspeed))
    return std::nullopt;
  const std::optional<Word>& named = config.command->launch_config;
  DeepSpeedRun run{Giver::launcher_keys, Mapping(), named ? named->span : config.command->span};
  if (const Value* name = launch->setting("deepspeed_config_file")) {
    if (name->span().source == 0) run.named_at = name->span();
    const LinkedFile* file = config.linked(Link::launcher_deepspeed_config);
    if (!file || file->syntax != Syntax::json) return std::nullopt;
    run.giver = Giver::launcher_file;
    run.root = file->root;
  }
  fill_from_launcher(*launch, run);
  return run;
}

void inline_deepspeed_file(Config& config) {
  if (config.dialect == Dialect::deepspeed) {
    config.root = Mapping{{"deepspeed", std::move(config.root)}};
    config.dialect = Dialect::arguments;
  } else if (const LinkedFile* file = config.linked(Link::deepspeed_config)) {
    set_member(*config.root.mapping(), "deepspeed", file->root);
  }
}

std::optional<double> zero_stage(const Value& root) {
  const Value* block = root.find("zero_optimization");
  if (!block || !block->mapping()) return std::nullopt;
  const Value* stage = block->find("stage");
  return stage ? stage->number() : 0;
}

std::optional<double> deepspeed_number(const Value* value) {
  if (!value) return std::nullopt;
  return value->string() && value->span().form == Form::plain ? parse_float(value->text())
                                                              : value->number();
}

}  // namespace trainargs
