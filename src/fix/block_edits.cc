#include "fix/block_edits.h"

#include <algorithm>

#include "base/json_text.h"
#include "base/text.h"
#include "model/launch/fsdp_run.h"

namespace trainargs {
namespace {

bool mean_the_same(const Entry& one, const Entry& other) {
  const std::optional<FsdpKey> key = find_fsdp_key(one.key);
  const std::optional<Value> meaning = key ? fsdp_meaning(*key, one.value) : std::nullopt;
  return one.value == other.value || (meaning && meaning == fsdp_meaning(*key, other.value));
}

}  // namespace

const Entry* find_fsdp_entry(const Mapping& block, std::string_view name) {
  const auto found = std::ranges::find_if(
      block, [&](const Entry& entry) { return without_prefix(entry.key) == without_prefix(name); });
  return found == block.end() ? nullptr : &*found;
}

BlockEdits edits_between(const Value& block, const Mapping& after, Syntax syntax) {
  const Mapping& before = *block.mapping();
  std::vector<Edit> edits;
  std::vector<std::string> written;
  std::vector<std::string> removed;
  Mapping added;
  for (const Entry& entry : after) {
    const Entry* old = find_fsdp_entry(before, entry.key);
    if (old && mean_the_same(*old, entry)) continue;
    written.push_back(concat(entry.key, "=", json_line(entry.value)));
    if (old) edits.push_back(replace_value(old->value, entry.value));
    if (!old) added.push_back(entry);
  }
  const Entry* last_kept = nullptr;
  for (const Entry& entry : before) {
    if (find_fsdp_entry(after, entry.key)) {
      last_kept = &entry;
      continue;
    }
    removed.emplace_back(entry.key);
    // New keys need one to follow, and between brackets the last one's comma goes with it.
    const bool is_reused =
        !added.empty() && &entry == &before.back() && (!last_kept || syntax != Syntax::yaml);
    if (!is_reused) {
      edits.push_back(remove_entry(entry));
      continue;
    }
    edits.push_back(rename_key(entry, added.front().key));
    edits.push_back(replace_value(entry.value, added.front().value));
    added.erase(added.begin());
    last_kept = &entry;
  }
  if (!added.empty())
    edits.push_back(last_kept ? add_entries_after(*last_kept, std::move(added))
                              : replace_value(block, after));
  return {std::move(edits), concat(written.empty() ? "" : "write ", join(written, ", "),
                                   written.empty() || removed.empty() ? "" : "; ",
                                   removed.empty() ? "" : "remove ", join(removed, ", "))};
}

}  // namespace trainargs
