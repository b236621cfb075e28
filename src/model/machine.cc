#include "model/machine.h"

#include <algorithm>

#include "base/text.h"
#include "catalog/tables.h"

namespace trainargs {
namespace {

std::optional<std::int64_t> count_at(const Value& root, std::string_view path) {
  constexpr std::int64_t kLargest = 1'000'000;
  const Value* value = root.find_path(path);
  if (!value || !value->integer() || *value->integer() > kLargest || *value->integer() < -1) {
    return std::nullopt;
  }
  return *value->integer();
}

/// Of "Jan02_03-04-05_", with `a` for a letter and `0` for a digit.
constexpr std::string_view kTimeShape = "aaa00_00-00-00_";

/// The length of the host name that ends an automatic folder; 0 for any other path.
std::size_t host_name_length(std::string_view path) {
  const std::vector<std::string_view> parts = split(path, "/\\");
  if (parts.size() < 2 || parts[parts.size() - 2] != "runs" || !path.ends_with(parts.back()))
    return 0;
  const bool is_stamped = std::ranges::equal(
      parts.back().substr(0, kTimeShape.size()), kTimeShape, [](char c, char shape) {
        return shape == 'a' ? is_letter(c) : (shape == '0' ? is_digit(c) : c == shape);
      });
  return is_stamped ? parts.back().size() - kTimeShape.size() : 0;
}

void find_automatic_folders(const Value& value, NameSet& folders) {
  if (!value.mapping()) return;
  for (const Entry& entry : *value.mapping()) {
    if (is_automatic_logging_dir(entry)) folders.emplace(entry.value.text());
    find_automatic_folders(entry.value, folders);
  }
}

void hide_host_in_copies(Value& value, std::string_view folder) {
  if (List* items = value.list()) {
    for (Value& item : *items) hide_host_in_copies(item, folder);
  } else if (Mapping* members = value.mapping()) {
    for (Entry& member : *members) hide_host_in_copies(member.value, folder);
  } else if (value.text().starts_with(folder)) {
    const std::string_view until_host = folder.substr(0, folder.size() - host_name_length(folder));
    value = Value(concat(until_host, "HOST", value.text().substr(folder.size()))).at(value.span());
  }
}

}  // namespace

bool is_automatic_logging_dir(const Entry& entry) {
  return entry.key.field() == Field::logging_dir && host_name_length(entry.value.text()) > 0;
}

void hide_host_name(Value& root) {
  NameSet folders;
  find_automatic_folders(root, folders);
  if (folders.empty()) return;
  for (Entry& entry : *root.mapping()) {
    // A script that saves into that folder has chosen it.
    if (entry.key.field() == Field::output_dir) continue;
    for (const std::string& folder : folders) hide_host_in_copies(entry.value, folder);
  }
}

Machine machine_of(const Config& config) {
  const Value& snapshot = config.root;
  Machine machine;
  if (const Value* type = snapshot.find_path("distributed_state.distributed_type")) {
    machine.distributed_type = type->text();
  }
  const std::optional<std::int64_t> processes =
      config.origin ? config.origin->devices
                    : count_at(snapshot, "distributed_state.num_processes");
  const std::optional<std::int64_t> gpus = count_at(snapshot, "_n_gpu");
  if (processes > 1 || config.origin) {
    machine.devices = processes;
  } else if (gpus && (processes || gpus > 1 || count_at(snapshot, "local_rank") == -1)) {
    machine.devices = std::max<std::int64_t>(*gpus, 1);
  }
  return machine;
}

bool is_machine_state(std::string_view key, const Config& config) {
  if (!config.is_snapshot && config.dialect != Dialect::plain) return key == "_n_gpu";
  // Only 5.x stores it, and always with fsdp_plugin_args; elsewhere it is a user's own argument.
  if (key == "mixed_precision") return config.root.find("fsdp_plugin_args") != nullptr;
  if (among(kMachineState, key)) return true;
  if (config.dialect == Dialect::plain) return among(kScriptMachineState, key);
  return config.class_name.empty() && among(kDumpMachineState, key);
}

}  // namespace trainargs
