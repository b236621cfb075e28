// Small projects of several files.
#pragma once

#include <map>
#include <string>

#include "checking.h"

namespace trainargs {

using ProjectFiles = std::map<std::string, std::string>;

/// Makes the sandbox a repository with these files.
inline void write_project(const Sandbox& box, const ProjectFiles& files) {
  box.write(".git/HEAD", "");
  for (const auto& [name, text] : files) box.write(name, text);
}

/// The findings of a search, as `findings_in` gives them.
[[nodiscard]] inline std::string findings_of_project(const ProjectFiles& files,
                                                     std::string_view options = "") {
  const Sandbox box;
  write_project(box, files);
  return findings_in(box, concat(". ", options));
}

[[nodiscard]] inline std::string report_of_project(const ProjectFiles& files,
                                                   std::string_view options = "") {
  const Sandbox box;
  write_project(box, files);
  return box.run(concat("check ", options)).out;
}

/// The files that `check --fix` changes, as it leaves them.
[[nodiscard]] inline ProjectFiles changed_by_fix(const ProjectFiles& files,
                                                 std::string_view options = "") {
  const Sandbox box;
  write_project(box, files);
  REQUIRE(box.run(concat("check --fix ", options)).exit_code < 2);
  ProjectFiles changed;
  for (const auto& [name, text] : files) {
    if (box.read(name) != text) changed[name] = box.read(name);
  }
  return changed;
}

inline const std::string kLaunchesTrain =
    "python train.py --output_dir out --per_device_train_batch_size 2 --save_strategy no";
inline const std::string kRecipeStart =
    "output_dir: out\nper_device_train_batch_size: 2\nsave_strategy: epoch\n";

[[nodiscard]] inline std::string calling(std::string_view keywords) {
  return concat("from transformers import TrainingArguments\nargs = TrainingArguments('out', ",
                keywords, ")\n");
}

[[nodiscard]] inline std::string notebook_of(std::initializer_list<std::string_view> cells) {
  List all;
  for (const std::string_view cell : cells)
    all.emplace_back(Mapping{{"cell_type", "code"}, {"source", cell}});
  return json_document(Mapping{{"cells", std::move(all)}});
}

}  // namespace trainargs
