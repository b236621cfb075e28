#include "project/configs/tracker_log.h"

#include <algorithm>

#include "base/text.h"

namespace trainargs {
namespace {

bool is_wrapped(const Entry& entry) {
  return entry.value.find("value") &&
         std::ranges::all_of(*entry.value.mapping(), [](const Entry& member) {
           return among({"desc", "value"}, member.key);
         });
}

std::optional<Release> named_release(const Value& root) {
  for (const std::string_view path :
       {"_wandb.value.huggingface_version", "transformers_version.value"}) {
    const Value* version = root.find_path(path);
    if (const std::optional<NamedRelease> named = parse_release(version ? version->text() : ""))
      return named->release;
  }
  return std::nullopt;
}

}  // namespace

void unwrap_tracker_log(Config& config) {
  const auto is_bookkeeping = [](const Entry& entry) {
    return among({"wandb_version", "_wandb"}, entry.key);
  };
  const Mapping& entries = config.entries();
  if (entries.empty() || !std::ranges::all_of(entries, [&](const Entry& entry) {
        return is_wrapped(entry) || is_bookkeeping(entry);
      })) {
    return;
  }
  if (const std::optional<Release> release = named_release(config.root)) {
    config.attested = {ReleaseSet::of(*release), "the version in the log"};
  }
  Mapping flat;
  for (const Entry& entry : entries) {
    if (!is_bookkeeping(entry))
      flat.push_back({entry.key, *entry.value.find("value"), entry.key_span});
  }
  config.root = Value(std::move(flat)).at(config.root.span());
  config.is_tracker_log = true;
}

}  // namespace trainargs
