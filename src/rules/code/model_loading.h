// The calls by which code loads a model, a tokenizer or a config of Transformers.
#pragma once

#include <vector>

#include "rules/code/module_subject.h"

namespace trainargs {

struct Loading {
  python::NodeId call;
  bool is_of_model;
  bool is_of_own_class;  // whose constructor may take any keyword
};

/// Each `from_pretrained` in the file that is the library's.
[[nodiscard]] std::vector<Loading> loadings_in(ModuleSubject& code);

/// The names of the classes of models whose `from_pretrained` the file calls, as it spells them.
[[nodiscard]] NameSet model_classes_in(const python::Module& module);

}  // namespace trainargs
