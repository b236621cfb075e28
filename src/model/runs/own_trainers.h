// Finds the trainers that a project has written itself, which need not refuse what a library's do.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "base/diagnostic.h"
#include "project/index/index.h"
#include "project/walk.h"

namespace trainargs {

/// Safe for several threads.
class OwnTrainers {
 public:
  OwnTrainers(FileSystem& files, Index& modules) : files_(files), modules_(modules) {}

  /// Makes a warning of each error that only a library's trainer raises, if the project may train
  /// without that trainer. The first such error has the project's Python read.
  void weigh(const Found& found, Diagnostics& findings);

 private:
  struct Survey {
    std::once_flag done;
    std::string group_trainer;  // the name of a GRPO or RLOO trainer that is not TRL's
    bool starts_deepspeed = false;
    bool uses_library_trainer = false;
  };

  const Survey& survey_of(const Found& found);
  void note_trainers(const python::Module& module, Survey& survey);

  FileSystem& files_;
  Index& modules_;
  std::mutex mutex_;
  std::map<std::string, Survey> surveys_;  // by the project's folder
};

}  // namespace trainargs
