// Knows each Python file once, and finds it as an import would.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "base/source.h"
#include "fs/file_system.h"
#include "project/index/module.h"
#include "project/index/project_index.h"

namespace trainargs {

/// One for a run. It reads nothing before it is asked, and is safe for several threads. What it
/// returns lives as long as it does.
class Index : public python::Modules {
 public:
  /// A file below `searched`, a real path, has that for its project if it lies in no other.
  explicit Index(FileSystem& files, std::string searched = {})
      : files_(files), searched_(std::move(searched)) {}
  /// For an overlay of the base's files in which only these differ. All else is the base's, and is
  /// not read again.
  Index(FileSystem& overlay, Index& base, const std::vector<std::string>& changed);

  /// Null if there is no such file, or it cannot be read. The module's path is the real one, less
  /// the working folder.
  [[nodiscard]] const python::Module* at(const std::string& path);
  [[nodiscard]] const python::Module* find(const std::string& from, std::string_view name) override;
  [[nodiscard]] std::optional<std::vector<const python::Module*>> users_of(
      const python::Module& module, std::string_view word) override;

  /// The module of a source that was decoded from these bytes. It is the index's own if they are
  /// the file's. Throws ReadFailure.
  [[nodiscard]] std::shared_ptr<const python::Module> module_of(const Source& source,
                                                                std::string_view bytes);

  /// What the module does with arguments and trainers. It need not be in any project.
  [[nodiscard]] const python::Training& training_in(const python::Module& module);

  /// The root is a real path that ends in a slash, as from `root_of`.
  [[nodiscard]] ProjectIndex& project(const std::string& root);
  [[nodiscard]] ProjectIndex& project_around(const python::Module& module);

  [[nodiscard]] FileSystem& files() { return files_; }
  /// Between a real path, and the path that a module has for it.
  [[nodiscard]] std::string shortened(const std::string& real_path);
  [[nodiscard]] std::string absolute(const std::string& shortened_path);

 private:
  friend class ProjectIndex;  // shares its base's too

  struct Slot {
    std::string path;
    std::once_flag read;
    std::shared_ptr<const python::Module> module;
  };

  /// Null if there is no such file.
  Slot* slot_of(const std::string& path);
  const std::string& working_folder();
  const python::Module* resolve(std::string folder, std::string_view name);
  const python::Module* below(const std::string& folder, const std::string& relative);
  /// The folders that an absolute import from this one may start at, the nearest first.
  const std::vector<std::string>& roots_of(const std::string& folder);

  FileSystem& files_;
  std::string searched_;
  Index* base_ = nullptr;
  NameSet changed_;  // real paths
  std::once_flag located_;
  std::string working_folder_;

  std::mutex mutex_;
  std::map<std::string, Slot> by_real_path_;
  std::unordered_map<std::string, Slot*> by_spelling_;
  std::unordered_map<std::string, const python::Module*> imports_;  // by folder and name
  std::map<std::string, std::vector<std::string>> roots_;
  std::map<const python::Module*, python::Training> trainings_;
  std::map<std::string, ProjectIndex> projects_;
  std::map<std::string, ProjectIndex*> project_of_folder_;
};

/// The folder above "a/b/", "" or "../". Like those it ends in a slash, or is empty.
[[nodiscard]] std::string folder_above(const std::string& folder);

}  // namespace trainargs
