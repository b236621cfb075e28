// What only all the files of a project together can tell.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "project/index/file_notes.h"
#include "project/index/import_graph.h"
#include "project/index/training.h"
#include "project/readers/readers.h"

namespace trainargs {

class Index;

/// Looks at each file once, and parses only those that can matter to a question. Safe for several
/// threads. Answers come in the order of the paths.
class ProjectIndex {
 public:
  ProjectIndex(Index& index, std::string root) : index_(index), root_(std::move(root)) {}

  /// The modules that define, make or parse arguments, make or define a trainer, start DeepSpeed,
  /// or have a command function.
  [[nodiscard]] const std::vector<const python::Training*>& training_modules();

  /// The modules that it imports, even by way of others. This parses all of them.
  [[nodiscard]] std::vector<const python::Module*> imported_by(const python::Module& module);
  /// Of `training_modules`, the module itself and those that it imports. This parses no others.
  [[nodiscard]] std::vector<const python::Training*> training_under(const python::Module& module);

  enum class Part : std::uint8_t { none, maybe, sure };
  /// Whether a module that trains imports this one, or a script imports both. It is sure in the
  /// first case, if no function or branch lies on the way.
  [[nodiscard]] Part part_in_training(const python::Module& module);

  /// The modules with a string literal that is the file's name, or a path that ends in it.
  [[nodiscard]] std::vector<const python::Module*> modules_naming(std::string_view file_name);

  /// Who reads the name of a setting that was given at the origin.
  [[nodiscard]] std::vector<Reader> readers_of(std::string_view name, const SettingOrigin& origin);

  /// See python::Modules.
  [[nodiscard]] std::optional<std::vector<const python::Module*>> users_of(
      const python::Module& module, std::string_view word);

 private:
  using Files = std::vector<const FileNotes*>;
  using FileSet = ImportGraph::FileSet;

  /// The files of one kind.
  struct Shelf {
    std::vector<std::string> paths;
    NoteTaker taker;
    std::once_flag taken_over;
    std::deque<FileNotes> changed;  // in an overlay
    Files files;
  };

  /// Keeps what is computed. Two threads may compute the same, so that neither waits with a lock.
  template <typename Map, typename Compute>
  const typename Map::mapped_type& kept(Map& map, const typename Map::key_type& key,
                                        const Compute& compute) {
    {
      const std::scoped_lock lock(mutex_);
      if (const auto known = map.find(key); known != map.end()) return known->second;
    }
    typename Map::mapped_type value = compute();
    const std::scoped_lock lock(mutex_);
    return map.try_emplace(key, std::move(value)).first->second;
  }

  void list_files();
  const Files& files_on(Shelf ProjectIndex::*which);
  const Files& python_files() { return files_on(&ProjectIndex::python_); }
  const ImportGraph& graph();
  /// The set of the module's file alone; empty if the project does not list it.
  FileSet only(const python::Module& module);
  const std::vector<std::size_t>& files_that_may_have(std::string_view word);
  bool file_has(const FileNotes& file, std::string_view word);
  /// The training of these files, and of those among `within` that use their classes.
  std::vector<const python::Training*> training_within(const FileSet& within);
  /// Whether one of the files is a script that imports a module with a trainer.
  bool has_training_script(const FileSet& among);
  /// The files whose code may get hold of what the origin sets.
  const FileSet& reach_of(const SettingOrigin& origin);
  const std::vector<python::Mention>& mentions_in(const python::Module& module,
                                                  std::string_view name);
  const std::vector<Reader>& text_readers_of(std::string_view name);

  Index& index_;
  std::string root_;
  std::once_flag listed_;
  Shelf python_;
  Shelf texts_;  // shell scripts and YAML
  std::once_flag linked_;
  ImportGraph graph_;
  std::map<std::string_view, std::size_t> places_;  // of the Python files, by path
  std::once_flag surveyed_;
  std::vector<const python::Training*> training_;

  std::mutex mutex_;
  std::map<std::string, std::vector<std::size_t>> candidates_;
  std::map<std::pair<const FileNotes*, std::string>, bool> words_;
  std::map<std::pair<std::string, bool>, FileSet> reaches_;
  std::map<std::pair<const python::Module*, std::string>, std::vector<python::Mention>> mentions_;
  std::map<std::string, std::vector<Reader>> text_readers_;
};

}  // namespace trainargs
