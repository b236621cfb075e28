// A search through many projects holds only those in memory that it is in.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "model/runs/run_finder.h"
#include "project/index/index.h"
#include "project/walk.h"

namespace trainargs {

/// What has been worked out of a project's code. It can answer for files outside it too.
struct ProjectModel {
  explicit ProjectModel(FileSystem& files, std::string root = {})
      : index(files, std::move(root)), runs(index) {}

  Index index;
  RunFinder runs;
};

/// Safe for several threads. A model lasts until each thread that used it has gone on to another.
class ProjectModels {
 public:
  explicit ProjectModels(FileSystem& files) : files_(files) {}

  [[nodiscard]] std::shared_ptr<ProjectModel> around(const Found& found);

 private:
  struct Held {
    std::string folder;  // as the search spells it
    std::shared_ptr<ProjectModel> model;
  };

  FileSystem& files_;
  std::mutex mutex_;
  std::map<std::thread::id, Held> by_thread_;
};

}  // namespace trainargs
