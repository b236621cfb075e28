#include "model/runs/snapshot_class.h"

#include <algorithm>

#include "base/text.h"
#include "catalog/classes.h"
#include "model/machine.h"
#include "project/configs/detect.h"
#include "project/project_root.h"

namespace trainargs {
namespace {

std::vector<python::Lineage> argument_classes_of(ProjectIndex& project) {
  std::vector<python::Lineage> all;
  for (const python::Training* training : project.training_modules())
    all.insert(all.end(), training->argument_classes.begin(), training->argument_classes.end());
  return all;
}

}  // namespace

void find_class_of_snapshot(Index& index, const Found& found, Config& snapshot) {
  const bool is_private = !snapshot.class_name.empty() && !is_stock_class(snapshot.class_name) &&
                          !find_class(snapshot.class_name);
  if (!snapshot.is_snapshot || !is_private || found.path == "-") return;
  // A store of checkpoints is no project, and is not searched.
  const std::string root =
      project_of(index.files(), folder_of(index.files().real_path(found.path)));
  if (root.empty()) return;
  std::optional<OwnClass> fitting;
  for (const python::Lineage& lineage : argument_classes_of(index.project(root))) {
    if (lineage.own[0]->name != last_part(snapshot.class_name, '.')) continue;
    OwnClass own;
    own.add(lineage);
    // The file must have every field of the class, and the class must explain all that is not
    // stock.
    const auto is_saved = [&](const Entry& field) {
      return snapshot.root.find(field.key) != nullptr;
    };
    const auto is_explained = [&](const Entry& entry) {
      return entry.key.field() || is_machine_state(entry.key, snapshot) ||
             own.declared.contains(entry.key);
    };
    if (!std::ranges::all_of(own.defaults, is_saved) ||
        !std::ranges::all_of(snapshot.entries(), is_explained))
      continue;
    const bool is_ambiguous = fitting && (Value(fitting->defaults) != Value(own.defaults) ||
                                          fitting->rewritten != own.rewritten);
    if (is_ambiguous || !is_fully_known(lineage) || !is_stock_class(library_class(lineage)) ||
        contains(library_class(lineage), "Seq2Seq") !=
            (snapshot.root.find("predict_with_generate") != nullptr))
      return;
    fitting = std::move(own);
  }
  if (fitting) snapshot.own_class = std::make_shared<const OwnClass>(std::move(*fitting));
}

}  // namespace trainargs
