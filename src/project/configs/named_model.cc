#include "project/configs/named_model.h"

namespace trainargs {

const Value* named_model(const Config& config) {
  for (const std::string_view key :
       {"model_name_or_path", "base_model", "model", "model_id", "model_name"}) {
    if (const Value* name = config.root.find(key); name && name->string()) return name;
  }
  return nullptr;
}

}  // namespace trainargs
