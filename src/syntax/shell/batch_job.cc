#include "syntax/shell/batch_job.h"

#include <algorithm>

#include "base/not_found.h"
#include "base/text.h"

namespace trainargs {
namespace {

/// The digits that each #SBATCH option gives, as parts of the script; empty where none does.
struct Request {
  std::string_view nodes;
  std::string_view tasks;
  std::string_view tasks_per_node;
  std::string_view gpus;
  std::string_view gpus_per_node;
  std::string_view gres_gpus;

  [[nodiscard]] std::string_view gpus_on_node() const {
    if (!gpus_per_node.empty()) return gpus_per_node;
    return gres_gpus.empty() && nodes == "1" ? gpus : gres_gpus;
  }
};

std::string_view count_in(std::string_view value) {
  constexpr std::size_t kMostDigits = 6;
  const bool is_count = !value.empty() && all_digits(value) && value.size() <= kMostDigits;
  return is_count && value[0] != '0' ? value : std::string_view();
}

void take_option(Request& request, std::string_view option, std::string_view value) {
  const std::string_view after_type = count_in(last_part(value, ':'));  // a100:8
  if (among({"--nodes", "-N"}, option)) request.nodes = count_in(value);
  if (among({"--ntasks", "-n"}, option)) request.tasks = count_in(value);
  if (option == "--ntasks-per-node") request.tasks_per_node = count_in(value);
  if (among({"--gpus", "-G"}, option)) request.gpus = after_type;
  if (option == "--gpus-per-node") request.gpus_per_node = after_type;
  if (option == "--gres" && value.starts_with("gpu:") && !contains(value, ","))
    request.gres_gpus = after_type;
}

/// Slurm stops reading at the first command.
Request request_of(std::string_view script) {
  constexpr std::string_view kDirective = "#SBATCH";
  Request request;
  while (!script.empty()) {
    const std::string_view line = script.substr(0, script.find('\n'));
    script.remove_prefix(std::min(line.size() + 1, script.size()));
    if (!trim(line).empty() && !trim(line).starts_with('#')) break;
    if (!line.starts_with(kDirective)) continue;
    const std::string_view options = line.substr(kDirective.size());
    const std::vector<std::string_view> words =
        split(options.substr(0, options.find('#')), " \t\r=\"'");
    for (std::size_t at = 0; at < words.size(); ++at) {
      const bool is_joined = !words[at].starts_with("--") && words[at].size() > 2;  // -N2
      if (is_joined) take_option(request, words[at].substr(0, 2), words[at].substr(2));
      if (!is_joined && at + 1 < words.size()) take_option(request, words[at], words[at + 1]);
    }
  }
  return request;
}

Span place_of(std::string_view part, std::string_view script, std::uint8_t source) {
  const auto begin = static_cast<std::size_t>(part.data() - script.data());
  return span_of(begin, begin + part.size(), source);
}

/// Whether no line ends between the two places, but with a backslash.
bool in_one_command(std::string_view between) {
  for (std::size_t at = between.find('\n'); at != kNone; at = between.find('\n', at + 1)) {
    const std::string_view before = between.substr(0, at);
    if (!before.ends_with('\\') && !before.ends_with("\\\r")) return false;
  }
  return between.find_first_of(";&|") == kNone;
}

std::optional<StatedCount> listed_devices(std::string_view script, std::size_t name,
                                          std::size_t value, const Span& launcher) {
  const std::string_view before = script.substr(0, name).substr(line_start(script, name));
  const bool reaches =
      before == "export " ||
      (!contains(before, "#") && in_one_command(script.substr(name, launcher.begin - name)));
  const std::string_view word =
      script.substr(value, script.find_first_of(" \t\r\n;", value) - value);
  const std::vector<std::string_view> devices = split(word, ",\"'");
  if (!reaches || devices.empty() || !std::ranges::all_of(devices, all_digits)) return std::nullopt;
  StatedCount listed{static_cast<std::int64_t>(devices.size()),
                     place_of(word, script, launcher.source)};
  for (std::size_t device = 0; device < devices.size(); ++device)
    listed.skips_devices = listed.skips_devices || !among(devices, std::to_string(device));
  return listed;
}

}  // namespace

std::vector<std::pair<std::string, std::string>> slurm_variables(std::string_view script) {
  const Request request = request_of(script);
  std::string tasks(request.tasks);
  if (tasks.empty() && !request.nodes.empty() && !request.tasks_per_node.empty()) {
    tasks = std::to_string(std::stoll(std::string(request.nodes)) *
                           std::stoll(std::string(request.tasks_per_node)));
  }
  std::vector<std::pair<std::string, std::string>> variables;
  const auto add = [&](std::initializer_list<std::string_view> names, std::string_view value) {
    for (const std::string_view name : names) {
      if (!value.empty()) variables.emplace_back(name, value);
    }
  };
  add({"SLURM_NNODES", "SLURM_JOB_NUM_NODES"}, request.nodes);
  add({"SLURM_NTASKS", "SLURM_NPROCS"}, tasks);
  add({"SLURM_NTASKS_PER_NODE"}, request.tasks_per_node);
  add({"SLURM_GPUS"}, request.gpus);
  add({"SLURM_GPUS_PER_NODE"}, request.gpus_per_node);
  add({"SLURM_GPUS_ON_NODE"}, request.gpus_on_node());
  return variables;
}

std::optional<StatedCount> visible_gpus(std::string_view script, const Span& launcher) {
  constexpr std::string_view kAssignment = "CUDA_VISIBLE_DEVICES=";
  constexpr std::size_t kMostBytesBefore = 1U << 14U;  // keeps a script of many commands linear
  if (launcher.begin > std::min(script.size(), kMostBytesBefore)) return std::nullopt;
  script = script.substr(0, launcher.begin);
  if (const std::size_t name = script.rfind(kAssignment); name != kNone)
    return listed_devices(script, name, name + kAssignment.size(), launcher);
  const std::string_view gpus = request_of(script).gpus_on_node();
  if (gpus.empty()) return std::nullopt;
  return StatedCount{std::stoll(std::string(gpus)), place_of(gpus, script, launcher.source)};
}

}  // namespace trainargs
