#include "compare/unknowns.h"

#include <algorithm>

#include "model/machine.h"
#include "project/configs/spelling.h"
#include "secrets/secret_scan.h"

namespace trainargs {
namespace {

void add_unknowns(std::string_view parent, const Entry& entry, bool is_written, Mapping& out) {
  const Value& value = entry.value;
  if (value.is_plain() || is_only_secret(entry.key, value)) return;
  if (value.mapping()) {
    const std::string key = dotted(parent, entry.key);
    for (const Entry& member : *value.mapping()) add_unknowns(key, member, is_written, out);
  } else if (holds_unknown(value)) {
    out.push_back({dotted(parent, entry.key), value});
  } else if (is_written && is_unknown(value)) {
    out.push_back({dotted(parent, entry.key), Unknown{Unknown::Kind::expansion, *value.string()}});
  }
}

}  // namespace

bool is_only_secret(std::string_view key, const Value& value) {
  if (const List* list = value.list()) {
    return !list->empty() &&
           std::ranges::all_of(*list, [&](const Value& item) { return is_only_secret(key, item); });
  }
  const bool is_withheld = value.unknown() && value.unknown()->kind != Unknown::Kind::object;
  return is_withheld && is_secret_key(key);
}

Mapping unknown_settings(const Config& config) {
  const bool is_written = !config.is_snapshot && config.dialect != Dialect::plain;
  Mapping unknowns;
  for (const Entry& entry : config.entries()) {
    if (!entry.value.is_plain() && !is_machine_state(entry.key, config))
      add_unknowns({}, entry, is_written, unknowns);
  }
  if (const LinkedFile* file = config.linked(Link::fsdp_config)) {
    for (const Entry& entry : *file->root.mapping())
      add_unknowns("fsdp_config", entry, is_written, unknowns);
  }
  return unknowns;
}

}  // namespace trainargs
