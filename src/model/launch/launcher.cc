#include "model/launch/launcher.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "catalog/classes.h"
#include "catalog/fsdp_keys.h"
#include "catalog/launch_tables.h"
#include "syntax/numbers.h"
#include "syntax/shell/launcher_flags.h"

namespace trainargs {
namespace {

Value value_of(const Flag& flag, const LauncherFlag& known) {
  if (flag.words.empty()) return Value(true).at(flag.name_span);
  const Word& word = flag.words.front();
  Span span = word.span;
  span.form = Form::block;  // no editor knows a launcher's flags
  if (!word.is_known() || is_filled_in_later(word.text))
    return Value(Unknown{Unknown::Kind::expansion, concat("--", flag.name)}).at(span);
  std::optional<Value> value;
  if (known.takes == LauncherFlag::Takes::integer) value = parse_integer(word.text);
  if (known.takes == LauncherFlag::Takes::number) value = parse_number(word.text);
  if (among({"true", "false"}, lower(word.text))) value = lower(word.text) == "true";
  return std::move(value).value_or(Value(word.text)).at(span);
}

Mapping& block_named(Mapping& root, std::string_view name) {
  if (name.empty()) return root;
  const Entry* present = find_entry(root, name);
  if (!present || !present->value.mapping()) set_member(root, name, Mapping());
  return *std::ranges::find(root, name, &Entry::key)->value.mapping();
}

void take_flag(AccelerateLaunch& launch, Entry given, std::string_view block, bool flags_win) {
  Mapping& entries = block_named(*launch.root.mapping(), block);
  // The launcher adds the prefix to a key of `fsdp_config` that lacks it.
  const auto present = std::ranges::find_if(entries, [&](const Entry& entry) {
    return without_prefix(entry.key) == without_prefix(given.key);
  });
  if (present == entries.end()) {
    entries.push_back(std::move(given));
  } else if (flags_win || block.empty() || present->key_span.source == given.key_span.source) {
    *present = std::move(given);
  } else if (!given.value.unknown() && given.value != present->value) {
    launch.idle_flags.push_back({std::move(given), present->value.span()});
  }
}

}  // namespace

bool is_too_new_fsdp_key(std::string_view key, const Stack& stack) {
  const ReleaseSet having = versions_with(kLaunchFlags, concat(kFsdpPrefix, without_prefix(key)));
  return !having.empty() && having.first() > stack.possible(Library::accelerate).last();
}

Value as_launcher_reads(Value root, const Stack& stack) {
  for (Entry& block : *root.mapping()) {
    if (block.key != "fsdp_config" || !block.value.mapping()) continue;
    std::erase_if(*block.value.mapping(),
                  [&](const Entry& entry) { return is_too_new_fsdp_key(entry.key, stack); });
  }
  return root;
}

std::string_view mode_of_flag(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kModes{
      {{"cpu", "NO"},
       {"multi_gpu", "MULTI_GPU"},
       {"tpu", "XLA"},
       {"use_deepspeed", "DEEPSPEED"},
       {"use_fsdp", "FSDP"},
       {"use_megatron_lm", "MEGATRON_LM"}}};
  for (const auto& [flag, mode] : kModes) {
    if (flag == name) return mode;
  }
  return {};
}

std::optional<AccelerateLaunch> accelerate_launch(const Config& config, const Stack& stack) {
  if (!config.command) return std::nullopt;
  const LauncherCall& call = config.command->launcher;
  const LinkedFile* file = config.linked(Link::launch_config);
  if (call.program != Launcher::accelerate && !file) return std::nullopt;
  AccelerateLaunch launch{file ? as_launcher_reads(file->root, stack) : Value(Mapping()),
                          call.hides_flags || (config.command->launch_config && !file)};
  const bool flags_win =
      kFlagsBeatConfigBlocks.contains(stack.possible(Library::accelerate).last());
  for (const Flag& flag : call.flags) {
    const LauncherFlag* known = find_launcher_flag(Launcher::accelerate, flag.name);
    if (!known || known->name == "config_file") continue;
    Entry given{std::string(known->name), value_of(flag, *known), flag.name_span};
    if (const std::string_view mode = mode_of_flag(known->name); !mode.empty())
      given = {"distributed_type", Value(mode).at(flag.name_span), flag.name_span};
    take_flag(launch, std::move(given), known->block, flags_win);
  }
  return launch;
}

}  // namespace trainargs
