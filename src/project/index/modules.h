// The project's Python files, found as an import would find them.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "fs/file_system.h"
#include "project/index/lineage.h"

namespace trainargs {

/// Reads each file once. Safe for several threads.
class ProjectModules : public python::Modules {
 public:
  explicit ProjectModules(FileSystem& files) : files_(files) {}

  [[nodiscard]] const python::Module* find(const std::string& from, std::string_view name) override;
  /// Null if there is no such file, or it does not parse.
  [[nodiscard]] const python::Module* at(const std::string& path);

 private:
  const python::Module* below(const std::string& folder, const std::string& relative);
  /// The folders that an absolute import from this one may start at, the nearest first.
  const std::vector<std::string>& roots_of(const std::string& folder);

  FileSystem& files_;
  std::mutex mutex_;
  std::map<std::string, std::unique_ptr<const python::Module>> by_path_;
  std::map<std::string, std::vector<std::string>> roots_;
};

/// The folder above "a/b/", "" or "../". Like those it ends in a slash, or is empty.
[[nodiscard]] std::string folder_above(const std::string& folder);

}  // namespace trainargs
