#include "model/restore.h"

#include <algorithm>

#include "base/text.h"
#include "model/classes/subclass.h"
#include "model/machine.h"
#include "model/renames.h"
#include "project/configs/detect.h"
#include "project/configs/spelling.h"

namespace trainargs {
namespace {

/// Whether the release takes every field. A subclass may have brought back one that it lacks.
bool still_fits(const Config& config, const Origin& origin) {
  const bool is_subclass = !origin.class_name.empty() && !is_stock_class(origin.class_name);
  return is_subclass || std::ranges::all_of(config.entries(), [&](const Entry& entry) {
           const std::optional<Field> field = entry.key.field();
           return !field || among(kSharedNames, entry.key) ||
                  !(info(*field).releases & origin.target).empty();
         });
}

bool has_seq2seq_fields(const Config& config) {
  return config.class_name.ends_with("Seq2SeqTrainingArguments") ||
         std::ranges::any_of(config.entries(), [](const Entry& entry) {
           const std::optional<Field> field = entry.key.field();
           return field && info(*field).seq2seq_only;
         });
}

/// The file's keys, then those that only its class or its origin gives.
Mapping given_attributes(const Config& config) {
  const Origin& origin = *config.origin;
  Mapping given = config.entries();
  Mapping more = origin.left_out;
  more.insert(more.end(), origin.attached.begin(), origin.attached.end());
  const ClassInfo* known = find_class(origin.class_name);
  if (known && origin.target_libraries.has(known->library)) {
    const Mapping defaults = Subclass(*known, origin.target_libraries).defaults();
    more.insert(more.end(), defaults.begin(), defaults.end());
  }
  for (const Entry& entry : more) {
    if (!find_entry(given, entry.key)) given.push_back({entry.key, Value(entry.value).at({})});
  }
  return given;
}

}  // namespace

void adopt_origin(Config& config, Origin origin) {
  if (!config.root.mapping()) return;
  config.class_name = origin.class_name;
  config.is_snapshot = false;
  config.dialect = origin.target.empty() ? Dialect::plain : Dialect::arguments;
  if (!origin.target.empty() && still_fits(config, origin)) {
    config.attested = {origin.target, "its origin file"};
  }
  config.origin = std::move(origin);
}

void restore_snapshot(Config& config) {
  hide_host_name(config.root);
  if (!config.origin || !config.origin->of_snapshot || !config.attested) return;
  const Value* fsdp_config = config.root.find("fsdp_config");
  if (fsdp_config && fsdp_config->string()) return;  // someone has made it name a file
  const Release release = config.attested->releases.last();
  const Mapping given = given_attributes(config);
  const bool seq2seq = has_seq2seq_fields(config);

  ValuePool pool;
  Settings settings = default_settings(release);
  PerField<const Entry*> written;
  Mapping own;
  for (const Entry& entry : given) {
    const std::optional<Field> field = entry.key.field();
    if (field && has(release, *field)) {
      written[*field] = &entry;
      settings[*field] = pool.keep_or(canonical(*field, entry.value, release), &entry.value);
    } else {
      own.push_back(entry);
    }
  }
  fold_old_fields(settings, release, pool);
  derive(settings, release, config.origin->devices == 1);
  // A script or a subclass may have set these after the constructor had run.
  for (const Entry& entry : config.origin->left_out) {
    const std::optional<Field> field = entry.key.field();
    if (field && written[*field]) settings[*field] = &written[*field]->value;
  }

  Mapping attributes;
  for (const Field field : fields_of(release)) {
    if (info(field).seq2seq_only && !seq2seq) continue;
    attributes.push_back(
        {field, *settings[field], written[field] ? written[field]->key_span : Span()});
  }
  attributes.insert(attributes.end(), own.begin(), own.end());
  config.root = Value(std::move(attributes)).at(config.root.span());
  config.is_snapshot = true;
}

}  // namespace trainargs
