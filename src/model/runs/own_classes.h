// Finds what the project's own Python declares, for configs that do not name their class.
#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "project/index/index.h"
#include "project/walk.h"

namespace trainargs {

/// Whether it has a recipe, or a command whose script does not show its classes.
[[nodiscard]] bool may_have_own_class(const Input& input);

/// Keys that the project's Python looks up by name, each with a file that does.
using KeyReaders = std::map<std::string, std::string, std::less<>>;

/// Safe for several threads.
class OwnClasses {
 public:
  explicit OwnClasses(FileSystem& files) : files_(files), modules_(files) {}

  [[nodiscard]] Index& modules() { return modules_; }

  /// Follows each command to the parser of its script, and drops those that are not ours.
  void follow_scripts(Input& input);

  /// Gives each recipe, and each command whose script was not found, what any class of the project
  /// declares and which keys its code looks up. This reads all of the project's Python, once. False
  /// if it changed nothing.
  bool assume_any_class(const Found& found, Input& input);

  /// Gives a snapshot of a private class that class, if it lies in a project that has just one that
  /// fits.
  void find_class_of_snapshot(const Found& found, Config& snapshot);

 private:
  struct SurveyedFile {
    std::string path;
    std::once_flag read;
    NameSet parameters;  // of its command functions
    NameSet looked_up;
    const python::Module* module = nullptr;  // if it may define arguments
  };

  /// Each thread that waits for a survey reads some of its files.
  struct Survey {
    std::once_flag listed;
    std::deque<SurveyedFile> files;
    std::atomic<std::size_t> next_file{0};
    std::once_flag done;
    std::vector<python::Lineage> subclasses;
    std::shared_ptr<const OwnClass> all;  // with the classes that are parsed beside them
    std::shared_ptr<const KeyReaders> readers;
    bool is_for_namesake = false;  // it parses another package's arguments, and none of ours
  };

  const python::Module* script_of(const CommandLine& command, const std::string& from);
  const Survey& survey_of(const Found& found);
  void read_once(SurveyedFile& file);
  void take_stock(Survey& survey);

  FileSystem& files_;
  Index modules_;
  std::mutex mutex_;
  std::map<std::string, Survey> surveys_;  // by the project's folder
};

}  // namespace trainargs
