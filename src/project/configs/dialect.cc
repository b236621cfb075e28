#include "project/configs/dialect.h"

#include <algorithm>

#include "base/text.h"
#include "catalog/deepspeed.h"
#include "catalog/fields.h"
#include "catalog/fsdp_keys.h"

namespace trainargs {
namespace {

/// Words such as "version" and "xla" stand in many files that have nothing to do with FSDP.
bool is_telling_fsdp_key(std::string_view name) {
  return find_fsdp_key(name) && !among({"version", "cpu_offload", "offload_params"}, name);
}

/// `activation_checkpointing` is an argument too, and beside another argument it is meant as one.
bool is_meant_as_argument(std::string_view key, const Mapping& entries) {
  return key == name_of(Field::activation_checkpointing) &&
         std::ranges::any_of(entries, [](const Entry& entry) {
           return entry.key.field() && !find_fsdp_key(entry.key);
         });
}

bool is_flat_fsdp_config(const Mapping& entries) {
  std::size_t known = 0;
  bool telling = false;
  for (const Entry& entry : entries) {
    if (entry.key.starts_with('_')) continue;  // JSON's stand-in for a comment
    if (find_fsdp_key(entry.key)) ++known;
    telling =
        telling || (is_telling_fsdp_key(entry.key) && !is_meant_as_argument(entry.key, entries));
  }
  const auto comments = static_cast<std::size_t>(std::ranges::count_if(
      entries, [](const Entry& entry) { return entry.key.starts_with('_'); }));
  const std::size_t keys = entries.size() - comments;
  return telling ? known * 2 >= keys : known == keys && keys > 1;
}

bool is_deepspeed_mark(std::string_view key) {
  return key == "zero_optimization" || key == "train_micro_batch_size_per_gpu";
}

/// DeepSpeed shares gradient_accumulation_steps, fp16 and bf16 with the Trainer.
bool has_deepspeed_keys(const Value& root) {
  return std::ranges::any_of(*root.mapping(), is_deepspeed_mark, &Entry::key) ||
         root.find_path("fp16.enabled") || root.find_path("bf16.enabled");
}

/// Some frameworks keep DeepSpeed's keys among many of their own, or in YAML that they convert.
bool is_deepspeed_config(const Config& config) {
  if (config.syntax != Syntax::json || !has_deepspeed_keys(config.root)) return false;
  const auto known =
      static_cast<std::size_t>(std::ranges::count_if(config.entries(), [](const Entry& entry) {
        return find_deepspeed_key(entry.key) != nullptr;
      }));
  return known * 2 >= config.entries().size();
}

bool is_launch_config(const Value& root) {
  // One that has lost both of its marks must still not have its prefixes stripped.
  return root.find("distributed_type") || root.find("compute_environment") ||
         (root.find("fsdp_config") && root.find("num_machines") && root.find("machine_rank"));
}

/// A tokenizer's vocabulary has words such as "seed" and "debug" among its tokens.
bool is_table_of_indices(const Mapping& entries, std::size_t fields) {
  return fields * 2 <= entries.size() &&
         std::ranges::all_of(entries, [](const Entry& entry) { return entry.value.integer(); });
}

/// Hydra builds an object of some other library from such a block.
bool builds_an_object(const Value* block) { return block && block->find("_target_"); }

/// Where nothing else speaks for the Trainer, one key that it does not know is too many.
bool is_trainers_fsdp_block(const Value& block, bool is_only_sign) {
  if (!block.mapping()) return true;
  if (is_only_sign) {
    return std::ranges::all_of(*block.mapping(), [](const Entry& entry) {
      return find_fsdp_key(entry.key) || entry.key.starts_with("fsdp_");
    });
  }
  const auto known = static_cast<std::size_t>(std::ranges::count_if(
      *block.mapping(), [](const Entry& entry) { return find_fsdp_key(entry.key).has_value(); }));
  return known * 2 >= block.mapping()->size();
}

/// A hand-written loop has a `warmup_ratio` and a `seed` too, but its own word for the batch size
/// or the learning rate, and none of the names that only the Trainer uses.
bool is_for_own_loop(const Mapping& entries) {
  return only_shares_names(entries) && std::ranges::any_of(entries, [](const Entry& entry) {
           return among({"lr", "batch_size", "train_batch_size", "micro_batch_size"}, entry.key);
         });
}

/// A label or the name of a type. A template's `$LR` or `NUM_GPUS` is not.
bool is_prose(std::string_view text) {
  if (text.empty() || word_as_boolean(text) || among({"auto", "none", "null"}, lower(text)))
    return false;
  const bool is_beyond_ascii = static_cast<unsigned char>(text[0]) >= 0x80;
  return is_beyond_ascii || (is_letter(text[0]) && upper(text) != text);
}

bool is_arguments(const Value& root, Reach reach) {
  const Value* fsdp = root.find("fsdp");
  if ((fsdp && fsdp->mapping()) || has_deepspeed_keys(root)) return false;
  const Mapping& entries = *root.mapping();
  std::size_t fields = 0;
  bool telling = false;
  for (const Entry& entry : entries) {
    if (!is_field_with_value(entry)) continue;
    ++fields;
    telling = telling || !is_common_word(entry.key);
  }
  // Three of the fields are FSDP keys too.
  if (fields > 0 && fields == entries.size() && reach == Reach::named)
    return fields >= kFieldsOfARecipe || root.find("fsdp") || !is_flat_fsdp_config(entries);
  if (reach == Reach::discovered && describes_fields(entries)) return false;
  if (const Value* block = root.find("fsdp_config")) {
    const bool shares_names = only_shares_names(entries);
    return (fields > 1 && !shares_names) ||
           is_trainers_fsdp_block(*block, shares_names && reach == Reach::discovered);
  }
  if (reach == Reach::discovered && is_for_own_loop(entries)) return false;
  return fields >= kFieldsOfARecipe && telling && !is_table_of_indices(entries, fields);
}

}  // namespace

bool is_field_with_value(const Entry& entry) {
  const std::optional<Field> field = entry.key.field();
  return field && (!entry.value.mapping() || (era_of(*field, kLatest).types & kObjectType) != 0);
}

bool describes_fields(const Mapping& entries) {
  constexpr Types kOtherTypes = kStringType | kArrayType | kObjectType;
  std::size_t numbers_and_switches = 0;
  std::size_t collections = 0;
  std::size_t prose = 0;
  for (const Entry& entry : entries) {
    const std::optional<Field> field = entry.key.field();
    if (!field || (era_of(*field, kLatest).types & kOtherTypes) != 0) continue;
    ++numbers_and_switches;
    if (entry.value.list() || entry.value.mapping()) ++collections;
    if (is_prose(entry.value.text())) ++prose;
  }
  // One may be a slip.
  return collections > 1 || (prose >= kFieldsOfARecipe && prose * 2 > numbers_and_switches);
}

bool is_common_word(std::string_view name) {
  return among(kCommonWords, name) || among(kSharedNames, name);
}

bool is_trainers_own_name(std::string_view name) {
  return among(kTelltaleFlags, name) || name.starts_with("per_device_") || name == "fsdp";
}

bool only_shares_names(const Mapping& entries) {
  const auto fields = static_cast<std::size_t>(std::ranges::count_if(entries, is_field_with_value));
  // Other frameworks have an `fsdp_config` too.
  return fields * 2 < entries.size() && std::ranges::none_of(entries, [](const Entry& entry) {
           return is_trainers_own_name(entry.key) && entry.key != "fsdp_config";
         });
}

bool is_axolotl_config(const Value& root) {
  // Other recipes have a base_model too, but then they use the Trainer's own batch size.
  return root.find("base_model") && !root.find("per_device_train_batch_size");
}

bool is_telling_key(std::string_view name) {
  return among({"distributed_type", "compute_environment", "base_model", "fsdp_config"}, name) ||
         is_deepspeed_mark(name);
}

bool is_named_as_ours(std::string_view path) {
  const std::string_view name = last_part(path, '/');
  return name.starts_with("training_args") || name.starts_with("fsdp_config") ||
         name.ends_with(".training_args.json");
}

Dialect dialect_of(const Config& config, std::string_view path, Reach reach) {
  const Value& root = config.root;
  if (!root.mapping()) return Dialect::foreign;
  if (config.is_snapshot) return Dialect::arguments;
  if (config.syntax == Syntax::pickle) return Dialect::plain;
  if (config.is_tracker_log)
    return is_arguments(root, Reach::discovered) ? Dialect::arguments : Dialect::foreign;
  if (builds_an_object(root.find("fsdp_config"))) return Dialect::foreign;
  // DeepSpeed passes over a stray `distributed_type`, so its keys decide first.
  if (is_deepspeed_config(config)) return Dialect::deepspeed;
  if (is_launch_config(root)) return Dialect::accelerate;
  const std::string_view name = last_part(path, '/');
  if (is_axolotl_config(root) && !contains(name, "training_args")) return Dialect::axolotl;
  if (is_arguments(root, reach)) return Dialect::arguments;
  if (builds_an_object(&root)) return Dialect::foreign;
  const bool is_lone_argument = root.mapping()->size() == 1 && contains(name, "training_args") &&
                                root.find(name_of(Field::activation_checkpointing));
  if (is_lone_argument) return Dialect::arguments;  // `migrate` can write just that
  if (is_flat_fsdp_config(*root.mapping())) return Dialect::fsdp;
  if (name.starts_with("fsdp_config") && !root.find("fsdp")) return Dialect::fsdp;
  return is_named_as_ours(path) ? Dialect::arguments : Dialect::foreign;
}

bool looks_like_ours(std::string_view text) {
  NameSet fields;
  const bool is_json = trim(text).starts_with('{');
  for (std::string_view line : split(text, is_json ? "\r\n{," : "\r\n")) {
    if (is_json) line = trim(line);
    if (line.starts_with('"') || line.starts_with('\'')) line.remove_prefix(1);
    const std::string_view key = line.substr(0, line.find_first_of("\"':"));
    if (key.size() == line.size()) continue;
    // DeepSpeed itself reads a wider syntax than JSON, and templates of its config abound.
    if (is_deepspeed_mark(key)) return false;
    if (is_telling_key(key) || is_telling_fsdp_key(key)) {
      return true;
    }
    if (find_field(key)) fields.emplace(key);
  }
  return fields.size() >= kFieldsOfARecipe && !contains(text, "zero_optimization");
}

}  // namespace trainargs
