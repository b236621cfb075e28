#include "model/runs/run_finder.h"

#include <algorithm>

#include "base/not_found.h"
#include "model/runs/trainer_links.h"
#include "project/project_root.h"

namespace trainargs {

bool lacks_receiver(const Config& config) {
  return config.dialect == Dialect::arguments && !config.code && !config.is_snapshot &&
         !config.origin && !config.knows_its_class;
}

Survey& RunFinder::survey_of(const Found& found) {
  const std::pair place(folder_of(found.path), found.is_argument ? kNone : found.root_length);
  {
    const std::lock_guard lock(mutex_);
    if (const auto known = surveys_around_.find(place); known != surveys_around_.end())
      return *known->second;
  }
  const std::string root = root_of(index_.files(), found);
  const std::lock_guard lock(mutex_);
  return *(surveys_around_[place] = &surveys_.try_emplace(root, index_, root).first->second);
}

void RunFinder::follow_project(const Found& found, Input& input) {
  for (Config& config : input.configs) {
    if (!lacks_receiver(config) || found.path == "-") continue;
    if (config.command) {
      assume_any_script(found, config);
    } else {
      assume_receivers(found, config);
    }
  }
}

SettingOrigin RunFinder::origin_of(const Found& found, const Config& config) {
  if (const python::Module* own = config.code ? index_.at(found.path) : nullptr)
    return SettingOrigin::call(*own, config.code->span);
  if (config.script) return SettingOrigin::script(*config.script);
  return SettingOrigin::project(config.command ? "" : std::string(last_part(found.path, '/')));
}

std::vector<Reader> RunFinder::readers_of(std::string_view name, const Found& found,
                                          const Config& config) {
  if (found.path == "-") return {};
  return survey_of(found).project().readers_of(name, origin_of(found, config));
}

/// Code that looks a key up may pass it on under another name or type, or act on it itself.
Evidence RunFinder::key_evidence(std::string_view key, const Found& found,
                                 const SettingOrigin& origin, bool is_received_whole) {
  const bool is_nested = contains(key, ".");
  if (key.empty() || (is_received_whole && !is_nested)) return {Confidence::proved};
  ProjectIndex& project = survey_of(found).project();
  for (const Reader& reader : project.readers_of(last_part(key, '.'), origin)) {
    if (!reader.is_lookup || !reader.module) continue;
    const auto is_given_the_file = [&] {
      return !origin.recipe_name.empty() &&
             std::ranges::count(project.modules_naming(origin.recipe_name), reader.module) > 0;
    };
    if (is_nested || index_.training_in(*reader.module).makes_arguments || is_given_the_file()) {
      return {Confidence::guessed,
              concat(last_part(reader.path, '/'), " reads a setting of this name itself")};
    }
  }
  return {Confidence::proved};
}

void RunFinder::add_inquiries(const Found& file, Config& config) {
  if (file.path == "-" || file.path.empty()) return;
  const Found found{file.path, file.is_argument, file.reach, file.root_length};
  config.chain.set(RunLink::group_trainer,
                   [this, found] { return group_trainer_evidence(survey_of(found).project()); });
  config.chain.set(RunLink::deepspeed,
                   [this, found] { return deepspeed_evidence(survey_of(found).project()); });
  if (config.dialect == Dialect::accelerate && file.reach != Reach::named) {
    config.chain.set(RunLink::launcher_flags,
                     Evidence{Confidence::guessed, "a flag of the launch may override it"});
  }
  if (config.dialect != Dialect::arguments && config.dialect != Dialect::fsdp) return;
  const bool is_whole = config.dialect == Dialect::arguments && !lacks_receiver(config);
  config.chain.set_keys([this, found, origin = origin_of(found, config), is_whole](auto key) {
    return key_evidence(key, found, origin, is_whole);
  });
}

}  // namespace trainargs
