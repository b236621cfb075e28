#include "rules/checkpoints/resume.h"

#include <algorithm>

#include "base/failure.h"
#include "base/text.h"
#include "model/runs/candidates.h"
#include "model/runs/links.h"
#include "model/runs/load.h"
#include "rules/checkpoints/best_checkpoint.h"
#include "rules/checkpoints/resuming.h"
#include "rules/weigh.h"
#include "syntax/pickle/torch_file.h"

namespace trainargs {
namespace {

std::string architecture_in(FileSystem& files, const std::string& folder) {
  constexpr std::size_t kMostBytes = 1U << 18U;
  const std::string path = folder + "config.json";
  const std::optional<std::string> bytes = files.read_start(path, kMostBytes);
  Sources sources;
  Diagnostics ignored;  // the model's config is not ours to judge
  const std::optional<Document> config =
      bytes ? read_document(path, *bytes, sources, ignored) : std::nullopt;
  const Value* classes = config ? config->root.find("architectures") : nullptr;
  const bool names_one = classes && classes->list() && classes->list()->size() == 1;
  return names_one ? std::string(classes->list()->front().text()) : "";
}

/// The processes of a run write alike, so one file speaks for all.
std::optional<RngState> read_rng_state(FileSystem& files, const std::string& folder,
                                       const std::vector<std::string>& names) {
  const auto name = std::ranges::find_if(names, [](const std::string& candidate) {
    return candidate.starts_with("rng_state") && candidate.ends_with(".pth");
  });
  if (name == names.end()) return std::nullopt;
  RngState state{*name};
  try {
    state.imports = torch_file_imports(files.read(folder + *name, Streams::refuse), state.findings);
  } catch (const ReadFailure& failure) {
    state.fault = failure.finding().message;
  }
  return state;
}

/// `folder` is empty or ends in a slash. Nothing if it cannot be listed.
std::optional<Checkpoint> read_checkpoint(FileSystem& files, const std::string& folder,
                                          const Input& state) {
  if (state.configs.empty() || !state.configs[0].root.find("global_step")) return std::nullopt;
  Checkpoint checkpoint{state.configs[0].root};
  try {
    for (FolderEntry& entry : files.list(folder))
      checkpoint.file_names.push_back(std::move(entry.name));
  } catch (const ReadFailure&) {
    return std::nullopt;
  }
  Input arguments = load(files, {.path = concat(folder, kPickleName), .is_argument = false});
  if (!arguments.configs.empty() && arguments.configs[0].is_snapshot)
    checkpoint.arguments = std::move(arguments.configs[0]);
  checkpoint.architecture = architecture_in(files, folder);
  checkpoint.rng_state = read_rng_state(files, folder, checkpoint.file_names);
  return checkpoint;
}

void check_config(FileSystem& files, const Config& config, const std::string& path,
                  const CheckOptions& options, Findings& findings) {
  constexpr Field kResume = Field::resume_from_checkpoint;
  if (config.dialect != Dialect::arguments || config.is_snapshot ||
      !config.root.find(name_of(kResume))) {
    return;
  }
  const ReleaseSet releases = options.releases().empty() ? all_releases() : options.releases();
  Reading reading(config, releases.last(), options.extra_fields);
  reading.construct();
  const std::string_view name = reading[kResume].text();
  const std::optional<std::string> place =
      name.empty() ? std::nullopt : locate(files, name, path, FileStatus::Kind::folder);
  if (!place) return;
  const std::string folder = place->ends_with('/') ? *place : *place + "/";
  const Input state =
      load(files, {.path = concat(folder, kTrainerStateName), .is_argument = false});
  const std::optional<Checkpoint> checkpoint = read_checkpoint(files, folder, state);
  if (!checkpoint) return;
  check_resume_mismatch(reading, *checkpoint, releases, findings);
  check_sharded_resume(reading, *checkpoint, findings);
  if (options.releases().empty()) return;
  check_obstacles(*checkpoint,
                  {releases, "the job may run elsewhere, with another folder of that name",
                   name_of(kResume), reading.span(kResume)},
                  findings);
}

}  // namespace

void learn_architecture(FileSystem& files, const Found& found, Input& input) {
  if (input.configs.size() == 1 && input.configs[0].is_snapshot && found.path != "-" &&
      found.neighbours.model_config) {
    input.configs[0].architecture = architecture_in(files, folder_of(found.path));
  }
}

Diagnostics check_resuming_from(FileSystem& files, const Found& found, const Input& state,
                                const CheckOptions& options) {
  if (options.releases().empty()) return {};
  const std::string folder = folder_of(found.path);
  const std::optional<Checkpoint> checkpoint = read_checkpoint(files, folder, state);
  if (!checkpoint) return {};
  Findings findings;
  const bool is_named =
      found.is_argument ? found.reach == Reach::named : folder.size() <= found.root_length + 1;
  const bool is_called_one = is_checkpoint_name(last_part(files.real_path(folder), '/'));
  if (is_named && (is_called_one || checkpoint->is_made_for_resuming())) {
    check_resumable(*checkpoint, {options.releases()}, findings);
  } else if (checkpoint->is_made_for_resuming()) {
    check_obstacles(*checkpoint, {options.releases(), "it matters only if you resume from here"},
                    findings);
  }
  return weigh(findings);
}

Diagnostics check_resuming_configs(FileSystem& files, const Input& input,
                                   const CheckOptions& options) {
  Findings findings;
  for (const Config& config : input.configs)
    check_config(files, config, input.sources[0].path, options, findings);
  return weigh(findings);
}

}  // namespace trainargs
