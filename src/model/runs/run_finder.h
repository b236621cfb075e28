// Follows each config of a file to the code that receives it, and notes how sure that is.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "model/runs/survey.h"
#include "project/walk.h"

namespace trainargs {

/// The configs that it has seen point into it. Safe for several threads.
class RunFinder {
 public:
  explicit RunFinder(Index& index) : index_(index) {}

  /// Makes a config of each command whose script parses Trainer arguments, however few its flags,
  /// and drops those that are for an argparse of the script's own.
  void follow_scripts(const Found& found, Input& input);
  /// For the recipes, and the commands whose script shows no parser. This reads the whole project.
  void follow_project(const Found& found, Input& input);
  /// Adds the runs whose arguments stand in a file that a command names, with their sources.
  void follow_recipes(const Found& found, Input& input);
  /// The links that only some findings rest on, to be worked out if one does.
  void add_inquiries(const Found& found, Config& config);

  [[nodiscard]] std::vector<Reader> readers_of(std::string_view name, const Found& found,
                                               const Config& config);

 private:
  struct Script {
    const python::Module* module = nullptr;
    bool is_sure = false;  // else the command may mean another file of that name
  };
  struct Parsers {
    std::vector<Receiver> of_flags;
    std::vector<Receiver> of_files;
  };

  // In follow_commands.cc:
  [[nodiscard]] Script script_of(const CommandLine& command, const Found& from);
  [[nodiscard]] const Parsers& parsers_of(const python::Module& script);
  void follow_script(const Found& found, Config& config);
  void assume_any_script(const Found& found, Config& config);

  // In follow_recipes.cc:
  [[nodiscard]] Receivers named_receivers(const Found& found);
  void assume_receivers(const Found& found, Config& config);

  [[nodiscard]] Survey& survey_of(const Found& found);
  [[nodiscard]] Evidence key_evidence(std::string_view key, const Found& found,
                                      const SettingOrigin& origin, bool is_received_whole);
  [[nodiscard]] SettingOrigin origin_of(const Found& found, const Config& config);

  Index& index_;
  std::mutex mutex_;
  std::map<std::string, Survey> surveys_;  // by the project's folder
  std::map<std::pair<std::string, std::size_t>, Survey*> surveys_around_;  // by folder and search
  std::map<const python::Module*, Parsers> parsers_;
};

/// Whether the project's code may know more of a config than `follow_scripts` has found.
[[nodiscard]] bool lacks_receiver(const Config& config);

}  // namespace trainargs
