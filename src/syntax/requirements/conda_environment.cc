#include "base/text.h"
#include "syntax/requirements/readers.h"
#include "syntax/requirements/requirement.h"
#include "syntax/yaml/yaml.h"

namespace trainargs {

bool starts_like_conda_environment(std::string_view bytes) {
  std::string text = concat("\n", bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  std::erase(text, '\0');  // PowerShell saves `conda env export > x.yml` as UTF-16
  return contains(text, "\ndependencies:") &&
         (contains(text, "channels:") || contains(text, "- python") || contains(text, "- pip"));
}

Dependencies read_conda_environment(std::string_view text) {
  Diagnostics unheeded;
  const Value root = read_yaml(text, 0, unheeded).root;
  const Value* listed = root.find("dependencies");
  if (!listed || !listed->list()) return {};
  Dependencies found;
  for (const Value& item : *listed->list()) {
    if (item.string()) found.all.push_back(parse_conda_requirement(item.text(), item.span()));
    const Value* pip = item.find("pip");
    if (!pip || !pip->list()) continue;
    for (const Value& line : *pip->list()) read_requirement_line(line.text(), line.span(), found);
  }
  return found;
}

}  // namespace trainargs
