// One Python file or notebook, parsed and followed.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.h"
#include "project/evaluator/program.h"

namespace trainargs::python {

/// Safe for several threads. Its spans count from the start of `text`, and have the source 0.
class Module {
 public:
  /// With cells, the code is a notebook's. Throws ReadFailure.
  Module(std::string file, std::string code, std::vector<Cell> code_cells = {});
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  /// The names and the paths of imports that are spelled so, in the order of the tree.
  [[nodiscard]] std::span<const NodeId> named(std::string_view word) const;
  [[nodiscard]] Guard guard_at(NodeId node) const;
  /// What the evaluator knows of a call of a class; else null.
  [[nodiscard]] const Object* object_at(NodeId call) const;
  /// The same, by the offset of the class's name in the call.
  [[nodiscard]] const Object* object_named_at(std::size_t offset) const;

  std::string path;
  std::string text;
  std::vector<Cell> cells;
  Tree tree;
  Program program;

 private:
  mutable std::once_flag sorted_;
  mutable std::vector<NodeId> names_;
  std::vector<ObjectId> calls_;  // by the offset of the class's name
};

/// Throws ReadFailure.
[[nodiscard]] std::shared_ptr<const Module> module_from(std::string path, Source source);

/// The project's Python files.
class Modules {
 public:
  virtual ~Modules() = default;
  /// What `import name` in the file at `from` gives; null if that is not one of the project's, or
  /// cannot be read. The name may start with dots.
  [[nodiscard]] virtual const Module* find(const std::string& from, std::string_view name) = 0;
  /// The other modules that have the word and import this one, even by way of others. Nothing if
  /// they are too many to read, or one cannot be read.
  [[nodiscard]] virtual std::optional<std::vector<const Module*>> users_of(
      const Module& module, std::string_view word) = 0;
};

}  // namespace trainargs::python
