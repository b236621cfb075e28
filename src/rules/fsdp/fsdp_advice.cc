#include "rules/fsdp/fsdp_advice.h"

#include "base/text.h"
#include "model/launch/fsdp_run.h"

namespace trainargs {

std::string what_would_work(FsdpKey key, const Value& value, Release release) {
  const std::string_view spelled = trainer_spelling(key, release);
  if (spelled.starts_with(kFsdpPrefix) && behaves(release, Behaviour::fsdp_strips_file_prefixes)) {
    return concat("this release reads it only as `", spelled,
                  "` in an inline mapping, never from a file");
  }
  if (!spelled.empty()) return concat("write `", spelled, "`");
  if (key == FsdpKey::cpu_offload) return "add the word \"offload\" to `fsdp`";
  if (key == FsdpKey::auto_wrap_policy) return "the word \"auto_wrap\" in `fsdp` turns wrapping on";
  if (key == FsdpKey::sharding_strategy || key == FsdpKey::reshard_after_forward) {
    if (behaves(release, Behaviour::fsdp_is_a_switch))
      return "`reshard_after_forward` chooses the strategy";
    const Value strategy = fsdp_meaning(FsdpKey::sharding_strategy, value).value_or("full_shard");
    return concat("a word in `fsdp`, such as \"", lower(strategy.text()),
                  "\", chooses the strategy");
  }
  std::vector<std::string> ways;
  if (!info(key).accelerate.empty()) {
    ways.push_back(concat("a launch config sets it with `fsdp_", info(key).accelerate, "`"));
  }
  if (const ReleaseSet readers = releases_reading(key); !readers.empty()) {
    ways.push_back(concat("the Trainer reads it in ", describe(readers)));
  }
  return ways.empty() ? "only axolotl reads it" : join(ways, "; ");
}

}  // namespace trainargs
