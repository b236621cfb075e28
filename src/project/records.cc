#include "project/records.h"

#include "base/not_found.h"
#include "base/text.h"
#include "fs/folders.h"
#include "syntax/document.h"

namespace trainargs {

bool is_record_folder(std::string_view path) {
  constexpr std::string_view kCheckpoint = "checkpoint-";
  path.remove_suffix(1);
  const std::string_view name = last_part(path, '/');
  const bool is_tracked_run = (name.starts_with("run-") || name.starts_with("offline-run-")) &&
                              path.ends_with(concat("wandb/", name));
  return is_tracked_run ||
         (name.starts_with(kCheckpoint) && all_digits(name.substr(kCheckpoint.size()))) ||
         among({".hydra", ".ipynb_checkpoints", "unsloth_compiled_cache", "mlruns"}, name);
}

bool Records::holds_a_checkpoint(const std::string& folder) {
  return files_.status(concat(folder, kPickleName)).exists() ||
         files_.status(concat(folder, kTrainerStateName)).exists();
}

bool Records::includes(const Found& found) {
  if (found.reach == Reach::named) return false;
  const std::string& path = found.path;
  for (std::size_t end = path.find('/', found.root_length); end != kNone;
       end = path.find('/', end + 1)) {
    if (is_record_folder(std::string_view(path).substr(0, end + 1))) return true;
  }
  if (found.is_argument) return false;  // a hook is given what Git has
  const std::string folder = folder_of(path);
  if (folder.size() > found.root_length && holds_a_checkpoint(folder)) return true;
  const std::string root = real_folder(files_, path.substr(0, found.root_length));
  return git_.ignores(root + path.substr(found.root_length)) && !git_.ignores(root);
}

}  // namespace trainargs
