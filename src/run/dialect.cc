#include "run/dialect.h"

#include <algorithm>

#include "catalog/fields.h"
#include "catalog/fsdp_keys.h"
#include "value/text.h"

namespace trainargs {
namespace {

constexpr std::size_t kFieldsOfARecipe = 3;
constexpr std::array<std::string_view, 4> kTellingKeys{"distributed_type", "compute_environment",
                                                       "base_model", "fsdp_config"};

/// Words such as "version" and "xla" stand in many files that have nothing to do with FSDP.
bool is_telling_fsdp_key(std::string_view name) {
  return find_fsdp_key(name) && !among({"version", "cpu_offload", "offload_params"}, name);
}

bool is_flat_fsdp_config(const Mapping& entries) {
  std::size_t known = 0;
  bool telling = false;
  for (const Entry& entry : entries) {
    if (entry.key.starts_with('_')) continue;  // JSON's stand-in for a comment
    if (find_fsdp_key(entry.key)) ++known;
    telling = telling || is_telling_fsdp_key(entry.key);
  }
  const auto comments = static_cast<std::size_t>(std::ranges::count_if(
      entries, [](const Entry& entry) { return entry.key.starts_with('_'); }));
  const std::size_t keys = entries.size() - comments;
  return telling ? known * 2 >= keys : known == keys && keys > 1;
}

/// DeepSpeed shares gradient_accumulation_steps, fp16 and bf16 with the Trainer.
bool is_deepspeed_config(const Value& root) {
  const Value* fp16 = root.find("fp16");
  const Value* bf16 = root.find("bf16");
  return root.find("zero_optimization") || root.find("train_micro_batch_size_per_gpu") ||
         (fp16 && fp16->find("enabled")) || (bf16 && bf16->find("enabled"));
}

bool is_launch_config(const Value& root) {
  // One that has lost both of its marks must still not have its prefixes stripped.
  return root.find("distributed_type") || root.find("compute_environment") ||
         (root.find("fsdp_config") && root.find("num_machines") && root.find("machine_rank"));
}

bool is_arguments(const Value& root) {
  const Value* fsdp = root.find("fsdp");
  if ((fsdp && fsdp->mapping()) || is_deepspeed_config(root)) return false;
  const auto fields = std::ranges::count_if(
      *root.mapping(), [](const Entry& entry) { return find_field(entry.key).has_value(); });
  return static_cast<std::size_t>(fields) >= kFieldsOfARecipe || root.find("fsdp_config");
}

}  // namespace

bool is_named_as_ours(std::string_view path) {
  const std::string_view name = last_part(path, '/');
  return name.starts_with("training_args") || name.starts_with("fsdp_config") ||
         name.ends_with(".training_args.json");
}

Dialect dialect_of(const Config& config, std::string_view path) {
  const Value& root = config.root;
  if (!root.mapping()) return Dialect::foreign;
  if (config.is_snapshot) return Dialect::arguments;
  if (config.syntax == Syntax::pickle) return Dialect::plain;
  if (is_launch_config(root)) return Dialect::accelerate;
  const std::string_view name = last_part(path, '/');
  // Other recipes have a base_model too, but then they use the Trainer's own batch size.
  if (root.find("base_model") && !root.find("per_device_train_batch_size") &&
      !contains(name, "training_args")) {
    return Dialect::axolotl;
  }
  if (is_arguments(root)) return Dialect::arguments;
  if (is_flat_fsdp_config(*root.mapping())) return Dialect::fsdp;
  if (name.starts_with("fsdp_config") && !root.find("fsdp")) return Dialect::fsdp;
  return is_named_as_ours(path) ? Dialect::arguments : Dialect::foreign;
}

bool looks_like_ours(std::string_view text) {
  std::size_t fields = 0;
  const bool is_json = trim(text).starts_with('{');
  for (std::string_view line : split(text, is_json ? "\r\n{," : "\r\n")) {
    if (is_json) line = trim(line);
    if (line.starts_with('"') || line.starts_with('\'')) line.remove_prefix(1);
    const std::string_view key = line.substr(0, line.find_first_of("\"':"));
    if (key.size() == line.size()) continue;
    if (among(kTellingKeys, key) || is_telling_fsdp_key(key)) {
      return true;
    }
    if (find_field(key)) ++fields;
  }
  return fields >= kFieldsOfARecipe && !contains(text, "zero_optimization");
}

bool may_be_ours(std::string_view text) {
  if (text.substr(0, 4).find('\0') != std::string_view::npos) return true;  // UTF-16 or UTF-32
  std::size_t fields = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t begin = at;
    while (at < text.size() && (is_word_character(text[at]) || text[at] == '-')) ++at;
    if (at == begin) continue;
    const std::string_view word = text.substr(begin, at - begin);
    if (word.starts_with("--") || (find_field(word) && ++fields >= kFieldsOfARecipe) ||
        among(kTellingKeys, word) || (word != "version" && find_fsdp_key(word))) {
      return true;
    }
  }
  return false;
}

}  // namespace trainargs
