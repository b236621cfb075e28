#include "migrate/values/attached.h"

#include <algorithm>

#include "base/json_text.h"
#include "base/text.h"

namespace trainargs {
namespace {

/// A dataclass sets all its fields before `__post_init__` looks at the machine, and a pickle keeps
/// the order in which attributes were set.
bool was_set_after_the_fields(const Config& config, const Entry& entry) {
  if (config.syntax != Syntax::pickle) return false;
  const Entry* state = find_entry(config.entries(), "distributed_state");
  return state && state < &entry;
}

bool has_text(const Value& value) {
  if (value.list()) return std::ranges::any_of(*value.list(), has_text);
  if (value.mapping()) return std::ranges::any_of(*value.mapping(), has_text, &Entry::value);
  return value.string() != nullptr;
}

/// The text of a tracker's log may name the host, and the log stays where it is anyway.
void leave_in_log(Draft& draft, const Entry& entry, const Value& value) {
  draft.record({{}, entry.key, Action::unsupported, &entry.value});
  if (!has_text(value)) draft.result.origin.left_out.push_back({entry.key, value});
  if (draft.findings.mentions(Rule::unsupported_value, {})) return;
  draft.findings
      .warning(Rule::unsupported_value, {}, {},
               "the log also holds settings of the model, the script or a subclass, which are "
               "left out")
      .with_help("`--keep KEY` writes one anyway");
}

bool is_argument_of_target(const Draft& draft, const Entry& entry) {
  const std::optional<Field> field = entry.key.field();
  if (field) return has(draft.target, *field) && (draft.seq2seq || !info(*field).seq2seq_only);
  return draft.target_class && draft.target_class->declares(entry.key);
}

}  // namespace

bool may_be_newer_than_catalog(const Draft& draft) {
  return draft.result.source_releases.contains(kLatest) && !draft.options.from.release();
}

bool is_attached(const Draft& draft, const Entry& entry) {
  const Config& config = draft.config;
  if (!draft.is_snapshot()) return false;
  if (config.origin && find_entry(config.origin->attached, entry.key)) return true;
  const bool is_private = entry.key.starts_with('_');
  if (draft.unknown_class) return is_private;
  if (config.is_tracker_log) return true;
  if (config.own_class) return !find_entry(config.own_class->defaults, entry.key);
  if (draft.subclass && draft.subclass->declares(entry.key)) return false;
  // What is left may be a field of a version after the last that we know.
  if (!draft.subclass) {
    return !may_be_newer_than_catalog(draft) || entry.key.field() || is_private ||
           was_set_after_the_fields(config, entry);
  }
  // A class that stands on another library's has a constructor of its own, not a dataclass's.
  const bool is_dataclass = draft.subclass->layers().size() == 1;
  return !draft.subclass->includes_newest() || !draft.subclass->rows(entry.key).empty() ||
         is_private || (is_dataclass && was_set_after_the_fields(config, entry));
}

void attach(Draft& draft, const Entry& entry, const Value& value) {
  if (draft.config.is_tracker_log) return leave_in_log(draft, entry, value);
  const std::string subject = concat("`", entry.key, "` (", brief(value), ")");
  if (is_argument_of_target(draft, entry)) {
    draft.record({{}, entry.key, Action::unsupported, &entry.value});
    draft.findings
        .warning(Rule::unsupported_value, entry.key, entry.key_span,
                 concat(subject,
                        " is left out: a script attached it, and the target has an "
                        "argument of that name"))
        .with_help(concat("`--set ", entry.key, "=VALUE` sets that argument"));
    return;
  }
  draft.record({{}, entry.key, Action::attached, &entry.value, &value});
  draft.result.origin.attached.push_back({entry.key, value});
  draft.findings
      .warning(Rule::unsupported_value, entry.key, entry.key_span,
               concat("a script attached ", subject,
                      ", which the class does not take: only the origin file can keep it"))
      .with_help(concat("`trainargs.load` sets it again; `--keep ", entry.key,
                        "` writes it among the arguments"));
}

}  // namespace trainargs
