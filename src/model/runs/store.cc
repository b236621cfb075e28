#include "model/runs/store.h"

#include "base/text.h"
#include "model/launch/deepspeed_run.h"
#include "model/runs/links.h"

namespace trainargs {

Walk Store::walk() const {
  std::vector<std::string> named = paths;
  std::erase_if(named, is_origin_path);  // a pattern such as *.json brings them along
  return {files, named, excludes, Sought::runs};
}

Input as_runs(FileSystem& files, Input input) {
  follow_links(files, input, Severity::warning);
  for (Config& config : input.configs) inline_deepspeed_file(config);
  if (input.readable && (input.configs.empty() || input.configs[0].dialect == Dialect::foreign)) {
    input.findings.error(Rule::not_training_arguments, {}, {},
                         "the file holds neither Trainer arguments nor FSDP settings");
  }
  if (input.findings.has_errors()) input.configs.clear();
  return input;
}

std::string run_label(const Input& input, std::size_t index) {
  const std::string& path = input.sources[0].path;
  return input.configs.size() > 1 ? concat(path, "#", std::to_string(index + 1)) : path;
}

}  // namespace trainargs
